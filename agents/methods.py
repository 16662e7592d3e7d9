"""Ways to prompt for a task: directly, step by step, by self-refinement, or as personas."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from agents.settings import STANDARD
from prompts import Prompts


class Solution(NamedTuple):
    answer: str | None
    """None if the reply never came to one."""
    replies: list[str]


def solve(
    task: str, method: str, write: Callable[[str], str], prompts: Prompts, refinements: int = 1
) -> Solution:
    def ask(step: str, draft: str = "", criticism: str = "") -> str:
        values = {"method": step, "task": task, "draft": draft, "criticism": criticism}
        replies.append(write(prompts.render("method", **values)))
        return replies[-1]

    replies: list[str] = []
    reply = ask(method)
    if method not in (STANDARD, "self-refine"):
        return Solution(after_marker(reply, "final answer"), replies)
    if method != STANDARD:
        for _ in range(refinements):
            reply = ask("revise", reply, ask("criticise", reply))
    return Solution(reply.strip() or None, replies)


def after_marker(reply: str, marker: str) -> str | None:
    """What follows the last "Marker:", in any letter case, in bold or as a heading."""
    spaced = marker.replace(" ", r"\s")
    parts = re.split(rf"(?im)\b{spaced}[*_ ]*(?::[*_]*|$(?=\n))", reply)
    return (parts[-1].strip() or None) if len(parts) > 1 else None
