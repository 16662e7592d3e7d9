"""The guessers and answerers that the settings can name: built in, or FILE.py or FILE.py:Name.

Each is a class that is made with (knowledge, settings). Importing this loads none of them.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple


class BuiltIn(NamedTuple):
    module: str
    name: str
    needs_model: bool = False


BELIEF, PROMPTED, KNOWLEDGE = "belief", "prompted", "knowledge"
BUILT_IN = {
    "guesser": {
        BELIEF: BuiltIn("agents.guesser.bayesian", "BeliefGuesser"),
        PROMPTED: BuiltIn("agents.guesser.prompted", "PromptedGuesser", needs_model=True),
    },
    "answerer": {KNOWLEDGE: BuiltIn("agents.answerer", "KnowledgeAnswerer")},
}
DEFAULT = {"guesser": BELIEF, "answerer": KNOWLEDGE}
"""For each role, the strategy that needs nothing else, and so makes the fallback moves."""
OTHER_GUESSERS = tuple(name for name in BUILT_IN["guesser"] if name != BELIEF)
"""Each can also be seated by its name, beside twentyq."""


class OwnFile(NamedTuple):
    path: Path
    name: str
    """Of the class, or "" if the file has only one for the role."""

    def __str__(self) -> str:
        return f"{self.path}:{self.name}" if self.name else str(self.path)


class StrategyError(ValueError):
    """A user's strategy failed. The message says where."""


def own_file(setting: str) -> OwnFile | None:
    match = re.fullmatch(r"(.+\.py)(?::(\w+))?", setting)
    return OwnFile(Path(match[1]), match[2] or "") if match else None


def needs_model(role: str, setting: str) -> bool:
    return setting in BUILT_IN[role] and BUILT_IN[role][setting].needs_model
