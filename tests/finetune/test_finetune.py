import json
import shutil
from dataclasses import replace
from itertools import chain, islice

import pytest
import torch
from helpers import SMALL_MODEL, run_twentyq
from safetensors.torch import load_file
from tiny_models import FAMILIES, make_adapter

from agents import ROOT
from agents.counsel import answer_prompt
from agents.model import ModelError
from agents.model.adapters import check_adapter
from agents.model.files import find_model
from agents.model.loading import load_model
from arena import InputError
from arena.models import memory
from arena.models.presets import PRESETS
from arena.runs.records import recording
from finetune import gpu_check
from finetune.curriculum import Curriculum
from finetune.launch import train_on_two
from finetune.lessons import Lesson, is_held_out
from finetune.packing import Packer
from finetune.training import RESULT, Job, loss_of, tensors, train
from finetune.tuning import Recipe, tune
from finetune.user_data import read_lessons
from prompts import EXAMPLES, Prompts

LESSONS = [
    Lesson("cup", "Is a cup red?", "no"),
    Lesson("cup", "Is a cup round?", "yes"),
    Lesson("cup", "Is a cup round?", " is, mostly", "It"),
]


def job_for(folder, model, steps, learning_rate=None):
    packer = Packer(load_model(str(model)).tokenizer)
    rows = [next(packer.rows(LESSONS[n % 3 :])) for n in range(2 * steps)]
    folder.mkdir(exist_ok=True)
    return Job(str(model), str(folder), rows, 4, learning_rate, 0)


def weights_in(folder):
    tensors = load_file(folder / RESULT / "adapter_model.safetensors")
    return torch.cat([tensor.flatten() for tensor in tensors.values()])


@pytest.mark.parametrize("family", FAMILIES)
def test_a_packed_row_has_the_loss_of_its_completions_alone(tiny_model, family):
    model = load_model(str(tiny_model(family)))
    packer, losses = Packer(model.tokenizer), []
    # Real windows are longer than a row; the tiny models' are 16 tokens.
    lessons = [Lesson("", "a", "b c"), Lesson("", "a", "b d"), Lesson("", "e", "f")]
    for prompt, completion in map(packer.encode, lessons):
        logits = model.network(torch.tensor([prompt + completion])).logits[0, len(prompt) - 1 : -1]
        losses.append(torch.nn.functional.cross_entropy(logits, torch.tensor(completion)))
    (row,) = packer.rows(lessons)
    assert len(row.tokens) < sum(len(packer.encode(lesson)[0]) for lesson in lessons)
    packed = loss_of(model.network, tensors(row, torch.float32))
    assert packed.item() == pytest.approx(torch.stack(losses).mean().item(), abs=1e-4)


def test_lessons_are_plays_own_prompts_and_split_by_keyword(settings, small_model):
    def drawn(held_out):
        curriculum = Curriculum(settings, 0, held_out)
        return list(chain(*islice(curriculum.answers(), 300), *islice(curriculum.dialogues(), 3)))

    training, unseen = drawn(False), drawn(True)
    assert not {lesson.keyword for lesson in training} & {lesson.keyword for lesson in unseen}
    answers = [lesson.completion for lesson in training if lesson.completion in ("yes", "no")]
    assert answers.count("yes") == answers.count("no") > 300
    openings = {lesson.prompt[:20] for lesson in training}
    taught = EXAMPLES.keys() - {"method", "partner"}
    assert openings == {Prompts().path(name).read_text()[:20] for name in taught}
    prompt, completion = Packer(small_model.tokenizer).encode(training[0])
    assert [prompt] == small_model.encode([training[0].prompt])
    assert small_model.tokenizer.decode(completion) == "yes<|im_end|>"
    assert all(is_held_out(w + "y") == is_held_out(w + "ies") for w in map(str, range(50)))


def test_a_users_files_and_games_become_lessons(tmp_path):
    (tmp_path / "a.csv").write_text("\ufeffKeyword;Question;Answer\r\ncafé;Is it hot?;Yes\r\n")
    lines = [{"keyword": "café", "question": "Is it hot?", "answer": True}]
    lines += [{"prompt": "Name a tool.", "completion": "saw"}]
    (tmp_path / "b.jsonl").write_text("\r\n\r\n".join(map(json.dumps, lines)))
    hot = Lesson("café", answer_prompt(Prompts(), "café", "Is it hot?"), "yes")
    assert read_lessons(tmp_path / "a.csv", Prompts()) == [hot]
    assert read_lessons(tmp_path / "b.jsonl", Prompts()) == [hot, Lesson("", "Name a tool.", "saw")]

    game = {"id": "café", "keyword": "café", "score": 19, "answers": ["no", "yes"]}
    game |= {"questions": ["Is it red?", "Is it hot?"], "guesses": ["tea", "café"]}
    for partner in ("sheet", "exact"):
        with recording(tmp_path / partner, {"kind": "games", "partner": partner}) as append:
            append(game)
        lessons = read_lessons(tmp_path / partner, Prompts())
        assert (hot in lessons) == (partner == "sheet")
        assert {"Is it hot?", 'café".', "café."} <= {lesson.completion for lesson in lessons}

    (tmp_path / "c.jsonl").write_text('{"prompt": "a", "completion": "b"}\n{"text": "c"}\n')
    with pytest.raises(InputError, match=r"c\.jsonl:2 has .*text.*prompt and completion"):
        read_lessons(tmp_path / "c.jsonl", Prompts())


def test_training_resumes_to_the_same_adapter(tiny_model, tmp_path):
    class CutOffError(Exception):
        pass

    def cut_off(step, loss):
        if step == 6:
            raise CutOffError

    model, losses, resumed = tiny_model("gemma3-vision"), [], []
    train(job_for(tmp_path / "whole", model, 8), lambda step, loss: losses.append(loss))
    assert losses[-1] < losses[0]
    job = job_for(tmp_path / "cut", model, 8)
    with pytest.raises(CutOffError):
        train(job, cut_off)
    (tmp_path / "cut/checkpoint-4/trainer_state.json").write_text("{")  # Killed while saving.
    train(job, lambda step, loss: resumed.append(step))
    assert resumed == [3, 4, 5, 6, 7, 8]
    assert torch.allclose(weights_in(tmp_path / "cut"), weights_in(tmp_path / "whole"), atol=1e-6)


def test_a_nan_loss_stops_it(tiny_model, tmp_path):
    job = job_for(tmp_path, tiny_model("llama3.1"), 8, learning_rate=1e30)
    with pytest.raises(ModelError, match=r"loss became nan at step \d.*--learning-rate"):
        train(job, lambda step, loss: None)
    assert not (tmp_path / RESULT).exists()


def test_two_processes_train_as_one_does(tiny_model, tmp_path):
    one, two = [], []
    train(job_for(tmp_path / "one", tiny_model("llama3.1"), 3), lambda _, x: one.append(x))
    train_on_two(job_for(tmp_path / "two", tiny_model("llama3.1"), 3), lambda _, x: two.append(x))
    assert two == pytest.approx(one, abs=1e-3)
    assert torch.allclose(weights_in(tmp_path / "one"), weights_in(tmp_path / "two"), atol=1e-4)


def test_a_run_leaves_an_adapter_for_its_own_model_only(tiny_model, settings, tmp_path):
    model, out, said = tiny_model("llama3.1"), tmp_path / "adapter", []
    rows = "".join(f"thing {n},Is it red?,{'yes' if n % 2 else 'no'}\n" for n in range(60))
    (tmp_path / "own.csv").write_text("keyword,question,answer\n" + rows)
    run = (
        replace(settings, model=str(model)),
        out,
        Recipe(steps=2),
        read_lessons(tmp_path / "own.csv", Prompts()),
    )
    summary = tune(*run, say=said.append)
    assert summary["accuracy"]["unseen"]["answers"] == 400
    assert summary["accuracy"]["games"]["answers"] > 400
    assert f"{summary['accuracy']['yours']['answers']} are held out" in said[1]
    assert (out / "loss.png").read_bytes().startswith(b"\x89PNG")
    assert tune(*run, on_step=lambda *_: pytest.fail("It trained again.")) == summary
    with pytest.raises(InputError, match="steps: 2 → 3"):
        tune(run[0], out, Recipe(steps=3))
    with pytest.raises(InputError, match="is in use"):
        tune(run[0], tmp_path)

    check_adapter(out, shutil.copytree(model, tmp_path / "moved"))
    result = run_twentyq("play", "--model", SMALL_MODEL, "--adapter", out)
    assert f"was trained on {model}, not on {SMALL_MODEL}" in result.stderr
    # The same width and depth, but other weights.
    with pytest.raises(ModelError, match="was trained on"):
        check_adapter(out, tiny_model("gemma2"))


def test_a_strangers_adapter_is_checked_by_name_and_shape(tiny_model, tmp_path):
    small = find_model(SMALL_MODEL)
    with pytest.raises(ModelError, match="was trained on"):
        check_adapter(make_adapter(tiny_model("llama3.1"), tmp_path / "narrow"), small)
    config = make_adapter(small, tmp_path / "wide") / "adapter_config.json"
    check_adapter(config.parent, small)
    named = {"base_model_name_or_path": "HuggingFaceTB/SmolLM-135M-Instruct"}
    config.write_text(json.dumps(json.loads(config.read_text()) | named))
    with pytest.raises(ModelError, match="SmolLM-135M-Instruct, not on"):
        check_adapter(config.parent, small)


def test_what_cannot_fit_is_refused_with_what_would():
    for preset in PRESETS.values():
        assert memory.check_fit(preset.hub_name, "training", memory.KAGGLE) < 15e9
    small_card = memory.Machine("the card", 6e9, (7, 5))
    with pytest.raises(InputError, match=r"9\.3 GB for training.*would fit: llama-3\.2-3b, smol"):
        memory.check_fit(PRESETS["llama-3.1-8b"].hub_name, "training", small_card)


@pytest.mark.parametrize(
    ("preset", "billions"),
    list(zip(PRESETS, (8.03, 3.21, 3.08, 2.61, 9.24, 4.30), strict=True)),
)
def test_presets_have_the_published_sizes(preset, billions):
    import transformers

    config = transformers.AutoConfig.for_model(**PRESETS[preset].config)
    with torch.device("meta"):
        network = transformers.AutoModelForCausalLM.from_config(config)
    assert network.num_parameters() / 1e9 == pytest.approx(billions, abs=0.01)


def test_the_gpu_check_at_toy_size(monkeypatch):
    result = run_twentyq("gpu-check", "--toy", "gemma-3-4b", "--json")
    (checked,) = json.loads(result.stdout)
    assert (result.returncode, checked["problem"]) == (0, None)
    assert all(checked[stage]["seconds"] > 0 for stage in ("load", "move", "step"))

    def overflowing(*arguments, **options):
        model = load_model(*arguments, **options)
        model.network.get_decoder().norm.weight.data[0] = torch.inf
        return model

    monkeypatch.setattr(gpu_check, "load_model", overflowing)
    assert "NaN or infinite" in gpu_check.check("llama-3.2-3b", toy=True)["problem"]


@pytest.mark.parametrize(
    ("interval", "advice"),
    [([0.01, 0.1], "Use it"), ([-0.01, 0.1], "is no better"), ([-0.2, -0.1], "is worse")],
)
def test_an_adapter_is_recommended_only_if_it_is_better(interval, advice, monkeypatch, capsys):
    from twentyq.finetune import command

    def score(low, high):
        return {"a": 0.5, "b": 0.5, "answers": 9, "difference_interval": [low, high]}

    accuracy = {"games": score(*interval), "unseen": score(0.2, 0.3)}
    summary = {"examples": 1, "accuracy": accuracy, "calibration": {"weights": {}}}
    monkeypatch.setattr("finetune.tuning.tune", lambda *_: summary)
    command("a/b", ROOT / "adapter")
    shown = capsys.readouterr().out
    assert (advice in shown, "Use it" in shown) == (True, advice == "Use it")
