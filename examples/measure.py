"""python examples/measure.py"""

from pathlib import Path

from twentyq import api

plain = api.settings(model="none")
mine = api.settings(model="none", guesser=Path(__file__).with_name("guesser.py"))

game = api.play("kettle", mine, partner="exact")
print(f"{game['guesses'][-1]} in round {len(game['guesses'])}")

for name, settings in (("plain", plain), ("mine", mine)):
    summary = api.evaluate(None, settings, "leans-no", limit=10)
    rows = api.round_rows(summary["out"])  # For pandas.DataFrame(rows).
    print(f"{name}: mean reward {summary['mean_reward']:.2f}, over {len(rows)} rounds")
