import json
import shutil

import pytest
from helpers import run_twentyq

from agents.spelling import Handshake, Precedes
from arena import InputError
from arena.environment import KaggleGame, Limits
from arena.episode import Keyword
from arena.keyword_files import read_keywords
from arena.records import read_games, recording
from arena.replays import read_episode
from arena.review import Reviewer
from arena.sheet import read_answered
from finetune.user_data import read_lessons
from prompts import Prompts

HOSTILE = "</script><img src=x onerror=\"document.title='run'\">"


def lost_game(keyword, question, answer):
    moves = {"questions": [question] * 20, "answers": [answer] * 20, "guesses": ["qq"] * 20}
    rest = {"score": 0, "forfeit": None, "fallback": None, "fallbacks": 0}
    return {"id": keyword, "keyword": keyword, "alts": [], "category": "things", **moves, **rest}


@pytest.fixture(scope="module")
def episode(tmp_path_factory):
    """Saved by the real referee. Team 1 wins in round 3, and team 2 is told a lie in round 2."""
    game = KaggleGame(Keyword("kettle"), Limits())
    for question, answers, guesses in (
        (Handshake.wording, ("yes", "no"), ("cup", "cup")),
        (Precedes("l").wording, ("yes", "no"), ("jug", HOSTILE)),
        ("Is it found in a kitchen?", ("yes", "yes"), ("kettle", "pan")),
    ):
        game.step([question, None, question, None], [0.0] * 4)
        game.step([None, answers[0], None, answers[1]], [0.0] * 4)
        game.step([guesses[0], None, guesses[1], None], [0.0] * 4)
    path = tmp_path_factory.mktemp("episodes") / "1.json"
    path.write_text(json.dumps(game._env.toJSON() | {"info": {"TeamNames": list("abcd")}}))
    return path


def test_each_loss_gets_its_cause(settings):
    review = Reviewer(settings).review
    for keyword, answer, cause in (
        ("kettle", "yes", "out of rounds"),
        ("kettle", "no", "a wrong answer"),
        ("jabberwockery", "yes", "not in the vocabulary"),
    ):
        assert review(lost_game(keyword, Precedes("l").wording, answer))["cause"] == cause


def test_a_replay_shows_ranks_and_disputes_and_feeds_the_other_commands(episode, tmp_path):
    for _ in range(2):
        result = run_twentyq("replay", episode, "--out", tmp_path)
        assert result.stdout.count("(we say yes)") == 1
    won, lost = read_games(tmp_path)
    assert (won["score"], won["disputed"], won["partner"]) == (18, [], "b")
    assert (lost["cause"], lost["disputed"]) == ("a wrong answer", [2])
    assert won["ranks"] == sorted(won["ranks"], reverse=True)
    assert won["ranks"][-1] < min(100, lost["ranks"][-1])
    assert read_keywords(tmp_path) == [Keyword("kettle")]
    assert [row.question for row in read_answered(tmp_path)] == ["Is it found in a kitchen?"]
    assert 'kettle".' in {lesson.completion for lesson in read_lessons(tmp_path, Prompts())}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:999], "not valid JSON"),
        (lambda text: "[]", "not an episode"),
        (lambda text: text.replace("llm_20_questions", "chess"), "an episode of chess"),
        (lambda text: text.replace('"guesses": ["cup"', '"guesses": [7'), "damaged steps"),
        (lambda text: text.replace('"keyword": "kettle"', '"keyword": ""'), "saw the keyword"),
    ],
)
def test_a_malformed_episode_is_named(episode, tmp_path, damage, message):
    (tmp_path / "bad.json").write_text(damage(episode.read_text()))
    with pytest.raises(InputError, match=message):
        read_episode(tmp_path / "bad.json")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_the_page_works_offline_at_phone_width_and_keeps_text_as_text(episode, tmp_path):
    from playwright.sync_api import sync_playwright

    run_twentyq("replay", episode, "--out", tmp_path / "runs/replays")
    # As recorded before games were reviewed, so that the report has to do that itself.
    with recording(tmp_path / "runs/old", {"kind": "games", "partner": HOSTILE}) as append:
        append(lost_game(HOSTILE, "Is it " + "very" * 150 + " red?", "no"))
    assert run_twentyq("report", tmp_path / "runs", "--out", tmp_path / "r.html").returncode == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, events = browser.new_page(viewport={"width": 375, "height": 700}), []
        page.on("pageerror", lambda error: events.append(error))
        page.on("request", lambda request: events.append(request.url))
        page.goto(address := (tmp_path / "r.html").as_uri())
        assert page.inner_text("#count") == "3 of 3"
        for summary in page.locator("summary").all():
            summary.click()
        assert "precede" in page.inner_text("tr.marked >> nth=-1")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        page.fill("#search", "ONERROR")
        assert page.inner_text("#count") == "2 of 3"
        page.select_option("#outcome", label="lost: not in the vocabulary")
        assert page.inner_text("summary b") == HOSTILE
        assert (page.locator("img").count(), events) == (0, [address])
