"""python examples/tune.py [MODEL [OUT [STEPS]]]"""

from __future__ import annotations

import sys

from twentyq import api


def main(
    model: str = "HuggingFaceTB/SmolLM2-135M-Instruct", out: str = "adapter", steps: str = "100"
) -> None:
    summary = api.tune(api.settings(model=model), out, steps=int(steps))
    print("Right in independent games: {a:.1%} → {b:.1%}".format_map(summary["accuracy"]["games"]))
    print(f"The adapter is {summary['verdict']}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
