import fcntl
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from helpers import SMALL_MODEL, read_archive, run_twentyq
from tiny_models import make_adapter

from agents import ROOT
from agents.model import ModelError
from arena import InputError
from arena.files.archives import unpack
from submission.build import build
from submission.targets import CURRENT, SANDBOX


def test_a_second_build_has_the_same_bytes(small_archive, settings, tmp_path):
    changes = {"thinking_time": 1.0, "weights": settings.weights | {"guesser": 0.3}}
    build(replace(settings, model=SMALL_MODEL, **changes), SANDBOX, tmp_path / "b.tar.gz")
    assert (tmp_path / "b.tar.gz").read_bytes() == small_archive.read_bytes()


def test_the_archive_holds_what_it_should(small_archive):
    files = read_archive(small_archive)
    top = {"main.py", "manifest.json", "agents", "keywords", "prompts", "model", "vendor"}
    top.add("LICENSE")
    assert {name.split("/")[0] for name in files} == top
    assert not [name for name in files if "__pycache__" in name or "keywords/source" in name]
    assert not [name for name in files if name.startswith("vendor/bitsandbytes")]
    assert json.loads(files["manifest.json"])["sha256"].keys() == files.keys() - {"manifest.json"}
    config = json.loads(files["model/config.json"])
    assert config["quantization_config"]["bnb_4bit_quant_type"] == "nf4"
    assert config["transformers_version"].startswith("4."), "the original, not a resaved config"


def test_the_unpacked_archive_plays_through_env_run(small_archive, tmp_path):
    main = unpack(small_archive, tmp_path)
    code = """
import json, sys, psutil, kaggle_environments as kaggle
from kaggle_environments.envs.llm_20_questions import llm_20_questions as referee
referee.keyword, referee.alts = "zarf", []
env = kaggle.make("llm_20_questions")
rewards = [state.reward for state in env.run([sys.argv[1]] * 4)[-1]]
logs = "".join(log.get("stdout", "") for step in env.logs for log in step)
print(json.dumps([rewards, logs, sys.modules["agents"].__file__, len(psutil.Process().children())]))
"""
    environment = os.environ | {"HF_HUB_OFFLINE": "1"}
    output = subprocess.check_output([sys.executable, "-c", code, main], env=environment, cwd="/")
    rewards, logs, package, model_processes = json.loads(output.splitlines()[-1])
    assert None not in rewards
    assert package.startswith(str(tmp_path))
    assert model_processes == 1
    assert re.search('"model_calls": [1-9]', logs)
    assert '"fallbacks": 1' not in logs


def test_settings_prompts_and_an_adapter_ship_without_paths(tiny_model, tmp_path):
    model = shutil.copytree(tiny_model("llama3.1"), tmp_path / "base")
    (model / ".env").write_text("HF_TOKEN=hf_" + "a" * 34)
    config = json.loads((model / "tokenizer_config.json").read_text())
    config |= {"token": "hf_" + "a" * 34, "name_or_path": str(tmp_path)}
    (model / "tokenizer_config.json").write_text(json.dumps(config))
    make_adapter(model, tmp_path / "tuned")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "ask.jinja").write_text("Ask away.")
    options = "--model base --set adapter=tuned --set prompts=mine --set guesser=prompted"
    result = run_twentyq("build", *options.split(), "--target", "current", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    files = read_archive(tmp_path / "submission.tar.gz")
    assert files["prompts/ask.jinja"] == b"Ask away."
    assert json.loads(files["agents/settings.json"])["guesser"] == "prompted"
    assert json.loads(files["manifest.json"])["adapter"] == "tuned"
    assert not [name for name in files if name.startswith("vendor")]
    everything = b"".join(files.values())
    assert str(tmp_path).encode() not in everything
    assert b"hf_aaaa" not in everything


def test_a_refused_build_leaves_the_old_archive(settings, tiny_model, tmp_path, monkeypatch):
    (out := tmp_path / "out" / "submission.tar.gz").parent.mkdir()
    out.write_text("old")

    def refused(message, target=CURRENT, **changes):
        with pytest.raises((InputError, ModelError), match=message):
            build(replace(settings, **changes), target, out)
        assert [path.read_text() for path in out.parent.iterdir()] == ["old"]

    refused("--target current", SANDBOX, model=str(tiny_model("gemma3")))
    model = shutil.copytree(tiny_model("llama3.1"), tmp_path / "model")
    (model / "model.safetensors").write_text("version https://git-lfs.github.com/spec/v1")
    refused("cut short or not weights", model=str(model))
    for config, message in (
        ({"model_type": "llama", "quantization_config": {"quant_method": "gptq"}}, "gptq"),
        ({"model_type": "t5"}, "does not know as a causal"),
    ):
        (model / "config.json").write_text(json.dumps(config))
        refused(message, model=str(model))
    (tmp_path / "ask.jinja").write_text("hf_" + "a" * 34)
    refused("holds a Hugging Face token", prompts=str(tmp_path))
    monkeypatch.setattr("submission.build.MAX_ARCHIVE_BYTES", 10**6)
    refused("above 20 GB")


@pytest.mark.slow
def test_an_installed_wheel_plays_and_builds_the_same_archive(settings, tmp_path):
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, ROOT]
    subprocess.run(pip, check=True)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"bin", "twentyq"}
    where = [sys.executable, "-c", "import twentyq, agents; print(agents.ROOT)"]
    assert subprocess.check_output(where, text=True, **options) == f"{site}/twentyq/_root\n"
    played = run_twentyq("play", "--model", "none", "--keyword", "kettle", **options)
    assert "Guess: kettle" in played.stdout
    assert "Fallbacks: 0" in played.stdout
    own = ["--model", "none", "--set", f"guesser={ROOT}/examples/guesser.py"]
    measured = run_twentyq("eval", *own, "--limit", 2, "--workers", 2, "--json", **options)
    assert json.loads(measured.stdout)["fallbacks"] == 0
    run_twentyq("build", *own, **options)
    build(
        replace(settings, guesser=f"{ROOT}/examples/guesser.py"), SANDBOX, tmp_path / "here.tar.gz"
    )
    assert read_archive(tmp_path / "submission.tar.gz") == read_archive(tmp_path / "here.tar.gz")


def test_a_killed_builds_leftovers_are_cleared_but_a_running_ones_are_not(settings, tmp_path):
    out, scratch = tmp_path / "a.tar.gz", tmp_path / ".a.tar.gz.building"
    (scratch / "stage").mkdir(parents=True)
    (scratch / "stage" / "stale").touch()
    with open(scratch / "lock", "wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(InputError, match="Another build"):
            build(settings, CURRENT, out)
    assert (scratch / "stage" / "stale").exists()
    build(settings, CURRENT, out)
    assert list(tmp_path.iterdir()) == [out]
    assert "stale" not in read_archive(out)


def test_a_model_without_weight_is_named_as_it_ships(settings, tiny_model, tmp_path):
    weights = dict.fromkeys(settings.weights, 0.0)
    said, chosen = [], replace(settings, model=str(tiny_model("qwen2")), weights=weights)
    build(chosen, CURRENT, tmp_path / "a.tar.gz", say=said.append)
    assert "weights are all 0" in " ".join(said)


def test_the_sandbox_takes_the_families_that_its_transformers_has():
    for family in ("qwen2", "mistral", "phi3", "gpt_neox"):
        SANDBOX.check("a model", {"model_type": family})
    for family in ("qwen3", "smollm3"):
        CURRENT.check("a model", {"model_type": family})
        with pytest.raises(InputError, match="--target current"):
            SANDBOX.check("a model", {"model_type": family})
