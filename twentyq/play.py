"""`twentyq play`."""

from __future__ import annotations

import json
import random
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from arena import InputError
from arena.keyword_files import check_keyword
from arena.tables import tidy
from twentyq.live import LiveView
from twentyq.settings import (
    AdapterOption,
    ConfigOption,
    ModelOption,
    SetOption,
    downloaded,
    resolve,
)
from twentyq.terminal import console, say

AgentOption = Annotated[
    Path | None,
    typer.Option(metavar="AGENT", help="A Kaggle agent for this seat: main.py, folder or archive."),
]


def command(
    keyword: Annotated[
        str | None, typer.Option(metavar="K", help="By default, one of Kaggle's published things.")
    ] = None,
    model: ModelOption = None,
    adapter: AdapterOption = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeats a draw.")] = None,
    guesser1: AgentOption = None,
    answerer1: AgentOption = None,
    guesser2: AgentOption = None,
    answerer2: AgentOption = None,
    config: ConfigOption = None,
    assignments: SetOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the episode as JSON.")
    ] = None,
) -> None:
    """Play one 2 v 2 episode under Kaggle's referee, and show it live."""
    settings = resolve(config, assignments, model, adapter, local=True)
    if keyword is not None:
        check_keyword(keyword := tidy(keyword), "--keyword")
    if out and (out.is_dir() or not out.parent.is_dir()):
        raise InputError(f"--out needs a file in a folder that exists, not {out}.")
    seed = random.randrange(10**6) if seed is None else seed
    agents = [guesser1, answerer1, guesser2, answerer2]

    from arena.partners import NoSpelling
    from arena.referee import choose_keyword, play_episode
    from arena.seats import Seat
    from arena.table import find_main, seated

    with tempfile.TemporaryDirectory(prefix="twentyq") as scratch:
        mains = {agent: find_main(agent, Path(scratch)) for agent in set(agents) if agent}
        local = downloaded(settings, say, announce=model is None) if None in agents else settings
        with seated(
            [agent and mains[agent] for agent in agents], local, Path(scratch)
        ) as processes:
            seats: list[Seat] = list(processes)
            if answerer2 is None:
                seats[3] = NoSpelling(seats[3], seed)
            chosen = choose_keyword(keyword, seed)
            say(f'Keyword: "{chosen.text}" (seed {seed})')
            say(f"Team 1: {guesser1 or 'twentyq'} guesses, {answerer1 or 'twentyq'} answers")
            partner = answerer2 or "a partner"
            limits = "" if answerer2 else " meaning, but not alphabetical order"
            say(f"Team 2: {guesser2 or 'twentyq'} guesses, {partner} answers{limits}")
            say()
            view = LiveView()
            with console.status("Thinking"):
                episode = play_episode(seats, chosen, on_step=view.show)
    view.finish(episode)
    if out:
        record = {"format": 1, "seed": seed, "outcome": episode.outcome, **asdict(episode)}
        out.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
