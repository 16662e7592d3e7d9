"""The `twentyq` command."""

from __future__ import annotations

import logging
import signal
import sys

import typer

from agents.model import ModelError
from agents.settings import SettingsError
from arena import InputError
from prompts import PromptError
from twentyq import build, play, settings, validate
from twentyq.terminal import printable

app = typer.Typer(
    help="An agent for Kaggle's LLM 20 Questions, and the toolkit around it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (play.play, build.build, validate.validate, settings.settings):
    app.command()(command)


def main() -> None:
    # As an exception, so that scratch files and child processes are cleaned up.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # On import it warns about optional CPU kernels that twentyq does not use.
    logging.getLogger("bitsandbytes").setLevel(logging.ERROR)
    try:
        app(prog_name="twentyq")
    except (InputError, ModelError, PromptError, SettingsError, OSError) as error:
        sys.exit(f"Error: {printable(str(error))}")


if __name__ == "__main__":
    main()
