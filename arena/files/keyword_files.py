"""Reads keywords from a plain list, a CSV file, Kaggle's JSON or keywords.py, or a Python list."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from agents.rules import MAX_GUESS
from arena import InputError
from arena.files.keyword_lists import CATEGORIES, HEADERS, from_lines
from arena.files.text import find_table, parse_json, read_text, tidy
from arena.referee.episode import Keyword
from arena.runs.records import read_games
from keywords.matching import key_of

_COLUMNS = {"category": "category", "alts": "alts", "alt": "alts", "alternatives": "alts"}
_COLUMNS |= {"keyword": "keyword", "keywords": "keyword"}
_OTHER_HEADERS = dict.fromkeys(HEADERS, "keyword")
# Only JSON has null, and Python reads the rest of it too.
_JSON = re.compile(r"\s*[\[{].*\bnull\b", re.DOTALL)
_PYTHON = re.compile(r"\s*(\w+\s*=\s*)?[\[{]|\s*\w+\s*=\s*(\(|\"{3})")


def read_keywords(path: Path) -> list[Keyword]:
    """In the file's order, each once. The category is "" where the file gives none."""
    if path.is_dir():
        played = (Keyword(g["keyword"], g["category"], tuple(g["alts"])) for g in read_games(path))
        return _each_once(path, ((str(path), keyword) for keyword in played))
    text = read_text(path)
    if path.suffix.lower() == ".json" or _JSON.match(text):
        return _each_once(path, _from_data(path, parse_json(path, text)))
    if path.suffix.lower() == ".py" or _PYTHON.match(text):
        return _each_once(path, _from_data(path, _literals(path, text.lstrip())))
    return _each_once(path, _from_rows(path, text))


def _each_once(path: Path, found: Iterator[tuple[str, Keyword]]) -> list[Keyword]:
    keywords: dict[str, Keyword] = {}
    for where, keyword in found:
        check_keyword(keyword.text, where)
        keywords.setdefault(keyword.text.lower(), keyword)
    if not keywords:
        raise InputError(f"{path} has no keywords. Put one on each line.")
    return list(keywords.values())


def check_keyword(text: str, where: str) -> None:
    if not key_of(text) or len(text) > MAX_GUESS:
        raise InputError(
            f"{where} needs a keyword of 1 to {MAX_GUESS} characters besides punctuation, "
            f'not "{text[:40]}".'
        )


def _from_rows(path: Path, text: str) -> Iterator[tuple[str, Keyword]]:
    table = find_table(path, text, _COLUMNS, {"keyword"})
    table = table or find_table(path, text, _COLUMNS | _OTHER_HEADERS, {"keyword"})
    if table is None:
        yield from from_lines(path, text)
        return
    for where, row in table.rows:
        name, *others = (name.strip() for name in row["keyword"].split("|"))
        alts = (alt.strip(" \"'[]") for alt in (*others, *re.split(r"[|;,]", row["alts"])))
        yield where, Keyword(name, row["category"].lower(), tuple(filter(None, alts)))


def _literals(path: Path, text: str) -> list[Any]:
    """The lists that a Python file holds, or its JSON in a string. Nothing in it is run."""
    try:
        statements = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"{path} is not valid JSON or Python: {error}. Mend it.") from error
    found = []
    for statement in statements:
        with suppress(ValueError, TypeError):
            value = ast.literal_eval(getattr(statement, "value", statement))
            if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
                found.append(parse_json(path, value))
            elif isinstance(value, list | tuple | dict | set):
                found.append(sorted(value) if isinstance(value, set) else value)
    if not found:
        raise InputError(f"{path} has no list written out, and is never run. Write the list out.")
    return found


def _from_data(path: Path, data: Any) -> Iterator[tuple[str, Keyword]]:
    def walk(item: Any, category: Any) -> Iterator[tuple[str, Keyword]]:
        if isinstance(item, dict):
            item = {tidy(str(name)).lower(): value for name, value in item.items()}
            category = item.get("category") or category
        match item:
            case [str(word), str(kind)] if kind.lower() in CATEGORIES:
                yield from walk(word, kind)
            case list() | tuple():
                for entry in item:
                    yield from walk(entry, category)
            case {"words": list(words)} | {"keywords": list(words)}:
                yield from walk(words, category)
            case str(word) | {"keyword": str(word)}:
                alts = [] if isinstance(item, str) else item.get("alts") or []
                if not isinstance(alts, list) or not all(isinstance(alt, str) for alt in alts):
                    raise InputError(f'{path}: the alts of "{word}" must be a list of texts.')
                names = tuple(filter(key_of, map(tidy, alts)))
                yield str(path), Keyword(tidy(word), tidy(str(category)).lower(), names)
            case _:
                raise InputError(
                    f"{path} has {repr(item)[:40]} where a keyword should be. Use Kaggle's "
                    'format: [{"category": "things", "words": [{"keyword": "cup", "alts": []}]}].'
                )

    try:
        yield from walk(data, "")
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply to be a list of keywords.") from error
