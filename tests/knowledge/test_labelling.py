from types import SimpleNamespace

import numpy as np
import pytest

from agents.guesser.information import Channel
from arena import InputError
from knowledge.calibration import Cells, fit_calibration
from knowledge.labels import Labels, Votes, Written
from knowledge.pages import read_page, write_pages
from knowledge.passes import ModelLabeller, collect, next_pass, open_pages
from knowledge.paths import played_cells
from knowledge.played import Vote, add_votes, read_votes
from knowledge.source import SourceError, read_source
from prompts import Prompts

ANIMAL = "Is it an animal?"


@pytest.fixture(scope="module")
def source():
    return read_source()


@pytest.fixture
def page(tmp_path):
    write_pages(next_pass(tmp_path), {ANIMAL: ["dog", "kettle", "sponge"]})
    return open_pages(tmp_path)[0]


def reply(page, text):
    page.write_text(page.read_text() + text, encoding="utf-8")


@pytest.mark.parametrize("text", ["1: dog, ?sponge", "```\r\n**1:** Dog,? sponge,\r\n```\r\n"])
def test_a_reply_names_the_yeses_and_the_rest_are_explicit_noes(tmp_path, source, page, text):
    assert (collect(tmp_path, source), open_pages(tmp_path)) == (0, [page])
    reply(page, text)
    assert (collect(tmp_path, source), collect(tmp_path, source)) == (3, 0)
    answers = {vote.title: vote.value for vote in read_votes([tmp_path], source)}
    assert answers == {"dog": 1, "kettle": 0, "sponge": 0.5}
    assert next_pass(tmp_path).name == "pass-2"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1: dog, cat", '"cat" is not a keyword of line 1'),
        ("2: dog", "no line 2"),
        ("1:", "the reply is empty"),
        ("1: dog\n1: -", "another reply"),
    ],
)
def test_a_bad_reply_is_named_and_nothing_is_stored(tmp_path, source, page, text, message):
    reply(page, text)
    with pytest.raises(SourceError, match=rf"page-0001\.md:\d+: .*{message}"):
        collect(tmp_path, source)
    assert (read_votes([tmp_path], source), open_pages(tmp_path)) == ([], [page])


def test_a_second_answer_is_kept_beside_the_first(tmp_path, source):
    for value in (1.0, 0.0):
        add_votes(tmp_path, [Vote("dog", "animal", value)])
    assert (tmp_path / "played" / "d.txt").read_text().splitlines()[1] == "dog | -animal animal"


@pytest.mark.slow
def test_a_model_that_disagrees_with_the_known_answers_may_not_label(source, page, monkeypatch):
    model = SimpleNamespace(choose=lambda prompts, *_: [[0.9, 0.1]] * len(prompts))
    with pytest.raises(InputError, match="agrees with 50%"):
        ModelLabeller(lambda: model, Prompts(), source).fill([page])
    monkeypatch.setattr("knowledge.passes._LEAST_AGREEMENT", 0.5)
    ModelLabeller(lambda: model, Prompts(), source).fill([page])
    assert read_page(page)[0].answers == [1, 1, 1]
    ModelLabeller(None, Prompts(), source).fill([page])


def test_each_secret_is_asked_the_questions_on_its_own_path():
    """Sixteen words, with a question for each bit of their numbers, and one that tells nothing."""
    bits = (np.arange(16)[:, None] >> np.arange(4)) & 1
    table = np.hstack([bits, np.zeros((16, 30))]).astype(np.float32)
    partner = Channel(np.full((1, 34), 0.99), np.full((1, 34), 0.01))
    asked = {row: [] for row in range(16)}
    for column, rows in played_cells(table, np.ones(16), np.arange(16), partner, 0):
        for row in rows:
            asked[row].append(column)
    assert all(1 <= len(path) == len(set(path)) <= 4 and max(path) < 4 for path in asked.values())


def test_calibration_learns_each_kind_of_cell_and_each_question():
    """Unnamed noes are wrong one time in four, and the second question is a toss-up."""
    draw, rows = np.random.default_rng(0), np.arange(8000)
    kinds = np.where(rows % 2, Written.UNNAMED, Written.NOTHING)[:, None].repeat(2, axis=1)
    columns = rows // 2 % 2
    chances = np.where(columns, 0.5, np.where(rows % 2, 0.25, 0.05))
    votes = Votes(rows, columns, (draw.random(len(rows)) < chances).astype(np.float32))
    labels = Labels(np.zeros(kinds.shape, np.float32), kinds, votes)
    log_odds, zeros = np.full(len(rows), -3.0), np.zeros(4)
    fitted = fit_calibration(log_odds, labels, votes.take(rows < 0), votes)
    cells = Cells(log_odds[:4], zeros, kinds[:4, 0], zeros, zeros, columns[:4])
    assert fitted.log_odds(cells).sigmoid().tolist() == pytest.approx(chances[:4], abs=0.08)
