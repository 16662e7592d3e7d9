"""The kinds of partner and a profile, together as the arrays that the belief computes with."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from agents.guesser.forms import Form, Rates, form_of
from agents.guesser.information import Channel
from agents.guesser.kinds import KINDS, NEAR_MISSES, PROFILED_SKILLS, SKILLS, Kind, Odds
from agents.guesser.profile import Profile, Wording
from agents.guesser.themes import Themes
from agents.meaning import meanings_of
from agents.rules import Round
from keywords.base import KnowledgeBase, logit, sigmoid
from keywords.words import Array

# Any kind may turn out to have any of a form's skills. Chosen.
_SURPRISE = 0.001


class Partners:
    def __init__(self, profile: Profile, knowledge: KnowledgeBase) -> None:
        shares = np.array([profile.shares.get(name, kind.share) for name, kind in KINDS.items()])
        self.shares: Array = (shares / shares.sum()).astype(np.float32)
        """[kind]"""
        self.habits: dict[Form, Array] = {}
        """[kind, skill]: the chance of each of a form's skills."""
        self.channels: dict[Form, Channel] = {}
        """[skill, 1]: how each of a form's skills answers."""
        self._fooled: dict[Form, Array] = {}
        """[skill, 1]: the share of near misses that each takes for true."""
        names = {}
        for form in Form:
            odds = [_odds(kind, form) for kind in KINDS.values()]
            names[form] = sorted(set[str]().union(*odds))
            table = np.array([[row.get(name, 0) for name in names[form]] for row in odds])
            table = table / table.sum(axis=1, keepdims=True) + _SURPRISE
            self.habits[form] = (table / table.sum(axis=1, keepdims=True)).astype(np.float32)
            self.channels[form] = _channel(names[form], [profile.forms.get(form, SKILLS["coin"])])
            fooled = [[NEAR_MISSES.get(name, {}).get(form, 0)] for name in names[form]]
            self._fooled[form] = np.array(fooled, np.float32)

        self._bank = meanings_of(knowledge).bank
        wordings = [
            self._wording(column, question, profile)
            for column, question in enumerate(knowledge.questions)
        ]
        self.bank: list[str] = [text for text, _ in wordings]
        """The wording in which to ask each of the bank's questions."""
        self.bank_channel = _channel(names[Form.MEANING], [rates for _, rates in wordings])
        """[skill, question of the bank]"""
        self.columns = {text: column for column, text in enumerate(self.bank)}
        """Of those wordings."""
        self.themes = Themes(knowledge)

    def channel(self, questions: Sequence[str]) -> Channel:
        """For questions of one form: the bank's own rates if all are its, or else the form's."""
        form = form_of(questions[0])
        if form != Form.MEANING or not all(question in self.columns for question in questions):
            return self.channels[form]
        return self.bank_channel.of([self.columns[question] for question in questions])

    def likelihood(self, played: Round, truth: Array, near: Array | None = None) -> Array:
        """[skill, word]: the chance of the answer that was given, from each word's truth.

        `near` says which words are near misses.
        """
        form, channel = form_of(played.question), self.channel([played.question])
        if_yes = np.hstack([channel.if_true, channel.if_false])
        chances: Array = (if_yes if played.yes else 1 - if_yes) @ np.stack([truth, 1 - truth])
        if near is not None:
            missed = np.flatnonzero(near & (truth < 1))
            if_true = if_yes[:, :1] if played.yes else 1 - if_yes[:, :1]
            chances[:, missed] += self._fooled[form] * (if_true - chances[:, missed])
        return chances

    def _wording(self, column: int, question: str, profile: Profile) -> Wording:
        """The profile's, unless that means something else in this knowledge base."""
        wording = profile.questions.get(question)
        if wording and self._bank.asks(wording.text, column):
            return wording
        return Wording(question, profile.forms[Form.MEANING])


def _odds(kind: Kind, form: Form) -> Odds:
    if form == Form.HANDSHAKE:
        return {"yes": kind.handshake, "no": 1 - kind.handshake}
    return kind.habits[form]


def _channel(skills: list[str], profiled: list[Rates]) -> Channel:
    """For these skills, on questions that the profile gives these rates."""
    log_odds = logit(np.array(profiled))
    rates = np.empty((len(skills), len(profiled), 2), np.float32)
    for row, name in enumerate(skills):
        rates[row] = SKILLS[name] if name in SKILLS else sigmoid(log_odds + PROFILED_SKILLS[name])
    return Channel(rates[..., 0].copy(), rates[..., 1].copy())
