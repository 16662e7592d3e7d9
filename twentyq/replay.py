"""`twentyq replay`."""

from __future__ import annotations

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from agents.settings import NO_MODEL
from twentyq import options
from twentyq.settings import downloaded, resolve
from twentyq.terminal import note, say, track


def command(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="An episode from Kaggle, or a folder of them.")
    ],
    model: Annotated[
        str | None, typer.Option(metavar="M", help="For our answerer. By default, none.")
    ] = None,
    adapter: options.Adapter = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default, under runs/.")
    ] = None,
    workers: options.Workers = 1,
    config: options.Config = None,
    assignments: options.Set = None,
) -> None:
    """Review episodes downloaded from Kaggle, and save them as records."""
    settings = resolve(config, assignments, model, adapter, local=True)
    if not (model or adapter or config or assignments):
        settings = replace(settings, model=NO_MODEL)

    from arena.files.replays import episode_files, read_episode
    from arena.runs.evaluation import place
    from arena.runs.jobs import ReviewEpisode
    from arena.runs.records import check_run_folder, read_records, recording
    from arena.runs.run import Run
    from arena.seats.lineup import Lineup, Role

    check_run_folder(out or Path("runs"))
    episodes = {episode["id"]: episode for episode in map(read_episode, episode_files(path))}
    settings = downloaded(settings, note, announce=False)
    with tempfile.TemporaryDirectory(prefix="twentyq") as scratch:
        lineup = Lineup({"reviewer": Role("twentyq")}, settings, Path(scratch))
        run = Run(lineup, out, workers=workers)
        folder, setup = place(run, "replays", None)
        with recording(folder, setup) as append:
            saved = {r["id"]: r for r in read_records(folder) if r["id"] in episodes}
            new = [episode for name, episode in episodes.items() if name not in saved]
            with run.working(ReviewEpisode(lineup), max(len(new), 1)) as review:
                reviewed = review(new)
                for _ in track("Reviewing", new) if len(new) > 1 else new:
                    episode = next(reviewed)
                    saved[episode["id"]] = episode
                    append(episode)
    for name in episodes:
        say((f'Episode {name}: "{saved[name]["teams"][0]["keyword"]}"', "bold"))
        for team in saved[name]["teams"]:
            _show(team, in_full=len(episodes) == 1)
    say(f"The records are in {folder}, for `twentyq report`, `eval` and `finetune`.")


def _show(game: dict[str, Any], in_full: bool) -> None:
    from arena.report.questions import transcript

    _, outcome, detail, _, lines, disputed, *_ = transcript(game)
    say("  ", (outcome.capitalize(), "cyan"), f" · {detail} · disputed answers: {len(disputed)}")
    for number, question, answer, guess, rank in lines:
        if in_full or number in disputed:
            said = str(answer), "bold yellow" if number in disputed else "bold"
            say(f"  {number:4}  {question} ", said, (f"  guess: {guess}  rank: {rank}", "dim"))
