import json
import re
from dataclasses import replace
from itertools import permutations, product
from random import Random

import pytest
from helpers import ScriptedModel, run_twentyq, voices

from agents.counsel import Counsel
from agents.guesser.prompted import PromptedGuesser
from agents.methods import after_marker, solve
from agents.model import Writing
from agents.rules import GuesserView
from agents.settings import METHODS
from arena import InputError
from games.tasks.items import own_items, read_items
from games.tasks.puzzles import make_puzzle
from games.tasks.rescore import rescore
from games.tasks.scoring import published, strict
from games.tasks.solving import Tasks
from prompts import Prompts

TRIVIA = {"task": "trivia-2", "answers": [["Lima"], ["Oslo", "Christiania"]]}
BOARD = {"task": "codenames", "board": ["oak", "elm", "car", "van"], "targets": ["oak", "elm"]}
LOGIC = {"task": "logic", "house": 2}


@pytest.mark.parametrize(
    ("item", "answer", "hint", "points", "score"),
    [
        (TRIVIA, "From LIMA to Christiania.", None, 2, 1),
        (TRIVIA, "The climate of Oslo", None, 2, 0.5),
        (BOARD, "Oak, elm., oak", "tree", 2, 1),
        (BOARD, "oak, elm, car", "tree", 2, 0.5),
        (BOARD, "oak, car", "tree", 1, 0.5),
        (BOARD, "oak, elm", "Oaks.", 2, 0),
        (BOARD, "oak, elm", "two trees", 2, 0),
        (LOGIC, "The second house", None, 1, 1),
        (LOGIC, "House 2 or 3", None, 0, 0),
        (LOGIC, "It takes 20 seconds", None, 1, 0),
        (LOGIC, "**House two**", None, 0, 1),
    ],
)
def test_the_scorers_on_worked_examples(item, answer, hint, points, score):
    assert (published(item, answer)[0], strict(item, answer, hint)) == (points, score)


@pytest.mark.parametrize(
    "marker",
    [
        "Final answer:",
        "**Final Answer:**",
        "**final answer**:",
        "## Final Answer\n",
        "Final\xa0answer:",
    ],
)
def test_markers_survive_markdown(marker):
    assert after_marker(f"Final answer: a draft\n{marker} 2", "final answer") == "2"


def test_each_method_has_its_own_prompt_and_number_of_calls():
    model = ScriptedModel(lambda prompt: "Hm. Final answer: 2", None)

    def write(prompt):
        return model.generate(Writing(prompt, "", 9, 0, 0), 9)

    calls = [len(solve("Q?", method, write, Prompts(), 2).replies) for method in METHODS]
    assert calls == [1, 1, 5, 1, 1, 1, 1]
    assert len(set(model.prompts)) == len(METHODS) + 1  # Self-refine starts as standard does.
    assert solve("Q?", "spp", lambda prompt: "Lead: 2", Prompts()).answer is None


def test_the_prompted_guesser_uses_the_same_methods(settings):
    model = ScriptedModel(
        lambda p: (
            "Lead: Is it red?\nFinal answer: "
            + ("Is it big?" if "Ask one" in p else "The keyword is a fig")
        ),
        None,
    )
    counsel = Counsel(model, Prompts(), replace(settings, method="spp"))
    assert PromptedGuesser().ask(GuesserView(), counsel).text == "Is it big?"
    assert PromptedGuesser().guess(GuesserView(), counsel).text == "fig"
    assert all("Participants" in prompt for prompt in model.prompts)


def test_a_reply_with_no_answer_is_counted_and_scores_nothing():
    item = own_items("logic")[0]
    voice = voices("tasks", ScriptedModel(lambda prompt: str(item["house"]), None))
    figures = Tasks.summarize([Tasks("standard spp").play(item, "0", voice)])
    assert [(group["strict"], group["failed"]) for group in figures.values()] == [(1, 0), (0, 1)]
    assert voice("model", 0).tally.failures == {"spp: no final answer": 1}


def test_the_guesser_sees_the_hint_but_not_the_targets():
    model = ScriptedModel(lambda prompt: "Tree." if "spymaster" in prompt else "elm, oak", None)
    assert Tasks().play(BOARD, "0", voices("tasks", model))["score"] == 1
    assert (model.prompts[1].count("oak"), model.prompts[1].count('"Tree"')) == (1, 1)


def test_each_puzzles_text_has_one_solution():
    checks = {"is": "a == b", "is not": "a != b", "lives directly left of": "a + 1 == b"}
    checks |= {"lives somewhere left of": "a < b", "lives next to": "abs(a - b) == 1"}
    checks = {name: eval(f"lambda a, b: {test}") for name, test in checks.items()}
    for seed in range(12):
        puzzle = make_puzzle(Random(seed))
        text = puzzle["inputs"]
        kinds = re.findall(r"Each (\w+) a different one of: (.*)\.", text)
        traits = [f"{verb} {thing}" for verb, things in kinds for thing in things.split(", ")]
        orders = product(permutations(range(1, int(text[0]) + 1)), repeat=len(kinds))
        worlds = [dict(zip(traits, sum(order, ()), strict=True)) for order in orders]
        for a, rest in re.findall(r"\d\. The person who (.*?) ((?:is|lives) .*)\.", text):
            name, _, b = rest.partition(" the person who ")
            worlds = [
                w for w in worlds if (checks[name](w[a], w[b]) if b else w[a] == int(rest[-1]))
            ]
        (world,) = worlds
        assert [str(world[re.search(r"who ([^.]*)\?", text)[1]])] == puzzle["targets"]


@pytest.mark.slow
def test_the_originals_task_files_are_read(server, tmp_path):
    lines = [
        {
            "topic": "Ships",
            "questions": ["Capital of Peru?"],
            "answers": [["Lima"]],
            "question_ids": ["q"],
        },
        {"idx": 0, "word_list": ["oak", "car"], "target_words": ["oak"]},
        {"idx": 0, "inputs": "Q: Which house?\nA:", "targets": ["2"]},
    ]
    (path := tmp_path / "mine.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert read_items(path)[2]["puzzle"] == "Q: Which house?"
    server.reply = lambda request: "Lima, 2"
    options = ["--task", path, "--method", "standard", "--workers", 2, "--out", tmp_path / "run"]
    result = json.loads(
        run_twentyq("games", "tasks", "--model", f"{server.url}#m", *options, "--json").stdout
    )
    assert [group["strict"] for group in result["figures"].values()] == [0, 1, 1]
    assert result["failures"] == {"standard: an illegal hint": 1}
    path.write_text('{"inputs": "Which?", "targets": ["left"]}')
    with pytest.raises(InputError, match=r"mine\.jsonl:1 needs"):
        read_items(path)


def test_logs_are_rescored_by_both_rules(tmp_path):
    def raw(text, reason="stop"):
        return [{"choices": [{"message": {"content": text}, "finish_reason": reason}]}]

    def log(name, method, task, *rows):
        tasks = (task | {"inputs": f"Puzzle {number}"} for number in range(len(rows)))
        lines = (
            r and r | {"method": method, "task_data": t} for r, t in zip(rows, tasks, strict=True)
        )
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, lines)))

    logic = {"inputs": "?", "targets": ["2"]}
    replies = [
        raw("1? Final answer: 2"),
        raw("It is 2"),
        raw("final answer: 3"),
        raw("2", "length"),
    ]
    log("a", "spp", logic, *({"raw_response": reply} for reply in replies), {})
    log("b", "spp", logic, {"raw_response": raw("Final answer: 2 Final answer: 3")})
    steps = {f"answer_{n}": {"raw_response": raw(f"Answer: {n + 1}")} for n in (0, 1)}
    log("c", "self_refine", logic, steps)
    turns = {
        "raw_response_spymaster": raw("Answer: tree"),
        "raw_response_guesser": raw("Answer: oak, elm, car"),
    }
    log("d", "cot", {"word_list": BOARD["board"], "target_words": BOARD["targets"]}, turns)
    figures = {
        name: (g["published_rule"], g["strict"], g["dropped"])
        for name, g in rescore([tmp_path]).items()
    }
    assert figures == {
        "logic, spp": pytest.approx(((200 / 3 + 100) / 2, 10, 2)),
        "logic, self_refine, answer 0": (0, 0, 0),
        "logic, self_refine, answer 1": (100, 100, 0),
        "codenames, cot": (100, 50, 0),
    }


def test_a_repeated_item_does_not_narrow_the_interval(tmp_path):
    def row(number):
        choice = {"message": {"content": f"Answer: {1 + number % 2}"}, "finish_reason": "stop"}
        task = {"inputs": f"Puzzle {number}", "targets": ["2"]}
        return {"method": "cot", "task_data": task, "raw_response": [{"choices": [choice]}]}

    intervals = []
    for name in ("a", "b"):
        (tmp_path / f"{name}.jsonl").write_text("\n".join(json.dumps(row(n)) for n in range(20)))
        intervals.append(rescore([tmp_path])["logic, cot"]["strict_interval"])
    assert intervals[0] == intervals[1]


def test_the_published_rule_pools_targets_and_methods_are_paired():
    def write(prompt):
        answer = "tree" if "spymaster" in prompt else "pine"
        return f"Final answer: {answer}" if "Final answer" in prompt else answer

    board, game = ["pine", "kettle", "ladder", "violin", "mitten"], Tasks("standard cot")
    records = [
        game.play(
            {"task": "codenames", "board": board, "targets": targets},
            "0",
            voices("tasks", ScriptedModel(write, None)),
        )
        for targets in (board[:1], board[1:])
    ]
    standard, cot = game.summarize(records).values()
    assert (standard["published_rule"], standard["strict"]) == (0.2, 0.5)
    assert (cot["gain_over_standard"], "gain_over_standard" in standard) == (0, False)
