"""The `twentyq` command."""

from __future__ import annotations

import errno
import logging
import os
import signal
import sys

import typer
from safetensors import SafetensorError

from agents.model import ModelError
from agents.settings import SettingsError
from agents.strategies import StrategyError
from arena import InputError
from keywords import KnowledgeError
from prompts import PromptError
from twentyq import (
    build,
    calibrate,
    compare,
    eval,
    finetune,
    games,
    gpu_check,
    knowledge,
    league,
    play,
    replay,
    report,
    settings,
    validate,
)
from twentyq.terminal import printable

_EXPECTED = InputError, ModelError, PromptError, SettingsError, StrategyError

app = typer.Typer(
    help="An agent for Kaggle's LLM 20 Questions, and the toolkit around it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (
    play,
    build,
    validate,
    eval,
    compare,
    report,
    replay,
    league,
    finetune,
    calibrate,
    gpu_check,
    settings,
):
    name = module.__name__.rpartition(".")[2].replace("_", "-")
    # Left to itself, typer cuts a summary off at the end of the line.
    app.command(name, short_help=module.command.__doc__)(module.command)
app.add_typer(games.app, name="games")
app.add_typer(knowledge.app, name="knowledge")


def _stop(number: int, frame: object) -> None:
    """Exits by an exception, so that scratch files and child processes are cleaned up."""
    signal.signal(number, signal.SIG_IGN)
    sys.exit(128 + number)


def main() -> None:
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # As it is under nohup.
            signal.signal(number, _stop)
    # On import it warns about optional CPU kernels that twentyq does not use.
    logging.getLogger("bitsandbytes").setLevel(logging.ERROR)
    logging.getLogger("twentyq").disabled = True  # Commands count and show fallbacks themselves.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(eval.with_default_answers(sys.argv[1:]), prog_name="twentyq")
    except KnowledgeError as error:
        sys.exit("\n".join(f"Error: {printable(line)}" for line in str(error).splitlines()))
    except (*_EXPECTED, OSError, SafetensorError) as error:
        is_full = os.strerror(errno.ENOSPC) in str(error)
        advice = ". Free some, here or in TMPDIR, then run the same command." if is_full else ""
        sys.exit(f"Error: {printable(str(error))}{advice}")


if __name__ == "__main__":
    main()
