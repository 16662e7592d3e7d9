"""Folders that the released version wrote, kept beside this file."""

from pathlib import Path

import pytest
from helpers import run_twentyq

from arena.analysis.comparison import compare
from finetune.user_data import read_lessons
from prompts import Prompts

RELEASED = Path(__file__).with_name("released")


def test_they_open_in_report(tmp_path):
    result = run_twentyq("report", RELEASED, "--out", tmp_path / "r.html")
    assert result.returncode == 0, result.stderr
    page = (tmp_path / "r.html").read_text()
    for text in ("Ratings: league", "A: exact against B: shaky", "Is it heavy?", "zarf"):
        assert text in page


@pytest.mark.slow
def test_they_compare_with_each_other_and_with_a_new_run(tmp_path):
    assert compare(RELEASED / "exact", RELEASED / "shaky")["games"] == 3
    run_twentyq("eval", "--model", "none", "--keywords", RELEASED / "exact", "--out", tmp_path)
    assert "partner: exact → field" in compare(RELEASED / "exact", tmp_path)["setup_changes"]


def test_they_can_be_tuned_on():
    lessons = read_lessons(RELEASED / "exact", Prompts())
    assert {'kettle".', 'piano".'} <= {lesson.completion for lesson in lessons}
