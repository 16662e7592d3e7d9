"""`twentyq games deduce`."""

from __future__ import annotations

from typing import Annotated

import typer

from agents.strategies import BELIEF
from twentyq import options
from twentyq.games.running import Other, Prompts, Temperature, actor, running, show


def deduce(
    model: Annotated[
        str | None, typer.Option(metavar="M", help='The guesser: a model, or "belief" for ours.')
    ] = None,
    adapter: options.Adapter = None,
    judge: Other = None,
    keywords: options.Keywords = None,
    temperature: Temperature = 0.8,
    prompts: Prompts = None,
    limit: options.Limit = None,
    out: options.Out = None,
    workers: options.Workers = 1,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """20 Questions as papers play it: free questions, and a judge who says yes, no or maybe."""
    from arena.files.keyword_files import read_keywords
    from arena.runs.run import SETS
    from games.deduce import Deduce

    words = read_keywords(keywords or SETS / "things.txt")
    game = Deduce(model == BELIEF, temperature)
    actors = {} if game.by_belief else {"model": actor(model, adapter)}
    actors["judge"] = actor(judge) if judge or game.by_belief else actors["model"]
    items = {word.text.lower(): (word.text, *word.alts) for word in words}
    with running(game.kind, actors, prompts, out, seed, limit, workers) as play:
        show(game.kind, *play(game, items), as_json)
