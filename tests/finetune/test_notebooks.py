import nbformat
import pytest
from helpers import SMALL_MODEL
from nbclient import NotebookClient

from agents import ROOT
from arena import InputError
from twentyq import notebook


def execute(name, folder, kernel="python3", **parameters):
    """What the notebook showed."""
    book = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4)
    (cell,) = [cell for cell in book.cells if "parameters" in cell.metadata.get("tags", ())]
    parameters = {"MODEL": SMALL_MODEL, "OPTIONS": ["--set", "thinking_time=0"]} | parameters
    cell.source += "".join(f"\n{key} = {value!r}" for key, value in parameters.items())
    NotebookClient(book, timeout=600, kernel_name=kernel).execute(cwd=folder)
    return str([cell.get("outputs") for cell in book.cells])


@pytest.mark.hosts
def test_all_three_on_kaggles_libraries(tmp_path):
    (tmp_path / "twentyq").symlink_to(ROOT)  # As after a `git clone` beside the notebook.
    tune_then_build(tmp_path, "host")
    assert "Mean reward" in execute("evaluate", tmp_path, "host", GAMES=1, PARTNER="exact")


def test_tune_then_build(tmp_path):
    tune_then_build(tmp_path, "python3")


def test_the_notebooks_start_from_the_same_model_and_install_cell():
    books = [nbformat.read(path, as_version=4) for path in ROOT.glob("notebooks/*.ipynb")]
    assert all('\nMODEL = "llama-3.1-8b"\n' in book.cells[1].source for book in books)
    assert len({book.cells[2].source for book in books}) == 1


def tune_then_build(tmp_path, kernel):
    shown = execute("tune", tmp_path, kernel, STEPS=2, GAMES=1)
    assert all(
        part in shown
        for part in ("Independent games", "Unseen keywords", "image/png", "1 paired games")
    )
    # With its weights set, since the tuning notebook has covered calibration.
    options = [f"--set=weights.{name}=0.3" for name in ("answerer", "bias", "guesser")]
    shown = execute(
        "build", tmp_path, kernel, ADAPTER="adapter", OPTIONS=[*options, "--set=thinking_time=0"]
    )
    assert "PASSED" in shown
    assert f"submit -c llm-20-questions -f {tmp_path}/submission.tar.gz" in shown


def test_evaluate(tmp_path):
    shown = execute("evaluate", tmp_path, GAMES=1, PARTNER="exact", KEYWORD="spoon")
    assert all(part in shown for part in ("Team 1", "Mean reward", "<iframe srcdoc"))


def test_kaggles_inputs_and_output_cap(tmp_path, monkeypatch):
    inputs, outputs = tmp_path / "input", tmp_path / "working"
    for path in (
        "gemma/it/1/config.json",
        "gemma/it/1/tokenizer_config.json",
        "v1/adapter/run.json",
    ):
        (inputs / path).parent.mkdir(parents=True, exist_ok=True)
        (inputs / path).write_text("{}")
    outputs.mkdir()
    monkeypatch.chdir(outputs)
    for name, value in (("INPUTS", inputs), ("OUTPUTS", outputs), ("OUTPUT_CAP", 10)):
        monkeypatch.setattr(notebook, name, value)
    assert notebook.choose_model("") == str(inputs / "gemma/it/1")
    assert (notebook.carried_over("adapter") / "run.json").read_text() == "{}"

    (archive := tmp_path / "submission.tar.gz").write_bytes(bytes(9))
    with pytest.raises(InputError, match="Kaggle keeps"):
        notebook.keep(archive)
    (outputs / "adapter/run.json").unlink()
    assert notebook.keep(archive).read_bytes() == bytes(9)
    with pytest.raises(RuntimeError, match="twentyq validate failed"):
        notebook.twentyq("validate", "missing.tar.gz")
