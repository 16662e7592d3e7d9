import copy
import math
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from agents.guesser.belief import Belief
from agents.guesser.forms import Form, form_of
from agents.guesser.information import Channel
from agents.guesser.kinds import KINDS
from agents.guesser.vocabulary import Senses
from agents.rules import GuesserView, Round
from agents.spelling import Handshake, LastWordIn, OneOf, Precedes, StartsWith, parse
from keywords.base import UNKNOWN
from keywords.words import Words, largest


@pytest.fixture(scope="module")
def belief(knowledge, settings):
    return Belief(knowledge, settings)


def information_by_definition(channel, weights, truths):
    """I(answer; word | skill) = the sum of p(s, w, a) * log(p(a | s, w) / p(a | s))."""
    bits = np.zeros(truths.shape[1])
    for question, skill, word in np.ndindex(len(bits), *weights.shape):
        if_true, if_false = channel.if_true[skill, question], channel.if_false[skill, question]
        yes = if_true * truths[:, question] + if_false * (1 - truths[:, question])
        for answer in (yes, 1 - yes):
            overall = weights[skill] @ answer / weights[skill].sum()
            bits[question] += (
                weights[skill, word] * answer[word] * math.log2(answer[word] / overall)
            )
    return bits


@pytest.mark.parametrize(
    ("if_true", "if_false", "true_share", "bits"),
    [
        (1, 0, 0.5, 1),
        (1, 0, 0.25, 0.8113),
        (0.89, 0.11, 0.5, 0.5001),  # The symmetric channel: 1 - H(0.11).
        (0.5, 0, 0.4, 0.3219),  # The Z-channel at its capacity: log2(5/4).
        (0.9, 0.9, 0.5, 0),
        (1, 0, 1, 0),
    ],
)
def test_information_on_textbook_channels(if_true, if_false, true_share, bits):
    channel = Channel(np.array([[if_true]], float), np.array([[if_false]], float))
    weights, truths = np.array([[true_share, 1 - true_share]]), np.array([[1.0], [0.0]])
    assert channel.information(weights, truths) == pytest.approx([bits], abs=1e-4)


@pytest.mark.parametrize(("levels", "tolerance"), [([0, 0.5, 1], 1e-9), (np.linspace(0, 1), 0.06)])
def test_information_agrees_with_its_definition(levels, tolerance):
    draw = np.random.default_rng(0)
    for _ in range(30):
        channel = Channel(draw.uniform(0.5, 0.99, (3, 4)), draw.uniform(0.01, 0.6, (3, 4)))
        weights = draw.dirichlet(np.ones(30)).reshape(3, 10)
        truths = draw.choice(levels, (10, 4))
        expected = information_by_definition(channel, weights, truths)
        assert channel.information(weights, truths) == pytest.approx(expected, abs=tolerance)


def test_the_factored_belief_is_the_sum_over_every_combination_of_skills(belief):
    rounds = (
        Round(Handshake.wording, True),
        Round(Precedes("m").wording, True),
        Round("Is it an animal?", False),
        Round(Precedes("f").wording, False),
    )
    few = belief.shortlist(GuesserView(rounds)).take(np.arange(0, 1000, 200))
    partners, expected = belief.partners, np.zeros(5)
    accepts, first, animal, second = (
        partners.likelihood(played, belief.truth(few, played.question)) for played in rounds
    )
    habits = [partners.habits[form] for form in (Form.HANDSHAKE, Form.ORDER, Form.MEANING)]
    for kind, h, o, m in np.ndindex(len(KINDS), *(table.shape[1] for table in habits)):
        chance = (
            partners.shares[kind] * habits[0][kind, h] * habits[1][kind, o] * habits[2][kind, m]
        )
        expected += chance * few.prior * accepts[h] * first[o] * second[o] * animal[m]
    assert few.mass / expected == pytest.approx(np.ones(5), rel=1e-4)
    for form in (Form.ORDER, Form.LIST):
        by_word = few.by_skill(form).sum(axis=0)
        assert by_word == pytest.approx(few.mass * few.stands_for / few.total, rel=1e-4)


def test_failing_on_one_form_leaves_the_others_trusted(belief):
    def worth(form, rounds):
        skills = belief.shortlist(GuesserView(rounds)).by_skill(form).sum(axis=1)
        return float(skills @ belief.partners.channels[form].capacity[:, 0])

    accepted = (Round(Handshake.wording, True),)
    absurd = (*accepted, *(Round(Precedes(word).wording, True) for word in ("a", "1", "0")))
    assert worth(Form.ORDER, accepted) > 0.6
    assert worth(Form.ORDER, absurd) < 0.1
    assert worth(Form.LIST, absurd) > 0.3


def test_a_users_bank_question_may_be_about_spelling(knowledge, settings):
    question = "Does it end with the letter z?"
    own = copy.copy(knowledge)
    own.questions = [question, *knowledge.questions[1:]]
    assert Belief(own, settings).shortlist(GuesserView((Round(question, True),))).total > 0


def test_a_failed_guess_is_ruled_out_and_changes_nothing_else(belief):
    before = belief.shortlist(GuesserView((Round("Is it an animal?", True),)))
    ((leader, _),) = before.leaders(1)
    after = before.without([leader])
    assert after.mass.tolist() == replace(after).mass.tolist()
    assert set(np.flatnonzero(after.mass != before.mass)) == set(before.words.won_by([leader]))


@pytest.mark.parametrize(
    ("predicate", "form"),
    [
        (Handshake(), Form.HANDSHAKE),
        (Precedes("cup"), Form.ORDER),
        (StartsWith(("c",)), Form.LETTER),
        (StartsWith(("c", "s")), Form.LETTER_SET),
        (OneOf(("cup", "tea bag")), Form.LIST),
        (LastWordIn(("bag", "glass")), Form.LAST_WORD),
    ],
)
def test_each_standard_wording_is_read_back(predicate, form):
    assert (parse(predicate.wording), form_of(predicate.wording)) == (predicate, form)


def test_each_wording_for_a_model_means_the_standard_one():
    letters = [StartsWith(tuple(text)) for text in ("a", "i", "s", "3", "ai", "3ny", "abcdy")]
    for predicate in (*letters, OneOf(("can opener", "st. bernard"))):
        assert predicate.for_a_model != predicate.wording
        assert parse(predicate.for_a_model) == predicate


def test_last_words_match_whole_in_either_number():
    words = Words.of(["Tea Bags", "bag", "bag clip", "handbag", "wine glass", "work boot"])
    assert LastWordIn(("bag", "glass", "boots")).truth(words).tolist() == [1, 1, 0, 0, 1, 1]
    assert words.commonest_last_words(np.array([1, 2, 1, 1, 2, 1]), 2) == [
        ("bags", 3),
        ("glass", 2),
    ]


def test_the_earlier_of_two_equal_values_ranks_first():
    draw = np.random.default_rng(0)
    for size in (1, 7, 300, 5000):
        values, count = draw.integers(0, 5, size).astype(np.float32), draw.integers(1, 40)
        expected = sorted(range(size), key=lambda index: -values[index])[:count]
        assert largest(values, count).tolist() == expected


def test_ties_fall_the_same_way_without_vector_instructions():
    script = (
        "from agents.guesser.bayesian import *; from agents.settings import load_settings;"
        "from keywords.base import load_knowledge;"
        "print(BeliefGuesser(load_knowledge(), load_settings()).leaders(GuesserView(), 500))"
    )
    optional = " ".join(np._core._multiarray_umath.__cpu_dispatch__)
    plain, usual = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | changes)
        for changes in ({"NPY_DISABLE_CPU_FEATURES": optional}, {})
    )
    assert plain == usual


@pytest.mark.parametrize(
    ("predicate", "near", "far"),
    [
        (OneOf(("brush", "cup")), "paint brush", "paint roller"),
        (OneOf(("paint brush", "cup")), "brush", "roller"),
        (StartsWith(("b",)), "paint brush", "paint roller"),
    ],
)
def test_a_models_yes_may_be_to_a_near_miss(belief, predicate, near, far):
    view = GuesserView((Round(Handshake.wording, False), Round(predicate.for_a_model, True)))
    none = belief.shortlist(view).take(np.arange(0))
    fits = [belief.with_proposals(none, [word], 1, view).mass[0] for word in (near, far)]
    assert fits[0] > 1.3 * fits[1]


def test_a_modifier_lends_its_compound_a_material_but_not_a_kind(knowledge):
    def chances(modifier, head):
        rows = [knowledge.meaning_of(word)[0] if word else UNKNOWN for word in (modifier, head)]
        answers = Senses.of(np.array(rows[1:]), 0.8, rows[0]).answers(knowledge)[0]
        return dict(zip(knowledge.questions, answers, strict=True))

    metal, animal = "Is it made mostly of metal?", "Is it an animal?"
    assert chances("steel", "pillow")[metal] > 0.3 > 0.1 > chances("", "pillow")[metal]
    assert chances("llama", "kettle")["Is it related to animals?"] > 0.4
    assert chances("llama", "kettle")[animal] < 0.3
