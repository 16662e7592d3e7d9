"""`twentyq play`."""

from __future__ import annotations

import random
import re
import tempfile
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from agents.settings import Settings
from arena import InputError
from arena.files.keyword_files import check_keyword
from arena.files.text import tidy
from arena.runs.records import check_out_file, write_json
from twentyq import options
from twentyq.live import LiveView
from twentyq.settings import downloaded, resolve
from twentyq.terminal import console, say

_EPISODE = re.compile(rb'\{\s*"format": \d+,\s*"seed": -?\d+,\s*"outcome"')

Agent = Annotated[
    str | None,
    typer.Option(metavar="AGENT", help="An endpoint, or a Kaggle agent's file, folder or archive."),
]
Answerer = Annotated[
    str | None,
    typer.Option(metavar="AGENT", help="The same, or a simulated partner such as field."),
]


def command(
    me: Annotated[
        Literal["answerer", "guesser"] | None,
        typer.Option(help="Take a seat yourself: think of a thing, or guess one."),
    ] = None,
    keyword: Annotated[
        str | None, typer.Option(metavar="K", help="By default, one of Kaggle's published things.")
    ] = None,
    model: options.Model = None,
    adapter: options.Adapter = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeats a draw.")] = None,
    guesser1: Agent = None,
    answerer1: Answerer = None,
    guesser2: Agent = None,
    answerer2: Answerer = None,
    passed: options.Env = None,
    config: options.Config = None,
    assignments: options.Set = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the episode as JSON.")
    ] = None,
) -> None:
    """Play one 2 v 2 episode under Kaggle's referee and show it live, or take a seat yourself."""
    # People are slow at alphabetical order.
    if me == "answerer":
        assignments = ["spelling=never", *(assignments or ())]
    settings = resolve(config, assignments, model, adapter, local=True)
    if keyword is not None:
        check_keyword(keyword := tidy(keyword), "--keyword")
    if out and (out.is_dir() or not out.parent.is_dir()):
        raise InputError(f"--out needs a file in a folder that exists, not {out}.")
    if out:
        check_out_file(out, lambda start: bool(_EPISODE.match(start)), "an episode")
    seed = random.randrange(10**6) if seed is None else seed
    agents = [guesser1, answerer1, guesser2, answerer2]
    if me and (any(agents) or out):
        raise InputError("--me is an unrecorded game with twentyq alone. Drop --out and the seats.")
    if me == "answerer" and keyword:
        raise InputError("As the answerer, keep your keyword to yourself. Drop --keyword.")

    from arena.referee.playing import choose_keyword, play_episode
    from arena.seats.answerers import NoSpelling
    from arena.seats.episode_table import seated
    from arena.seats.simulated import SIMULATED
    from arena.seats.strangers import passed_values

    passed_values(passed or ())
    if simulated := {guesser1, guesser2} & SIMULATED.keys():
        raise InputError(
            f'"{simulated.pop()}" only answers. Give it as --answerer1 or --answerer2.'
        )
    with tempfile.TemporaryDirectory(prefix="twentyq") as scratch:
        local = downloaded(settings, say, announce=model is None) if None in agents else settings
        if me:
            _play_with_a_person(me, local, keyword, seed, Path(scratch))
            return
        with seated(agents, local, Path(scratch), seed, passed or ()) as seats:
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
        write_json(out, record)


def _play_with_a_person(
    me: str, settings: Settings, keyword: str | None, seed: int, scratch: Path
) -> None:
    from arena.referee.playing import choose_keyword
    from arena.seats.lineup import Lineup, Role, own_guesser
    from keywords.base import load_knowledge
    from twentyq.person_answers import let_it_guess
    from twentyq.person_guesses import let_me_guess

    lineup = Lineup({"own": Role(own_guesser(settings))}, settings, scratch)
    with ExitStack() as stack:
        stack.enter_context(lineup.model_running())
        seat = lineup.seat("own", str(seed), stack)
        if me == "answerer":
            let_it_guess(seat, settings)
        else:
            let_me_guess(seat, choose_keyword(keyword, seed), load_knowledge(settings.knowledge))
