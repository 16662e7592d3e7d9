"""Checks that torch can use the card that the driver reports."""

from __future__ import annotations

import re
import subprocess
import sys
from functools import cache

from agents.model import ModelError
from agents.settings import has_gpu

_TRIAL = "import torch; print((torch.ones(1, device='cuda') + 1).item())"
# For each major version of a driver's CUDA, torch's builds that run on it.
_WHEELS = {11: "cu118", 12: "cu126", 13: "cu130"}


@cache
def check_card() -> None:
    """Without this, a large model would be downloaded and then loaded on the CPU."""
    if not has_gpu():
        return
    # In a process of its own, so that this one holds no memory on the card.
    trial = subprocess.run([sys.executable, "-c", _TRIAL], capture_output=True, text=True)
    if trial.returncode == 0:
        return
    errors = re.findall(r"^\S*Error: (.*)", trial.stderr, re.MULTILINE)
    driver = subprocess.run(["nvidia-smi"], capture_output=True, text=True).stdout
    cuda = re.search(r"CUDA Version: (\d+)", driver)
    wheel = _WHEELS.get(int(cuda[1]) if cuda else 12, _WHEELS[max(_WHEELS)])
    cause = errors[-1] if errors else "it failed"
    raise ModelError(
        f"This machine has a GPU, but torch cannot use it: {cause}\n"
        "Install the build that suits the driver: pip install --force-reinstall torch "
        f"--index-url https://download.pytorch.org/whl/{wheel}\n"
        "Or set CUDA_VISIBLE_DEVICES=-1 to use the CPU."
    )
