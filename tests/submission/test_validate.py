import gzip
import json
import tarfile
import zipfile
from dataclasses import replace

import pytest
from helpers import read_archive, run_twentyq, write_archive

from agents import ROOT
from arena import InputError
from arena.files.archives import unpack
from arena.referee.environment import Limits
from arena.seats.process import ProcessSeat
from submission.build import build
from submission.targets import CURRENT, SANDBOX
from submission.validate import validate

AGENT = """
def agent(obs, cfg):
    if obs.turnType == "answer":
        return "yes" if len(obs.answers) % 2 else "no"
    return "Is it red?" if obs.turnType == "ask" else f"guess {len(obs.guesses)}"
"""
SANDBOX_PYTHON = str(ROOT / ".sandbox" / "bin" / "python")


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Validates some files, without each seat's slow import of all kaggle_environments."""

    def light_seat(*arguments, **options):
        return ProcessSeat(*arguments, **options | {"like_kaggle": False})

    monkeypatch.setattr("submission.validate.ProcessSeat", light_seat)
    return lambda files, **options: validate(write_archive(tmp_path / "a.tgz", files), **options)


@pytest.fixture(scope="module")
def tiny_files(tiny_model, settings, tmp_path_factory):
    out = tmp_path_factory.mktemp("tiny-archive") / "a.tar.gz"
    changes = {"thinking_time": 0.1, "weights": dict.fromkeys(settings.weights, 0.3)}
    build(replace(settings, model=str(tiny_model("gemma3")), **changes), CURRENT, out)
    return read_archive(out)


def test_a_real_archive_passes(small_archive):
    result = run_twentyq("validate", small_archive)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "logits within 0.0" in result.stdout
    assert "The model ran on the vendored transformers 4.46.3" in result.stdout
    assert "Warning" not in result.stdout
    assert result.stdout.endswith("PASSED\n")


@pytest.mark.slow
def test_kaggles_own_agents_module_gets_in_the_way(tmp_path):
    files = {"main.py": "import agents" + AGENT, "agents/__init__.py": ""}
    result = run_twentyq("validate", write_archive(tmp_path / "a.tgz", files))
    assert result.returncode == 1
    assert "has its own `agents` module" in result.stdout


def test_a_strangers_agent_passes_with_no_hub_and_no_secrets(check, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    monkeypatch.setenv("TWENTYQ_MODEL", "none")
    source = "import os\nassert os.environ['HF_HUB_OFFLINE']\n"
    source += "assert not {'HF_TOKEN', 'TWENTYQ_MODEL'} & set(os.environ)"
    verdict = check({"./main.py": source + AGENT, "manifest.json": "[]"})
    assert verdict.failures == verdict.warnings == []
    assert min(verdict.ram) > 10**6


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (AGENT + "def helper(text): return text.strip()", "Kaggle called `helper`"),
        (AGENT + "from json import dumps as tool\nclass Later: ...", "Kaggle called `Later`"),
        ("x = 1", "defines no function"),
        ("<your code here>", "placeholder"),
        ("\ufeff" + AGENT, "byte-order mark"),
        ("print(__file__)" + AGENT, "does not define __file__"),
        ("def agent(obs): return 'maybe'", "neither yes nor no"),
        ("import prompts" + AGENT, "neither in the archive nor installed"),
        ("raise ValueError('`rope_scaling` must be a dictionary')", "too old for Llama 3.1"),
        ("raise KeyError('gemma2')", "too old for that Gemma"),
        ("raise ImportError('_C.so: undefined symbol: _ZN3c10')", "another torch"),
        ("import auto_gptq", "GPTQ"),
        ("import llama_cpp", "llama-cpp-python"),
        ("def agent(obs): return bytes(10**15)", "Memory ran out"),
        ("import huggingface_hub as h; h.hf_hub_download('a/b', 'c')", "no network"),
        ("open('/kaggle_' + 'simulations/agent/nothing')", "--unpack-to"),
        ("open('/kaggle/input/nothing')", "a notebook's path"),
        ("from .helpers import MOVES", "relative import"),
        ("raise RuntimeError('cutlassF: no kernel found to launch!')", "no bfloat16"),
        (
            "raise ImportError('4-bit loading requires `bitsandbytes`')",
            "bitsandbytes or accelerate",
        ),
    ],
)
def test_each_known_failure_is_named(check, source, cause):
    assert cause in " ".join(check({"main.py": source}).failures)


def test_a_timeout_and_too_much_memory_are_named(check, monkeypatch):
    monkeypatch.setattr("submission.validate.RAM_LIMIT", 10**6)
    source = "import time\ndef agent(obs): time.sleep(60)"
    failures = " ".join(check({"main.py": source}, limits=Limits(0.3, 0.3)).failures)
    assert "ran out of time" in failures
    assert "GB of RAM" in failures


def test_what_would_lose_on_the_ladder_is_a_warning(check):
    source = """
def agent(obs):
    if obs.turnType == "answer":
        return obs.questions[-1].encode("ascii") and "no"
    return "Sure! Here is what I think:\\nthe moon"
"""
    verdict = check({"main.py": source, "llama/config.json": '{"model_type": "llama"}'})
    assert verdict.failures == []
    for risk in ("padded with emoji", "chatty", "repeats guesses", "always said", "licence"):
        assert risk in " ".join(verdict.warnings)


def test_an_archive_fails_if_its_model_is_not_what_was_built(check, tiny_files):
    config = json.loads(tiny_files["model/config.json"]) | {"query_pre_attn_scalar": 1}
    verdict = check(tiny_files | {"model/config.json": json.dumps(config)})
    assert not verdict.episode.forfeits
    assert "differ from the build's" in " ".join(verdict.failures)
    assert "model/config.json" in " ".join(verdict.warnings)


def test_an_archive_fails_if_its_model_goes_unused(check, tiny_files):
    unused = json.loads(tiny_files["agents/settings.json"]) | {"model": "none"}
    verdict = check(tiny_files | {"agents/settings.json": json.dumps(unused)})
    assert "The model never served the answerer." in verdict.failures


def test_the_installed_toolkit_does_not_make_up_for_a_missing_package(check, tiny_files):
    verdict = check({name: data for name, data in tiny_files.items() if "prompts/" not in name})
    assert "No module named 'prompts'" in " ".join(verdict.failures)


def link(target, kind=tarfile.SYMTYPE):
    entry = tarfile.TarInfo()
    entry.type, entry.linkname = kind, target
    return entry


@pytest.mark.parametrize(
    "files",
    [
        {"../outside": "x"},
        {"up": link("..")},
        {"up": link("../outside", tarfile.LNKTYPE)},
        {"here": link("."), "here/up": link("..")},
        {"pipe": link("", tarfile.FIFOTYPE)},
    ],
)
def test_nothing_is_unpacked_outside_the_folder(tmp_path, files):
    (folder := tmp_path / "agent").mkdir()
    with pytest.raises(InputError, match="unsafe"):
        unpack(write_archive(tmp_path / "a.tgz", {"main.py": "", **files}), folder)
    assert {path.name for path in tmp_path.iterdir()} == {"a.tgz", "agent"}


def test_an_archive_that_inflates_outside_its_files_is_refused(tmp_path):
    header = tarfile.TarInfo("pax")
    header.type, header.size = tarfile.XHDTYPE, 8 * 10**9
    whole = gzip.decompress(write_archive(tmp_path / "a.tgz", {"main.py": ""}).read_bytes())
    for start, cause in ((header.tobuf(), "header is too large"), (whole, "after its last file")):
        (tmp_path / "a.tgz").write_bytes(gzip.compress(start + bytes(20 * 10**6), 1))
        with pytest.raises(InputError, match=cause):
            validate(tmp_path / "a.tgz")


def test_bad_archives_are_named(tmp_path):
    (folder := tmp_path / "agent").mkdir()

    def refused(message):
        with pytest.raises(InputError, match=message):
            unpack(archive, folder)

    archive = write_archive(tmp_path / "a.tgz", {"work/main.py": "#" * 5000})
    refused("no main.py at its root, but has work/main.py")
    whole = archive.read_bytes()
    for damaged in (whole[:3000], whole.replace(b"##", b"#!", 1)):
        archive.write_bytes(damaged)
        refused("damaged")
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("main.py", AGENT)
    refused("a zip file")
    with open(archive, "wb") as file:
        file.truncate(21 * 10**9)
    refused("above 20 GB")
    archive.unlink()


@pytest.mark.sandbox
@pytest.mark.parametrize(
    ("family", "guesser"),
    [("llama3.1", "belief"), ("gemma2", "prompted"), ("phi3", f"{ROOT}/examples/guesser.py")],
)
def test_new_architectures_pass_on_the_old_software(
    tiny_model, settings, tmp_path, family, guesser
):
    changes = {"model": str(tiny_model(family)), "guesser": guesser, "thinking_time": 0.1}
    changes["weights"] = dict.fromkeys(settings.weights, 0.3)
    build(replace(settings, **changes), SANDBOX, tmp_path / "a.tar.gz")
    verdict = validate(tmp_path / "a.tar.gz", SANDBOX_PYTHON)
    assert verdict.failures == []
    assert (verdict.model["torch"][:5], verdict.model["transformers"]) == ("2.1.2", "4.46.3")


@pytest.mark.sandbox
def test_without_vendoring_the_old_software_fails_by_name(tiny_model, settings, tmp_path):
    changes = {"model": str(tiny_model("llama3.1")), "weights": dict.fromkeys(settings.weights, 1)}
    build(replace(settings, **changes), CURRENT, tmp_path / "a.tar.gz")
    assert "did not load" in " ".join(validate(tmp_path / "a.tar.gz", SANDBOX_PYTHON).failures)
