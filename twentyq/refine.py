"""`twentyq knowledge refine`."""

from __future__ import annotations

import shlex
import tempfile
from functools import partial
from pathlib import Path

from agents.guesser.profile import load_profile
from agents.settings import NO_MODEL, Settings
from arena import InputError
from knowledge.pages import write_pages
from knowledge.passes import ModelLabeller, collect, next_pass, open_pages
from knowledge.source import folders_with, read_source
from prompts import Prompts
from twentyq.settings import downloaded, open_model
from twentyq.terminal import note, say, track


def refine(own: Path, settings: Settings, limit: int, passes: int, wordnet: Path | None) -> None:
    if own.is_file():
        raise InputError(f"{own} is a file. Give a folder for the answers.")
    own.mkdir(parents=True, exist_ok=True)
    source = read_source(folders_with(own))
    collected = collect(own, source)
    if settings.model != NO_MODEL:
        local = downloaded(settings, note, announce=False, calibrated=False)
        labeller = ModelLabeller(partial(open_model, local), Prompts(settings.prompts), source)
        for _ in range(passes):
            labeller.fill(open_pages(own) or _plan(own, settings, limit, wordnet), track)
            collected += collect(own, source)
    elif not collected and not open_pages(own):
        _plan(own, settings, limit, wordnet)

    if collected:
        say(f"Added {collected:,} answers to {own / 'played'}.")
    if pages := open_pages(own):
        say(f"Pages that wait for replies in {pages[0].parent}: {len(pages)}.")
        say("Paste each into a strong chat model, add its reply at the end, and run this again.")
    else:
        build = shlex.join(["twentyq", "knowledge", "build", *map(str, folders_with(own)[1:])])
        say(f"Run this again for another pass, or: {build}")


def _plan(own: Path, settings: Settings, limit: int, wordnet: Path | None) -> list[Path]:
    """Refits the table, plays, and writes the pages of a new pass."""
    from arena.models.cache import cache_file
    from knowledge.draft import read_draft
    from knowledge.embedding import Embedder
    from knowledge.planning import cells_to_ask
    from knowledge.table import fit_table
    from knowledge.wordnet import read_wordnet

    profile, embed = load_profile(settings.profile), Embedder(cache_file("embeddings.npz"), track)
    draft = read_draft(folders_with(own), read_wordnet(wordnet), embed)
    table = fit_table(draft.meanings, draft.labels, embed, track)
    note("Playing")
    seed = len(draft.labels.votes.values)
    cells = cells_to_ask(draft, table.log_odds, profile, settings.keyword_mix, limit, seed)
    folder = next_pass(own)
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as drafts:
        write_pages(Path(drafts, "pages"), cells)
        Path(drafts, "pages").replace(folder)
    return open_pages(own)
