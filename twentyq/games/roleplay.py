"""`twentyq games roleplay`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

import typer

from arena import InputError
from arena.runs.hashes import hash_of
from arena.runs.records import Record, is_foreign
from games import DATA
from twentyq import options
from twentyq.games.running import Model, Other, Prompts, Tokens, actor, running, show


def roleplay(
    model: Model = None,
    adapter: options.Adapter = None,
    interrogator: Other = None,
    judge: Annotated[
        list[str] | None, typer.Option(metavar="M", help="Repeatable. By default, --model.")
    ] = None,
    settings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Characters and situations.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="In that file, or for --table.")
    ] = None,
    providers: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Endpoints, whose names then serve as M.")
    ] = None,
    rejudge: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Only judge this run, or results file.")
    ] = None,
    table: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Only rank the results under this folder.")
    ] = None,
    favour: Annotated[
        Literal["in_character", "entertaining", "fluency"] | None,
        typer.Option(help="Give this half of the table's weight."),
    ] = None,
    ratings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="People's, to compare the judges with.")
    ] = None,
    max_tokens: Tokens = 1536,
    prompts: Prompts = None,
    limit: options.Limit = None,
    out: options.Out = None,
    workers: options.Workers = 1,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """PingPong: a model plays characters for an interrogator, and judges score it."""
    if table:
        from twentyq.games.leaderboard import rank

        rank(table, language, favour, ratings, seed, out or Path("runs"), as_json)
        return
    if ratings:
        raise InputError("--ratings is compared with the judges of --table DIR. Give that too.")

    from games.cast import Actor
    from games.roleplay.conversation import Roleplay
    from games.roleplay.results import write_results
    from games.roleplay.settings import chosen_language, read_providers, read_scenes

    if out and any(out.glob("judge_*.json")) and is_foreign(out):
        raise InputError(f"{out} holds results that could be overwritten. Give a new folder in it.")
    named = read_providers(providers) if providers else {}

    def find(name: str | None) -> Actor:
        own = name or model
        return named.get(own or "") or actor(own, None if name else adapter)

    if rejudge:
        items, names, language = _conversations(rejudge)
        actors = {}
    else:
        scenes = settings or DATA / "roleplay.json"
        items, language = read_scenes(scenes, language), chosen_language(scenes, language)
        actors = {"player": find(None), "interrogator": find(interrogator)}
        names = actors["player"].name, actors["interrogator"].name
    judges = [find(name) for name in judge or ()] or [find(None)]
    if len({one.name for one in judges}) < len(judges):
        raise InputError("Two judges have the same model's name. Give each judge once.")
    game = Roleplay(len(judges), max_tokens)
    actors |= {f"judge {number}": one for number, one in enumerate(judges, 1)}
    with running(game.kind, actors, prompts, out, seed, limit, workers) as play:
        folder, records = play(game, items)
    write_results(folder, *names, [one.name for one in judges], language)
    show(game.kind, folder, records, as_json)


def _conversations(path: Path) -> tuple[dict[str, Record], tuple[str, str], str]:
    """With the names of their player and interrogator, and their language."""
    from games.roleplay.conversation import replies_in
    from games.roleplay.results import read_results
    from games.roleplay.settings import scene_name

    results = [one for one in read_results(path) if not one.output.get("is_cut_short")]
    results = [one for one in results if replies_in(one.output["messages"])]
    if len(players := {one.player for one in results}) != 1:
        found = ", ".join(sorted(players)) or "none"
        raise InputError(f"--rejudge takes one player's conversations, and {path} has: {found}.")
    kept = [{k: one.output[k] for k in ("character", "situation", "messages")} for one in results]
    items = {hash_of(item["messages"]): item for item in kept}
    # Under the names that they were played under, unless a scene was played twice.
    if len(by_scene := {scene_name(item): item for item in kept}) == len(items):
        items = by_scene
    return items, (results[0].player, results[0].interrogator), results[0].language
