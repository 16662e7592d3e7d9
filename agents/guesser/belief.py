"""One posterior over the keyword and the partner's skills. Every answer is only a likelihood."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from agents import spelling
from agents.guesser.candidates import Candidates, joined
from agents.guesser.partners import Partners
from agents.guesser.profile import Profile, load_profile
from agents.meaning.columns import answers_to
from agents.meaning.known import LIKENESS
from agents.rules import GuesserView
from agents.settings import Settings
from keywords.base import UNKNOWN, KnowledgeBase
from keywords.words import Array, Words

_STEMS_OPENED, _STEM_THRESHOLD = 6, 0.01
# The share of compounds that end in one common last word. The 100 commonest hold 20% of the prior.
_LAST_WORD_SHARE = 0.002


class Belief:
    def __init__(
        self, knowledge: KnowledgeBase, settings: Settings, profile: Profile | None = None
    ) -> None:
        self._knowledge = knowledge
        self.partners = Partners(profile or load_profile(settings.profile), knowledge)
        self._prior = knowledge.prior(settings.keyword_mix)
        likeness = np.ones(len(knowledge.words))
        likeness[knowledge.stems] = 0
        self._start = Candidates.of(
            self.partners, knowledge.words, knowledge.meanings, self._prior, likeness
        )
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
            compounds.append(
                Candidates.of(self.partners, words, meanings, self._prior[stem] * shares, LIKENESS)
            )
        closed = np.flatnonzero(~np.isin(shortlist.words.texts, listed.words.texts[stems]))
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
            self.partners, Words.of(texts), np.array(meanings), np.full(len(texts), prior), likeness
        )
        return joined([shortlist, self._updated(new, view)])

    def truth(self, candidates: Candidates, question: str) -> Array:
        """For each word, the chance that the true answer is yes."""
        words = candidates.words
        if predicate := spelling.parse(question):
            truth = predicate.truth(words).astype(np.float32)
            if isinstance(predicate, spelling.OneOf):
                truth *= candidates.likeness > 0
            elif isinstance(predicate, spelling.LastWordIn):
                of_a_stem = min(0.5, _LAST_WORD_SHARE * len(predicate.entries))
                truth[candidates.likeness == 0] = of_a_stem
            elif isinstance(predicate, spelling.Precedes) and " " in predicate.word:
                # This stem's compounds lie on both sides.
                stem = predicate.word.partition(" ")[0] + " "
                truth[
                    words.before(stem + "!") & ~words.before(stem) & (candidates.likeness == 0)
                ] = 0.5
            return truth
        if (answers := answers_to(self._knowledge, question)) is None:
            return np.full(len(words), 0.5, np.float32)
        usual = answers[UNKNOWN]
        result: Array = usual + candidates.likeness * (answers[candidates.meanings] - usual)
        return result

    def reads(self, question: str) -> bool:
        """Whether an answer to it can move the belief."""
        if spelling.parse(question) or question in self.partners.columns:
            return True
        return answers_to(self._knowledge, question) is not None

    def _listed(self, view: GuesserView) -> Candidates:
        """Carries on from the previous move's result when this view follows from it."""
        seen, candidates = self._latest
        rounds, guesses = len(seen.rounds), len(seen.guesses)
        if GuesserView(view.rounds[:rounds], view.guesses[:guesses]) != seen:
            rounds, guesses, candidates = 0, 0, self._start
        news = GuesserView(view.rounds[rounds:], view.guesses[guesses:])
        self._latest = view, self._updated(candidates, news)
        return self._latest[1]

    def _updated(self, candidates: Candidates, view: GuesserView) -> Candidates:
        for played in view.rounds:
            candidates = candidates.after(played, self.truth(candidates, played.question))
        return candidates.without(view.guesses)
