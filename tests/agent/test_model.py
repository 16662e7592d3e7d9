import json
import os
import shutil
from random import Random

import pytest
import torch
from helpers import SMALL_MODEL
from tiny_models import FAMILIES, make_adapter

from agents.counsel import answer_prompt
from agents.model import CutOffError, ModelError, Writing
from agents.model.card import check_card
from agents.model.chat import encode_chats
from agents.model.dequantize import read_dequantized
from agents.model.files import find_model
from agents.model.inference import LocalModel
from agents.model.loading import load_model, load_tokenizer
from agents.model.precision import T4, Precision, choose_precision
from agents.model.references import check_references
from finetune.merge import merge
from prompts import Prompts
from submission.weights import write_model

PROMPTS = [
    answer_prompt(Prompts(), keyword, question)
    for keyword in ("dog", "electric pencil sharpener", "pear")
    for question in ("Is it alive?", "Is it something that you would keep in a kitchen drawer?")
]


def uncached_logits(model, prompt):
    with torch.inference_mode():
        return model.network(input_ids=torch.tensor(model.encode([prompt]))).logits[0, -1]


@pytest.mark.parametrize("family", FAMILIES)
def test_cached_batches_match_a_plain_forward_pass(tiny_model, family):
    model = load_model(str(tiny_model(family)))
    tokens = model.tokenizer.convert_tokens_to_ids(["yes", "Yes", "no", "No"])
    expected = [uncached_logits(model, p)[tokens].softmax(0)[:2].sum().item() for p in PROMPTS]
    batched = model.choose(PROMPTS, ["yes", "no"], 60)
    singly = [model.choose([prompt], ["yes", "no"], 60)[0] for prompt in PROMPTS]
    for results in (batched, singly):
        assert [yes for yes, _ in results] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("family", FAMILIES)
def test_greedy_generation_matches_transformers(tiny_model, family):
    model = load_model(str(tiny_model(family)))
    tokens = torch.tensor(model.encode(PROMPTS[:1]))
    assert tokens[0, 0] == 0 != tokens[0, 1], "exactly one BOS"
    expected = model.network.generate(tokens, max_new_tokens=6, do_sample=False)
    reply = model.generate(Writing(PROMPTS[0], "", 6, 0, 0), 60)
    assert reply == model.tokenizer.decode(expected[0, tokens.shape[1] :])


def test_the_prompt_does_not_depend_on_the_date(tiny_model):
    model = load_model(str(tiny_model("llama3.1")))
    assert "26 Jul 2024" in model.tokenizer.decode(model.encode(["Hello"])[0])


def test_out_of_time_it_returns_the_first_batch_only(small_model):
    assert 1 <= len(small_model.choose(PROMPTS * 10, ["yes", "no"], 0)) < 20


def test_a_real_model_knows_something_and_repeats_for_a_seed(small_model):
    prompts = [f"Which is an animal: {pair}?" for pair in ("dog or car", "car or cow")]
    (dog, _, _), (_, cow, _) = small_model.choose(prompts, ["dog", "cow", "tax"], 60)
    assert min(dog, cow) > 0.5
    # Each without cached prefixes, since in 16 bits those change the rounding.
    models = [(LocalModel(small_model.network, small_model.tokenizer), seed) for seed in (1, 1, 2)]
    replies = [
        model.generate(Writing("Name a fruit.", "", 12, 1.5, seed), 60) for model, seed in models
    ]
    assert replies[0] == replies[1] != replies[2]


def test_writing_stops_once_it_is_enough(small_model):
    counting = Writing("Count to twenty.", "1, 2, 3,", 20, 0, 0)
    assert small_model.generate(counting, 60).startswith(" 4, 5, 6, 7")
    assert small_model.generate(counting._replace(enough=r"5, \d"), 60) == " 4, 5, 6"
    with pytest.raises(CutOffError):
        small_model.generate(counting._replace(must_end=True), 60)


def test_an_overlong_prompt_is_refused(small_model):
    with pytest.raises(ModelError, match="limit is 2048"):
        small_model.choose(["🧩" * 3000], ["yes", "no"], 60)


@pytest.mark.parametrize(
    ("model_type", "capability", "expected"),
    [
        ("llama", T4, ("float16", "sdpa")),
        ("gemma2", T4, ("float32", "eager")),
        ("gemma3", T4, ("float32", "sdpa")),
        ("gemma3_text", T4, ("float32", "sdpa")),
        ("gemma2", (8, 0), ("bfloat16", "eager")),
        ("llama", None, ("float32", "sdpa")),
    ],
)
def test_precision_suits_the_card_and_family(model_type, capability, expected):
    assert choose_precision(model_type, capability) == Precision(*expected)


@pytest.mark.parametrize("family", [*FAMILIES, SMALL_MODEL])
def test_bitsandbytes_and_the_dequantizer_agree(tiny_model, family, tmp_path):
    import bitsandbytes

    folder = tmp_path / "model"
    write_model(find_model(family) if family == SMALL_MODEL else tiny_model(family), folder)
    packed, unpacked = load_model(str(folder), keep_packed=True), load_model(str(folder))
    layer = next(packed.network.get_decoder().layers[0].mlp.children())
    assert isinstance(layer, bitsandbytes.nn.Linear4bit)
    assert layer.weight.dtype == torch.uint8
    assert packed.network.dtype == unpacked.network.dtype == torch.float32
    assert torch.allclose(*(m.next_logits(PROMPTS[0]) for m in (packed, unpacked)), atol=2e-3)
    assert check_references(unpacked, folder) < 0.01


def test_a_double_quantized_checkpoint_is_read_and_shipped(tiny_model, tmp_path):
    import transformers
    from bitsandbytes.functional import dequantize_4bit

    source = shutil.copytree(tiny_model("llama3.1"), tmp_path / "source")
    config = transformers.BitsAndBytesConfig(
        load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_use_double_quant=True
    )
    network = transformers.AutoModelForCausalLM.from_pretrained(
        tiny_model("llama3.1"), quantization_config=config, dtype=torch.float32
    )
    network.save_pretrained(source)
    write_model(source, tmp_path / "model")
    weight = network.model.layers[0].mlp.up_proj.weight
    ours = read_dequantized(tmp_path / "model")["model.layers.0.mlp.up_proj.weight"]
    assert torch.allclose(ours, dequantize_4bit(weight.data, weight.quant_state), atol=1e-6)


def test_ignored_rope_settings_fail_the_references(tiny_model, tmp_path):
    folder = tmp_path / "model"
    write_model(tiny_model("llama3.1"), folder)
    config = json.loads((folder / "config.json").read_text())
    assert (config["rope_theta"], config["rope_scaling"]["factor"]) == (500000, 8)
    (folder / "config.json").write_text(json.dumps(config | {"rope_scaling": None}))
    with pytest.raises(ModelError, match="differ from the build's"):
        check_references(load_model(str(folder)), folder)


def test_an_adapter_takes_effect_loaded_or_merged(tiny_model, tmp_path):
    base = str(tiny_model("llama3.1"))
    adapter = str(make_adapter(base, tmp_path / "adapter"))
    merged = str(merge(base, adapter, tmp_path / "merged"))
    plain, loaded, folded = (
        load_model(*names).next_logits(PROMPTS[0]) for names in ([base], [base, adapter], [merged])
    )
    assert (loaded - folded).abs().mean() < 0.1 * (loaded - plain).abs().mean()
    with pytest.raises(ModelError, match="does not fit this model"):
        load_model(SMALL_MODEL, adapter)


def test_a_gated_model_says_how_to_get_it(monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("403")

    monkeypatch.setattr("huggingface_hub.snapshot_download", refuse)
    with pytest.raises(
        ModelError, match=r"OSError: 403.*licence at https://huggingface.co/a/b.*HF_TOKEN"
    ):
        find_model("a/b")


def test_a_folder_without_weights_is_named(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model("gemma2"), tmp_path / "model")
    (folder / "model.safetensors").unlink()
    with pytest.raises(ModelError, match=r"no model\.safetensors.*licence"):
        find_model(str(folder))
    with pytest.raises(ModelError, match="neither a folder nor a hub name"):
        find_model("./nowhere")


@pytest.mark.parametrize("seed", range(3))
def test_any_prompts_are_judged_as_they_would_be_alone(tiny_model, seed):
    """More than one tree holds, of many lengths, and with repeats."""
    model, draw = load_model(str(tiny_model("gemma2"))), Random(seed)
    prompts = [" ".join(draw.choices(["cup", "dog"], k=draw.randint(1, 30))) for _ in range(60)]
    tokens = model.tokenizer.convert_tokens_to_ids(["yes", "Yes", "no", "No"])
    expected = [uncached_logits(model, p)[tokens].softmax(0)[:2].sum().item() for p in prompts]
    judged = model.choose(prompts + prompts[:5], ["yes", "no"], 600)
    assert [yes for yes, _ in judged] == pytest.approx(expected + expected[:5], abs=1e-4)


@pytest.mark.parametrize(
    "opening",
    [
        "{% if enable_thinking is false %}<think>\n\n</think>\n\n{% endif %}",
        "{% if thinking is false %}<think>\n\n</think>\n\n{% endif %}",
        "{{ '<think>\\n' }}",
    ],
)
def test_thinking_is_switched_off(tiny_model, opening):
    tokenizer = load_tokenizer(tiny_model("llama3.1"))
    tokenizer.chat_template += opening
    assert tokenizer.decode(encode_chats(tokenizer, ["Hi"])[0]).strip().endswith("</think>")


def test_an_architecture_that_we_would_run_wrongly_is_refused(tiny_model, tmp_path):
    """Granite divides its logits, which a plain pass does and ours does not."""
    source = shutil.copytree(tiny_model("mistral"), tmp_path / "source")
    config = json.loads((source / "config.json").read_text())
    config |= {"model_type": "granite", "logits_scaling": 4.0}
    (source / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match="cannot run this granite model"):
        write_model(source, tmp_path / "model")


@pytest.mark.skipif(torch.cuda.is_available(), reason="torch can use this machine's card")
@pytest.mark.slow
def test_a_card_that_torch_cannot_use_names_the_wheel(tmp_path, monkeypatch):
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'Driver 535  CUDA Version: 12.2'")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    with pytest.raises(ModelError, match="whl/cu126"):
        check_card.__wrapped__()
