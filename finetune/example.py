"""A tuning run from Python: python -m finetune.example [MODEL [OUT [STEPS]]]"""

from __future__ import annotations

import sys
from pathlib import Path

from agents.settings import load_settings
from finetune.tuning import Recipe, tune


def main(
    model: str = "HuggingFaceTB/SmolLM2-135M-Instruct", out: str = "adapter", steps: str = "100"
) -> None:
    summary = tune(
        load_settings({"model": model}),
        Path(out),
        Recipe(steps=int(steps)),
        on_step=lambda step, loss: print(f"Step {step}: loss {loss:.3f}"),
    )
    print("Right on unseen keywords: {a:.1%} → {b:.1%}".format_map(summary["accuracy"]["unseen"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
