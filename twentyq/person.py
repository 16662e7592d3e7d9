"""A game between twentyq and the person at the terminal."""

from __future__ import annotations

import re
from typing import Any

from agents.meaning.wording import noun_asked
from agents.reading.reader import read
from agents.rules import MAX_QUESTION, OVERAGE_SECONDS, ROUNDS
from arena.episode import Keyword, Reply
from arena.keyboard import read_line, read_yes
from arena.seats import Seat
from keywords.matching import is_match
from twentyq.terminal import say

# The rules allow a guess every round, but a person tires of hopeless ones.
_WORTH_A_GUESS = 0.12
_OPEN = re.compile(r"(what|which|where|when|who|why|how)\b|help$", re.IGNORECASE)
_GIVING_UP = re.compile(r"(quit|exit|(i )?give up)\W*", re.IGNORECASE)


def let_it_guess(seat: Seat) -> None:
    say("Think of a thing, a place or a person. Answer y or n, whichever is nearer.")
    seen = _observation()
    for number in range(1, ROUNDS + 1):
        question = str(_move(seat, seen, "ask").action)
        seen["questions"].append(question)
        seen["answers"].append("yes" if read_yes(f"{number:2}. {question}") else "no")
        guess = _move(seat, seen, "guess")
        if number == ROUNDS or not guess.leaders or guess.leaders[0][1] >= _WORTH_A_GUESS:
            if read_yes(f'    Is it "{guess.action}"?'):
                say((f"twentyq wins in round {number}.", "bold"))
                return
            seen["guesses"].append(guess.action)
    others = ", ".join(word for word, _ in guess.leaders[1:])
    say(("You win.", "bold"), f" Its next guesses were {others}." * bool(others))


def let_me_guess(seat: Seat, keyword: Keyword) -> None:
    say('Ask yes-or-no questions. To guess, ask "Is it a kettle?". To give up, type "quit".')
    seen = _observation(keyword=keyword.text, category=keyword.category)
    for number in range(1, ROUNDS + 1):
        while _OPEN.match(question := read_line(f"{number:2}.")[:MAX_QUESTION]):
            say("    Ask something that a yes or a no can answer.")
        if _GIVING_UP.fullmatch(question):
            break
        claim = read(question).claim
        guesses = [question, noun_asked(claim.text)] if claim else [question]
        if any(is_match(g, name) for g in guesses for name in (keyword.text, *keyword.alts)):
            say((f'Yes! You found "{keyword.text}" in round {number}.', "bold"))
            return
        seen["questions"].append(question)
        seen["answers"].append(_move(seat, seen, "answer").action)
        say("    ", (seen["answers"][-1], "bold"))
    say(f'The keyword was "{keyword.text}".')


def _observation(**secrets: str) -> dict[str, Any]:
    moves: dict[str, Any] = {"questions": [], "answers": [], "guesses": []}
    return {**moves, **secrets, "remainingOverageTime": OVERAGE_SECONDS}


def _move(seat: Seat, seen: dict[str, Any], kind: str) -> Reply:
    reply = seat.act(seen | {"turnType": kind}, {}, OVERAGE_SECONDS)
    if reply.fallback:
        say((f"    Fallback: {reply.fallback}", "yellow"))
    return reply
