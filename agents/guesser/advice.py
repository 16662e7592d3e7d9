"""Brings the language model into the belief: it proposes candidates and rescores the leaders."""

from __future__ import annotations

import re
from dataclasses import replace
from os.path import commonprefix

import numpy as np

from agents import spelling
from agents.counsel import Counsel
from agents.guesser.belief import Belief, Candidates, likelihood
from agents.rules import GuesserView, Round
from keywords.base import logit, sigmoid

_LEADERS = 12
# Until the leaders hold this much, the knowledge base has more to teach than the model.
_WORTH_ASKING, _LATE_ROUND = 0.25, 12
# A proposal's prior at model_weight 1: a tenth of an ordinary listed word's.
_PROPOSAL_PRIOR = 5e-6
_NAME = re.compile(r"[a-z][a-z'-]{1,14}( [a-z][a-z'-]{0,14}){0,2}")


class Adviser:
    def __init__(self, belief: Belief) -> None:
        self._belief = belief
        # A guess and the next question follow the same answers, so they share one consultation.
        self._consulted: tuple[Round, ...] | None = None
        self._proposals: list[str] = []
        self._judged: dict[tuple[str, str], float] = {}

    def advised(self, candidates: Candidates, view: GuesserView, counsel: Counsel) -> Candidates:
        leaders = candidates.leaders(_LEADERS)
        if sum(chance for _, chance in leaders) < _WORTH_ASKING and len(view.rounds) < _LATE_ROUND:
            return candidates
        about_meaning = [played for played in view.rounds if not spelling.parse(played.question)]
        weight, is_new = counsel.settings.model_weight, view.rounds != self._consulted
        if view.rounds[: len(self._consulted or ())] != self._consulted:
            self._judged.clear()  # Another game.
        if is_new:
            self._proposals = _propose(
                candidates, [text for text, _ in leaders], about_meaning, counsel
            )
        prior = _PROPOSAL_PRIOR * weight
        candidates = self._belief.with_proposals(candidates, self._proposals, prior, view)
        texts = [text for text, _ in candidates.leaders(_LEADERS)]
        # Question by question, so that time runs out for all the leaders alike.
        pairs = [(text, question) for question, _ in about_meaning for text in texts]
        if is_new and (unjudged := [pair for pair in pairs if pair not in self._judged]):
            self._judged.update(zip(unjudged, counsel.judge(unjudged, share=0.6), strict=False))
        self._consulted = view.rounds
        return self._rescored(candidates, texts, about_meaning, weight)

    def _rescored(
        self, candidates: Candidates, texts: list[str], rounds: list[Round], weight: float
    ) -> Candidates:
        """Moves mass among the leaders only: the model has not seen the other words."""
        forms = [candidates.words.won_by([text]) for text in texts]
        chosen = np.concatenate(forms)
        leaders = candidates.take(chosen)
        rescored = leaders.joint.copy()
        for played in rounds:
            judged = np.array([self._judged.get((text, played.question), np.nan) for text in texts])
            if np.isfinite(judged).any():
                # Centred, which cancels a model's general leaning to yes or no.
                opinion = np.nan_to_num(logit(judged) - np.nanmean(logit(judged)))
                truth = self._belief.truth(leaders, played.question)
                revised = sigmoid(logit(truth) + weight * opinion.repeat(list(map(len, forms))))
                rescored *= likelihood(played, revised) / likelihood(played, truth)
        joint = candidates.joint.copy()
        joint[:, chosen] = rescored * (leaders.joint.sum() / rescored.sum())
        return replace(candidates, joint=joint)


def _propose(
    candidates: Candidates, leaders: list[str], rounds: list[Round], counsel: Counsel
) -> list[str]:
    order = candidates.words.texts.argsort()
    mass = (candidates.mass * candidates.stands_for)[order].cumsum()
    bounds = candidates.words.texts[order[mass.searchsorted(mass[-1] * np.array([0.05, 0.95]))]]
    prefix = commonprefix(bounds.tolist())
    prompt = counsel.prompts.render("propose", rounds=rounds, prefix=prefix, leaders=leaders)
    # Starting the list keeps a chatty model to the format. Its last entry may be cut short.
    text = counsel.write(prompt, ", ".join(leaders[:2]) + ",", max_tokens=64, share=0.4)
    names = (name.strip().lower() for name in re.split(r"[,.\n]", text)[:-1])
    return [name for name in dict.fromkeys(names) if _NAME.fullmatch(name)]
