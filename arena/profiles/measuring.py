"""Measures a model on each form, the most-asked questions, and other wordings of the worst."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from agents.guesser.forms import ABOUT_THE_KEYWORD, Form, Rates, form_of
from agents.guesser.information import Channel
from agents.meaning import meanings_of
from arena import Track, untracked
from arena.profiles.answers import Respondent
from arena.profiles.trials import Trial, Trials
from keywords.base import KnowledgeBase, logit, sigmoid

# These numbers are all chosen.
# The most-asked fifth of the questions make up three quarters of what is asked, so they get twice
# the trials. As many again are tried in other words.
_FAVOURITES = 0.2
_OTHER_WORDINGS = 3
_FORM_TRIALS = 3
# A question's rates start from the model's usual ones, which count as so many trials.
_USUAL_TRIALS = 1.5
_UNKNOWN, _UNKNOWN_TRIALS = Rates(0.5, 0.5), 0.5
# An answer counts as its probability of yes. Another prompt often flips a close call about meaning,
# and seldom one about spelling, so those log-odds are multiplied by this.
_SPELLING_SHARPNESS = 2


@dataclass(frozen=True)
class Measurement:
    model: str
    forms: dict[Form, Rates]
    questions: dict[str, dict[str, Rates]]
    """For a question of the bank, each wording that was tried, its own included."""


def measure(
    model: Respondent, trials: Trials, asked: Counter[int], pairs: int, track: Track = untracked
) -> Measurement:
    """`asked` counts the bank's columns. Each gets `pairs` trials of each truth, or more."""
    bank = trials.knowledge.questions
    favourites = round(_FAVOURITES * len(asked))
    of_meaning = {
        column: trials.of_meaning(column, bank[column], 2 * pairs if rank < favourites else pairs)
        for rank, (column, _) in enumerate(asked.most_common())
    }
    by_form: dict[Form, list[Trial]] = {
        form: trials.of_spelling(form, _FORM_TRIALS * pairs)
        for form in ABOUT_THE_KEYWORD
        if form != Form.MEANING
    }
    by_form[Form.MEANING] = [trial for group in of_meaning.values() for trial in group]
    answers = model.answers([trial for group in by_form.values() for trial in group], track)
    forms = {
        form: _rates(group, answers, _UNKNOWN, _UNKNOWN_TRIALS) for form, group in by_form.items()
    }
    usual = forms[Form.MEANING]
    own = {c: _rates(group, answers, usual, _USUAL_TRIALS) for c, group in of_meaning.items()}

    # Where the most is lost: often asked, and answered less well than the rest.
    losses = {column: asked[column] * (bits(usual) - bits(rates)) for column, rates in own.items()}
    worst = sorted((c for c in own if losses[c] > 0), key=lambda c: -losses[c])[:favourites]
    reworded = {
        (column, wording): trials.of_meaning(column, wording, pairs)
        for column in worst
        for wording in _other_wordings(trials.knowledge, column)
    }
    answers = model.answers([trial for group in reworded.values() for trial in group], track)
    questions = {bank[column]: {bank[column]: rates} for column, rates in own.items()}
    for (column, wording), group in reworded.items():
        questions[bank[column]][wording] = _rates(group, answers, own[column], _USUAL_TRIALS)
    return Measurement(model.name, forms, questions)


def bits(rates: Rates) -> float:
    """What an answer is worth to an even split. One that is mostly wrong counts for nothing."""
    if rates.if_true <= rates.if_false:
        return 0.0
    return float(Channel(np.array(rates.if_true), np.array(rates.if_false)).capacity)


def _rates(
    trials: Sequence[Trial], answers: Mapping[str, float], start: Rates, weight: float
) -> Rates:
    """The mean answer to the true trials and to the false ones, with `weight` trials at `start`."""

    def rate(truth: bool, expected: float) -> float:
        answered = [t for t in trials if t.truth == truth and t.id in answers]
        yeses = sum(_yeses(trial, answers[trial.id]) for trial in answered)
        return (yeses + weight * expected) / (len(answered) + weight)

    return Rates(rate(True, start.if_true), rate(False, start.if_false))


def _yeses(trial: Trial, chance: float) -> float:
    if form_of(trial.question) == Form.MEANING:
        return chance
    return float(sigmoid(_SPELLING_SHARPNESS * logit(np.array(chance))))


def _other_wordings(knowledge: KnowledgeBase, column: int) -> list[str]:
    """The nearest in meaning to the bank's own, since the source has some loose ones."""
    question, bank = knowledge.questions[column], meanings_of(knowledge).bank
    texts = knowledge.lines("wordings")
    listed = (texts[n] for n in np.flatnonzero(knowledge.arrays["wording_questions"] == column))
    same = [t for t in listed if t != question and bank.asks(t, column)]
    own = knowledge.encode(question)
    return sorted(same, key=lambda text: -float(knowledge.encode(text) @ own))[:_OTHER_WORDINGS]
