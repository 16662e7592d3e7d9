"""Plays an episode: asks the seats for moves, and hands those to the referee."""

from __future__ import annotations

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from agents.rules import ROUNDS
from arena.files.text import encodable
from arena.referee.environment import FORFEITED, DirectGame, KaggleGame, Limits, rules
from arena.referee.episode import Episode, Keyword, Reply, Turn
from arena.seats.process import Seat
from keywords.base import load_knowledge
from keywords.matching import key_of

RECORDED = {"ask": "questions", "answer": "answers", "guess": "guesses"}
# Legal as a question, an answer or a guess, and never a keyword.
_IDLE = "no\t"


def choose_keyword(text: str | None, seed: int) -> Keyword:
    """`text`, with Kaggle's alts if it has any, or else a draw from Kaggle's published list."""
    published = [
        Keyword(word["keyword"], group["category"], tuple(word["alts"]))
        for group in rules().keywords_list
        for word in group["words"]
    ]
    if text is None:
        return random.Random(seed).choice(published)
    alts = next((word.alts for word in published if key_of(word.text) == key_of(text)), ())
    return Keyword(text, load_knowledge().category_of(text), alts).unaccented()


def play_episode(
    seats: Sequence[Seat],
    keyword: Keyword,
    limits: Limits = Limits(),
    on_step: Callable[[list[Turn]], None] = lambda turns: None,
    referee: type[KaggleGame | DirectGame] = KaggleGame,
    steps: int = 3 * ROUNDS,
) -> Episode:
    """Given two seats, the other team idles.

    Not for threads: the referee keeps the keyword in a global.
    """
    game = referee(keyword, limits)
    turns: list[Turn] = []
    forfeits: dict[int, str] = {}
    # Until anyone is done, not everyone: when one team asks the bare keyword the referee scores
    # its win but leaves its answerer active, and would raise at the next step.
    for step in range(steps):
        if any(state.status not in ("ACTIVE", "INACTIVE") for state in game.state):
            break
        actions: list[object] = [None if index < len(seats) else _IDLE for index in range(4)]
        seconds = [0.0] * 4
        replies: dict[int, tuple[str, Reply]] = {}
        for index, seat in enumerate(seats):
            if game.state[index].status == "ACTIVE":
                observation = {**vars(game.state[index].observation), "step": step}
                reply, actions[index], seconds[index] = _act(seat, observation, game.configuration)
                replies[index] = observation["turnType"], reply
        game.step(actions, seconds)
        for index, (kind, reply) in replies.items():
            recorded = getattr(game.state[index].observation, RECORDED[kind])[step // 3 :]
            turns.append(Turn(index, step // 3 + 1, kind, "".join(recorded), seconds[index], reply))
            if game.state[index].status in FORFEITED:
                forfeits[index] = _cause(turns[-1], actions[index])
        on_step(turns[-len(replies) :])
    rewards = [state.reward for state in game.state]
    return Episode(keyword, turns, rewards, [state.status for state in game.state], forfeits)


def _act(seat: Seat, observation: dict[str, Any], config: Any) -> tuple[Reply, object, float]:
    """The reply, what it is to the referee, and how long it took."""
    allowed = config["actTimeout"] + observation["remainingOverageTime"]
    started = time.perf_counter()
    reply = seat.act(observation, config, allowed)
    seconds = time.perf_counter() - started
    if isinstance(reply.action, str):
        reply = replace(reply, action=encodable(reply.action))
    if seconds >= allowed:
        return reply, TimeoutError(), seconds
    return reply, RuntimeError(reply.error) if reply.error else reply.action, seconds


def _cause(turn: Turn, action: object) -> str:
    if isinstance(action, TimeoutError):
        return f"ran out of time after {turn.seconds:.0f} s."
    if turn.reply.error:
        return f"failed with {turn.reply.error}"
    wanted = "neither yes nor no" if turn.kind == "answer" else "not a piece of text"
    return f"returned {repr(action)[:80]}, which is {wanted}."
