"""One posterior over (kind of partner, keyword). Every answer is only a likelihood."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from agents import spelling
from agents.guesser import partners
from agents.meaning import meanings_of
from agents.meaning.evidence import LIKENESS
from agents.rules import GuesserView, Round
from keywords.base import UNKNOWN, KnowledgeBase
from keywords.matching import accepted_keys
from keywords.words import Array, Words, largest

_SHORTLIST = 2000
# Starting high in float32's range leaves room for twenty unlikely answers.
_SCALE = 1e30
_STEMS_OPENED, _STEM_THRESHOLD = 6, 0.01


@dataclass(frozen=True)
class Candidates:
    words: Words
    meanings: Array
    likeness: Array
    """How far each word is like its meaning: less than 1 when that is only its head's.

    It is 0 for a stem, which stands for many compounds and cannot itself be guessed.
    """
    joint: Array
    """[kind of partner, word]: the prior times the likelihood."""
    stands_for: Array
    """How many words like it each stands for: more than 1 in a sample."""

    @classmethod
    def of(cls, words: Words, meanings: Array, prior: Array, likeness: Array | float) -> Candidates:
        ones = np.ones(len(words), np.float32)
        joint = np.outer(partners.PRIOR * _SCALE, prior).astype(np.float32)
        return cls(words, meanings, (ones * likeness).astype(np.float32), joint, ones)

    @cached_property
    def mass(self) -> Array:
        mass: Array = self.joint.sum(axis=0)
        return mass

    def take(self, chosen: Array) -> Candidates:
        words = Words(self.words.texts[chosen], self.words.keys[chosen])
        parts = (self.meanings, self.likeness, self.joint, self.stands_for)
        return Candidates(words, *(part[..., chosen] for part in parts))

    def answers(self, knowledge: KnowledgeBase) -> Array:
        """P(yes) for each word and each of the bank's questions."""
        table = knowledge.answers(self.meanings)
        unlisted = self.likeness < 1
        usual = knowledge.answers(np.array([UNKNOWN]))
        table[unlisted] = usual + self.likeness[unlisted, None] * (table[unlisted] - usual)
        return table

    def shortlist(self, size: int = _SHORTLIST) -> Candidates:
        """Every likely word, and an evenly spaced sample of the rest."""
        mass = self.mass * self.stands_for
        step = mass.sum() / size
        passed = np.minimum(mass / step, 1).cumsum(dtype=float)
        chosen = passed.searchsorted(np.arange(0.5, passed[-1]))
        sample = self.take(chosen)
        return replace(sample, stands_for=sample.stands_for * np.maximum(1, step / mass[chosen]))

    def leaders(self, count: int) -> list[tuple[str, float]]:
        """The best guesses, each with the probability of all the forms that it would win."""
        total = float(self.mass @ self.stands_for)
        likeliest = largest(self.mass * (self.likeness > 0), 2 * count + 20)
        by_key: dict[str, float] = {}
        texts: dict[str, str] = {}
        rows = self.words.texts[likeliest].tolist(), self.words.keys[likeliest].tolist()
        for text, key, mass in zip(*rows, self.mass[likeliest].tolist(), strict=True):
            if not text.endswith(" "):
                by_key[key] = by_key.get(key, 0) + mass
                texts.setdefault(key, text)
        won = {key: by_key.keys() & accepted_keys(text) for key, text in texts.items()}
        chances = {key: math.fsum(map(by_key.__getitem__, won[key])) for key in texts}
        leaders, covered = [], set[str]()
        for key in sorted(texts, key=lambda key: -chances[key]):
            if key not in covered:
                leaders.append((texts[key], chances[key] / total))
                covered |= won[key]
        return leaders[:count]


def joined(groups: Sequence[Candidates]) -> Candidates:
    columns = zip(
        *(
            (g.words.texts, g.words.keys, g.meanings, g.likeness, g.joint, g.stands_for)
            for g in groups
        ),
        strict=True,
    )
    texts, keys, *rest = (np.concatenate(column, axis=-1) for column in columns)
    return Candidates(Words(texts, keys), *rest)


class Belief:
    def __init__(self, knowledge: KnowledgeBase, mix: Mapping[str, float]) -> None:
        self._knowledge = knowledge
        self._prior = knowledge.prior(mix)
        likeness = np.ones(len(knowledge.words))
        likeness[knowledge.stems] = 0
        self._start = Candidates.of(knowledge.words, knowledge.meanings, self._prior, likeness)
        self._latest = GuesserView(), self._start

    def shortlist(self, view: GuesserView) -> Candidates:
        """The listed words, with the likeliest stems opened into their compounds."""
        listed = self._listed(view)
        stems = self._knowledge.stems
        stems = stems[listed.mass[stems] > _STEM_THRESHOLD * listed.mass.sum()]
        stems = stems[np.argsort(-listed.mass[stems], kind="stable")[:_STEMS_OPENED]]
        shortlist = listed.shortlist()
        if not len(stems):
            return shortlist
        compounds = []
        for stem in stems:
            words, meanings, shares = self._knowledge.compounds(stem)
            compounds.append(Candidates.of(words, meanings, self._prior[stem] * shares, LIKENESS))
        closed = ~np.isin(shortlist.words.texts, listed.words.texts[stems])
        return joined([shortlist.take(closed), self._updated(joined(compounds), view)]).shortlist()

    def rank(self, view: GuesserView, names: Sequence[str]) -> int | None:
        """The place of the likeliest word that would win, or None if it has no such word."""
        candidates = self._listed(view)
        if not candidates.likeness[candidates.words.won_by(names)].any():
            candidates = self.shortlist(view)
        mass = candidates.mass * (candidates.likeness > 0)
        own = mass[candidates.words.won_by(names)].max(initial=0)
        return 1 + int(candidates.stands_for @ (mass > own)) if own else None

    def with_proposals(
        self, shortlist: Candidates, texts: Sequence[str], prior: float, view: GuesserView
    ) -> Candidates:
        """Adds `prior` to each of these words, listed or not. The answers then judge them."""
        if not texts:
            return shortlist
        meanings, listed = zip(*map(self._knowledge.meaning_of, texts), strict=True)
        likeness = np.where(listed, 1, LIKENESS)
        new = Candidates.of(
            Words.of(texts), np.array(meanings), np.full(len(texts), prior), likeness
        )
        return joined([shortlist, self._updated(new, view)])

    def truth(self, candidates: Candidates, question: str) -> Array:
        """For each word, the chance that the true answer is yes."""
        words = candidates.words
        if predicate := spelling.parse(question):
            truth = predicate.truth(words).astype(np.float32)
            if isinstance(predicate, spelling.OneOf):
                truth *= candidates.likeness > 0
            elif isinstance(predicate, spelling.Precedes) and " " in predicate.word:
                # This stem's compounds lie on both sides.
                stem = predicate.word.partition(" ")[0] + " "
                truth[
                    words.before(stem + "!") & ~words.before(stem) & (candidates.likeness == 0)
                ] = 0.5
            return truth
        if not (found := meanings_of(self._knowledge).bank_question(question)):
            return np.full(len(words), 0.5, np.float32)
        answers = self._knowledge.answers_to(found[0])
        answers = answers if found[1] else 1 - answers
        usual = answers[UNKNOWN]
        result: Array = usual + candidates.likeness * (answers[candidates.meanings] - usual)
        return result

    def _listed(self, view: GuesserView) -> Candidates:
        """Carries on from the previous move's result, in place, when this view follows from it."""
        seen, candidates = self._latest
        rounds, guesses = len(seen.rounds), len(seen.guesses)
        if GuesserView(view.rounds[:rounds], view.guesses[:guesses]) != seen:
            rounds, guesses, candidates = 0, 0, self._start
        if candidates is self._start:
            candidates = replace(candidates, joint=candidates.joint.copy())
        self._latest = GuesserView(), self._start  # In case the update is interrupted.
        news = GuesserView(view.rounds[rounds:], view.guesses[guesses:])
        self._latest = view, self._updated(candidates, news)
        return self._latest[1]

    def _updated(self, candidates: Candidates, view: GuesserView) -> Candidates:
        """Uses up `candidates`."""
        joint = candidates.joint
        for played in view.rounds:
            truth = self.truth(candidates, played.question)
            for row, if_true, if_false in zip(joint, *_chances(played), strict=True):
                row *= if_false if if_true == if_false else if_false + (if_true - if_false) * truth
        wrong = candidates.words.won_by(view.guesses)
        joint[:, wrong[candidates.likeness[wrong] > 0]] = 0
        return replace(candidates, joint=joint)


def likelihood(played: Round, truth: Array) -> Array:
    """[kind of partner, word]: the chance of the answer that was given."""
    if_true, if_false = _chances(played)
    chance: Array = if_false[:, None] + np.outer(if_true - if_false, truth)
    return chance


def _chances(played: Round) -> tuple[Array, Array]:
    """For each kind of partner, the chance of this answer if the truth is yes, and if it is no."""
    family = partners.family_of(spelling.parse(played.question))
    hit, false_alarm = partners.HIT[:, family], partners.FALSE_ALARM[:, family]
    return (hit, false_alarm) if played.yes else (1 - hit, 1 - false_alarm)
