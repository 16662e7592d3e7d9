import pytest
from helpers import run_twentyq

from agents.settings import (
    CPU_STAND_IN,
    DEFAULTS,
    GPU_MODEL,
    SettingsError,
    read_settings,
    settings_for_seat,
)
from prompts import PromptError, Prompts
from twentyq.settings import resolve


def test_later_overrides_win_and_paths_start_from_their_file(tmp_path):
    (tmp_path / "weights").mkdir()
    config = tmp_path / "my.toml"
    text = 'model = "weights"\r\ntemperature = 0.1\r\n[keyword_mix]\r\nplaces = 3\r\n'
    config.write_bytes(text.encode("utf-8-sig"))
    settings = resolve(config, ["temperature=0.2", "handshake=never"], None, local=True)
    assert settings.model == str(tmp_path / "weights")
    assert (settings.temperature, settings.handshake) == (0.2, "never")
    assert settings.keyword_mix == {"things": 0.92, "places": 3, "people": 0.02}
    assert resolve(config, ["model=a/b"], "c/d", local=True).model == "c/d"


def test_the_stand_in_replaces_only_the_default_and_only_locally(monkeypatch):
    monkeypatch.setattr("agents.settings.has_gpu", lambda: False)
    for config in (None, DEFAULTS):
        local = resolve(config, None, None, local=True)
        assert {"model": local.model, "thinking_time": local.thinking_time} == CPU_STAND_IN
    assert resolve(None, None, None, local=False).model == GPU_MODEL
    assert resolve(None, None, GPU_MODEL, local=True).model == GPU_MODEL
    monkeypatch.setenv("TWENTYQ_MODEL", "none")
    assert settings_for_seat().model == "none"
    monkeypatch.setattr("agents.settings.has_gpu", lambda: True)
    assert resolve(None, None, None, local=True).model == GPU_MODEL


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("temprature=1", 'no setting "temprature".*temperature'),
        ("keyword_mix.animals=1", "no setting"),
        ("temperature=warm", "number from 0 to 2"),
        ("thinking_time=nan", "number from 0 to 45"),
        ("thinking_time=90", "number from 0 to 45"),
        ("guesser=llm", "belief, prompted, FILE.py"),
        ("guesser=prompted", "needs a model"),
        ("handshake", "KEY=VALUE"),
    ],
)
def test_mistakes_are_named(assignment, message):
    with pytest.raises(SettingsError, match=message):
        resolve(None, [assignment], "none", local=True)


def test_a_template_can_be_replaced_and_is_checked(tmp_path):
    (tmp_path / "answer.jinja").write_text("{{ keyword }}! {{ question }}")
    prompts = Prompts(str(tmp_path))
    assert prompts.render("answer", keyword="a", question="{{ 1 }}") == "a! {{ 1 }}"
    prompts.check()
    (tmp_path / "ask.jinja").write_text("{{ keyword }}")
    with pytest.raises(PromptError, match=r"ask\.jinja.*can use: rounds, guesses"):
        Prompts(str(tmp_path)).check()
    with pytest.raises(PromptError, match="must be a folder of templates"):
        Prompts(str(tmp_path / "missing")).check()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("play --config nowhere.toml", "Cannot read nowhere.toml"),
        ("play --model none --keyword ?!", "--keyword needs"),
        ("play --model none --guesser2 nowhere", "No agent at nowhere"),
        ("play --model nowhere", "neither a folder nor a hub name"),
        ("build --model none --out main.py", "ends in .tar.gz"),
        ("validate nowhere.tar.gz", "No archive at"),
    ],
)
def test_the_command_gives_one_line_for_bad_input(arguments, message, tmp_path):
    result = run_twentyq(*arguments.split(), cwd=tmp_path)
    assert result.returncode == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_oversized_settings_and_templates_are_refused(tmp_path):
    for name in ("my.toml", "answer.jinja"):
        (tmp_path / name).write_text("#" * (10**6 + 1))
    with pytest.raises(SettingsError, match="limit of 1 MB"):
        read_settings(tmp_path / "my.toml")
    with pytest.raises(PromptError, match="limit of 100 kB"):
        Prompts(str(tmp_path)).check()
