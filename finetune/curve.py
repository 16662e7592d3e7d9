"""Draws the loss curve."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure


def draw_losses(losses: list[float], path: Path) -> None:
    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.add_subplot(xlabel="Step", ylabel="Loss on the completions")
    steps, span = np.arange(1, len(losses) + 1), max(1, len(losses) // 20)
    axes.plot(steps, losses, color="#b8c7d9", linewidth=0.8, label="Each step")
    means = np.convolve(losses, np.ones(span) / span, "valid")
    axes.plot(steps[span - 1 :], means, color="#1f5fa8", label=f"Mean of {span}")
    axes.set_ylim(bottom=0)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)
