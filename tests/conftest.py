import pytest
from fake_endpoint import FakeEndpoint
from helpers import SMALL_MODEL, run_twentyq
from tiny_models import make_tiny_model

from agents.settings import load_settings
from keywords.base import load_knowledge

MODEL_FIXTURES = {"small_model", "small_archive", "tiny_model"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A worker takes a file at a time, the slowest first. Only one builds the real archive."""

    def group(item):
        return "archive" if "small_archive" in item.fixturenames else item.path.stem

    items.sort(key=lambda item: group(item) not in ("archive", "test_notebooks"))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group(item)))
        if MODEL_FIXTURES & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Downloads are kept, but no test sees an earlier run's calibrations or judgements."""
    from huggingface_hub.constants import HF_HOME

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", HF_HOME)
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def no_overrides(monkeypatch):
    for name in ("TWENTYQ_MODEL", "TWENTYQ_SETTINGS", "TWENTYQ_SHARED"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def knowledge():
    return load_knowledge()


@pytest.fixture(scope="session")
def settings():
    return load_settings({"model": "none"})


@pytest.fixture(scope="session")
def small_model():
    from agents.model.loading import load_model

    return load_model(SMALL_MODEL)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """A function from a family's name to the folder of a tiny model with random weights."""
    root = tmp_path_factory.mktemp("tiny")
    return lambda family: make_tiny_model(family, root / family)


@pytest.fixture(scope="session")
def small_archive(tmp_path_factory):
    """A real 4-bit archive, built through the command."""
    out = tmp_path_factory.mktemp("built") / "submission.tar.gz"
    # So small a model earns no weight as a guesser, and would not be called.
    options = ["--set", "thinking_time=1", "--set", "weights.guesser=0.3"]
    result = run_twentyq("build", "--model", SMALL_MODEL, *options, "--out", out)
    assert result.returncode == 0, result.stderr
    return out


@pytest.fixture
def server():
    with FakeEndpoint() as running:
        yield running
