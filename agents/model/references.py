"""Logits recorded at build time, which expose a model that loads but computes something else."""

from __future__ import annotations

import json
from pathlib import Path

import torch

from agents.model import ModelError
from agents.model.files import REFERENCES, read_json
from agents.model.inference import LocalModel

# Wrong position settings show only over some distance, hence the long prompt.
_PROMPTS = (
    "Is a teapot a container? Answer yes or no.",
    " ".join(f"Drawer {n} holds {n * 7 % 23} spoons." for n in range(1, 17)) + " And drawer 2?",
)
# As a share of the logits' standard deviation. Chosen, well above the 2% that was measured between
# float16 on a GPU and float32 on a CPU.
_TOLERANCE = 0.15


def write_references(model: LocalModel, folder: Path) -> None:
    references = {}
    for prompt in _PROMPTS:
        # By transformers' own plain pass, so that the check covers all that play does differently.
        with torch.inference_mode():
            inputs = torch.tensor(model.encode([prompt]), device=model.network.device)
            logits = model.network(input_ids=inputs).logits[0, -1].float().cpu()
        tokens = logits.topk(16).indices
        # Rounded, since the last bits vary with the number of threads.
        values = [round(value, 2) for value in logits[tokens].tolist()]
        references[prompt] = {"tokens": tokens.tolist(), "logits": values}
    (folder / REFERENCES).write_text(json.dumps(references) + "\n", encoding="utf-8")


def check_references(model: LocalModel, folder: Path) -> float | None:
    """The largest difference from the build's logits, or None if the folder records none."""
    if not (folder / REFERENCES).is_file():
        model.next_logits(_PROMPTS[0])  # Raises unless they are finite.
        return None
    worst, references = 0.0, read_json(folder / REFERENCES)
    # Together, though they were recorded one by one, so that batching is checked too.
    for reference, logits in zip(references.values(), model.next_logits(*references), strict=True):
        gap = float((logits[reference["tokens"]] - torch.tensor(reference["logits"])).abs().max())
        if gap > _TOLERANCE * float(logits.std()):
            raise ModelError(
                f"The model's logits differ from the build's by {gap:.2f}: its files changed, or "
                "these libraries read its config differently. Rebuild it for this target."
            )
        worst = max(worst, gap)
    return worst
