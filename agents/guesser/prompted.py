"""The plain guesser: it shows the model the dialogue and plays what the model writes."""

from __future__ import annotations

import re
from collections.abc import Callable

from agents.counsel import END_OF_QUESTION, Counsel, new_question
from agents.guesser import Move
from agents.methods import solve
from agents.model import ModelError
from agents.rules import GuesserView
from agents.settings import STANDARD

GUESS_START = 'The keyword is "'
_ATTEMPTS = 4
_LEAD_IN = re.compile(r"^\W*the (secret )?keyword is\b", re.I)
# Up to four words and then a stop, so that neither chat nor a cut-off word is played.
_GUESS = re.compile(r"\W*(?:an? |the )?(\w[\w'-]{0,19}(?: [\w'-]{1,20}){0,3})[.,!\"*\n]", re.I)


class UnusableReplyError(ModelError):
    """The model works, but wrote nothing that can be played."""


class PromptedGuesser:
    def __init__(self, knowledge: object = None, settings: object = None) -> None:
        """It is made as every strategy is, and needs neither."""

    def ask(self, view: GuesserView, counsel: Counsel | None = None) -> Move:
        return _first_usable("ask", view, counsel, lambda reply: new_question(reply, view))

    def guess(self, view: GuesserView, counsel: Counsel | None = None) -> Move:
        def guess_in(reply: str) -> str | None:
            match = _GUESS.match(_LEAD_IN.sub("", reply))
            return match[1] if match and not view.has_guessed(match[1]) else None

        return _first_usable("guess", view, counsel, guess_in)


def _first_usable(
    template: str, view: GuesserView, counsel: Counsel | None, extract: Callable[[str], str | None]
) -> Move:
    if counsel is None:
        raise ModelError("The prompted guesser needs a model.")
    prompt = counsel.prompts.render(template, rounds=view.rounds, guesses=view.guesses)
    if (method := counsel.settings.method) != STANDARD:
        share = 1 / 3 if method == "self-refine" else 1
        answer, _ = solve(
            prompt, method, lambda text: counsel.write(text, "", 400, share), counsel.prompts
        )
        if answer and (text := extract(answer + "\n")):
            return Move(text)
        raise UnusableReplyError(f"The model came to no new and usable answer by {method}.")
    start, end = (GUESS_START, '"') if template == "guess" else ("Is", END_OF_QUESTION)
    for attempt in range(_ATTEMPTS):
        if text := extract(start + counsel.write(prompt, start, 24, 1 / _ATTEMPTS, attempt, end)):
            return Move(text)
    raise UnusableReplyError(f"The model wrote nothing new and usable in {_ATTEMPTS} attempts.")
