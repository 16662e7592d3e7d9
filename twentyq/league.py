"""`twentyq league`."""

from __future__ import annotations

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from agents.settings import NO_MODEL
from agents.strategies import OTHER_GUESSERS, needs_model
from arena import InputError
from twentyq import options
from twentyq.settings import downloaded, resolve
from twentyq.terminal import note, say, show_json, show_table


def command(
    agents: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[AGENT]...",
            help="Kaggle agents, settings files, endpoints, twentyq, "
            f"{', '.join(OTHER_GUESSERS)}, bisection, or a simulated partner.",
        ),
    ] = None,
    games: Annotated[int, typer.Option(metavar="N", min=1, help="Besides validation.")] = 100,
    keywords: options.Keywords = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
    out: options.Out = None,
    workers: options.Workers = 1,
    cluster: options.Cluster = None,
    seed: options.Seed = 0,
    passed: options.Env = None,
    as_json: options.Json = False,
    config: options.Config = None,
    assignments: options.Set = None,
) -> None:
    """Rate agents on a local copy of Kaggle's ladder. Run it again to resume or extend it."""
    settings = resolve(config, assignments, model, adapter, local=True)
    for name in agents or ():
        if needs_model("guesser", name) and settings.model == NO_MODEL:
            raise InputError(f'The agent "{name}" needs a model. Give --model.')

    from arena.files.keyword_files import read_keywords
    from arena.report.questions import ratings_table
    from arena.runs.league import enter, play_league
    from arena.runs.records import check_run_folder
    from arena.runs.run import SETS, Run
    from arena.seats.lineup import Lineup
    from arena.seats.strangers import passed_values
    from submission.causes import causes_in_log
    from twentyq.progress import watch

    agents = agents or ["twentyq"]
    words = read_keywords(keywords or SETS / "things.txt")
    check_run_folder(out or Path("runs"))
    variables = tuple(passed_values(passed or ()))
    files = [name for name in agents if name.lower().endswith((".toml", ".json"))]
    own = {name: resolve(Path(name), assignments, model, adapter, local=True) for name in files}
    for name, chosen in own.items():
        own[name] = downloaded(chosen, note, announce=model is None, plays_here=not cluster)
    with tempfile.TemporaryDirectory(prefix="twentyq") as scratch:
        lineup = Lineup(
            enter(agents, Path(scratch), own), settings, Path(scratch), passed=variables
        )
        if lineup.uses_model:
            local = downloaded(settings, note, announce=model is None, plays_here=not cluster)
            lineup = replace(lineup, settings=local)
        watcher = partial(watch, "solved {1:.0%}".format, has_bar=True)
        summary = play_league(
            Run(lineup, out, seed, None, workers, watcher, cluster), len(agents), words, games
        )
    if as_json:
        show_json(summary)
    else:
        show_table(*ratings_table(Path(summary["out"]), "Ratings"))
        for name, failure in summary["failed_validation"].items():
            for cause in causes_in_log(failure):
                say((f"{name}: {cause}", "yellow"))
        say(f"Games: {summary['games']}. The records are in {summary['out']}.")
