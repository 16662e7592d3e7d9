"""`twentyq eval`."""

from __future__ import annotations

import tempfile
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from agents.settings import NO_MODEL
from agents.strategies import OTHER_GUESSERS
from arena import InputError
from arena.models.replies import describe_tokens
from twentyq import options
from twentyq.settings import downloaded, resolve
from twentyq.terminal import note, say, show_json

_SHIPPED = "shipped"
# The exit status while a sheet has blanks. 1 is an error, and 2 a mistake in the command.
_WAITING = 3


def command(
    keywords: options.Keywords = None,
    guesser: Annotated[
        str | None,
        typer.Option(
            metavar="G",
            help=f"twentyq, {', '.join(OTHER_GUESSERS)}, bisection, an endpoint or a Kaggle agent.",
        ),
    ] = None,
    partner: Annotated[
        str | None,
        typer.Option(
            "--partner",
            "--answerer",
            metavar="P",
            help="Simulated: field (the default), speller, alpha-model, alpha-no, alpha-yes, "
            "leans-yes, leans-no, yes-friend, stuck, exact, shaky, plain, false-friend or mixed. "
            "Or twentyq (the default for --answers), model, person, sheet, a sheet's .csv, an "
            "endpoint or a Kaggle agent.",
        ),
    ] = None,
    answers: Annotated[
        str | None,
        typer.Option(metavar="[FILE]", help="Score the answerer on keyword,question,answer rows."),
    ] = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
    limit: options.Limit = None,
    out: options.Out = None,
    workers: options.Workers = 1,
    cluster: options.Cluster = None,
    seed: options.Seed = 0,
    passed: options.Env = None,
    as_json: options.Json = False,
    config: options.Config = None,
    assignments: options.Set = None,
) -> None:
    """Measure a guesser with a partner, or an answerer. Run it again to resume."""
    if guesser in OTHER_GUESSERS:
        assignments = [*(assignments or ()), f"guesser={guesser}"]
    settings = resolve(config, assignments, model, adapter, local=True)
    partner = partner or ("field" if answers is None else "twentyq")
    sheet = Path(partner) if partner.lower().endswith(".csv") else None
    if answers is not None and (keywords or guesser or sheet or partner == "sheet"):
        raise InputError(
            "--answers scores an answerer alone. Drop --keywords, --guesser or the sheet."
        )
    if partner == "model" and settings.model == NO_MODEL:
        raise InputError('The partner "model" needs a model. Give --model.')
    if partner == "person" and (workers > 1 or cluster):
        raise InputError("A person plays one game at a time. Drop --workers and --cluster.")

    from arena.files.keyword_files import read_keywords
    from arena.files.sheet import Sheet, read_answered
    from arena.runs.evaluation import evaluate_answers, evaluate_games
    from arena.runs.records import check_run_folder
    from arena.runs.run import SETS, Run
    from arena.seats.lineup import GUESSERS, PARTNERS, Lineup, find_role, own_guesser
    from arena.seats.strangers import passed_values
    from twentyq.progress import watch

    check_run_folder(out or Path("runs"))
    if answers is None:
        words, rows = read_keywords(keywords or SETS / "things.txt"), []
    else:
        path = SETS / "answers.csv" if answers == _SHIPPED else Path(answers)
        words, rows = [], read_answered(path)
    if sheet:
        Sheet(sheet)  # Mistakes show before a model loads.
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="twentyq")))
        guesser = guesser or own_guesser(settings)
        roles = {"guesser": find_role(guesser, GUESSERS, "guesser", scratch)} if words else {}
        roles["partner"] = find_role("sheet" if sheet else partner, PARTNERS, "partner", scratch)
        lineup = Lineup(
            roles, settings, scratch, sheet and sheet.absolute(), tuple(passed_values(passed or ()))
        )
        if lineup.uses_model:
            settings = downloaded(settings, note, announce=model is None, plays_here=not cluster)
            lineup = replace(lineup, settings=settings)
            note("For a faster run, lower --set thinking_time=SECONDS, or give --model none.")
        describe = "mean reward {:.2f}, solved {:.0%}" if words else "accuracy {:.1%}"
        if roles["partner"].name == "sheet":
            describe = ""  # The first games to end are the wins, so a running score would flatter.
        run = Run(
            lineup,
            out,
            seed,
            limit,
            workers,
            partial(watch, describe.format, has_bar=partner != "person"),
            cluster,
        )
        summary = evaluate_games(run, words) if words else evaluate_answers(run, rows)
    if as_json:
        show_json(summary)
    else:
        _show(summary)
    if summary.get("unanswered"):
        raise typer.Exit(_WAITING)


def with_default_answers(arguments: list[str]) -> list[str]:
    """Gives a bare --answers its value, since typer has no optional ones."""
    following = [*arguments[1:], "--"]
    return [
        f"--answers={_SHIPPED}" if argument == "--answers" and after.startswith("--") else argument
        for argument, after in zip(arguments, following, strict=False)
    ]


def _show(summary: dict[str, Any]) -> None:
    if waiting := summary.get("unanswered"):
        say(f"{summary['games']} games have ended, and {waiting} wait for an answer.")
        say(f"Fill in the blank answers in {summary['sheet']}, then run the same command.")
        return
    kind = "games" if "games" in summary else "answers"
    say(f"{kind.capitalize():13}{summary[kind]}")
    for name, style in (("solved", ".1%"), ("mean_reward", ".2f"), ("accuracy", ".1%")):
        if name in summary:
            low, high = summary[f"{name}_interval"]
            label = name.replace("_", " ").capitalize()
            say(
                f"{label:13}",
                (f"{summary[name]:{style}}", "bold"),
                f"  (95%: {low:{style}} to {high:{style}})",
            )
    say(f"{'Fallbacks':13}{summary['fallbacks']}")
    say(f"{'Forfeits':13}{summary['forfeits']}")
    if summary["first_mishap"]:
        say(f"{'The first':13}", (summary["first_mishap"], "yellow"))
    if "tokens" in summary:
        say(f"{'Endpoints':13}{describe_tokens(summary['tokens'])}")
    say(f"{'Records':13}{summary['out']}")
