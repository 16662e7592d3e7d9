"""Plays and measures 20 Questions. The first line of each package here says what it is for."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import Any

Track = Callable[[str, Sequence[Any]], Iterable[Any]]
"""Passes the items through, and may show their progress under the description."""


def untracked(description: str, items: Sequence[Any]) -> Iterable[Any]:
    return items


class InputError(ValueError):
    """Something the user supplied cannot be used. The message names the cause and the fix."""


def extra(module: str, requirement: str) -> Any:
    """A library that comes with one of the package's extras."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(f"This needs {module}. Run: pip install '{requirement}'") from error
