import json
import math
import os
import sys

import pytest
from helpers import run_twentyq

from agents.model import CutOffError, ModelError, RequestError, Writing
from arena import InputError
from arena.models.endpoints import Endpoint, endpoint
from arena.referee.environment import DirectGame
from arena.referee.episode import Keyword
from arena.referee.playing import play_episode
from arena.runs.failures import unless_failing
from arena.seats.answerers import simulated
from arena.seats.in_process import endpoint_seat

KEY = "sk-a-secret-of-ours"


def test_choices_come_from_probabilities_or_else_from_the_text(server):
    model = Endpoint(server.url, "m", "")
    server.top_logprobs = {"Yes": math.log(0.5), " yes": math.log(0.1), "no": math.log(0.2)}
    assert model.choose(["?"], ["yes", "no"], 9) == [pytest.approx([0.75, 0.25])]
    server.reply = lambda request: (400, "logprobs") if "logprobs" in request else "Well, no."
    assert model.choose(["?"], ["yes", "no"], 9)[0][1] > 0.9
    for text, choices, meant in (
        ("<think>No wait.</think>\nYes", ["no", "yes"], 1),
        ("No doubt it is.\n\n**Final answer:** yes", ["no", "yes"], 1),
        ("No tag opened this.</think>Yes", ["no", "yes"], 1),
        ("No, wait. " + "Hmm. " * 50 + "\nYes.", ["no", "yes"], 1),
        ("On a 1-5 scale: 5", list("12345"), 4),
        ("A villager? As a spy, I vote B", list("ABC"), 1),
    ):
        server.reply = lambda request, text=text: text
        assert model.choose(["?"], choices, 9)[0][meant] > 0.9
    server.reply = lambda request: "Nobody knows."
    with pytest.raises(RequestError):
        model.choose(["?"], ["yes", "no"], 9)


def test_a_busy_server_is_retried_and_a_reply_continues_its_start(server):
    replies = [(429, "slow down"), (503, "busy"), "Is it red?"]
    server.reply = lambda request: replies.pop(0)
    assert Endpoint(server.url, "m", "").generate(Writing("Ask.", "Is it", 9, 0, 0), 9) == " red?"


def test_keys_go_only_where_they_are_meant_to_and_never_into_messages(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    endpoint(f"{server.url}#plain").check()
    endpoint(f"{server.url}#keyed#OPENAI_API_KEY").check()
    assert [KEY in request["key"] for request in server.requests] == [False, True]
    server.reply = lambda request: (404, f"no model for {KEY}")
    with pytest.raises(ModelError, match=r"no model for \[key\]"):
        endpoint(f"{server.url}#keyed#OPENAI_API_KEY").check()
    for name in (f"{server.url}#m#{KEY}", f"{server.url}?key={KEY}#m", server.url):
        with pytest.raises(InputError) as refusal:
            endpoint(name)
        assert KEY not in str(refusal.value)


@pytest.mark.slow
def test_an_endpoint_is_the_model_or_the_partner(server, tmp_path):
    name, options = f"{server.url}#m#MY_KEY", {"env": os.environ | {"MY_KEY": KEY}}
    arguments = ["eval", "--limit", 1, "--json", "--out", tmp_path, "--partner", name]
    result = run_twentyq(*arguments, "--model", "none", **options)
    assert json.loads(result.stdout)["games"] == 1
    assert set(json.loads((tmp_path / "records.jsonl").read_text())["answers"]) == {"yes"}
    assert not any(KEY in path.read_text() for path in tmp_path.iterdir())

    result = run_twentyq("play", "--model", name, "--keyword", "kettle", "--seed", 1, **options)
    assert "Fallbacks: 0" in result.stdout
    assert any("Keyword: kettle" in str(request["messages"]) for request in server.requests)


@pytest.mark.slow
def test_an_endpoint_labels_a_users_question(server, tmp_path):
    (tmp_path / "questions.txt").write_text("Is it from science fiction?")
    name = f"{server.url}#m"
    result = run_twentyq("knowledge", "label", tmp_path, "--model", name, "--limit", 3)
    assert "Labelled 3 answers" in result.stdout, result.stderr


def test_a_refusing_endpoint_or_a_missing_extra_gets_one_line(server, monkeypatch):
    server.reply = lambda request: (401, "no")
    result = run_twentyq("eval", "--model", f"{server.url}#m", "--limit", 1)
    assert result.stderr.count("\n") == 1
    assert "needs a key" in result.stderr
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(InputError, match="pip install 'openai'"):
        Endpoint(server.url, "m", "")


def test_an_unreachable_endpoint_is_named(server, monkeypatch):
    monkeypatch.setattr("arena.models.endpoints._RETRIES", 0)
    server.__exit__()
    with pytest.raises(ModelError, match="cannot be reached"):
        Endpoint(server.url, "m", "").check()


@pytest.mark.slow
@pytest.mark.parametrize("seat", ["--guesser", "--partner", "--answers --answerer"])
def test_a_model_that_never_answers_stops_the_run(server, tmp_path, seat):
    server.reply = lambda request: "" if len(server.requests) > 1 else "Yes."
    options = f"--model none --limit 2 --out run {seat} {server.url}#m"
    result = run_twentyq("eval", *options.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert "Stopped, since 2 of 2 failed" in result.stderr
    assert (tmp_path / "run" / "records.jsonl").read_text() == ""


@pytest.mark.slow
def test_a_model_measured_alone_earns_nothing_from_a_fallback(server, settings, tmp_path):
    server.reply = lambda request: "" if "kettle" in str(request) else "No."
    name = f"{server.url}#m"
    seats = [endpoint_seat(name, settings), simulated("exact", "0")]
    episode = play_episode(seats, Keyword("towel"), referee=DirectGame)
    assert (episode.winners, episode.fallbacks > 20) == ([], True)

    (tmp_path / "a.csv").write_text("keyword,question,answer\nkettle,Red?,no\ncup,Red?,no")
    options = f"--model none --json --answers a.csv --answerer {name}"
    summary = json.loads(run_twentyq("eval", *options.split(), cwd=tmp_path).stdout)
    assert (summary["accuracy"], summary["fallbacks"]) == (0.5, 1)


def test_a_long_run_stops_early_but_not_for_a_few_failures():
    def records(failures):
        return ({"failed": failed, "forfeit": "it broke", "fallback": None} for failed in failures)

    assert len(list(unless_failing(records([False] * 20 + [True] * 12)))) == 32
    with pytest.raises(InputError, match=r"10 of 11 failed\. The last: it broke"):
        list(unless_failing(records([False] + [True] * 500)))


def test_a_reasoning_model_gets_room_and_its_first_token_is_no_answer(server):
    server.reply = lambda request: "<think>No " + "hmm " * 9000 + "</think> Yes, it is."
    server.top_logprobs = {"No": -0.1}
    model = Endpoint(server.url, "m", "")
    assert model.choose(["?"], ["yes", "no"], 9)[0][0] > 0.9
    asked = len(server.requests)
    assert model.generate(Writing("?", "", 20, 0, 0, must_end=True), 9) == "Yes, it is."
    assert len(server.requests) == asked + 1
    server.reply = lambda request: "<think> " + "hmm " * 40_000
    with pytest.raises(ModelError, match="cut off at 32776 tokens, before it said yes or no"):
        model.check()


def test_a_reply_that_is_cut_off_is_a_failure(server, tmp_path):
    server.reply = lambda request: "The answer is 2. " * 30
    with pytest.raises(CutOffError):
        Endpoint(server.url, "m", "").generate(Writing("?", "", 9, 0, 0, must_end=True), 9)
    server.reply = lambda request: "2 " * (99 if "Final answer" in str(request) else 1)
    options = f"games tasks --task logic --limit 2 --max-tokens 50 --json --model {server.url}#m"
    summary = json.loads(run_twentyq(*options.split(), "--out", tmp_path).stdout)
    assert summary["failures"]["a reply was cut off at 50 tokens"] == 2
    assert summary["figures"]["logic, spp"]["published_rule"] is None
    assert summary["tokens"] == {"requests": 4, "prompt": 40, "completion": 104}
    record = json.loads((tmp_path / "records.jsonl").read_text().splitlines()[0])
    assert [reply["finish_reason"] for reply in record["replies"]] == ["stop", "length"]


@pytest.mark.parametrize(
    ("status", "refused"), [(400, "temperature"), (403, "logprobs"), (400, "max_tokens")]
)
def test_only_a_parameter_that_a_refusal_names_is_dropped(server, status, refused):
    advice = " Use 'max_completion_tokens' instead." if refused == "max_tokens" else ""
    server.reply = lambda request: (
        (status, f"Unsupported: '{refused}'.{advice}") if refused in request else "Yes."
    )
    model = Endpoint(server.url, "m", "", {"params": {"top_p": 0.5, "temperature": 1}})
    model.check()
    server.reply = lambda request: (400, "The prompt is too long.")
    with pytest.raises(RequestError, match="too long"):
        model.choose(["?"], ["yes", "no"], 9)
    last = server.requests[-1]
    assert {"temperature", "logprobs", "max_tokens"} - last.keys() == {refused}
    assert (last["top_p"], last.get("temperature", 0)) == (0.5, 0)


def test_a_lasting_rate_limit_advises_waiting(server):
    server.reply = lambda request: (429, "slow down")
    with pytest.raises(ModelError, match="Wait, then run the same command"):
        Endpoint(server.url, "m", "").check()


def test_a_game_whose_requests_fail_gives_no_score(server, tmp_path):
    server.reply = lambda request: "Yes." if len(server.requests) == 1 else (400, "Never.")
    options = f"games spy --limit 1 --model {server.url}#m"
    result = run_twentyq(*options.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert "Stopped, since 1 of 1 failed" in result.stderr
