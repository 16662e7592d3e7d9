"""Compiles keywords/source/facts into the entries and the lexicon of keywords/facts.py."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from wordfreq import top_n_list

from keywords.base import as_lines
from keywords.encoder import unit
from keywords.facts import Entry, stem, stems
from keywords.words import Array
from knowledge.distil import DIMENSIONS, small_integers
from knowledge.embedding import Embedder
from knowledge.entries import read_entries

# Besides those of the facts and the questions, so that few real words are taken for misspellings.
_COMMON_WORDS = 25_000
# The most stems that count as one stem's synonyms, and their least cosine with it. Chosen.
_SYNONYMS, _SYNONYMOUS = 4, 0.6


def facts_arrays(questions: Sequence[str], embed: Embedder) -> dict[str, Array]:
    lines = read_entries()
    users = defaultdict(list)
    for row, line in enumerate(lines.values()):
        for text in Entry.of(line).stems:
            users[text].append(row)
    written = re.findall(r"[a-z]{2,}", " ".join([*lines.values(), *questions]).lower())
    common = [word for word in top_n_list("en", _COMMON_WORDS) if re.fullmatch("[a-z]{2,}", word)]
    # A stem has the vector of its commonest form.
    forms = {"manmad": "man-made"}
    for word in [*(word for word, _ in Counter(written).most_common()), *common]:
        forms.setdefault(stem(word), word)
    lexicon = sorted(forms)
    vectors = embed([forms[text] for text in lexicon])
    vectors -= vectors.mean(axis=0)
    vectors = unit(vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:])
    asked = Counter(text for question in questions for text in stems(question.lower()))
    return {
        "entries": as_lines(lines.values()),
        "entry_keys": as_lines(lines),
        "stems": as_lines(lexicon),
        "stem_vectors": small_integers(vectors),
        "synonyms": _synonyms(vectors, np.flatnonzero([users[text] != [] for text in lexicon])),
        "users": np.array([row for text in lexicon for row in users[text]], dtype=np.uint16),
        "user_starts": np.cumsum([0, *(len(users[text]) for text in lexicon)], dtype=np.int32),
        "times_asked": np.array([asked[text] for text in lexicon], dtype=np.int32),
    }


def _synonyms(vectors: Array, used: Array) -> Array:
    """[stem, place]: its synonyms among the stems that are used, padded with itself."""
    rows = []
    for numbers in np.array_split(np.arange(len(vectors)), 50):
        cosines = vectors[numbers] @ vectors[used].T
        nearest = np.argpartition(-cosines, _SYNONYMS, axis=1)[:, :_SYNONYMS]
        is_near = np.take_along_axis(cosines, nearest, axis=1) > _SYNONYMOUS
        rows.append(np.sort(np.where(is_near, used[nearest], numbers[:, None])))
    return np.concatenate(rows).astype(np.int32)
