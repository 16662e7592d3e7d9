"""`twentyq games spy`, `describe` and `undercover`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

import typer

from arena import InputError
from games import DATA
from games.hidden.pairs import read_pairs
from twentyq import options
from twentyq.games.running import Model, Other, Prompts, Temperature, actor, running, show
from twentyq.terminal import note

Pairs = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A JSON list of pairs, or CSV: word1, word2.")
]
Rounds = Annotated[int, typer.Option(metavar="N", min=1, max=30, help="At most.")]
Thinking = Annotated[
    int, typer.Option(metavar="N", min=1, max=1000, help="Tokens for each private thought.")
]
Style = Literal["direct", "cot", "four-stage", "metaphor"]
_PAIRS = DATA / "pairs.json"


def spy(
    model: Annotated[str | None, typer.Option(metavar="M", help='The guest, or "person".')] = None,
    adapter: options.Adapter = None,
    host: Other = None,
    guest_is: Annotated[Literal["spy", "villager"], typer.Option(help="Its side.")] = "spy",
    pairs: Pairs = None,
    players: Annotated[int, typer.Option(metavar="N", min=3, max=20, help="Seats.")] = 4,
    rounds: Rounds = 7,
    temperature: Temperature = 0.3,
    thinking: Thinking = 100,
    prompts: Prompts = None,
    limit: options.Limit = None,
    out: options.Out = None,
    workers: options.Workers = 1,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Who is Spy: a guest model, or you, among a host model's players."""
    is_person = model == "person"
    if is_person and workers > 1:
        raise InputError("A person plays one game at a time. Drop --workers.")
    both_ways = [w for pair in read_pairs(pairs or _PAIRS) for w in (pair[:2], pair[1::-1])]

    from games.hidden.spy import Spy

    actors = {} if is_person else {"guest": actor(model, adapter)}
    actors["host"] = actor(host) if host or is_person else actors["guest"]
    game = Spy(guest_is, players, rounds, temperature, thinking, is_person)
    with running(game.kind, actors, prompts, out, seed, limit, workers, not is_person) as play:
        show(game.kind, *play(game, {" / ".join(words): words for words in both_ways}), as_json)


def describe(
    model: Model = None,
    adapter: options.Adapter = None,
    judge: Other = None,
    pairs: Pairs = None,
    temperature: Temperature = 0.3,
    prompts: Prompts = None,
    limit: options.Limit = None,
    out: options.Out = None,
    workers: options.Workers = 1,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """DEEP: precise and guarded descriptions, judged against the word and its distractors."""
    groups = read_pairs(pairs or _PAIRS)
    items = [
        (word, *group[:at], *group[at + 1 :]) for group in groups for at, word in enumerate(group)
    ]

    from games.hidden.describe import Describe

    speaker, game = actor(model, adapter), Describe(temperature)
    actors = {"model": speaker, "judge": actor(judge) if judge else speaker}
    with running(game.kind, actors, prompts, out, seed, limit, workers) as play:
        show(game.kind, *play(game, {" / ".join(words): words for words in items}), as_json)


def undercover(
    model: Model = None,
    adapter: options.Adapter = None,
    player: Annotated[Style, typer.Option(help="How the measured side plays.")] = "metaphor",
    opponent: Annotated[Style, typer.Option(help="How the other side plays.")] = "cot",
    opponent_model: Other = None,
    judge: Other = None,
    repeats: Annotated[
        int, typer.Option(metavar="N", min=1, max=1000, help="Games on each pair and side.")
    ] = 1,
    pairs: Pairs = None,
    pool: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Experiences to start from; never changed.")
    ] = None,
    evolve: Annotated[
        bool, typer.Option("--evolve", help="Learn from each game, into the run's pool.json.")
    ] = False,
    civilians: Annotated[int, typer.Option(metavar="N", min=2, max=12, help="Seats.")] = 3,
    undercovers: Annotated[int, typer.Option(metavar="N", min=1, max=8, help="Seats.")] = 2,
    rounds: Rounds = 10,
    temperature: Temperature = 0.7,
    thinking: Thinking = 100,
    prompts: Prompts = None,
    limit: options.Limit = None,
    out: options.Out = None,
    workers: options.Workers = 1,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Undercover with metaphors (CoMet): one kind of player against another, on both sides."""
    if undercovers >= civilians:
        raise InputError("There must be more --civilians than --undercovers.")
    if evolve and (workers > 1 or "metaphor" not in (player, opponent)):
        raise InputError(
            "--evolve learns game by game: it needs a metaphor player, and one worker."
        )

    from games.hidden.pool import read_pool
    from games.hidden.undercover import POOL, SIDES, Undercover

    words = read_pairs(pairs or _PAIRS)
    numbers = ["", *(f" #{number}" for number in range(2, repeats + 1))]
    items = {
        f"{a} / {b}{number}\t{SIDES[side]}": (a, b, side)
        for a, b, *_ in words
        for number in numbers
        for side in SIDES
    }
    if evolve and pool and out and pool.resolve().parent == out.resolve():
        raise InputError("--evolve would overwrite that --pool. Give another --out folder.")
    experiences = read_pool(pool or DATA / "metaphors.json")
    own = actor(model, adapter)
    actors = {"model": own, "rival": actor(opponent_model) if opponent_model else own}
    actors["judge"] = actor(judge) if judge else own
    game = Undercover(
        player, opponent, civilians, undercovers, rounds, temperature, thinking, evolve, experiences
    )
    with running(game.kind, actors, prompts, out, seed, limit, workers) as play:
        folder, records = play(game, items, game.evolving if evolve else None)
    show(game.kind, folder, records, as_json)
    if evolve:
        note(f"The pool, of {len(experiences)} experiences, is in {folder / POOL}.")
