"""Brings the language model into the belief.

It proposes candidates, rescores the leaders, and writes questions that separate them.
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
from keywords.base import logit, sigmoid
from keywords.words import Array
from prompts import Prompts

_LEADERS = 12
# Until the leaders hold this much, the knowledge base has more to teach than the model.
_WORTH_ASKING, _LATE_ROUND = 0.25, 14
# A proposal's prior at a weight of 1: about half that of an obscure word that was written once.
_PROPOSAL_PRIOR = 2e-6
_NAME = re.compile(r"[a-z][a-z'-]{1,14}( [a-z][a-z'-]{0,14}){0,2}")
# A list that repeats a name has run out of ideas.
_REPEAT = r"(?s)(?:^|,) ?([^,]+)(?=,).*, ?\1,"


class Adviser:
    def __init__(self, belief: Belief) -> None:
        self._belief = belief
        # A guess and the next question follow the same answers, so they share one consultation.
        self._consulted: tuple[Round, ...] | None = None
        self._proposals: list[str] = []
        self._judged: dict[tuple[str, str], float] = {}

    def advised(self, candidates: Candidates, view: GuesserView, counsel: Counsel) -> Candidates:
        if not (leaders := _leaders_worth_asking(candidates, view)):
            return candidates
        about_meaning = [played for played in view.rounds if not spelling.parse(played.question)]
        weight, is_new = counsel.settings.weight("guesser"), view.rounds != self._consulted
        if view.rounds[: len(self._consulted or ())] != self._consulted:
            self._judged.clear()  # Another game.
        if is_new:
            self._proposals = _propose(candidates, leaders, about_meaning, counsel)
        prior = _PROPOSAL_PRIOR * max(weight, 0.01)
        candidates = self._belief.with_proposals(candidates, self._proposals, prior, view)
        leaders = [text for text, _ in candidates.leaders(_LEADERS)]
        if is_new:
            # The latest first: the model may have written it, so that only it can judge it.
            self._judge(leaders, [question for question, _ in reversed(about_meaning)], counsel)
        self._consulted = view.rounds
        return self._rescored(candidates, leaders, about_meaning, weight)

    def own_questions(
        self, candidates: Candidates, view: GuesserView, counsel: Counsel
    ) -> dict[str, Array]:
        """What the model would ask of the leaders, if anything, with each word's chance of yes."""
        weight = counsel.settings.weight("guesser")
        if not weight or not (leaders := _leaders_worth_asking(candidates, view)):
            return {}
        prompt = counsel.prompts.render("separate", leaders=leaders)
        reply = counsel.write(prompt, "Is it", max_tokens=20, share=0.4, enough=END_OF_QUESTION)
        if not (question := new_question("Is it" + reply, view)) or spelling.parse(question):
            return {}
        self._judge(leaders, [question], counsel)
        return {question: self._revised(candidates, leaders, question, weight)}

    def _rescored(
        self, candidates: Candidates, leaders: list[str], rounds: list[Round], weight: float
    ) -> Candidates:
        """Mass moves among the leaders only, since the model has not seen the other words."""
        if not rounds:
            return candidates
        chosen = candidates.words.won_by(leaders)
        before = candidates.take(chosen)
        evidence = candidates.evidence[Form.MEANING].copy()
        evidence[:, chosen] = 1
        for played in rounds:
            revised = self._revised(before, leaders, played.question, weight)
            evidence[:, chosen] *= self._belief.partners.likelihood(played, revised)
        after = replace(candidates, evidence=candidates.evidence | {Form.MEANING: evidence})
        prior = candidates.prior.copy()
        prior[chosen] *= before.total / after.take(chosen).total
        return replace(after, prior=prior)

    def _judge(self, leaders: list[str], questions: list[str], counsel: Counsel) -> None:
        # Question by question, so that time runs out for all the leaders alike.
        pairs = [(text, question) for question in questions for text in leaders]
        if unjudged := [pair for pair in pairs if pair not in self._judged]:
            self._judged.update(zip(unjudged, counsel.judge(unjudged, share=0.6), strict=False))

    def _revised(
        self, candidates: Candidates, leaders: list[str], question: str, weight: float
    ) -> Array:
        """Each word's chance of a yes, with the model's opinion of the leaders added."""
        log_odds = logit(self._belief.truth(candidates, question))
        if judged := [text for text in leaders if (text, question) in self._judged]:
            opinions = logit(np.array([self._judged[text, question] for text in judged]))
            # Centred, which cancels a model's general leaning to yes or no.
            for text, opinion in zip(judged, opinions - opinions.mean(), strict=True):
                log_odds[candidates.words.won_by([text])] += weight * opinion
        return sigmoid(log_odds)


def proposal_request(
    prompts: Prompts, rounds: list[Round], prefix: str, leaders: list[str]
) -> tuple[str, str]:
    """The prompt, and the start of the list, which keeps a chatty model to the format."""
    prompt = prompts.render("propose", rounds=rounds, prefix=prefix, leaders=leaders)
    return prompt, " ".join(f"{word}," for word in leaders[:2])


def _leaders_worth_asking(candidates: Candidates, view: GuesserView) -> list[str]:
    leaders = candidates.leaders(_LEADERS)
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
    text = counsel.write(prompt, start, max_tokens=64, share=0.4, enough=_REPEAT)
    # The last entry may be cut short.
    names = (name.strip().lower() for name in re.split(r"[,.\n]", text)[:-1])
    return [name for name in dict.fromkeys(names) if _NAME.fullmatch(name)]
