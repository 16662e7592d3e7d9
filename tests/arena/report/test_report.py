import json
import shutil

import pytest
from helpers import run_twentyq

from agents.spelling import Handshake, Precedes
from arena import InputError
from arena.analysis.review import Reviewer
from arena.files.keyword_files import read_keywords
from arena.files.replays import read_episode
from arena.files.sheet import read_answered
from arena.referee.environment import KaggleGame, Limits
from arena.referee.episode import Keyword
from arena.runs.records import read_games, read_records, recording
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
    review, order, animal = Reviewer(settings).review, Precedes("l").wording, "Is it an animal?"
    letter = 'Is the first letter of the keyword "Z"?'
    for game, cause in (
        (lost_game("kettle", order, "yes"), "out of rounds"),
        (lost_game("kettle", order, "no"), "a false spelling answer"),
        (lost_game("kettle", animal, "yes"), "a disputed meaning"),
        (lost_game("zarf", animal, "no"), "an unlabelled keyword"),
        (lost_game("zebra", letter, "yes"), "neighbours not separated"),
        (lost_game("jabberwockery", order, "yes"), "not in the vocabulary"),
        (lost_game("sofa", order, "no") | {"guesses": ["couch"] * 20}, "a near miss in wording"),
    ):
        if game["keyword"] == "zebra":
            game["questions"] = [letter, animal] + ["Is it stripy at dawn?"] * 18
        assert review(game)["cause"] == cause


def test_a_rank_follows_strangers_questions_or_says_that_it_cannot(settings):
    questions = [
        "Is it Agent Alpha?",
        "Is it a place?",
        "Q: Is it a city in Europe?",
        "Is it wistful?",
    ]
    game = lost_game("lisbon", "", "yes") | {"questions": questions, "category": "place"}
    review = Reviewer(settings).review(game | {"answers": ["yes"] * 4})
    first, place, city, last = review["ranks"]
    assert first > 2 * place > 4 * city
    assert (review["unread"], last) == ([4], pytest.approx(city, abs=2))


@pytest.mark.slow
def test_a_replay_shows_ranks_and_disputes_and_feeds_the_other_commands(episode, tmp_path):
    for _ in range(2):
        result = run_twentyq("replay", episode, "--out", tmp_path)
        assert result.stdout.count("(we say yes)") == 1
    won, lost = read_games(tmp_path)
    assert (won["score"], won["disputed"], won["partner"]) == (18, [], "b")
    assert (lost["cause"], lost["disputed"]) == ("a false spelling answer", [2])
    assert won["ranks"] == sorted(won["ranks"], reverse=True)
    assert won["ranks"][-1] < min(100, lost["ranks"][-1])
    assert read_keywords(tmp_path) == [Keyword("kettle")]
    assert [row.question for row in read_answered(tmp_path)] == ["Is it found in a kitchen?"]
    assert 'kettle".' in {lesson.completion for lesson in read_lessons(tmp_path, Prompts())}


@pytest.mark.slow
def test_replays_do_not_depend_on_the_workers(episode, tmp_path):
    (folder := tmp_path / "episodes").mkdir()
    for word in ("kettle", "hammer", "tulip"):
        (folder / f"{word}.json").write_text(episode.read_text().replace("kettle", word))
    found = []
    for workers in (1, 2):
        out = tmp_path / str(workers)
        result = run_twentyq("replay", folder, "--workers", workers, "--out", out)
        assert result.returncode == 0, result.stderr
        found.append({record["id"]: record["teams"] for record in read_records(out)})
    assert len(found[0]) == 3
    assert found[0] == found[1]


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


@pytest.fixture
def phone():
    """A browser's page. Each error on it, and each address that it asks for, joins its `events`."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH, which .ci/run installs")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 375, "height": 700})
        page.events = []
        page.on("pageerror", lambda error: page.events.append(error))
        page.on("request", lambda request: page.events.append(request.url))
        yield page


@pytest.mark.slow
def test_the_page_works_offline_at_phone_width_and_keeps_text_as_text(episode, phone, tmp_path):
    run_twentyq("replay", episode, "--out", tmp_path / "runs/replays")
    # As recorded before games were reviewed, so that the report has to do that itself.
    with recording(tmp_path / "runs/old", {"kind": "games", "partner": HOSTILE}) as append:
        append(lost_game(HOSTILE, "Is it " + "very" * 150 + " red?", "no"))
    assert run_twentyq("report", tmp_path / "runs", "--out", tmp_path / "r.html").returncode == 0
    phone.goto(address := (tmp_path / "r.html").as_uri())
    assert phone.inner_text("#count") == "3 of 3"
    for summary in phone.locator("summary").all():
        summary.click()
    assert "no (we say yes)" in phone.inner_text("tr.marked >> nth=-1")
    widest = "Math.max(...[...document.querySelectorAll('html, .wide')].map(e => e.scrollWidth))"
    assert phone.evaluate(widest) <= 375
    phone.fill("#search", "ONERROR")
    assert phone.inner_text("#count") == "2 of 3"
    phone.select_option("#outcome", label="lost: not in the vocabulary")
    assert phone.inner_text("summary b") == HOSTILE
    assert (phone.locator("img").count(), phone.events) == (0, [address])


@pytest.mark.slow
def test_the_page_tells_runs_of_one_name_apart_even_after_back(phone, tmp_path):
    review = {"ranks": [], "disputed": [], "cause": "out of rounds"}
    for seed, (name, scores) in enumerate({"old": (0, 0, 9), "new": (4, 0, 12)}.items()):
        with recording(tmp_path / name / "run", {"kind": "games", "seed": seed}) as append:
            for word, partner, score in zip(("cup", "hat", "mop"), "xxy", scores, strict=True):
                game = lost_game(word, "Is it red?", "no") | review
                append(game | {"score": score, "partner": partner})
    run_twentyq("report", "old/run", "new/run", cwd=tmp_path)
    phone.goto((tmp_path / "report.html").as_uri())
    for text in ("A: old/run against B: new/run", "2 faster, 1 tied, 0 slower", "seed: 0 → 1"):
        assert text in phone.inner_text("body")
    assert phone.locator("polyline").count() == 2
    phone.select_option("#outcome", "lost")
    assert phone.inner_text("#count") == "3 of 6"
    phone.select_option("#run", "old/run")
    phone.select_option("#partner", "x")
    assert phone.inner_text("#count") == "2 of 6"
    phone.fill("#search", "red hat")
    assert "old/run" in phone.inner_text("summary")
    phone.goto("about:blank")
    phone.go_back()
    assert phone.input_value("#search") == "red hat"
    phone.locator("#count", has_text="1 of 6").wait_for(timeout=3000)
