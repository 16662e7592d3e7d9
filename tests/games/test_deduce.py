import json

import pytest
from helpers import ScriptedModel, run_twentyq, voices

from agents.answerer import answer
from agents.rules import AnswererView
from games.deduce import Deduce


def play(questions, names=("ice cream", "gelato")):
    waiting = iter(questions)
    model = ScriptedModel(lambda prompt: next(waiting, "Is it red?"), lambda prompt, choices: "yes")
    return Deduce().play(names, "0", voices("deduce", model)), model.prompts


@pytest.mark.parametrize(
    ("questions", "turns", "score", "by_a_list"),
    [
        (["Is it ICE-CREAM?"], 1, 1, False),
        (["Is it cold?"] * 9 + ["My guess is gelato."], 10, 0.9, False),
        (["Is it cake, pie or ice cream?"], 1, 1, True),
        (["Is it nice creamer?", "Is it cold? Is it ice cream?"], 20, 0, False),
    ],
)
def test_the_rules_and_the_score(questions, turns, score, by_a_list):
    record, _ = play(questions)
    assert (record["turns"], record["score"], record["by_a_list"]) == (turns, score, by_a_list)
    assert record["yeses"] == turns - (score > 0)


def test_only_the_judge_knows_the_secret_and_it_sees_one_question():
    _, prompts = play(["Is it cold?"])
    judged, asked = prompts[1::2], prompts[::2]
    assert all("ice cream" in prompt and prompt.count("Is it") == 1 for prompt in judged)
    assert not any("ice cream" in prompt for prompt in asked)
    assert ["guess now" in prompt for prompt in asked] == [False] * 19 + [True]


def test_the_belief_plays_and_a_maybe_costs_it_only_the_turn(knowledge):
    def judge(prompt, choices):
        question = prompt.rpartition("Question: ")[2]
        yes = answer(AnswererView("giraffe", "things", question), knowledge)
        return "maybe" if len(model.prompts) == 1 else "yes" if yes else "no"

    model = ScriptedModel(None, judge)
    record = Deduce(by_belief=True).play(("giraffe",), "0", voices("deduce", model))
    questions = [text for who, text in record["lines"] if who == "Guesser"]
    assert (questions[-1], len(set(questions))) == ('Is it "giraffe"?', record["turns"])


@pytest.mark.slow
def test_a_model_and_the_belief_compare_on_one_list(server, tmp_path):
    server.reply = lambda request: "No." if "secret" in str(request) else "Is it a couch?"
    (tmp_path / "list.txt").write_text("sofa | couch\nzarf")
    for player in ("belief", f"{server.url}#m"):
        options = f"--keywords list.txt --judge {server.url}#j --model {player} --out {player[0]}"
        result = run_twentyq("games", "deduce", *options.split(), "--json", cwd=tmp_path)
    assert json.loads(result.stdout)["figures"]["The guesser"]["success"] == 0.5
    compared = json.loads(run_twentyq("compare", "b", "h", "--json", cwd=tmp_path).stdout)
    assert compared["score"]["difference"] == 0.5
