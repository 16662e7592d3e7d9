"""Other entrants' agents: what they see, where they live, and when they count as changed."""

import json
import os
from contextlib import closing

import pytest
from helpers import ends_soon, observation, run_twentyq, write_archive

from arena.seats.process import ProcessSeat
from arena.seats.strangers import content_of, environment_for_seats

KEY = "sk-dummy-0123456789"
MOVES = (
    'def agent(obs): return {"ask": "Is it soft?", "guess": WORD, "answer": "no"}[obs.turnType]\n'
)


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "keywords.txt").write_text("pillow")


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def evaluate(*arguments, **options):
    common = "eval --json --model none --keywords keywords.txt --partner exact".split()
    result = run_twentyq(*common, *arguments, **options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    ("given", "edited", "matters"),
    [
        ("a", "a/deep/table.bin", True),
        ("a/main.py", "a/deep/table.bin", True),
        ("a/other.py", "a/helper.py", True),
        ("a/other.py", "a/words.txt", True),
        ("a/other.py", "a/deep/table.bin", False),
        ("a/lister.py", "a/deep/table.bin", True),
        ("a", "a/report.html", False),
        ("a", "a/sheet.csv", False),
        ("a", "a/runs/one/records.jsonl", False),
    ],
)
def test_an_edit_to_what_an_agent_may_read_changes_its_hash(tmp_path, given, edited, matters):
    files = dict.fromkeys(["main.py", "words.txt", "deep/table.bin", "runs/one/run.json"], "")
    files |= {"other.py": "import helper", "helper.py": "open('words.txt')\n"}
    files["lister.py"] = "import os; os.walk(HOME)"
    written(tmp_path / "a", files | {"sheet.csv": "keyword,question,answer\n"})
    before = content_of(tmp_path / given)
    with open(edited, "a") as file:
        file.write("1")
    assert (content_of(tmp_path / given) != before) == matters


@pytest.mark.slow
def test_an_edited_helper_gets_a_new_score(tmp_path):
    written(tmp_path / "a", {"main.py": "from helper import WORD\n" + MOVES})
    for word, solved in (("lamp", 0), ("pillow", 1)):
        (tmp_path / "a" / "helper.py").write_text(f"WORD = {word!r}")
        assert evaluate("--guesser", "a/main.py")["solved"] == solved


@pytest.mark.slow
def test_a_seat_gets_only_the_variables_that_are_passed_and_cannot_repeat_them(tmp_path):
    source = "import os\ndef agent(obs): raise ValueError([os.getenv(n) for n in ('MINE', 'DB')])"
    written(tmp_path, {"nosy.py": source})
    options = {"env": os.environ | {"MINE": KEY, "DB": KEY[::-1]}}
    assert "[None, None]" in evaluate("--guesser", "nosy.py", **options)["first_mishap"]
    summary = evaluate("--guesser", "nosy.py", "--env", "MINE", **options)
    assert "['$MINE', None]" in summary["first_mishap"]
    assert not any(KEY in path.read_text() for path in tmp_path.glob("runs/*/*"))
    refused = run_twentyq("play", "--env", f"MINE={KEY}")
    assert "Export MINE." in refused.stderr
    assert KEY not in refused.stderr


@pytest.mark.slow
def test_agents_with_kaggles_fixed_path_play_side_by_side(tmp_path):
    files = {
        "main.py": "from lib.words import WORD\n" + MOVES,
        "lib/words.py": "import os\n"
        "WORD = open(os.path.join('/kaggle_simulations', 'agent', 'word.txt')).read()",
    }
    written(tmp_path / "folder", files | {"word.txt": "lamp"})
    write_archive(tmp_path / "packed.tar.gz", files | {"word.txt": "pillow"})
    seats = (
        "--guesser1 folder --answerer1 folder/main.py --guesser2 packed.tar.gz --answerer2 exact"
    )
    result = run_twentyq("play", "--keyword", "pillow", *seats.split())
    assert "Guess: lamp" in result.stdout
    assert "Team 2 wins in round 1" in result.stdout
    assert (tmp_path / "folder" / "lib" / "words.py").read_text() == files["lib/words.py"]


def test_half_an_emoji_is_a_move(tmp_path):
    written(tmp_path, {"a.py": "def agent(obs): return 'pillow' if obs.step else 'Hm? \\ud83d'"})
    assert evaluate("--guesser", "a.py")["solved"] == 1


@pytest.mark.parametrize("dies", [False, True])
def test_a_detached_child_ends_with_its_seat(tmp_path, dies):
    source = f"""import os, subprocess
def agent(obs):
    subprocess.run("setsid sleep 300 & echo $! > pid", shell=True)
    return os._exit(1) if {dies} else "Hm?"
"""
    main = written(tmp_path, {"a.py": source}) / "a.py"
    with closing(ProcessSeat(main, environment_for_seats(tmp_path))) as seat:
        assert bool(seat.act(observation("ask"), {}, 60).error) == dies
    assert ends_soon(int((tmp_path / "pid").read_text()))
