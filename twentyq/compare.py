"""`twentyq compare`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from twentyq import options
from twentyq.terminal import say, show_json

_CHANGES_SHOWN = 20


def command(
    a: Annotated[Path, typer.Argument(metavar="A", help="A folder that `twentyq eval` wrote.")],
    b: Annotated[Path, typer.Argument(metavar="B", help="Another.")],
    as_json: options.Json = False,
) -> None:
    """Show how run B differs from run A on the same keywords."""
    from arena.analysis.comparison import compare, verdict

    result = compare(a, b)
    if as_json:
        show_json(result)
        return
    kind = next(iter(result))
    if "faster" in result:
        say(
            (
                "B is faster on {faster}, tied on {tied} and slower on {slower}.".format_map(
                    result
                ),
                "bold",
            )
        )
        say(verdict(result))
    say(f"{result[kind]} paired {kind}; {result['unpaired']} are in one run only.")
    for warning in result["unfinished"]:
        say((warning, "yellow"))
    for change in result["setup_changes"]:
        say((f"  {change}", "dim"))
    for name, style in (
        ("mean_reward", ".2f"),
        ("solved", ".1%"),
        ("accuracy", ".1%"),
        ("score", ".2f"),
    ):
        if figures := result.get(name):
            low, high = figures["difference_interval"]
            call = "B is better" if low > 0 else "A is better" if high < 0 else "too close to call"
            say(
                f"{name.replace('_', ' ').capitalize():13}",
                f"{figures['a']:{style}} → {figures['b']:{style}}  ",
                (f"{figures['difference']:+{style}}", "bold"),
                f"  (95%: {low:+{style}} to {high:+{style}}), {call}",
            )
    changed = result["changed"]
    is_long = len(changed) > _CHANGES_SHOWN
    more = f"; the largest {_CHANGES_SHOWN} (--json has all)" if is_long else ""
    say(f"{len(changed)} changed{more}")
    for change in changed[:_CHANGES_SHOWN]:
        say(f"  {change['a']:2.3g} → {change['b']:2.3g}  {change['id']}")
