import json
import math
import os
import sys

import pytest
from helpers import run_twentyq

from agents.model import ModelError, RequestError, Writing
from arena import InputError
from arena.endpoints import Endpoint, endpoint

KEY = "sk-a-secret-of-ours"


def test_choices_come_from_probabilities_or_else_from_the_text(server):
    model = Endpoint(server.url, "m", "")
    server.top_logprobs = {"Yes": math.log(0.5), " yes": math.log(0.1), "no": math.log(0.2)}
    assert model.choose(["?"], ["yes", "no"], 9) == [pytest.approx([0.75, 0.25])]
    server.reply = lambda request: (400, "logprobs") if "logprobs" in request else "Well, no."
    assert model.choose(["?"], ["yes", "no"], 9)[0][1] > 0.9
    for text, choices, meant in (
        ("<think>No wait.</think>\nYes", ["no", "yes"], 1),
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
    monkeypatch.setattr("arena.endpoints._RETRIES", 0)
    server.__exit__()
    with pytest.raises(ModelError, match="cannot be reached"):
        Endpoint(server.url, "m", "").check()
