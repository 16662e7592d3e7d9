"""Runs episodes: the referee, the seats and the partners."""

from importlib import import_module
from typing import Any


class InputError(ValueError):
    """Something the user supplied cannot be used. The message names the cause and the fix."""


def extra(module: str, name: str) -> Any:
    """A library that comes with one of the package's extras."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"This needs {module}. In twentyq's folder, run: pip install '.[{name}]'"
        ) from error
