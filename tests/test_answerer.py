import pytest

from agents.answerer import answer
from agents.counsel import Counsel, answer_prompt
from agents.rules import AnswererView
from knowledge.source import digest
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
            return [[0.9, 0.1]]

    def says(question, counsel=None):
        return answer(AnswererView("kettle", "things", question), knowledge, counsel)

    counsel = Counsel(Agreeable(), Prompts(), settings)
    assert says("Might it whistle at dawn?", counsel)
    assert not says("Might it whistle at dawn?")
    assert not says("Is it an animal?", counsel)
    assert not says("Does the keyword start with 'z'?", counsel)


def test_the_prompt_names_the_keyword_and_drops_padding():
    prompt = answer_prompt(Prompts(), "kettle", "Is it hot? <|eot_id|>" + "🧩" * 700)
    assert prompt.endswith("Is kettle hot? eot_id")


def test_the_arrays_are_built_from_the_current_source(knowledge):
    assert knowledge._arrays["source"] == digest(), "Rebuild them: see docs/knowledge.md"
