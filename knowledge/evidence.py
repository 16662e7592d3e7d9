"""Fits the network that weighs the evidence on a claim (agents/meaning/network.py)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from scipy.linalg import block_diag

from agents.meaning import Meanings, network
from agents.meaning.evidence import Hidden
from agents.meaning.index import index_arrays
from agents.meaning.network import Features
from agents.reading.claims import Claim
from agents.reading.reader import read
from arena.models.examples import Example, read_games, read_sketches
from keywords.base import KnowledgeBase
from keywords.facts import Facts
from keywords.words import Array
from knowledge.embedding import Embedder
from knowledge.facts import facts_arrays

# These were chosen by the score on games that were left out of the fit.
_WIDTH, _PASSES, _BATCH, _RATE, _DECAY = 96, 12, 256, 0.004, 1.0
# Beside a game's answer, which counts 1. Written yeses are typical ones, and without more weight
# the network says no to the rest. Chosen by the scores on those games and on people's answers.
_WRITTEN_WEIGHTS = {True: 0.75, False: 0.22}
# One network's score varies by half a point with its seed.
_NETWORKS = 4
# The share of answers that are wrong, or that were misread.
_SLIPS = 0.01
# One game in so many.
_SAMPLED = 100


class Case(NamedTuple):
    """An answer to a whole question, from which the network learns about its parts."""

    claim: Claim
    looked_up: dict[Claim, float]
    weighed: dict[Claim, Features]
    yes: bool
    weight: float = 1.0


def index_of_questions(knowledge: KnowledgeBase) -> dict[str, Array]:
    """The indexes of the wordings and the sketches, and the sketches' labels."""
    labels = [label for label, _ in _sketch_labels(knowledge)]
    return {
        **index_arrays("wording", knowledge.lines("wordings"), knowledge.encode),
        **index_arrays("sketch", [group[0].question for group in _sketches()], knowledge.encode),
        "sketch_labels": np.array(labels, dtype=np.int32).T.copy(),
    }


def answerer_arrays(knowledge: KnowledgeBase, embed: Embedder) -> dict[str, Array]:
    """The facts, their lexicon, and the network's weights."""
    examples = [example for game in read_games() for example in game]
    questions = [example.question for example in (*examples, *(g[0] for g in read_sketches()))]
    arrays = facts_arrays([*questions, *knowledge.lines("wordings")], embed)
    meanings = Meanings(knowledge, Facts(arrays))
    cases = [
        *(case_of(example, meanings) for example in examples),
        *from_the_sketches(knowledge, meanings),
        *from_the_bank(knowledge, meanings),
    ]
    usable = [case for case in cases if case and case.weighed]
    weights = _averaged([fit(usable, seed) for seed in range(_NETWORKS)])
    return arrays | weights | {"sample_features": sample_features(meanings)}


def sample_features(meanings: Meanings) -> Array:
    """Stored beside the weights, so that a test can tell when the code behind them has changed."""
    cases = (case_of(example, meanings) for game in read_games()[::_SAMPLED] for example in game)
    rows = (features for case in cases if case for features in case.weighed.values())
    return np.array([[*claim, *words.sum(axis=0)] for claim, words in rows], np.float16)


def case_of(example: Example, meanings: Meanings, hidden: Hidden | None = None) -> Case | None:
    reading = read(example.question)
    if reading.claim is None or reading.predicate:
        return None
    known, case = meanings.known(example.keyword, ""), Case(reading.claim, {}, {}, example.yes)
    parts = [(reading.claim, None)] if hidden else meanings.decisive_claims(known, reading.claim)
    for claim, chance in parts:
        if chance is None:
            respelt = meanings.respelt(claim)
            case.weighed[claim] = meanings.evidence.features(
                known, respelt, reading.examples, hidden
            )
        else:
            case.looked_up[claim] = chance
    return case


def fit(cases: Sequence[Case], seed: int) -> dict[str, Array]:
    """By expectation-maximisation: each pass shares out the blame for a no among the parts."""
    rows = [features for case in cases for features in case.weighed.values()]
    claims, words = (np.array(part) for part in zip(*rows, strict=True))
    scalers = Features(_scaler(claims), _scaler(words[words[..., 0] > 0]))
    inputs = Features(
        *(torch.from_numpy(a @ s) for a, s in zip((claims, words), scalers, strict=True))
    )
    importance = torch.tensor([case.weight for case in cases for _ in case.weighed])

    torch.manual_seed(seed)
    weights = _first_weights(claims.shape[-1], words.shape[-1])
    optimizer = torch.optim.AdamW(weights.values(), weight_decay=_DECAY)
    steps = _PASSES * -(-len(rows) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=steps)
    for _ in range(_PASSES):
        chances = iter(network.log_odds(weights, inputs).sigmoid().tolist())
        targets = torch.tensor([truth for case in cases for truth in _truths(case, chances)])
        for batch in torch.randperm(len(rows)).split(_BATCH):  # type: ignore[no-untyped-call]
            optimizer.zero_grad()
            log_odds = network.log_odds(weights, Features(inputs.claim[batch], inputs.words[batch]))
            loss = torch.binary_cross_entropy_with_logits(
                log_odds, targets[batch], importance[batch]
            )
            loss.mean().backward()  # type: ignore[no-untyped-call]
            optimizer.step()
            schedule.step()

    arrays = {name: tensor.detach().numpy() for name, tensor in weights.items()}
    arrays |= {name: scalers.claim @ arrays[name] for name in ("context", "claim", "direct")}
    return arrays | {"word": scalers.words @ arrays["word"]}


def _averaged(networks: list[dict[str, Array]]) -> dict[str, Array]:
    """One wide network that holds these side by side, and gives the mean of their log-odds."""
    each = {name: [weights[name] for weights in networks] for name in networks[0]}
    return {
        **{name: np.hstack(each[name]) for name in ("context", "word", "claim")},
        **{name: block_diag(*each[name]) for name in ("sum", "mean")},
        "output": np.hstack(each["output"]) / len(networks),
        "direct": np.mean(each["direct"], axis=0),
    }


def _truths(case: Case, chances: Iterator[float]) -> list[float]:
    """For each part that is weighed, the chance that it is true, given the answer to the whole."""
    known = case.looked_up | {claim: next(chances) for claim in case.weighed}
    if case.claim in case.weighed:
        return [float(case.yes)]

    def likelihood(chances: dict[Claim, float]) -> float:
        yes = case.claim.chance(chances)
        return _SLIPS + (yes if case.yes else 1 - yes)

    return [
        known[part] * likelihood(known | {part: 1}) / likelihood(known) for part in case.weighed
    ]


def _scaler(rows: Array) -> Array:
    """The matrix that standardises these features. The first is always 1, and stays so."""
    centre, scale = rows.mean(axis=0), rows.std(axis=0) + 0.05
    matrix: Array = np.diag(1 / scale)
    matrix[0] = -centre / scale
    matrix[0, 0] = 1
    return matrix


def _first_weights(of_claim: int, of_word: int) -> dict[str, torch.Tensor]:
    shapes = {
        "context": (of_claim, _WIDTH),
        "word": (of_word, _WIDTH),
        "claim": (of_claim, _WIDTH),
        "sum": (_WIDTH, _WIDTH),
        "mean": (_WIDTH, _WIDTH),
        "output": (_WIDTH,),
        "direct": (of_claim,),
    }
    return {
        name: (torch.randn(shape) * 0.3 / shape[0] ** 0.5).requires_grad_()
        for name, shape in shapes.items()
    }


@cache
def _sketches() -> list[list[Example]]:
    """Those without an "or" or a "not", since the answerer takes such questions apart."""
    claims = ((group, read(group[0].question).claim) for group in read_sketches())
    return [g for g, c in claims if c and not {"or", "not"} & {part.joint for part in c.walk()}]


def _sketch_labels(knowledge: KnowledgeBase) -> Iterator[tuple[tuple[int, int, int], Example]]:
    """The sketch, the meaning and the sign of each label on a keyword that has been written."""
    meaning_of = cache(knowledge.meaning_of)
    for number, group in enumerate(_sketches()):
        for example in group:
            meaning, is_listed = meaning_of(example.keyword)
            if is_listed and meaning < len(knowledge.vectors):
                yield (number, meaning, 1 if example.yes else -1), example


def from_the_sketches(knowledge: KnowledgeBase, meanings: Meanings) -> Iterator[Case]:
    """A yes and a no from each sketch, with those two hidden; then two more, with all of it."""
    examples = [example for _, example in _sketch_labels(knowledge)]
    draw, (sketches, _, signs) = np.random.default_rng(0), knowledge.arrays["sketch_labels"]
    for number in np.unique(sketches):
        own = sketches == number
        sides = [np.flatnonzero(own & (signs == sign)) for sign in (1, -1)]
        if not all(map(len, sides)):
            continue
        for is_whole in (False, True):
            pair = [draw.choice(side) for side in sides]
            hidden = Hidden(labels=own if is_whole else np.isin(np.arange(len(own)), pair))
            for index in pair:
                if case := case_of(examples[index], meanings, hidden):
                    yield case._replace(weight=_WRITTEN_WEIGHTS[case.yes])


def from_the_bank(knowledge: KnowledgeBase, meanings: Meanings) -> Iterator[Case]:
    """Written examples favour typical keywords. These are drawn at random, as a game's are.

    Each asks a wording of the bank as if it were new: half the time its whole question is hidden.
    """
    draw = np.random.default_rng(0)
    words = np.flatnonzero((knowledge.meanings > 0) & (knowledge.meanings < knowledge.labelled))
    chances = knowledge.prior({"things": 1, "places": 0, "people": 0.02})[words]
    words = draw.choice(words, 3000, p=chances / chances.sum())
    table = knowledge.answers(knowledge.meanings[words])
    columns, signs = knowledge.arrays["wording_questions"], knowledge.arrays["wording_signs"]
    for index, text in enumerate(knowledge.lines("wordings")):
        answers, claim = table[:, columns[index]], read(text).claim
        sides = {True: words[answers > 0.7], False: words[answers < 0.2]}
        # Narrow questions are well served by the written examples.
        if min(map(len, sides.values())) < 60 or not claim or claim.parts:
            continue
        hidden = columns == columns[index] if index % 2 else np.arange(len(columns)) == index
        for yes, side in sides.items():
            keyword = str(knowledge.words.texts[draw.choice(side)])
            example = Example(keyword, text, bool(yes == (signs[index] > 0)))
            if case := case_of(example, meanings, Hidden(wordings=hidden)):
                yield case._replace(weight=_WRITTEN_WEIGHTS[case.yes])
