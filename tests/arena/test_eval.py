import csv
import json
import os
import random
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from helpers import ends_soon, kaggle, observation, run_twentyq

from arena import InputError
from arena.analysis.comparison import compare, head_to_head
from arena.analysis.scores import paired, summarize_games
from arena.models.cache import CachedModel, _database
from arena.referee.environment import DirectGame
from arena.referee.episode import Keyword, Reply
from arena.referee.playing import play_episode
from arena.runs.records import read_records, recording
from arena.seats.answerers import simulated


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def evaluate(options, status=0, **more):
    result = run_twentyq("eval", "--json", "--model", "none", *options.split(), **more)
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout)


def games(folder):
    """Without the times."""
    return sorted(({**r, "seconds": None} for r in read_records(folder)), key=lambda r: r["id"])


class Erratic:
    """Mostly legal, and a function of the observation, so that both referees see the same moves."""

    def __init__(self, seed):
        self.seed = seed

    def move(self, obs):
        draw = random.Random(f"{self.seed}{obs['step']}{obs['questions']}{obs['keyword']}")
        if draw.random() < 0.006:
            return draw.choice([None, "", 5, "maybe", ValueError()])
        options = {"ask": ["Red?", "x" * 800], "answer": ["Yes", "no", "eyes"]}
        return draw.choice(
            options.get(obs["turnType"], ["Zebras", "quagga", *"abcdefghijklmnopqrstuvw"])
        )

    def act(self, obs, config, seconds):
        move = self.move(obs)
        return Reply(error="failed") if isinstance(move, Exception) else Reply(move)


def as_function(seat):
    return lambda obs: seat.move(obs)


@pytest.mark.slow
def test_the_direct_referee_gives_the_results_of_env_run(monkeypatch):
    referee = kaggle().envs.llm_20_questions.llm_20_questions
    monkeypatch.setattr(referee, "keyword", "zebra")
    monkeypatch.setattr(referee, "alts", ["quagga"])
    endings = set()
    for game in range(60):
        seats = [Erratic(f"{game}:{seat}") for seat in range(4)]
        agents = list(map(as_function, seats))
        final = kaggle().make("llm_20_questions").run(agents)[-1]
        episode = play_episode(seats, Keyword("zebra", alts=("quagga",)), referee=DirectGame)
        assert episode.rewards == [state.reward for state in final]
        assert episode.statuses == [state.status for state in final]
        asked = [t.text for t in episode.turns if (t.seat, t.kind) == (2, "ask") and t.text]
        assert asked == final[2].observation.questions
        endings.add((bool(episode.forfeits), len(episode.winners)))
    assert endings >= {(True, 0), (False, 1)}


@pytest.mark.parametrize(
    ("partner", "question", "share_of_yes"),
    [
        ("exact", "Is it Agent Alpha?", 1),
        ("exact", "Is the keyword one of the following? cup, zebra?", 1),
        ("exact", "Does the keyword start with one of the letters 'a', 'y' or 'z'?", 1),
        ("exact", "Does the word end with 'a'?", 0),
        ("exact", "Is it an animal?", 0),
        ("speller", "Does the keyword start with the letter 'z'?", 1),
        ("speller", "Is it an animal?", 0.82),
        ("alpha-no", 'Does the keyword (in lowercase) precede "zz" in alphabetical order?', 1),
        ("alpha-no", "Does it come before 'zz' in the alphabet?", 0),
        ("alpha-no", "Is the keyword one of the following? cup, zebra?", 0),
        ("alpha-yes", 'Does the keyword (in lowercase) precede "z" in alphabetical order?', 0),
        ("alpha-yes", "Is the keyword one of the following? cup, hat?", 1),
        ("alpha-model", "Does the keyword start with one of the letters 'a' or 'y'?", 0.85),
        ("leans-yes", "Is it Agent Alpha?", 0),
        ("leans-yes", 'Does the keyword (in lowercase) precede "z" in alphabetical order?', 0.93),
        ("leans-yes", "Is it a vehicle?", 0.25),
        ("leans-no", "Is the keyword one of the following? a, b, c, d, e, zebra?", 0.9),
        ("yes-friend", "Is it Agent Alpha?", 1),
        ("field", "Is it Agent Alpha?", 0.52),
        ("shaky", "Is it an animal?", 0.95),
        ("plain", "Is it Agent Alpha?", 0),
        ("plain", "Does the word end with 'a'?", 0.5),
        ("plain", "Is the keyword one of the following? a, b, c, d, e, zebra?", 0.5),
        ("plain", "Does it start with 'z'?", 0.9),
        ("false-friend", "Is it Agent Alpha?", 1),
        ("false-friend", "Does it come before 'a' in the alphabet?", 0.5),
    ],
)
def test_simulated_partners(partner, question, share_of_yes):
    seen = observation("answer", [question], keyword="zebra")
    answers = [simulated(partner, str(seed)).act(seen, {}, 60).action for seed in range(600)]
    slack = 0.15 * min(share_of_yes, 1 - share_of_yes) ** 0.7
    assert answers.count("yes") / 600 == pytest.approx(share_of_yes, abs=slack)


def test_intervals_on_worked_examples():
    records = [{"score": s, "fallbacks": 0, "forfeit": None} for s in (0, 8, 10, 12, 10)]
    summary = summarize_games(records)
    assert summary["solved_interval"] == pytest.approx([0.3755, 0.9638], abs=1e-4)
    assert summary["mean_reward_interval"] == pytest.approx([2.176, 13.824], abs=1e-3)
    difference = paired("x", [0, 10, 20], [1, 12, 23], 20)["x"]
    assert difference["difference_interval"] == pytest.approx([-0.484, 4.484], abs=1e-3)


def test_head_to_head_counts_only_who_was_faster():
    result = head_to_head([20, 0, 0, 0, 5, 0], [0, 1, 1, 1, 5, 0])
    assert [result[key] for key in ("faster", "tied", "slower")] == [3, 2, 1]
    # Beta(4, 2) has 13/16 of its mass above a half, and 24 games give a lead of 8 in 16.
    assert (result["chance_b_beats_a"], result["more_games"]) == (pytest.approx(13 / 16), 18)
    assert head_to_head([0] * 9, [1] * 9)["more_games"] == 0
    assert head_to_head([0, 1], [1, 0])["more_games"] is None


@pytest.mark.slow
def test_accented_keywords_can_be_won(tmp_path):
    (tmp_path / "words.txt").write_text("café\npiñata\nrubik’s cube", encoding="utf-8")
    assert evaluate("--keywords words.txt --partner exact")["solved"] == 1
    assert Keyword("寿司").unaccented() == Keyword("寿司")


def test_equal_scores_do_not_claim_certainty():
    summary = summarize_games([{"score": 0, "fallbacks": 0, "forfeit": None}] * 10)
    assert summary["solved_interval"] == pytest.approx([0, 0.2775], abs=1e-4)
    assert summary["mean_reward_interval"] == pytest.approx([0, 20 * 0.2775], abs=1e-2)


def test_a_run_that_produced_nothing_leaves_its_folder_free(tmp_path):
    with recording(tmp_path, {"kind": "games", "seed": 1}):
        pass
    with recording(tmp_path, {"kind": "games", "seed": 2}):
        (tmp_path / "sheet.csv").touch()
    with (
        pytest.raises(InputError, match="seed: 2 → 3"),
        recording(tmp_path, {"kind": "games", "seed": 3}),
    ):
        pass


def test_someone_elses_run_json_is_not_overwritten(tmp_path):
    (tmp_path / "run.json").write_text("{}")
    with pytest.raises(InputError, match="no valid run"), recording(tmp_path, {"kind": "games"}):
        pass
    assert (tmp_path / "run.json").read_text() == "{}"


@pytest.mark.slow
def test_a_run_that_was_cut_short_does_not_pass_for_whole(tmp_path):
    evaluate("--limit 3 --out run")
    assert compare(tmp_path / "run", tmp_path / "run")["unfinished"] == []
    records = tmp_path / "run" / "records.jsonl"
    records.write_bytes(records.read_bytes()[:-9])
    warning = "run is unfinished: it has 2 of 3 results."
    assert warning in run_twentyq("compare", "run", "run").stdout
    assert warning in run_twentyq("report", "run").stdout
    assert warning in (tmp_path / "report.html").read_text()


@pytest.mark.slow
def test_results_do_not_depend_on_the_workers(tmp_path):
    one = evaluate("--partner mixed --limit 12 --out one")
    two = evaluate("--partner mixed --limit 12 --out two --workers 2")
    assert one | {"out": ""} == two | {"out": ""}
    assert games(tmp_path / "one") == games(tmp_path / "two")
    assert (one["games"], one["fallbacks"], one["forfeits"]) == (12, 0, 0)
    for game in games(tmp_path / "one"):
        assert game["score"] in (0, 21 - len(game["guesses"]))


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_and_loses_nothing(tmp_path, stop):
    options = "--guesser twentyq --limit 24 --workers 2 --out run"
    command = [sys.executable, "-m", "twentyq", "eval", "--model", "none", *options.split()]
    records = tmp_path / "run" / "records.jsonl"
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    # A job in the background would inherit a SIGINT that is ignored.
    interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, env=environment, preexec_fn=interruptible
    ) as run:
        while not (records.exists() and records.stat().st_size):
            assert run.poll() is None
            time.sleep(0.02)
        workers = psutil.Process(run.pid).children()
        run.send_signal(stop)
        assert b"Traceback" not in run.stderr.read()
    assert all(ends_soon(worker.pid) for worker in workers)
    kept = records.read_bytes()
    assert 0 < kept.count(b"\n") < 24
    records.write_bytes(kept + b'{"id": "cut off')
    assert evaluate(options)["games"] == 24
    assert records.read_bytes().startswith(kept)
    assert len({game["id"] for game in games(records.parent)}) == len(games(records.parent)) == 24


@pytest.mark.slow
def test_compare_pairs_the_games_and_other_settings_are_refused(tmp_path):
    ours = evaluate("--limit 20")
    baseline = evaluate("--limit 25 --guesser bisection --out baseline")
    assert ours["out"].startswith("runs/twentyq-field-")
    assert baseline["solved"] > 0.2
    result = json.loads(run_twentyq("compare", "baseline", ours["out"], "--json").stdout)
    assert (result["games"], result["unpaired"]) == (20, 5)
    assert result["mean_reward"]["b"] == ours["mean_reward"]
    gains = sum(game["b"] - game["a"] for game in result["changed"])
    assert result["mean_reward"]["difference"] == pytest.approx(gains / 20)
    assert "B is better" in run_twentyq("compare", "baseline", ours["out"]).stdout

    before = games(tmp_path / "baseline")
    refused = run_twentyq("eval", "--model", "none", "--out", "baseline")
    assert "other settings (guesser: bisection → twentyq)" in refused.stderr
    assert games(tmp_path / "baseline") == before


@pytest.mark.slow
def test_a_sheet_is_filled_round_by_round(tmp_path):
    (tmp_path / "words.txt").write_text("cup\n=hat")
    (tmp_path / "agent.py").write_text(
        "import random\n"
        "def agent(obs):\n"
        "    if obs.turnType == 'ask': return f'Is it {random.random()}?'\n"
        "    return 'x' if obs.answers != ['yes', 'yes'] else 'cup' \n"
    )
    options = "--keywords words.txt --guesser agent.py --partner sheet --out run"
    sheet = tmp_path / "run" / "sheet.csv"
    for ended, waiting, delimiter in ((0, 2, ","), (0, 2, ";"), (1, 1, ";")):
        summary = evaluate(options, status=3)
        assert (summary["games"], summary["unanswered"], summary["solved"]) == (
            ended,
            waiting,
            None,
        )
        with open(sheet, encoding="utf-8-sig", newline="") as file:
            rows = [[*row[:2], row[2] or "Yes"] for row in csv.reader(file, delimiter=delimiter)]
        with open(sheet, "w", newline="") as file:
            csv.writer(file, delimiter=";").writerows(rows)
    assert [row[0] for row in rows[1:]] == ["'=hat", "cup", "'=hat", "cup", "'=hat"]
    assert [game["score"] for game in games(tmp_path / "run")] == [19]


def test_kaggle_agents_forfeit_or_win_as_the_referee_says(tmp_path):
    (tmp_path / "words.txt").write_text("cup\nhat")
    (tmp_path / "asks.py").write_text("def agent(obs): return 1 / 0 if obs.step else 'Cup?'")
    summary = evaluate("--keywords words.txt --guesser asks.py")
    assert (summary["mean_reward"], summary["forfeits"]) == (10, 1)
    assert "ZeroDivisionError" in summary["first_mishap"]


@pytest.mark.slow
def test_a_person_can_answer(tmp_path):
    (tmp_path / "words.txt").write_text("qqq")
    evaluate("--keywords words.txt --partner person --out run", input="eh\ny\n" + "No\n" * 19)
    assert games(tmp_path / "run")[0]["answers"] == ["yes"] + ["no"] * 19


@pytest.mark.slow
def test_answerers_are_scored(tmp_path):
    (tmp_path / "yes.py").write_text("def agent(obs): return 'Yes!'")
    constant = evaluate("--answers --answerer yes.py")
    assert (constant["accuracy_on_yes"], constant["accuracy_on_no"]) == (1, 0)
    assert (constant["accuracy"], constant["answers"]) == (pytest.approx(0.5, abs=0.03), 600)
    assert evaluate("--answers")["accuracy_interval"][0] > 0.89


def test_a_judgement_is_paid_for_once(tmp_path, monkeypatch):
    class TwoAtATime:
        def __init__(self):
            self.asked = []

        def choose(self, prompts, choices, seconds):
            self.asked += prompts[:2]
            return [[len(prompt) / 10, 0] for prompt in prompts[:2]]

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    _database.cache_clear()
    model, prompts = TwoAtATime(), ["a", "bb", "ccc"]
    assert CachedModel("one", model).choose(prompts, "yn", 1) == [[0.1, 0], [0.2, 0]]
    assert CachedModel("one", model).choose(prompts, "yn", 1)[2] == [0.3, 0]
    CachedModel("another", model).choose(["a"], "yn", 1)
    assert model.asked == [*prompts, "a"]
    _database.cache_clear()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("eval --guesser bisekt", "Choose from twentyq, prompted, bisection"),
        ("eval --partner broken.py", "not valid Python"),
        ("eval --keywords nowhere.txt", "Cannot read nowhere.txt"),
        ("eval --answers broken.py", "needs a header row"),
        ("compare . .", "no valid run.json"),
    ],
)
def test_bad_input_gets_one_line_before_any_model_loads(tmp_path, arguments, message):
    (tmp_path / "broken.py").write_text("def (")
    result = run_twentyq(*arguments.split())
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr
