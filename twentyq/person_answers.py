"""A game in which the person at the terminal thinks of something, and twentyq guesses."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from agents.guesser.belief import Belief
from agents.rules import OVERAGE_SECONDS, ROUNDS, GuesserView
from agents.settings import Settings
from arena import InputError
from arena.referee.episode import Reply
from arena.seats.keyboard import UNDO, read_answer, read_line
from arena.seats.process import Seat
from keywords.base import load_knowledge
from keywords.matching import key_of
from twentyq.terminal import say

# The rules allow a guess every round, but a person tires of hopeless ones. Chosen.
_WORTH_A_GUESS = 0.12
# An answer is shown as where it went astray if the table gave it less than this chance. Chosen.
_UNEXPECTED = 0.3


def let_it_guess(seat: Seat, settings: Settings) -> None:
    say('Think of a thing, a place or a person. Answer yes, no or maybe, or type "undo".')
    # What had been seen before each of the person's answers, and last what has been seen now.
    history = [observation()]
    while step := _next_step(seat, seen := deepcopy(history[-1])):
        turn, text = step
        number = len(seen["questions"])
        prompt = f'    Is it "{text}"?' if turn == "guess" else f"{number + 1:2}. {text}"
        if (answer := read_answer(prompt)) == UNDO:
            history = history[:-1] or history
            continue
        if turn == "guess" and answer == "yes":
            say((f"twentyq wins in round {number}.", "bold"))
            return
        if turn == "guess":
            seen["guesses"].append(text)
        else:
            seen["questions"].append(text)
            seen["answers"].append(answer)
        history.append(seen | {"turnType": "guess" if turn == "ask" else "ask"})
    say(("You win.", "bold"))
    try:
        word = read_line("What was it?")
    except InputError:
        return
    for line in _where_it_went_astray(word, GuesserView.of(seen), settings):
        say(line)


def observation(**secrets: str) -> dict[str, Any]:
    moves: dict[str, Any] = {"questions": [], "answers": [], "guesses": [], "turnType": "ask"}
    return {**moves, **secrets, "remainingOverageTime": OVERAGE_SECONDS}


def move(seat: Seat, seen: dict[str, Any], turn: str) -> Reply:
    reply = seat.act(seen | {"turnType": turn}, {}, OVERAGE_SECONDS)
    if reply.fallback:
        say((f"    Fallback: {reply.fallback}", "yellow"))
    return reply


def _next_step(seat: Seat, seen: dict[str, Any]) -> tuple[str, str] | None:
    """A guess or a question to put to the person, or None when the rounds are over."""
    is_last = len(seen["questions"]) == ROUNDS
    if seen["turnType"] == "guess":
        guess = move(seat, seen, "guess")
        if is_last or not guess.leaders or guess.leaders[0][1] >= _WORTH_A_GUESS:
            return "guess", str(guess.action)
    return None if is_last else ("ask", str(move(seat, seen, "ask").action))


def _where_it_went_astray(word: str, view: GuesserView, settings: Settings) -> Iterator[str]:
    knowledge = load_knowledge(settings.knowledge)
    belief = Belief(knowledge, settings)
    word = word.lower().removeprefix("a ").removeprefix("an ").strip(".!\"' ")
    if not key_of(word) or knowledge.find(word) is None:
        yield f'twentyq does not list "{word}". To add it: --set keywords=FILE'
        return
    if view.has_guessed(word):
        yield f'twentyq did guess "{word}".'
        return
    ranks = [belief.rank(GuesserView(view.rounds[:n]), [word]) for n in range(len(view.rounds) + 1)]
    yield f'"{word}" ended as its choice number {ranks[-1]:,}.'
    own = belief.with_word(word)
    surprises = 0
    for (question, yes), before, after in zip(view.rounds, ranks, ranks[1:], strict=False):
        chance = float(belief.truth(own, question)[0])
        if (chance if yes else 1 - chance) < _UNEXPECTED:
            surprises += 1
            said, expected = ("yes", "no") if yes else ("no", "yes")
            fall = f"from number {before:,} to {after:,}"
            yield f"  {question} It expected {expected}. Your {said} moved the word {fall}."
    if not surprises:
        yield "It expected all your answers, and ran out of rounds."
