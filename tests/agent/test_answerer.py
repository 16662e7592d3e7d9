import csv
from pathlib import Path
from statistics import mean

import pytest

from agents.answerer import answer
from agents.counsel import Counsel, answer_prompt
from agents.meaning import meanings_of
from agents.reading.reader import read
from agents.rules import AnswererView
from arena.models.examples import read_calibration_games
from prompts import Prompts


@pytest.mark.parametrize(
    ("question", "yes", "no"),
    [
        ("Is it an animal?", "Zebras", "kettle"),
        ("Would the keyword be considered a tool?", "hammer", "banana"),
        ("Is the keyword typically found in the kitchen?", "whisk", "tractor"),
        ("Is it a fruit or a vegetable?", "carrot", "sofa"),
        ("Is it not a vehicle?", "sofa", "bus"),
        ("Is it a kettle?", "Kettles", "teapot"),
        ("Is it a couch?", "sofa", "table"),
        ("Is it a kind of dog?", "poodle", "parrot"),
        ("Is it a container?", "snorkel bucket", "bucket snorkel"),
        ("Is it an appliance?", "kettle", "otter"),
        ("Is it made of wood or metal?", "anvil", "pillow"),
        ("Is it bigger than a sofa?", "bus", "spoon"),
        ("Is the keyword related to dentistry?", "toothbrush", "canoe"),
        ("Is it a fish?", "trout", "whale"),
        ("Can it fly?", "sparrow", "penguin"),
        ("Is it a pig?", "piglet", "guinea pig"),
        ("Is it a lion?", "lion", "sea lion"),
        ("Does it have eight legs?", "tarantula", "beetle"),
        ("Is it a three-wheeled vehicle?", "tricycle", "bicycle"),
        ("Does it cost more than 500 dollars?", "piano", "harmonica"),
        ("Is it heavier than a brick?", "anvil", "feather"),
        ("Was it invented before 1800?", "candle", "microwave"),
        ("Is it a fruit that starts with B?", "banana", "broom"),
        ("Think carefully. Is it a bird, such as a crow? Answer yes or no.", "owl", "cow"),
    ],
)
def test_answers_from_the_knowledge_base(knowledge, question, yes, no):
    assert answer(AnswererView(yes, "things", question), knowledge)
    assert not answer(AnswererView(no, "things", question), knowledge)


def test_the_category_comes_from_the_observation(knowledge):
    assert answer(AnswererView("turkey", "place", "Is it a place?"), knowledge)
    assert not answer(AnswererView("turkey", "things", "Is it a place?"), knowledge)


def test_questions_that_are_easily_misread(knowledge):
    with Path(__file__).with_name("hard_answers.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    given = [answer(AnswererView(row["keyword"], "", row["question"]), knowledge) for row in rows]
    assert [
        row for row, yes in zip(rows, given, strict=True) if yes != (row["answer"] == "yes")
    ] == []


@pytest.mark.slow
def test_a_floor_on_games_that_were_not_fitted_on(knowledge):
    rows = [example for game in read_calibration_games() for example in game]
    right = [answer(AnswererView(k, "", question), knowledge) == yes for k, question, yes in rows]
    for side in (True, False):
        assert mean(r for r, row in zip(right, rows, strict=True) if row.yes == side) > 0.91


class Saying:
    def __init__(self, chance):
        self.chance, self.prompts = chance, []

    def choose(self, prompts, choices, seconds):
        self.prompts += prompts
        return [[self.chance, 1 - self.chance]]


@pytest.mark.parametrize(
    ("question", "after_yes_and_no"),
    [
        ("Might it be wistful at dawn?", [True, False]),
        ('Does it contain "water"?', [True, False]),
        ("Is it an animal?", [False, False]),
        ("Does the keyword start with 'k'?", [True, True]),
        ("Is it an appliance that starts with Z?", [False, False]),
    ],
)
def test_an_uncalibrated_model_decides_what_was_not_understood(
    knowledge, settings, question, after_yes_and_no
):
    view = AnswererView("kettle", "things", question)
    counsels = [Counsel(Saying(chance), Prompts(), settings) for chance in (0.99, 0.01)]
    assert [answer(view, knowledge, counsel) for counsel in counsels] == after_yes_and_no


def test_the_model_gets_only_the_part_about_meaning(knowledge, settings):
    model = Saying(0.9)
    for question in ("**Q2:** Is the secret item a pot that starts with K?", "Does it end in E?"):
        assert answer(
            AnswererView("kettle", "", question), knowledge, Counsel(model, Prompts(), settings)
        )
    assert model.prompts == [answer_prompt(Prompts(), "kettle", "Is it a pot?")]


@pytest.mark.parametrize(
    ("question", "degree"),
    [
        ("Is the keyword an animal?", "exact"),
        ("Does it have six legs?", "exact"),
        ("Is it a human invention?", "close"),
        ("Is it an animal that hums at dusk?", "loose"),
    ],
)
def test_it_knows_how_well_it_understood(knowledge, question, degree):
    assert meanings_of(knowledge).opinion("ant", "things", read(question)).degree == degree


def test_the_prompt_names_the_keyword_and_drops_padding():
    prompt = answer_prompt(Prompts(), "kettle", "Is it hot? <|eot_id|>" + "🧩" * 700)
    assert prompt.endswith("Is kettle hot? eot_id")


@pytest.mark.parametrize(
    ("fragment", "expected"),
    [("kettle", False), ("a banana?", False), ("Alive?", False), ("Food?", True), ("tofu", True)],
)
def test_a_bare_word_is_a_question_about_the_keyword(knowledge, fragment, expected):
    assert answer(AnswererView("Tofu", "things", fragment), knowledge) == expected
