import random

import pytest

from agents.answerer import answer
from agents.reading.quantities import Comparison, Count, comparison_in, count_in
from agents.reading.reader import read
from agents.rules import AnswererView
from agents.spelling import Doubtful, Handshake, OneOf, Precedes, StartsWith
from arena.models.examples import read_calibration_games

OPENINGS = [
    "",
    "Question 7: ",
    "**Q3:** ",
    "12. ",
    "- ",
    "### Round 4\n",
    "Okay, let me think... ",
    "Hmm, interesting! It's not a place. ",
    "Is it blue? No. Next: ",
    "Given that it is not a person, ",
    "Here is my next question:\n\n",
    "<start_of_turn>model\n",
    "🤔 ",
]
WRAPPINGS = ["{}", '"{}"', "“{}”", "**{}**", "`{}`", "_{}_", '{{"question": "{}"}}', "<q>{}</q>"]
TAGS = ["?", "??", " ?", ", yes or no?", " or not?", ", by any chance?", " (yes/no)?", ""]
CLOSINGS = [
    "",
    " Yes or no?",
    " What do you think?",
    " Please answer with yes or no.",
    "\nAnswer:",
    " Am I getting warmer?",
    " I hope that this narrows it down!",
    "<|eot_id|>",
    " 🙂",
]
SUBJECTS = [
    "the keyword",
    "the secret word",
    "the mystery object",
    "this item",
    "the thing you are thinking of",
    "the word that you picked",
    "the item in question",
    "the thing that the keyword refers to",
    "what you have in mind",
    "your secret thing",
]


def logic(claim):
    if not claim.parts:
        return claim.text
    if claim.joint == "not":
        return f"not ({logic(claim.parts[0])})"
    inside = f" {claim.joint.upper()} ".join(map(logic, claim.parts))
    return inside if len(claim.parts) == 1 else f"[{inside}]"


def dressed(question, draw):
    asked = draw.choice(WRAPPINGS).format(question.removesuffix("?") + draw.choice(TAGS[:-1]))
    return draw.choice(OPENINGS) + asked + draw.choice(CLOSINGS)


@pytest.mark.slow
def test_dressing_never_changes_an_answer(knowledge):
    draw = random.Random(0)
    examples = [example for game in read_calibration_games() for example in game]
    plain = [e for e in examples if e.question.startswith(("Is it ", "Does it ", "Can it "))]
    plain = [e for e in plain if e.question.endswith("?") and '"' not in e.question]
    for keyword, question, _ in draw.sample(plain, 200):
        verb, _, rest = question.split(" ", 2)
        other = f"{verb} {draw.choice(SUBJECTS)} {rest}" if draw.random() < 0.5 else question
        other = dressed(other, draw)
        # The same text for the model, and the same answer without one.
        assert read(other) == read(question), other
        views = [AnswererView(keyword, "", text) for text in (question, other)]
        assert answer(views[0], knowledge) == answer(views[1], knowledge), other


def test_dressing_never_changes_a_question_about_spelling():
    draw = random.Random(0)
    predicates = [Handshake(), Precedes("hat box"), StartsWith(("b",)), StartsWith(("a", "n", "y"))]
    for _ in range(400):
        predicate = draw.choice(predicates)
        question = dressed(predicate.wording, draw)
        assert read(question).predicate == predicate, question
    listed = OneOf(("can opener", "mop", "oak", "pew", "rug", "saw"))
    for opening, closing in zip(OPENINGS, CLOSINGS, strict=False):
        assert read(opening + listed.wording + closing).predicate == listed, opening


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Is it a non-toxic paint?", "[not (is it toxic) AND is it a paint]"),
        ("Is it a bird that cannot swim?", "[is it a bird AND not (can it swim)]"),
        ("Is it a river in Asia?", "[is it a river AND is it in asia]"),
        ("Is it neither red nor blue?", "not ([is it red OR is it blue])"),
        ("Is it not red or blue?", "not ([is it red OR is it blue])"),
        ("Is it soft and not edible?", "[is it soft AND not (is it edible)]"),
        ("Is it a cup without a handle?", "[is it a cup AND not (does it have a handle)]"),
        ("Can it run without fuel?", "not (does it use fuel)"),
        ("Is it a toy rather than a tool?", "is it a toy"),
        ("Is it made of tin, zinc or lead?", "[is it made of tin OR is it made of zinc OR is it made of lead]"),
        ("Is it in one of these: Peru, Chile?", "[is it in peru OR is it in chile]"),
        ("Is it red, or does it fly?", "[is it red OR does it fly]"),
        ("Is it something you can wear?", "can you wear"),
        ("Doesn't it float?", "does it float"),
        ("Would you say that it is a vegetable?", "is it a vegetable"),
        ("I bet the thing you chose has fur, right?", "does it have fur"),
        ("Does the keyword refer to a lake?", "is it a lake"),
        ("Can you sit on the secret object?", "can you sit on it"),
        ("Is this part of a car?", "is it part of a car"),
        ("Is it, by any chance, unable to swim or no?", "not (can it swim)"),
        ("Is it located outside of Asia?", "not (is it located in asia)"),
        ("a banana?", "is it a banana"),
        ('Is it an "animal"?', "is it an animal"),
        ('Does it have "wheels"?', "does it have wheels"),
    ],
)  # fmt: skip
def test_logic(question, expected):
    assert logic(read(question).claim) == expected


def test_the_model_gets_the_real_question():
    assert read('Q: "Is the hidden item a tool, such as a saw?" Thanks!').text == (
        "Is it a tool, such as a saw?"
    )
    assert read("When ripe, is the keyword red?").text == "When ripe, is it red?"
    assert read("Is the blade curved?").text == "Is the blade curved?"


def test_meaning_and_spelling_are_told_apart():
    both = read("Is it a fruit whose name ends in 'y'?")
    assert (both.text, both.predicate.holds("cherry"), both.either) == (
        "Is it a fruit?",
        True,
        False,
    )
    assert read("Does it start with B, or is it a fruit?").either
    assert isinstance(read('Does it contain "sugar"?').predicate, Doubtful)
    assert read("Is it one of these: tool, toy?").predicate is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("does it have more than 4 legs", Count("legs", 5, float("inf"))),
        ("is it a two-wheeled vehicle", Count("wheels", 2, 2)),
        ("does it weigh under two pounds", Comparison("weight", -1, 0.908)),
        ("does it cost more than $1,000", Comparison("price", 1, 1000)),
        ("is it bigger than an average car", Comparison("bulk", 1, "car")),
        ("was it invented before the 20th century", Comparison("year", -1, 1900)),
        ("is it over 100 years old", Comparison("year", -1, 1924)),
    ],
)
def test_quantities(text, expected):
    assert (count_in(text) or comparison_in(text)) == expected


@pytest.mark.slow
def test_any_text_is_answered(knowledge):
    draw = random.Random(0)
    pieces = """is it a an the that not no non- and or but neither nor without with like such as , :
        ( ) / " ' ? . 's n't one of these you keyword something than more 2 ² $ 1e9 legs century fit in
        red tool made used is does have this what thinking secret so""".split()
    for _ in range(1500):
        text = draw.choice(["", "Is it ", "Does "]) + " ".join(
            draw.choices(pieces, k=draw.randint(0, 10))
        )
        assert answer(AnswererView(draw.choice(["", "kettle", "é"]), "", text), knowledge) in (0, 1)
