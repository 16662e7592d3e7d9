"""The knowledge base, as the arrays that knowledge/ builds from keywords/source."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from keywords import KnowledgeError
from keywords.encoder import Encoder, unit
from keywords.matching import plain
from keywords.words import Array, Words

FOLDER = Path(__file__).parent
FILES = ("vocabulary.npz", "labelled.npz", "extended.npz", "encoder.npz")
FORMAT = 1
CATEGORIES = ("things", "places", "people")
# Log-odds are stored as small integers, in steps of this size.
LOGIT_STEP = 0.5
# The meaning of a word that says nothing: each question's overall share of yes.
UNKNOWN = 0
# A labelled word with this many kinds below it is a class, not one thing. Chosen.
_FEW_KINDS = 25
# The log of how much commoner things are than places, in the default keyword_mix.
_THINGS_FIRST = 2.7
# The log-weight added for the very spelling, and for the category that was given. Chosen.
_AS_SPELT, _AS_TOLD = 6, 20
_REBUILD = "Make it with `twentyq knowledge build`."


class KnowledgeBase:
    """Words in alphabetical order, each with a weight and a meaning: a row of the answer table.

    The first meanings are labelled, the next only written, and the rest WordNet's. A word that
    ends in a space is a stem: it stands for the unlisted compounds that `compounds` spells out.
    """

    def __init__(self, arrays: dict[str, Array]) -> None:
        self.arrays = arrays
        self.words = Words(_unicode(arrays["texts"]), _unicode(arrays["keys"]), is_sorted=True)
        self.meanings = arrays["meanings"].astype(np.intp)
        self.stems = arrays["stems"]
        self.questions = self.lines("questions")
        self.retired = arrays.get("retired", np.zeros(0, np.int32))
        """The columns that the guesser does not ask."""
        self.stem_meanings = arrays.get("stem_meanings", np.full(len(self.stems), UNKNOWN))
        """For each stem, the meaning of its word."""
        self.carried = arrays.get("carried", np.zeros(len(self.questions), np.float32))
        """[question]: how far a modifier's yes carries over to its compounds."""
        self.labelled = len(arrays["labelled"])
        self._levels = sigmoid(np.arange(256).astype(np.int8).astype(np.float32) * LOGIT_STEP)
        self._labelled = arrays["labelled"].view(np.uint8)
        self._factors = arrays["factors"].astype(np.float32)

    def lines(self, name: str) -> list[str]:
        return self.arrays[name].tobytes().decode().split("\n")

    def prior(self, mix: Mapping[str, float]) -> Array:
        shares = np.array([mix[category] for category in CATEGORIES])
        weights: Array = np.exp(self.arrays["log_weights"].astype(float))
        weights *= shares[self.arrays["categories"]]
        weights /= weights.sum()
        return weights

    def likeliest_labelled(self, mix: Mapping[str, float], count: int) -> Array:
        """The indices of the likeliest words that have labels, with one name for each meaning."""
        is_labelled = (self.meanings > UNKNOWN) & (self.meanings < self.labelled)
        likeliest = np.argsort(-np.where(is_labelled, self.prior(mix), 0), kind="stable")
        firsts = np.sort(np.unique(self.meanings[likeliest], return_index=True)[1])
        return likeliest[firsts[:count]]

    def answers(self, meanings: Array) -> Array:
        """P(yes) for each of these meanings and each question."""
        table = np.empty((len(meanings), len(self.questions)), np.float32)
        rest = meanings >= self.labelled
        table[~rest] = self._levels.take(self._labelled[meanings[~rest]])
        table[rest] = self._extended(meanings[rest] - self.labelled, slice(None))
        return table

    def answers_to(self, question: int) -> Array:
        """P(yes) for every meaning."""
        labelled = self._levels.take(self._labelled[:, question])
        return np.concatenate([labelled, self._extended(slice(None), question)])

    def compounds(self, stem: int) -> tuple[Words, Array, Array]:
        """The compounds of the stem at this index: their words, heads' meanings and shares."""
        vector = self.arrays["stem_vectors"][self.stems.searchsorted(stem)].astype(np.float32)
        shares = np.exp(self._head_vectors @ vector + self.arrays["head_log_weights"])
        text, key = str(self.words.texts[stem]), str(self.words.keys[stem])
        listed = self.words.texts[stem + 1 : self.words.position(text + "~")].tolist()
        shares[np.isin(self._heads.texts, [compound[len(text) :] for compound in listed])] = 0
        words = Words(np.char.add(text, self._heads.texts), np.char.add(key, self._heads.keys))
        return words, self.arrays["head_meanings"], shares / shares.sum()

    def find(self, text: str, category: str = "") -> int | None:
        """The index of the listed word that `text` most likely is, in this category if possible."""
        text = plain(text).lower()
        found = [word for word in self.words.won_by([text]) if self.meanings[word] != UNKNOWN]
        weights = self.arrays["log_weights"][found].astype(float)
        weights[self.words.texts[found] == text] += _AS_SPELT
        # Each category's weights sum to 1, but most keywords are things.
        wanted = CATEGORIES.index(category or "things")
        is_wanted = self.arrays["categories"][found] == wanted
        weights[is_wanted] += _AS_TOLD if category else _THINGS_FIRST
        return int(found[weights.argmax()]) if found else None

    def meaning_of(self, text: str, category: str = "") -> tuple[int, bool]:
        """The meaning of `text` and True; or, if it is not listed, the nearest one and False."""
        if (word := self.find(text, category)) is not None:
            return int(self.meanings[word]), True
        if not (vector := self.encode(text)).any():
            return UNKNOWN, False
        # A compound is mostly what its head is.
        head = text.split()[-1]
        nearness = self.vectors @ (vector + 0.5 * self.encode(head))
        written = self._by_head.get(head.lower().removesuffix("s"), [])
        nearness[written] += 0.35
        # Or a "boom vang" would be taken for a person with a name like it.
        nearness[self._categories != CATEGORIES.index(category or "things")] = -np.inf
        return int(nearness.argmax()), False

    def chances(self, text: str) -> dict[str, float]:
        """For each question, the chance of a yes about this word, or else the nearest listed."""
        row = self.answers(np.array([self.meaning_of(text)[0]]))[0]
        return dict(zip(self.questions, row.tolist(), strict=True))

    def category_of(self, text: str) -> str:
        word = self.find(text)
        return CATEGORIES[0 if word is None else int(self.arrays["categories"][word])]

    def kinds_of(self, meaning: int) -> list[str]:
        """The names of what this is a kind of, from WordNet, nearest first."""
        names, kind = [], self.arrays["kinds"][meaning]
        while kind >= 0:
            names += self._kind_names[kind].split(",")
            kind = self.arrays["kind_parents"][kind]
        return names

    def is_specific(self, meaning: int) -> bool:
        """Whether it is a labelled thing that few others are kinds of: a sofa, not furniture.

        A dog is too, since WordNet knows every kind of it.
        """
        kind = self.arrays["kinds"][meaning]
        if "vertebrate" in self.kinds_of(meaning):
            return True
        return meaning < self.labelled and (kind < 0 or self._kind_sizes[kind] < _FEW_KINDS)

    def headings_of(self, meaning: int) -> list[str]:
        """The groups and settings that the source text lists it under."""
        meanings, headings = self.arrays["filed_under"]
        return [self._headings[heading] for heading in headings[meanings == meaning]]

    @cached_property
    def usual(self) -> Array:
        """[question]: the overall share of yes."""
        row: Array = self.answers(np.array([UNKNOWN]))[0]
        return row

    @cached_property
    def encode(self) -> Encoder:
        return Encoder(self.lines("pieces"), self.arrays["piece_vectors"])

    @cached_property
    def vectors(self) -> Array:
        """For each written meaning, its description in the encoder's space."""
        return unit(self.arrays["meaning_vectors"])

    def _extended(self, rows: Array | slice, questions: int | slice) -> Array:
        weights, bias = self.arrays["loadings"][:, questions], self.arrays["bias"][questions]
        return sigmoid(self._factors[rows] @ weights + bias)

    @cached_property
    def _categories(self) -> Array:
        """Of each written meaning."""
        categories = np.zeros(self.meanings.max() + 1, np.int8)
        categories[self.meanings] = self.arrays["categories"]
        return categories[: len(self.vectors)]

    @cached_property
    def _by_head(self) -> dict[str, list[int]]:
        written = (self.meanings != UNKNOWN) & (self.meanings < len(self.vectors))
        found: dict[str, list[int]] = {}
        pairs = zip(
            self.words.texts[written].tolist(), self.meanings[written].tolist(), strict=True
        )
        for text, meaning in pairs:
            found.setdefault(text.rpartition(" ")[2].removesuffix("s"), []).append(meaning)
        return found

    @cached_property
    def _kind_sizes(self) -> Array:
        parents, kinds = self.arrays["kind_parents"], self.arrays["kinds"][: self.labelled]
        sizes = np.zeros(len(parents), dtype=int)
        while len(kinds := kinds[kinds >= 0]):
            sizes += np.bincount(kinds, minlength=len(parents))
            kinds = parents[kinds]
        return sizes

    @cached_property
    def _heads(self) -> Words:
        return Words.of(self.lines("heads"))

    @cached_property
    def _head_vectors(self) -> Array:
        return self.arrays["head_vectors"].astype(np.float32)

    @cached_property
    def _kind_names(self) -> list[str]:
        return self.lines("kind_names")

    @cached_property
    def _headings(self) -> list[str]:
        return self.lines("headings")


def array_files(folder: str = "") -> list[Path]:
    """Those in `folder`, or else the ones that ship."""
    return [Path(folder or FOLDER, name) for name in FILES]


def load_knowledge(folder: str = "") -> KnowledgeBase:
    return _load(Path(folder or FOLDER))


@cache
def _load(folder: Path) -> KnowledgeBase:
    arrays: dict[str, Array] = {}
    builds = set()
    try:
        for name in FILES:
            with np.load(folder / name) as file:
                arrays.update(file)
            builds.add((int(arrays["format"]), str(arrays["source"])))
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise KnowledgeError(f"{folder / name} is missing or damaged. {_REBUILD}") from error
    if builds != {(FORMAT, str(arrays["source"]))}:
        raise KnowledgeError(f"{folder} is half-built, or from another version. {_REBUILD}")
    return KnowledgeBase(arrays)


def sigmoid(log_odds: Array) -> Array:
    result: Array = 0.5 + 0.5 * np.tanh(0.5 * log_odds)
    return result


def logit(probability: Array) -> Array:
    bounded = np.clip(probability, 0.002, 0.998)
    result: Array = np.log(bounded / (1 - bounded))
    return result


def as_lines(texts: Iterable[str]) -> Array:
    """The array that `KnowledgeBase.lines` reads back."""
    return np.frombuffer("\n".join(texts).encode(), np.uint8)


def _unicode(ascii_texts: Array) -> Array:
    """As `astype(str)`, but many times faster."""
    return ascii_texts.view(np.uint8).astype(np.uint32).view(f"U{ascii_texts.itemsize}")
