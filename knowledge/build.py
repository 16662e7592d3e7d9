"""Compiles the source text and WordNet into the arrays that the agent plays from."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from arena import Track, untracked
from arena.models.cache import cache_file
from keywords.base import CATEGORIES, FILES, FORMAT, UNKNOWN, KnowledgeBase, as_lines, logit
from keywords.facts import FILE as FACTS
from keywords.matching import key_of
from keywords.words import Array
from knowledge.compounds import Tail, fit_tail, modifier_arrays
from knowledge.distil import distil
from knowledge.draft import read_draft
from knowledge.embedding import Embedder
from knowledge.evidence import answerer_arrays, index_of_questions
from knowledge.meanings import Meaning, wordnet_meanings
from knowledge.prior import COMPOUND_SHARE, Form, weighted_forms
from knowledge.source import Source, SourceError, digest, folders_with
from knowledge.table import fit_table
from knowledge.wordnet import WordNet, read_wordnet

# The chances of a yes that a user's own no and yes stand for. Chosen.
_OWN_LABELS = (0.05, 0.95)


def build(
    out: Path,
    own: Path | None = None,
    wordnet_folder: Path | None = None,
    say: Callable[[str], None] = lambda step: None,
    track: Track = untracked,
) -> None:
    """`own` is a user's folder, whose keywords, questions and labels join the project's."""
    folders = folders_with(own)
    wordnet, embed = read_wordnet(wordnet_folder), Embedder(cache_file("embeddings.npz"), track)
    say("Joining the keywords to WordNet")
    draft = read_draft(folders, wordnet, embed)
    if unanswered := [list(draft.source.questions)[c] for c in draft.labels.unanswered()]:
        raise SourceError(
            f"Nothing answers the question {unanswered[0]}. Put a `yes:` line below it, or run "
            "`twentyq knowledge label`."
        )
    written = draft.meanings
    meanings = written + wordnet_meanings(wordnet, written)

    say("Completing the table")
    table = fit_table(meanings, draft.labels, embed, track)
    if own:
        # The network knows little of a new question, and would talk a rare yes down to a no.
        stated = draft.users_cells()
        table.log_odds[stated] = logit(draft.labels.written[stated].clip(*_OWN_LABELS))
    is_thing = np.array([meaning.category == "things" for meaning in written[: draft.labelled]])
    labelled, extended = table.arrays(is_thing)
    labelled |= _questions(draft.source) | _context(meanings, wordnet)
    say("Weighing the vocabulary")
    forms = weighted_forms(meanings, embed([meaning.name for meaning in meanings]))
    vocabulary = _vocabulary(forms, fit_tail(forms, len(written), embed))
    say("Distilling the encoder")
    texts = [text for meaning in meanings for text in (meaning.name, meaning.description)]
    encoder = distil(texts, [meaning.description for meaning in written], embed)
    knowledge = KnowledgeBase(vocabulary | labelled | extended | encoder)
    vocabulary |= modifier_arrays(knowledge)
    encoder |= index_of_questions(knowledge)
    files = dict(zip(FILES, (vocabulary, labelled, extended, encoder), strict=True))
    # The answerer's own file serves every knowledge base, so a user's build leaves it alone.
    if own is None:
        say("Fitting the answerer")
        files[FACTS.name] = answerer_arrays(KnowledgeBase(knowledge.arrays | encoder), embed)

    out.mkdir(parents=True, exist_ok=True)
    stamp = {"format": np.array(FORMAT), "source": np.array(digest(folders))}
    with tempfile.TemporaryDirectory(dir=out) as drafts:
        for name, arrays in files.items():
            np.savez_compressed(Path(drafts, name), **stamp, **arrays)  # type: ignore[arg-type]
        for name in files:
            Path(drafts, name).replace(out / name)


def _vocabulary(forms: list[Form], tail: Tail) -> dict[str, Array]:
    stems = [
        Form(f"{modifier} ", UNKNOWN, "things", COMPOUND_SHARE * share)
        for modifier, share in tail.modifiers.items()
    ]
    forms = sorted(forms + stems)
    texts = np.array([form.text for form in forms], dtype=bytes)
    return {
        "texts": texts,
        "keys": np.array([key_of(form.text) for form in forms], dtype=bytes),
        "meanings": np.array([form.meaning for form in forms], dtype=np.int32),
        "categories": np.array([CATEGORIES.index(form.category) for form in forms], dtype=np.int8),
        "log_weights": (np.round(np.log([form.weight for form in forms]) * 16) / 16).astype("f2"),
        "stems": texts.searchsorted(np.array([stem.text for stem in stems], dtype=bytes)),
        "stem_vectors": tail.modifier_vectors.astype(np.float16),
        "heads": as_lines(tail.heads),
        "head_meanings": np.array(tail.head_meanings),
        "head_log_weights": tail.head_log_weights,
        "head_vectors": tail.head_vectors.astype(np.float16),
    }


def _questions(source: Source) -> dict[str, Array]:
    columns = {name: column for column, name in enumerate(source.questions)}
    wordings = [(question.wording, name, True) for name, question in source.questions.items()]
    texts, names, same = zip(*wordings, *source.wordings, strict=True)
    return {
        "questions": as_lines(texts[: len(columns)]),
        "question_ids": as_lines(columns),
        "retired": np.array([columns[name] for name in source.retired], dtype=np.int32),
        "wordings": as_lines(texts),
        "wording_questions": np.array([columns[name] for name in names]),
        "wording_signs": np.where(same, 1, -1),
    }


def _context(meanings: list[Meaning], wordnet: WordNet) -> dict[str, Array]:
    headings: dict[str, int] = {}
    filed = [
        (number, headings.setdefault(heading, len(headings)))
        for number, meaning in enumerate(meanings, 1)
        for heading in meaning.headings
    ]
    return {
        "headings": as_lines(headings),
        "filed_under": np.array(filed, dtype=np.int32).T.copy(),
        "kinds": np.array([-1, *(meaning.synset for meaning in meanings)], dtype=np.int32),
        "kind_parents": np.array([synset.parent for synset in wordnet.synsets], dtype=np.int32),
        "kind_names": as_lines(",".join(synset.names).lower() for synset in wordnet.synsets),
    }
