"""One posterior over the keyword and the partner's skills. Every answer is only a likelihood."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from agents import spelling
from agents.guesser.candidates import Candidates, joined
from agents.guesser.partners import Partners
from agents.guesser.profile import Profile, load_profile
from agents.guesser.vocabulary import Senses, vocabulary_of
from agents.meaning.columns import answers_to
from agents.meaning.known import LIKENESS
from agents.rules import GuesserView
from agents.settings import Settings
from keywords.base import UNKNOWN, KnowledgeBase
from keywords.words import Array, Words

# At most so many stems are spelt out into their compounds, each holding this much of the belief.
# Chosen, for speed.
_STEMS_OPENED, _STEM_THRESHOLD = 6, 0.01
# The share of compounds that end in one common last word. Measured: the 100 commonest hold 20% of
# the prior.
_LAST_WORD_SHARE = 0.002


class Belief:
    def __init__(
        self, knowledge: KnowledgeBase, settings: Settings, profile: Profile | None = None
    ) -> None:
        self._knowledge = knowledge
        self.partners = Partners(profile or load_profile(settings.profile), knowledge)
        start = vocabulary_of(knowledge, settings)
        self._stems = start.stems
        self._start = Candidates.of(self.partners, start.words, start.senses, start.prior)
        self._latest = GuesserView(), self._start
        self._latest_shortlist: tuple[GuesserView, Candidates] | None = None

    def shortlist(self, view: GuesserView) -> Candidates:
        """The listed words, with the likeliest stems opened into their compounds."""
        # A strategy may ask many times in one move, to value each of its questions.
        if self._latest_shortlist is None or self._latest_shortlist[0] != view:
            self._latest_shortlist = view, self._new_shortlist(view)
        return self._latest_shortlist[1]

    def rank(self, view: GuesserView, names: Sequence[str]) -> int | None:
        """The place of the likeliest word that would win, or None if it has no such word."""
        candidates = self._listed(view)
        if not candidates.is_word[candidates.words.won_by(names)].any():
            candidates = self.shortlist(view)
        mass = np.where(candidates.is_word, candidates.mass, 0)
        own = mass[candidates.words.won_by(names)].max(initial=0)
        return 1 + int(candidates.stands_for @ (mass > own)) if own else None

    def with_proposals(
        self, shortlist: Candidates, texts: Sequence[str], prior: float, view: GuesserView
    ) -> Candidates:
        """Adds `prior` to each of these words, listed or not. The answers then judge them."""
        if not texts:
            return shortlist
        return joined([shortlist, self._updated(self._new_words(texts, prior), view)])

    def with_word(self, text: str) -> Candidates:
        """Of that word alone, before any answer."""
        return self._new_words([text], 1.0)

    def truth(self, candidates: Candidates, question: str) -> Array:
        """For each word, the chance that the true answer is yes."""
        words = candidates.words
        if predicate := spelling.parse(question):
            truth = predicate.truth(words).astype(np.float32)
            if isinstance(predicate, spelling.OneOf):
                truth[~candidates.is_word] = 0
            elif isinstance(predicate, spelling.LastWordIn):
                of_a_stem = min(0.5, _LAST_WORD_SHARE * len(predicate.entries))
                truth[~candidates.is_word] = of_a_stem
            elif isinstance(predicate, spelling.Precedes) and " " in predicate.word:
                # This stem's compounds lie on both sides.
                stem = predicate.word.partition(" ")[0] + " "
                truth[words.before(stem + "!") & ~words.before(stem) & ~candidates.is_word] = 0.5
            return truth
        if (answers := answers_to(self._knowledge, question)) is None:
            return np.full(len(words), 0.5, np.float32)
        column = self.partners.columns.get(question)
        carried = 0 if column is None else self._knowledge.carried[column]
        return candidates.senses.answers_to(answers, carried)

    def next_truth(self, candidates: Candidates, question: str) -> Array:
        """The same, allowing for the answers that these candidates have had on its theme."""
        truth, column = self.truth(candidates, question), self.partners.columns.get(question)
        if column is None:
            return truth
        return self.partners.themes.shifted(truth, column, candidates.surprises)

    def reads(self, question: str) -> bool:
        """Whether an answer to it can move the belief."""
        if spelling.parse(question) or question in self.partners.columns:
            return True
        return answers_to(self._knowledge, question) is not None

    def _new_shortlist(self, view: GuesserView) -> Candidates:
        listed = self._listed(view)
        mass = listed.mass[self._stems]
        opened = np.flatnonzero(mass > _STEM_THRESHOLD * listed.mass.sum())
        opened = opened[np.argsort(-mass[opened], kind="stable")[:_STEMS_OPENED]]
        shortlist = listed.shortlist()
        if not len(opened):
            return shortlist
        compounds, stems = [], self._stems[opened]
        for number, stem in zip(opened, stems, strict=True):
            words, heads, shares = self._knowledge.compounds(self._knowledge.stems[number])
            senses = Senses.of(heads, LIKENESS, listed.senses.modifiers[stem])
            compounds.append(
                Candidates.of(self.partners, words, senses, listed.prior[stem] * shares)
            )
        closed = np.flatnonzero(~np.isin(shortlist.words.texts, listed.words.texts[stems]))
        return joined([shortlist.take(closed), self._updated(joined(compounds), view)]).shortlist()

    def _new_words(self, texts: Sequence[str], prior: float) -> Candidates:
        meanings, listed = zip(*map(self._knowledge.meaning_of, texts), strict=True)
        senses = Senses.of(np.array(meanings), np.where(listed, 1, LIKENESS), UNKNOWN)
        return Candidates.of(self.partners, Words.of(texts), senses, np.full(len(texts), prior))

    def _listed(self, view: GuesserView) -> Candidates:
        """Carries on from the previous move's result when this view follows from it."""
        seen, candidates = self._latest
        rounds, guesses = len(seen.rounds), len(seen.guesses)
        if GuesserView(view.rounds[:rounds], view.guesses[:guesses]) != seen:
            rounds, guesses, candidates = 0, 0, self._start
        news = GuesserView(view.rounds[rounds:], view.guesses[guesses:])
        self._latest = replace(view, unanswered=()), self._updated(candidates, news)
        return self._latest[1]

    def _updated(self, candidates: Candidates, view: GuesserView) -> Candidates:
        for played in view.rounds:
            candidates = candidates.after(played, self.next_truth(candidates, played.question))
        return candidates.without(view.guesses)
