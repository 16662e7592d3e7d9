"""Compiles keywords/source and WordNet into the arrays that the agent plays from."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from keywords.base import CATEGORIES, FILES, FOLDER, LOGIT_STEP, UNKNOWN, logit, sigmoid
from keywords.matching import key_of
from keywords.words import Array
from knowledge.compounds import Tail, fit_tail
from knowledge.embedding import Embedder
from knowledge.meanings import Meaning, labelled_meanings, wordnet_meanings
from knowledge.prior import COMPOUND_SHARE, Form, weighted_forms
from knowledge.probe import fit_probe
from knowledge.source import NO, SOURCE, YES, Member, Question, digest, read_questions, read_shards
from knowledge.wordnet import WordNet, read_wordnet


def build(out: Path = FOLDER) -> None:
    questions = read_questions()
    members = read_shards(sorted(SOURCE.glob("*/*.txt")), questions)
    wordnet = read_wordnet()
    embed = Embedder(user_cache_path("twentyq") / "embeddings.npz")
    meanings = labelled_meanings(members, wordnet, embed)
    meanings += wordnet_meanings(wordnet, {name for member in members for name in member.names})
    vectors = embed([meaning.description for meaning in meanings])
    names = embed([meaning.names[0] for meaning in meanings])

    forms = weighted_forms(members, meanings, names)
    vocabulary = _vocabulary(forms, fit_tail(forms, embed)) | _kinds(meanings, wordnet)
    answers = _answers(questions, members, vectors, names)
    for name, arrays in zip(FILES, (vocabulary, answers), strict=True):
        draft = out / f"draft.{name}"
        np.savez_compressed(draft, source=digest(), **arrays)  # type: ignore[arg-type]
        draft.replace(out / name)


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
        "log_weights": np.log([form.weight for form in forms]).astype(np.float16),
        "stems": texts.searchsorted(np.array([stem.text for stem in stems], dtype=bytes)),
        "stem_vectors": tail.modifier_vectors.astype(np.float16),
        "heads": texts.searchsorted(np.array(list(tail.heads), dtype=bytes)),
        "head_meanings": np.array(tail.head_meanings),
        "head_log_weights": np.log(list(tail.heads.values())),
        "head_vectors": tail.head_vectors.astype(np.float16),
    }


def _kinds(meanings: list[Meaning], wordnet: WordNet) -> dict[str, Array]:
    names = "\n".join(",".join(synset.names).lower() for synset in wordnet.synsets)
    return {
        "kinds": np.array([-1, *(meaning.synset for meaning in meanings)], dtype=np.int32),
        "kind_parents": np.array([synset.parent for synset in wordnet.synsets], dtype=np.int32),
        "kind_names": np.frombuffer(names.encode(), np.uint8),
    }


def _answers(
    questions: dict[str, Question], members: list[Member], vectors: Array, names: Array
) -> dict[str, Array]:
    count = len(members)
    labels = np.array([[member.labels.get(name, NO) for name in questions] for member in members])
    probe = fit_probe(np.concatenate([vectors[:count], names[:count]]), np.tile(labels, (2, 1)))
    # A no is only a question left unnamed, so it yields more to the neighbours than a yes does.
    trust = np.where(labels == YES, 0.85, 0.55)
    labelled = trust * labels + (1 - trust) * sigmoid(probe.log_odds(vectors[:count]))
    things = [member.category == "things" for member in members]
    table = np.vstack([labelled[things].mean(axis=0), labelled])
    factors = probe.factors(vectors[count:])
    scale = np.abs(factors).max(axis=0) / 31
    return {
        "questions": np.array([question.wording for question in questions.values()]),
        "labelled": np.round(logit(table) / LOGIT_STEP).astype(np.int8),
        "factors": np.round(factors / scale).astype(np.int8),
        "loadings": probe.loadings * scale[:, None],
        "bias": probe.bias,
    }


if __name__ == "__main__":
    build()
