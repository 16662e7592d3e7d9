"""Plays an episode under the real kaggle-environments referee."""

from __future__ import annotations

import io
import json
import random
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from agents.rules import MOVE_SECONDS, OVERAGE_SECONDS
from arena import InputError
from arena.episode import Episode, Keyword, Reply, Turn
from arena.seats import Seat
from keywords.base import load_knowledge
from keywords.matching import key_of

_GAME = "llm_20_questions"
_RECORDED = {"ask": "questions", "answer": "answers", "guess": "guesses"}


@dataclass(frozen=True)
class Limits:
    move: float = MOVE_SECONDS
    overage: float = OVERAGE_SECONDS


@cache
def kaggle() -> Any:
    """kaggle_environments, without its chatter, or its folders that hold another `agents`."""
    path = list(sys.path)
    with redirect_stdout(io.StringIO()):
        import kaggle_environments
    sys.path[:] = path
    if _GAME not in kaggle_environments.environments:
        raise InputError(f"{_GAME} is missing. Run: pip install kaggle-environments==1.14.17")
    return kaggle_environments


def rules() -> Any:
    """The referee's own module."""
    kaggle()
    return sys.modules[f"kaggle_environments.envs.{_GAME}.{_GAME}"]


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
    return Keyword(text, load_knowledge().category_of(text), alts)


def play_episode(
    seats: Sequence[Seat],
    keyword: Keyword,
    limits: Limits = Limits(),
    on_step: Callable[[list[Turn]], None] = lambda turns: None,
) -> Episode:
    """Not for threads: the referee keeps the keyword in a global."""
    env = _new_game(keyword, limits)
    turns: list[Turn] = []
    forfeits: dict[int, str] = {}
    # Not `env.done`: when one team asks the bare keyword the referee scores its win but leaves
    # its answerer active, and would raise at the next step.
    while all(state.status in ("ACTIVE", "INACTIVE") for state in env.state):
        step = env.state[0].observation.step
        actions: list[object] = [None] * len(seats)
        logs: list[dict[str, float]] = [{} for _ in seats]
        replies: dict[int, tuple[str, Reply]] = {}
        for index, state in enumerate(env.state):
            if state.status == "ACTIVE":
                observation = {**state.observation, "step": step}
                reply, actions[index], seconds = _act(seats[index], observation, env.configuration)
                replies[index], logs[index] = (
                    (observation["turnType"], reply),
                    {"duration": seconds},
                )
        env.step(actions, logs)
        for index, (kind, reply) in replies.items():
            recorded = env.state[index].observation[_RECORDED[kind]][step // 3 :]
            text = recorded[0] if recorded else ""
            turns.append(Turn(index, step // 3 + 1, kind, text, logs[index]["duration"], reply))
            if env.state[index].status in ("ERROR", "INVALID", "TIMEOUT"):
                forfeits[index] = _cause(turns[-1], actions[index])
        on_step(turns[-len(replies) :])
    rewards, statuses = ([state[part] for state in env.state] for part in ("reward", "status"))
    return Episode(keyword, turns, rewards, statuses, forfeits)


def _new_game(keyword: Keyword, limits: Limits) -> Any:
    referee = rules()
    referee.keyword, referee.category, referee.alts = keyword.text, keyword.category, keyword.alts
    # The referee reads the overage only from its specification.
    specification = json.loads(Path(referee.jsonpath).read_bytes())
    specification["observation"]["remainingOverageTime"] = limits.overage
    game = {**kaggle().environments[_GAME], "specification": specification}
    return kaggle().make(game, configuration={"actTimeout": limits.move})


def _act(seat: Seat, observation: dict[str, Any], config: Any) -> tuple[Reply, object, float]:
    """The reply, what it is to the referee, and how long it took."""
    allowed = config.actTimeout + observation["remainingOverageTime"]
    started = time.perf_counter()
    reply = seat.act(observation, config, allowed)
    seconds = time.perf_counter() - started
    if seconds >= allowed:
        return reply, kaggle().errors.DeadlineExceeded(), seconds
    return reply, RuntimeError(reply.error) if reply.error else reply.action, seconds


def _cause(turn: Turn, action: object) -> str:
    if isinstance(action, kaggle().errors.DeadlineExceeded):
        return f"ran out of time after {turn.seconds:.0f} s."
    if turn.reply.error:
        return f"failed with {turn.reply.error}"
    wanted = "neither yes nor no" if turn.kind == "answer" else "not a piece of text"
    return f"returned {repr(action)[:80]}, which is {wanted}."
