"""Moves that self-play may never reach: a quick win by spelling needs no model in either role."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence

from agents.rules import MAX_QUESTION, MOVE_SECONDS, OVERAGE_SECONDS, ROUNDS
from arena.referee.environment import Limits
from arena.referee.episode import Keyword, Turn
from arena.seats.process import Seat
from keywords.base import load_knowledge


def probe(seats: Sequence[Seat], keyword: Keyword) -> Iterator[tuple[str, Turn]]:
    """Each probe's description, and the turn that team 1 plays for it."""
    history = load_knowledge().questions[2 : ROUNDS + 1]
    padded = "Is it heavy? ".ljust(MAX_QUESTION, "🧩")
    for description, seat, kind, question in (
        ("a question about meaning", 1, "answer", "Would it be useful on a long journey?"),
        ("a question padded with emoji", 1, "answer", padded),
        ("the last guess of a long game", 0, "guess", "Is it heavy?"),
    ):
        answered = ROUNDS - (kind == "answer")
        observation = {
            "questions": [*history, question],
            "answers": (["yes", "yes"] + ["no"] * ROUNDS)[:answered],
            "guesses": [f"guess {number}" for number in range(1, ROUNDS)],
            "role": "answerer" if seat else "guesser",
            "turnType": kind,
            "keyword": keyword.text if seat else "",
            "category": keyword.category if seat else "",
            "step": 3 * ROUNDS - 1 - seat,
            "remainingOverageTime": OVERAGE_SECONDS,
        }
        started = time.perf_counter()
        reply = seats[seat].act(observation, Limits().configuration, MOVE_SECONDS + OVERAGE_SECONDS)
        seconds = time.perf_counter() - started
        yield description, Turn(seat, ROUNDS, kind, str(reply.action), seconds, reply)
