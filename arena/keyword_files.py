"""Reads keywords from a plain list, a CSV file or Kaggle's JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from agents.rules import MAX_GUESS
from arena import InputError
from arena.episode import Keyword
from arena.records import read_games
from arena.user_files import find_table, parse_json, read_text, tidy
from keywords.matching import key_of

_COLUMNS = {"category": "category", "alts": "alts", "alt": "alts", "alternatives": "alts"}
_COLUMNS |= {"keyword": "keyword", "keywords": "keyword"}


def read_keywords(path: Path) -> list[Keyword]:
    """In the file's order, each once. The category is "" where the file gives none."""
    if path.is_dir():
        played = (Keyword(g["keyword"], g["category"], tuple(g["alts"])) for g in read_games(path))
        return _each_once(path, ((str(path), keyword) for keyword in played))
    text = read_text(path)
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith(("[", "{"))
    return _each_once(path, _from_json(path, text) if is_json else _from_rows(path, text))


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
    is_csv = path.suffix.lower() in (".csv", ".tsv")
    if table is None and is_csv:
        lines = [line for line in text.splitlines() if line.strip()]
        if any(re.search(r"[,;\t][^\w]*\w", re.sub(r'^"[^"]*"', "", line)) for line in lines):
            raise InputError(f'{path} has several columns. Head one of them "keyword".')
        text = "\n".join(line.strip(',;\t" ') for line in text.splitlines())
    if table and (is_csv or len(table.columns) > 1):
        for where, row in table.rows:
            alts = (alt.strip(" \"'[]") for alt in re.split(r"[|;,]", row["alts"]))
            yield where, Keyword(row["keyword"], row["category"].lower(), tuple(filter(None, alts)))
        return
    for number, line in enumerate(text.splitlines(), 1):
        if "\t" in line.strip():
            raise InputError(f'{path}:{number}: several columns. Head one of them "keyword".')
        if (
            (word := tidy(line))
            and not word.startswith("#")
            and _COLUMNS.get(word.lower()) != "keyword"
        ):
            yield f"{path}:{number}", Keyword(word, "")


def _from_json(path: Path, text: str) -> Iterator[tuple[str, Keyword]]:
    def walk(item: Any, category: Any) -> Iterator[tuple[str, Keyword]]:
        if isinstance(item, dict):
            item = {tidy(name).lower(): value for name, value in item.items()}
            category = item.get("category") or category
        match item:
            case list():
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
                    f"{path} has {json.dumps(item)[:40]} where a keyword should be. Use Kaggle's "
                    'format: [{"category": "things", "words": [{"keyword": "cup", "alts": []}]}].'
                )

    try:
        yield from walk(parse_json(path, text), "")
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply to be a list of keywords.") from error
