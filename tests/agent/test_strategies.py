import json
import runpy
import time
from dataclasses import replace
from random import Random

import pytest
from helpers import observation, read_archive, run_twentyq

from agents import ROOT
from agents.guesser.bayesian import BeliefGuesser
from agents.player import Player
from agents.rules import GuesserView
from agents.settings import SettingsError
from agents.strategies import StrategyError
from arena import InputError
from arena.seats.in_process import OwnSeat
from twentyq import api

GUESSER = """
from pathlib import Path

class Mine:
    def ask(self, view, counsel):
        print("noise")
        return "Is it red?"

    def guess(self, view, counsel):
        import helper
        return helper.START + Path(__file__).with_name("end.txt").read_text()
"""


def write_guesser(folder, start="ket"):
    folder.mkdir(exist_ok=True)
    files = {"mine.py": GUESSER, "helper.py": f"START = {start!r}", "end.txt": "tle"}
    for name, text in (files | {".env": "secret", "notes.txt": "private"}).items():
        (folder / name).write_text(text)
    return folder / "mine.py"


def test_a_strategy_and_its_helpers_play_and_are_part_of_the_run(tmp_path):
    first, second = write_guesser(tmp_path / "a"), write_guesser(tmp_path / "b", "bot")
    scores = [
        api.play("kettle", api.settings(model="none", guesser=f))["score"] for f in (first, second)
    ]
    assert scores == [20, 0]
    mine = api.settings(model="none", guesser=first)
    assert api.evaluate(["kettle"], mine, out=tmp_path / "run")["mean_reward"] == 20
    assert api.round_rows(tmp_path / "run")[0]["guess"] == "kettle"
    assert api.game_rows(tmp_path / "run")[0]["rounds"] == 1
    write_guesser(tmp_path / "a", "cat")
    with pytest.raises(InputError, match="other settings"):
        api.evaluate(["kettle"], mine, out=tmp_path / "run")


@pytest.mark.slow
def test_it_plays_in_a_league_and_an_episode_and_ships_with_a_list(tmp_path):
    write_guesser(tmp_path)
    (tmp_path / "words.csv").write_text("keyword\nBoom Vang\nkettle")
    answerer = ROOT / "examples" / "answerer.py"
    (tmp_path / "mine.toml").write_text(
        f'model = "none"\nguesser = "mine.py:Mine"\nanswerer = "{answerer}"\nkeywords = "words.csv"'
    )

    def run(command):
        result = run_twentyq(*command.split(), cwd=tmp_path)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    assert json.loads(run("league mine.toml twentyq --model none --games 2 --json"))["games"] == 2
    assert "Fallbacks: 0" in run("play --config mine.toml --keyword kettle")
    run("build --config mine.toml")
    files = read_archive(tmp_path / "submission.tar.gz")
    own = {name.split("/")[-1] for name in files if name.startswith("strategies/")}
    assert own == {"mine.py", "helper.py", "end.txt", "answerer.py"}
    assert json.loads(files["agents/settings.json"])["keywords"] == ["Boom Vang", "kettle"]
    assert str(tmp_path).encode() not in b"".join(files.values())
    assert "fell back" not in run("validate submission.tar.gz")
    mistaken = run_twentyq("eval", "--model", "none", "--guesser", "mine.py", cwd=tmp_path)
    assert "--set guesser=mine.py" in mistaken.stderr


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("class Mine:\n    def ask(", "SyntaxError"),
        ("import no_such_module", r"mine\.py:1: ModuleNotFoundError"),
        ("x = 1", "exactly one class with ask and guess"),
        (GUESSER + "class Other(Mine): ...", r"Choose one, as in mine\.py:Other"),
        (GUESSER.replace('"Is it red?"', "view.round"), r"mine\.py:7: AttributeError"),
        (GUESSER.replace('"Is it red?"', "None"), "ask must return some text"),
    ],
)
def test_a_mistake_is_reported_before_any_game(tmp_path, source, message):
    (path := write_guesser(tmp_path)).write_text(source)
    with pytest.raises(StrategyError, match=message):
        api.settings(model="none", guesser=path)


def test_an_unknown_strategy_is_refused():
    with pytest.raises(SettingsError, match="answerer must be knowledge, FILE"):
        api.settings(model="none", answerer="belief")
    with pytest.raises(StrategyError, match="There is no file"):
        api.settings(model="none", guesser="missing.py")


@pytest.mark.parametrize("fault", ["1 / 0", "exit(1)", "__import__('time').sleep(30)", "'maybe'"])
def test_whatever_it_does_in_a_game_the_move_is_legal(settings, tmp_path, fault, monkeypatch):
    monkeypatch.setattr("agents.player._AFTER_THE_MODEL", 0)
    (tmp_path / "a.py").write_text(f"class A:\n    def answer(self, view, counsel): return {fault}")
    seat = OwnSeat(Player(replace(settings, answerer=str(tmp_path / "a.py"))))
    seen, started = (
        observation("answer", ["Is it an animal?"], keyword="dog", overage=0),
        time.time(),
    )
    reply = seat.act(seen, {"actTimeout": 1}, 1)
    assert (reply.action, reply.fallback.split(":")[0]) == ("yes", "StrategyError")
    assert time.time() - started < 25


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "shown"), [("measure", "kettle in round"), ("belief", "A heron is a bird: 9")]
)
def test_the_examples_run(name, shown, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    assert shown in capsys.readouterr().out


@pytest.mark.slow
def test_a_list_of_150_is_searched_quickly_and_other_words_are_still_found():
    draw = Random(0)
    words = ["".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=8)) for _ in range(150)]
    chosen = api.settings(model="none", keywords=words)
    scores = [api.play(word, chosen, "exact")["score"] for word in words[:8]]
    assert sum(scores) / len(scores) >= 13
    assert api.play("kettle", chosen, "exact")["score"] > 0


def test_an_own_word_is_as_certain_as_what_is_known_of_it(knowledge, settings):
    words = ("boom vang", "Giraffes", "zorbly kettle")
    belief = BeliefGuesser(knowledge, replace(settings, keywords=words)).belief
    candidates = belief.shortlist(GuesserView())
    rows = [candidates.words.texts.tolist().index(word.lower()) for word in words]
    unknown, animal, _ = belief.truth(candidates, "Is it an animal?")[rows]
    assert unknown < 0.2 < 0.9 < animal
    unknown, _, kettle = belief.truth(candidates, "Is it commonly found in a kitchen?")[rows]
    assert 0.03 < unknown < 0.5 < kettle
    assert belief.truth(candidates, "Can it talk?")[rows[0]] < 0.05
    assert knowledge.chances("boom vang")["Is it a person or a character?"] < 0.1
