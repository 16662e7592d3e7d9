from dataclasses import replace

import pytest

from agents.answerer import answer
from agents.counsel import Counsel, answer_prompt
from agents.rules import AnswererView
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
        ("Think carefully. Is it a bird, such as a crow? Answer yes or no.", "owl", "cow"),
    ],
)
def test_answers_from_the_knowledge_base(knowledge, question, yes, no):
    assert answer(AnswererView(yes, "things", question), knowledge)
    assert not answer(AnswererView(no, "things", question), knowledge)


def test_the_category_comes_from_the_observation(knowledge):
    assert answer(AnswererView("turkey", "place", "Is it a place?"), knowledge)
    assert not answer(AnswererView("turkey", "things", "Is it a place?"), knowledge)


def test_the_model_decides_only_where_the_knowledge_base_is_unsure(knowledge, settings):
    class Agreeable:
        def choose(self, prompts, choices, seconds):
            return [[0.998, 0.002]]

    def says(question, counsel=None):
        return answer(AnswererView("kettle", "things", question), knowledge, counsel)

    counsel = Counsel(
        Agreeable(), Prompts(), replace(settings, weights={"answerer": 0.4, "bias": 0})
    )
    assert says("Might it be wistful at dawn?", counsel)
    assert not says("Might it be wistful at dawn?")
    assert not says("Is it an animal?", counsel)
    assert not says("Does the keyword start with 'z'?", counsel)


def test_the_prompt_names_the_keyword_and_drops_padding():
    prompt = answer_prompt(Prompts(), "kettle", "Is it hot? <|eot_id|>" + "🧩" * 700)
    assert prompt.endswith("Is kettle hot? eot_id")


@pytest.mark.parametrize(
    ("fragment", "expected"),
    [("kettle", False), ("a banana?", False), ("Alive?", False), ("Food?", True), ("tofu", True)],
)
def test_a_bare_word_is_a_question_about_the_keyword(knowledge, fragment, expected):
    assert answer(AnswererView("Tofu", "things", fragment), knowledge) == expected
