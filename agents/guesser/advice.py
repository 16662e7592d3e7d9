"""Brings the language model into the belief.

It proposes candidates, judges the doubtful cells of the table that matter most, and writes
questions that separate the leaders.
"""

from __future__ import annotations

import re
from dataclasses import replace
from os.path import commonprefix

import numpy as np

from agents import spelling
from agents.counsel import END_OF_QUESTION, Counsel, new_question
from agents.guesser.belief import Belief
from agents.guesser.candidates import Candidates
from agents.guesser.forms import Form
from agents.rules import GuesserView, Round
from agents.settings import Settings
from keywords.base import logit, sigmoid
from keywords.words import Array, largest
from prompts import Prompts

# These numbers are all chosen.
_LEADERS = 12
# A candidate is looked at for every so many judgements that there is time for.
_JUDGEMENTS_A_CANDIDATE = 4
# Until those candidates hold this much, the knowledge base has more to teach than the model.
_WORTH_ASKING, _LATE_ROUND = 0.25, 14
# Of the thinking time. Writing has the rest.
_JUDGING_SHARE = 0.6
# How often the partner is taken to be wrong, in choosing the cells to judge.
_SLIPS = 0.05
# A proposal's prior at a weight of 1: about half that of an obscure word that was written once.
_PROPOSAL_PRIOR = 2e-6
_NAME = re.compile(r"[a-z][a-z'-]{1,14}( [a-z][a-z'-]{0,14}){0,2}")
# A list that repeats a name has run out of ideas.
_REPEAT = r"(?s)(?:^|,) ?([^,]+)(?=,).*, ?\1,"


class Adviser:
    def __init__(self, belief: Belief) -> None:
        self._belief = belief
        self._latest: tuple[GuesserView, Settings, Candidates] | None = None

    def advised(self, view: GuesserView, counsel: Counsel) -> Candidates:
        """A guess and the next question follow the same answers, so they share one consultation.

        It is made on the view before that guess, so it is the same whichever of them makes it.
        """
        earlier = max(0, len(view.rounds) - 1)
        basis = GuesserView(view.rounds, view.guesses[:earlier])
        if self._latest is None or self._latest[:2] != (basis, counsel.settings):
            self._latest = basis, counsel.settings, self._consulted(basis, counsel)
        return self._latest[2].without(view.guesses[earlier:])

    def own_questions(
        self, candidates: Candidates, view: GuesserView, counsel: Counsel
    ) -> dict[str, Array]:
        """What the model would ask of the leaders, if anything, with each word's chance of yes."""
        if not (leaders := _worth_asking(candidates, view, _LEADERS)):
            return {}
        prompt = counsel.prompts.render("separate", leaders=leaders)
        reply = counsel.write(prompt, "Is it", max_tokens=20, share=0.4, enough=END_OF_QUESTION)
        if not (question := new_question("Is it" + reply, view)) or spelling.parse(question):
            return {}
        judged = counsel.judge([(text, question) for text in leaders], _JUDGING_SHARE)
        truth = self._belief.truth(candidates, question)
        rows = [candidates.words.won_by([text]) for text in leaders[: len(judged)]]
        return {question: _revised(truth, rows, judged, counsel.settings.weight("guesser"))}

    def _consulted(self, view: GuesserView, counsel: Counsel) -> Candidates:
        candidates = self._belief.shortlist(view)
        budget = max(_LEADERS, counsel.judgements(_JUDGING_SHARE))
        count = max(_LEADERS, budget // _JUDGEMENTS_A_CANDIDATE)
        if not _worth_asking(candidates, view, count):
            return candidates
        rounds = [played for played in view.rounds if not spelling.parse(played.question)]
        if leaders := _worth_asking(candidates, view, _LEADERS):
            proposals = _propose(candidates, leaders, rounds, counsel)
            prior = _PROPOSAL_PRIOR * counsel.settings.weight("guesser")
            candidates = self._belief.with_proposals(candidates, proposals, prior, view)
        return self._rescored(candidates, rounds, count, budget, counsel) if rounds else candidates

    def _rescored(
        self, candidates: Candidates, rounds: list[Round], count: int, budget: int, counsel: Counsel
    ) -> Candidates:
        texts, chances = zip(*candidates.leaders(count), strict=True)
        rows = [candidates.words.won_by([text]) for text in texts]
        truths = np.array([self._belief.truth(candidates, question) for question, _ in rounds])
        likeliest = [own[candidates.mass[own].argmax()] for own in rows]
        worth = _worth_of_judging(truths[:, likeliest], rounds, np.array(chances))
        cells = [divmod(index, len(texts)) for index in largest(worth.ravel(), budget).tolist()]
        pairs = [(texts[word], rounds[number].question) for number, word in cells]
        opinions = dict(zip(cells, counsel.judge(pairs), strict=False))

        partners, weight = self._belief.partners, counsel.settings.weight("guesser")
        evidence = candidates.evidence[Form.MEANING].copy()
        for number, (played, truth) in enumerate(zip(rounds, truths, strict=True)):
            if words := [word for asked, word in opinions if asked == number]:
                judged = [opinions[number, word] for word in words]
                revised = _revised(truth, [rows[word] for word in words], judged, weight)
                evidence *= partners.likelihood(played, revised) / partners.likelihood(
                    played, truth
                )
        return replace(candidates, evidence=candidates.evidence | {Form.MEANING: evidence})


def _worth_of_judging(truths: Array, rounds: list[Round], chances: Array) -> Array:
    """[round, word]: how far knowing the cell would move the word's probability, on average.

    That is most where the table is blind, as for an unlabelled word or an unlisted compound.
    """
    agreeing = np.where([[played.yes] for played in rounds], truths, 1 - truths)
    likelihood = _SLIPS + (1 - 2 * _SLIPS) * agreeing
    worth: Array = chances * truths * (1 - truths) / likelihood
    return worth


def _revised(truth: Array, rows: list[Array], judged: list[float], weight: float) -> Array:
    """Each word's chance of a yes, with the model's opinion added for the words in `rows`."""
    opinions = logit(np.array(judged))
    known = logit(np.array([truth[own].mean() for own in rows]))
    # A model leans to yes on one question and to no on the next. The lean is taken to be whatever
    # leaves the number of yeses among these words as the table has it.
    leans = np.linspace(opinions.min(), opinions.max(), 41)
    yeses = sigmoid(known + weight * (opinions - leans[:, None])).sum(axis=1)
    lean = leans[np.abs(yeses - sigmoid(known).sum()).argmin()]
    revised = truth.copy()
    for own, opinion in zip(rows, opinions, strict=True):
        revised[own] = sigmoid(logit(truth[own]) + weight * (opinion - lean))
    return revised


def proposal_request(
    prompts: Prompts, rounds: list[Round], prefix: str, leaders: list[str]
) -> tuple[str, str]:
    """The prompt, and the start of the list, which keeps a chatty model to the format."""
    prompt = prompts.render("propose", rounds=rounds, prefix=prefix, leaders=leaders)
    return prompt, " ".join(f"{word}," for word in leaders[:2])


def _worth_asking(candidates: Candidates, view: GuesserView, count: int) -> list[str]:
    """So many leaders, or none if it is too early to spend the model on them."""
    leaders = candidates.leaders(count)
    is_time = (
        sum(chance for _, chance in leaders) >= _WORTH_ASKING or len(view.rounds) >= _LATE_ROUND
    )
    return [text for text, _ in leaders] if is_time else []


def _propose(
    candidates: Candidates, leaders: list[str], rounds: list[Round], counsel: Counsel
) -> list[str]:
    order = candidates.words.texts.argsort(kind="stable")
    mass = (candidates.mass * candidates.stands_for)[order].cumsum()
    bounds = candidates.words.texts[order[mass.searchsorted(mass[-1] * np.array([0.05, 0.95]))]]
    prefix = commonprefix(bounds.tolist())
    prompt, start = proposal_request(counsel.prompts, rounds, prefix, leaders)
    text = counsel.write(prompt, start, max_tokens=64, share=1 - _JUDGING_SHARE, enough=_REPEAT)
    # The last entry may be cut short.
    names = (name.strip().lower() for name in re.split(r"[,.\n]", text)[:-1])
    return [name for name in dict.fromkeys(names) if _NAME.fullmatch(name)]
