"""--out replaces only what twentyq wrote, and is checked before the work."""

import pytest
from helpers import SMALL_MODEL, run_twentyq


@pytest.mark.parametrize(
    ("arguments", "file"),
    [
        ("play --out mine.json", "mine.json"),
        ("eval --out .", "records.jsonl"),
        ("league --out .", "records.jsonl"),
        ("build --out mine.tar.gz", "mine.tar.gz"),
        ("report . --out mine.html", "mine.html"),
    ],
)
def test_someone_elses_file_is_refused_before_any_model_loads(tmp_path, arguments, file):
    (tmp_path / file).write_text('{"format": 1}')
    result = run_twentyq(*arguments.split(), cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "Give another --out" in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"format": 1}']


@pytest.mark.slow
def test_our_own_files_are_replaced(tmp_path):
    (tmp_path / "cup.py").write_text("def agent(obs): return 'cup'")
    play = "play --model none --keyword cup --guesser1 cup.py --guesser2 cup.py --out e.json"
    play += " --answerer1 exact --answerer2 exact"
    run_twentyq("eval", "--model", "none", "--limit", 1, "--out", "run", cwd=tmp_path)
    for arguments in (play, "report run", "build --model none") * 2:
        result = run_twentyq(*arguments.split(), cwd=tmp_path)
        assert result.returncode == 0, result.stderr


@pytest.mark.slow
def test_a_deep_tmpdir_and_an_unwritable_cache_leave_the_model_working(tmp_path, monkeypatch):
    (deep := tmp_path / ("deep" * 40)).mkdir()
    (tmp_path / "file").touch()
    monkeypatch.setenv("TMPDIR", str(deep))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file" / "cache"))
    options = f"--answers --answerer model --model {SMALL_MODEL} --limit 4 --workers 2"
    result = run_twentyq("eval", *options.split(), cwd=tmp_path)
    assert "Answers      4" in result.stdout, result.stderr
    assert "Fallbacks    0\nForfeits     0" in result.stdout
