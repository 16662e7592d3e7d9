"""Reads word pairs: the originals' JSON lists, or two columns of CSV."""

from __future__ import annotations

import re
from pathlib import Path

from arena import InputError
from arena.files.text import find_table, parse_json, read_text, tidy
from keywords.matching import is_match

_COLUMNS = {
    f"word{gap}{number}": f"word{number}" for gap in ("", " ", "_") for number in "123456789"
}
_MAX_WORD = 100


def read_pairs(path: Path) -> list[tuple[str, ...]]:
    """Each has two words or more; DEEP takes the extra ones as distractors."""
    text = read_text(path)
    if text.lstrip().startswith("["):
        # The original's animal bank is not valid JSON, so stray or missing commas are let by.
        text = re.sub(r'(?<=[]"])(\s*),(?=\s*])', r"\1", re.sub(r"](?=\s*\[)", "],", text))
        entries = [(f"{path}, entry {n}", e) for n, e in enumerate(parse_json(path, text), 1)]
    elif table := find_table(path, text, _COLUMNS, {"word1", "word2"}):
        entries = [
            (where, [row["word1"], row["word2"], *_extras(row)]) for where, row in table.rows
        ]
    else:
        raise InputError(
            f'{path} needs a JSON list such as [["kettle", "teapot"]], or the columns word1, word2.'
        )
    pairs = {}
    for where, entry in entries:
        is_texts = isinstance(entry, list) and all(isinstance(word, str) for word in entry)
        words = tuple(map(tidy, entry)) if is_texts else ()
        if len(words) < 2 or not all(0 < len(word) <= _MAX_WORD for word in words):
            raise InputError(f"{where} needs two words of 1 to {_MAX_WORD} characters.")
        if is_match(*words[:2]):
            raise InputError(f'{where} has two forms of "{words[0]}". A pair\'s words must differ.')
        pairs[frozenset(word.lower() for word in words)] = words
    if not pairs:
        raise InputError(f"{path} has no word pairs.")
    return list(pairs.values())


def _extras(row: dict[str, str]) -> list[str]:
    return [word for number in "3456789" if (word := row[f"word{number}"])]
