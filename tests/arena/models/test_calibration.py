import json
import random
import re
import shutil
from dataclasses import replace

import pytest
from helpers import read_archive, run_twentyq

from agents.counsel import answer_prompt
from agents.reading.reader import read
from arena.models.calibration import calibrate, measure, stored, with_weights
from arena.models.examples import read_calibration_games
from prompts import Prompts

NO_SAY = {"answerer": 0, "bias": 0, "close": 1, "loose": 1, "guesser": 0}


class Oracle:
    """Right with the given chance, with a leaning to yes."""

    def __init__(self, chance):
        self.draw, self.chance = random.Random(0), chance
        examples = [example for game in read_calibration_games() for example in game]
        self.truth = {answer_prompt(Prompts(), k, read(q).text): yes for k, q, yes in examples}

    def choose(self, prompts, choices, seconds):
        says = [self.truth[p] == (self.draw.random() < self.chance) for p in prompts]
        return [[0.99, 0.01] if yes else [0.6, 0.4] for yes in says]


@pytest.mark.slow
def test_a_strong_model_leads_and_a_useless_one_gets_no_say(settings):
    strong, useless = (measure(Oracle(chance), settings) for chance in (0.97, 0.5))
    assert strong["accuracy"]["together"] > 0.97 > strong["accuracy"]["knowledge"]
    assert strong["weights"]["bias"] < -1
    assert min(strong["weights"]["answerer"], strong["weights"]["guesser"]) > 0.7
    assert useless["weights"] == NO_SAY


@pytest.mark.slow
def test_weights_go_stale_with_the_model_or_the_prompt(settings, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "weights").write_text("one")
    mine = replace(settings, model=str(tmp_path / "model"))
    fitted = calibrate(mine, False, Oracle(0.9))
    assert stored(mine, False) == fitted
    assert stored(mine, True) is None
    (tmp_path / "answer.jinja").write_text("{{ question }}")
    assert stored(replace(mine, prompts=str(tmp_path)), False) is None
    (tmp_path / "model" / "weights").write_text("another")
    assert stored(mine, False) is None
    chosen = with_weights(replace(mine, weights=mine.weights | {"guesser": 0.1}), fitted)
    assert chosen.weights == fitted["weights"] | {"guesser": 0.1}


def test_the_command_stores_what_play_then_uses(tiny_model, tmp_path):
    model = shutil.copytree(tiny_model("gemma2"), tmp_path / "model", copy_function=shutil.copyfile)
    assert (
        json.loads(run_twentyq("calibrate", "--model", model, "--json").stdout)["examples"] == 600
    )
    run_twentyq("eval", "--answers", "--limit", 1, "--model", model, "--out", tmp_path / "run")
    setup = json.loads((tmp_path / "run" / "run.json").read_text())["setup"]
    assert setup["weights"] == NO_SAY


def test_an_archive_ships_fitted_weights(small_archive):
    shipped = read_archive(small_archive)["agents/settings.json"].decode()
    assert not re.search("auto", json.dumps(json.loads(shipped)["weights"]))
