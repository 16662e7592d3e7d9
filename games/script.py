"""A game's prompts: the macros of one Jinja file, less those that a user's file replaces."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2
from jinja2.runtime import Macro

from arena.files.text import read_text
from prompts import PromptError

_FOLDER = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Script:
    source: str

    @classmethod
    def load(cls, game: str, own: Path | None = None) -> Script:
        ours = (_FOLDER / f"{game}.jinja").read_text(encoding="utf-8")
        if own is None:
            return cls(ours)
        theirs = read_text(own)
        try:
            names = _macros(theirs).keys()
        except jinja2.TemplateError as error:
            raise PromptError(f"{own}: {error}.") from error
        if not names or names - _macros(ours).keys():
            raise PromptError(
                f"{own} must hold Jinja macros named from: {', '.join(_macros(ours))}. "
                f"Copy them from {_FOLDER / game}.jinja."
            )
        return cls(f"{ours}\n{theirs}")

    def render(self, name: str, /, **values: object) -> str:
        try:
            return _macros(self.source)[name](**values).strip()
        except (jinja2.TemplateError, TypeError, ArithmeticError) as error:
            raise PromptError(
                f"The prompt {name}: {error}. It gets {', '.join(values)}."
            ) from error


@cache
def _macros(source: str) -> dict[str, Callable[..., str]]:
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True)
    module = environment.from_string(source).module
    return {name: value for name, value in vars(module).items() if isinstance(value, Macro)}
