"""Trains an adapter on packed rows: QLoRA on a GPU, plain LoRA on a CPU."""

from __future__ import annotations

import json
import math
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import peft
import torch
import transformers

from agents.model import ModelError
from agents.model.loading import linear_layers, load_model
from agents.model.tree import tree_inputs
from finetune.packing import Row

# Chosen.
ROWS_A_STEP = 2
RESULT = "trained"
LOSSES = "losses.json"
_STEPS_BETWEEN_CHECKPOINTS = 25
# Renamed within transformers 5.
_RECOMPUTE = next(
    name
    for name in ("activation_checkpointing", "gradient_checkpointing")
    if hasattr(transformers.TrainingArguments, name)
)

OnStep = Callable[[int, float], None]


@dataclass(frozen=True)
class Job:
    model: str
    folder: str
    """For the checkpoints, and the result."""
    rows: list[Row]
    rank: int
    learning_rate: float | None
    seed: int
    keeps_checkpoints: bool = True


def train(job: Job, on_step: OnStep, network: Any = None) -> None:
    """Resumes from the latest checkpoint. Writes the adapter and its losses to `RESULT`."""
    processes, on_gpu = int(os.environ.get("WORLD_SIZE", 1)), torch.cuda.is_available()
    if on_gpu:
        torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", 0)))
    network = network or load_model(job.model).network
    transformers.set_seed(job.seed)
    # Not prepare_model_for_kbit_training: its float32 embeddings would cost Llama 8B 2 GB more.
    layers = linear_layers(network)
    lora = peft.LoraConfig(r=job.rank, lora_alpha=2 * job.rank, target_modules=layers)
    steps, width = len(job.rows) // ROWS_A_STEP, network.config.get_text_config().hidden_size
    arguments = transformers.TrainingArguments(
        job.folder,
        max_steps=steps,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=ROWS_A_STEP // processes,
        # Narrower models need larger steps.
        learning_rate=job.learning_rate or min(1e-3, 2e-4 * (4096 / width) ** 0.75),
        warmup_steps=steps // 20,
        fp16=network.dtype == torch.float16,
        bf16=network.dtype == torch.bfloat16,
        use_cpu=not on_gpu,
        ddp_find_unused_parameters=False,
        save_strategy="steps" if job.keeps_checkpoints else "no",
        save_steps=min(_STEPS_BETWEEN_CHECKPOINTS, max(1, steps // 4)),
        # Two, since a kill may cut the latest short.
        save_total_limit=2,
        logging_steps=1,
        logging_nan_inf_filter=False,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        disable_tqdm=True,
        report_to="none",
        log_level="error",
        seed=job.seed,
        **{_RECOMPUTE: on_gpu},
    )
    # Given one process and several cards, the Trainer would copy 4-bit layers between them.
    arguments._n_gpu = min(arguments.n_gpu, 1)
    trainer = _Trainer(
        peft.get_peft_model(network, lora),
        arguments,
        data_collator=lambda rows: tensors(rows[0], network.dtype),
        train_dataset=job.rows,
        callbacks=[_Watch(on_step)],
    )
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.model_accepts_loss_kwargs = False
    try:
        trainer.train(_latest_checkpoint(Path(job.folder)))
    except torch.cuda.OutOfMemoryError as error:
        raise ModelError(
            "The GPU ran out of memory. Free it, or choose a smaller model."
        ) from error
    if trainer.is_world_process_zero():
        draft = Path(job.folder, "draft")
        trainer.model.save_pretrained(draft, save_embedding_layers=False)
        losses = [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]
        (draft / LOSSES).write_text(json.dumps(losses), encoding="utf-8")
        draft.rename(Path(job.folder, RESULT))


def tensors(row: Row, dtype: torch.dtype) -> dict[str, torch.Tensor]:
    places, tokens, weights = map(torch.tensor, zip(*row.targets, strict=True))
    places, picks = torch.unique(places, return_inverse=True)
    return {
        **tree_inputs(row.tokens, row.parents, dtype),
        # Gemma's logits take 1 MB a position.
        "logits_to_keep": places,
        "picks": picks,
        "wanted": tokens,
        "weights": weights / row.lessons,
    }


def loss_of(network: Any, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
    picks, wanted, weights = (inputs.pop(name) for name in ("picks", "wanted", "weights"))
    logits: torch.Tensor = network(**inputs, use_cache=False).logits[0]
    return -(logits.float().log_softmax(dim=-1)[picks, wanted] * weights).sum()


class _Trainer(transformers.Trainer):  # type: ignore[misc]
    def compute_loss(self, model: Any, inputs: Any, *arguments: Any, **options: Any) -> Any:
        return loss_of(model, inputs)

    def _save_checkpoint(self, *arguments: Any, **options: Any) -> None:
        try:
            super()._save_checkpoint(*arguments, **options)
        except RuntimeError as error:  # As torch.save reports a full disk.
            raise OSError(
                f"Cannot save a checkpoint in {self.args.output_dir}. Is it full?"
            ) from error


class _Watch(transformers.TrainerCallback):  # type: ignore[misc]
    """Runs before each checkpoint is saved, so none holds a broken adapter."""

    def __init__(self, on_step: OnStep) -> None:
        self._on_step = on_step

    def on_log(self, args: Any, state: Any, control: Any, logs: Any, **others: Any) -> None:
        if "loss" not in logs:
            return
        if not math.isfinite(logs["loss"]):
            raise ModelError(
                f"The loss became {logs['loss']} at step {state.global_step}, so training stopped "
                "and no adapter was written. Try a lower --learning-rate, with another --out."
            )
        if state.is_world_process_zero:
            self._on_step(state.global_step, logs["loss"])


def _latest_checkpoint(folder: Path) -> str | None:
    for path in sorted(folder.glob("checkpoint-*"), key=lambda p: -int(p.name.partition("-")[2])):
        try:
            json.loads((path / "trainer_state.json").read_bytes())  # The Trainer writes it last.
        except (OSError, ValueError):
            shutil.rmtree(path, ignore_errors=True)
        else:
            return str(path)
    return None
