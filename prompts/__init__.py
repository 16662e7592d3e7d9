"""The prompt templates, shared by play and training. Ships in the archive."""

from __future__ import annotations

from pathlib import Path

import jinja2

FOLDER = Path(__file__).parent
_MAX_BYTES = 10**5
_ROUNDS = [("Is it an animal?", False)]
# Each template, with an example of all that it is given.
EXAMPLES: dict[str, dict[str, object]] = {
    "answer": {"keyword": "kettle", "question": "Is kettle a container?"},
    "partner": {"keyword": "kettle", "question": "Is it a container?"},
    "propose": {"rounds": _ROUNDS, "prefix": "ke", "leaders": ["kettle", "key"]},
    "separate": {"leaders": ["kettle", "key"]},
    "ask": {"rounds": _ROUNDS, "guesses": ["key"]},
    "method": {"method": "revise", "task": "Name a fruit.", "draft": "Leek", "criticism": "No."},
    "guess": {"rounds": _ROUNDS, "guesses": ["key"]},
}


class PromptError(ValueError):
    """A user's template cannot be used."""


class Prompts:
    """The templates here, less those that a file of the same name in `folder` replaces."""

    def __init__(self, folder: str = "") -> None:
        self._folder = folder
        self._environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader([folder or FOLDER, FOLDER], encoding="utf-8-sig"),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
        )

    def render(self, name: str, **values: object) -> str:
        return self._environment.get_template(f"{name}.jinja").render(values).strip()

    def path(self, name: str) -> Path:
        return Path(str(self._environment.get_template(f"{name}.jinja").filename))

    def check(self) -> None:
        """Raises now for a mistake that would otherwise show as fallbacks in a game."""
        if self._folder:
            found = {path.stem for path in Path(self._folder).glob("*.jinja")}
            if not found or found - EXAMPLES.keys():
                raise PromptError(
                    f"{self._folder} must be a folder of templates named from: "
                    f"{', '.join(f'{name}.jinja' for name in EXAMPLES)}. Copy them from {FOLDER}."
                )
        for name, example in EXAMPLES.items():
            where = Path(self._folder or FOLDER, f"{name}.jinja")
            if where.is_file() and where.stat().st_size > _MAX_BYTES:
                raise PromptError(f"{where} is larger than the limit of 100 kB. Shorten it.")
            try:
                if not self.render(name, **example):
                    raise PromptError(f"{where} gives an empty prompt.")
            except UnicodeDecodeError as error:
                raise PromptError(f"{where} is not UTF-8 text. Save it as UTF-8.") from error
            except (jinja2.TemplateError, TypeError) as error:
                raise PromptError(f"{where}: {error}. It can use: {', '.join(example)}.") from error
