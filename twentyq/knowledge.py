"""`twentyq knowledge`."""

from __future__ import annotations

import shlex
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from agents.settings import NO_MODEL
from arena import InputError, extra
from twentyq import options
from twentyq.settings import downloaded, open_model, resolve
from twentyq.terminal import note, say, show_json, track

app = typer.Typer(help="Inspect, extend and rebuild the knowledge base.", no_args_is_help=True)
_FOLDER_HELP = "Your own keywords and questions."
OwnFolder = Annotated[Path | None, typer.Argument(metavar="[FOLDER]", help=_FOLDER_HELP)]
WordNetFolder = Annotated[Path | None, typer.Option(metavar="DIR", help="WordNet 3.0's dict.")]


@app.command()
def build(
    folder: OwnFolder = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="By default FOLDER/built, or else twentyq's own arrays."),
    ] = None,
    wordnet: WordNetFolder = None,
) -> None:
    """Rebuild the arrays, with your own keywords and questions."""
    from keywords.base import FOLDER
    from knowledge.source import folders_with, read_source

    read_source(folders_with(folder))  # Mistakes show before torch loads.
    extra("wordfreq", "wordfreq")
    from knowledge.build import build

    out = out or (folder / "built" if folder else FOLDER)
    build(out, folder, wordnet, note, track)
    use = f" Use it with: --set knowledge={shlex.quote(str(out))}" if out != FOLDER else ""
    say(f"Wrote {out}.{use}")


@app.command()
def check(folder: OwnFolder = None) -> None:
    """Check the source text, and list what no question separates."""
    from knowledge.gaps import inseparable
    from knowledge.played import read_votes
    from knowledge.source import folders_with, is_users, read_source

    source = read_source(folders_with(folder))
    read_votes(folders_with(folder), source)
    titles = {m.title for m in source.labelled + source.listed if not folder or is_users(m)}
    if sets := [words for words in inseparable(source) if not titles.isdisjoint(words)]:
        say(f"No question separates the things on each line ({sum(map(len, sets))} in all):")
    for words in sets:
        say("  ", ", ".join(words))
    questions = sum(not folder or is_users(q) for q in source.questions.values())
    say(f"No mistakes. Keywords: {len(titles):,}. Questions: {questions:,}.")


@app.command()
def label(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help=_FOLDER_HELP)],
    model: options.Model = None,
    limit: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many of twentyq's likeliest keywords.")
    ] = 8000,
    everything: Annotated[
        bool, typer.Option("--all", help="Ask those every question, not only yours.")
    ] = False,
    config: options.Config = None,
    assignments: options.Set = None,
) -> None:
    """Have your model answer the questions, into FOLDER/labels. Run it again to resume."""
    settings = resolve(config, assignments, model, local=True)
    if settings.model == NO_MODEL:
        raise InputError("Labelling needs a model. Give --model.")
    from arena.runs.hashes import fingerprint
    from knowledge.label import cells_to_label, label
    from prompts import Prompts

    if everything:
        folder.mkdir(parents=True, exist_ok=True)
    if not (cells := cells_to_label(folder, limit, everything)):
        raise InputError(
            f"{folder} has no keywords or questions. To relabel twentyq's, give --all."
        )
    local = downloaded(settings, note, announce=model is None, calibrated=False)
    load = partial(open_model, local)
    identity = fingerprint(local.model, local.adapter)
    count = label(folder, cells, load, identity, Prompts(settings.prompts), track)
    say(f"Labelled {count:,} answers; {len(cells) - count:,} were there already.")
    say(f"Next: twentyq knowledge build {shlex.quote(str(folder))}")


@app.command()
def refine(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where the answers are kept.")],
    model: Annotated[
        str | None,
        typer.Option(metavar="M", help="A model or URL#MODEL. Without one, you fill in a sheet."),
    ] = None,
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, help="The keywords to play in a pass.")
    ] = 2000,
    passes: Annotated[int, typer.Option(metavar="N", min=1, help="With a model.")] = 1,
    wordnet: WordNetFolder = None,
    config: options.Config = None,
    assignments: options.Set = None,
) -> None:
    """Label by playing: have the cells that games turn on answered. Run it again to go on."""
    settings = resolve(config, assignments, model or NO_MODEL, local=True)
    from twentyq.refine import refine

    refine(folder, settings, limit, passes, wordnet)


@app.command()
def show(
    word: Annotated[list[str], typer.Argument(metavar="WORD")],
    config: options.Config = None,
    assignments: options.Set = None,
) -> None:
    """Print what is known of a word."""
    settings = resolve(config, assignments, None, local=False)
    from keywords.base import load_knowledge
    from knowledge.describe import describe

    for line in describe(load_knowledge(settings.knowledge), " ".join(word), settings.keyword_mix):
        say(line)


@app.command()
def coverage(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A list, CSV or Kaggle's JSON.")],
    as_json: options.Json = False,
    config: options.Config = None,
    assignments: options.Set = None,
) -> None:
    """Show how many of a file's keywords are listed."""
    settings = resolve(config, assignments, None, local=False)
    from arena.files.keyword_files import read_keywords
    from keywords.base import load_knowledge
    from knowledge.coverage import coverage

    keywords = [keyword.unaccented() for keyword in read_keywords(file)]
    result = coverage(load_knowledge(settings.knowledge), keywords, settings.keyword_mix)
    if as_json:
        show_json(result)
        return
    say(f"Listed: {result['listed']:.1%} of {result['keywords']} keywords (--json names the rest)")
    say(f"With labels of their own: {result['labelled']:.1%}")
    if result["mean_bits"] is not None:
        say(f"Their mean cost under the prior: {result['mean_bits']:.2f} bits")
