"""A change in play shows as a diff of saved_games.txt. To accept it, run with TWENTYQ_SAVE=1."""

import os
from pathlib import Path
from textwrap import shorten

from twentyq import api

SAVED = Path(__file__).with_name("saved_games.txt")
GAMES = [("garlic press", "alpha-model"), ("spoon", "leans-no"), ("violin", "leans-yes")]


def test_seeded_games_are_played_as_saved():
    lines = []
    for keyword, partner in GAMES:
        game = api.play(keyword, api.settings(model="none"), partner)
        lines += ["", f"# {keyword}, with {partner}: {game['score']}"]
        moves = zip(game["questions"], game["answers"], game["guesses"], strict=True)
        lines += [f"{shorten(asked, 100)} | {answer} | {guess}" for asked, answer, guess in moves]
    if os.environ.get("TWENTYQ_SAVE"):
        SAVED.write_text("\n".join(lines[1:]) + "\n")
    assert lines[1:] == SAVED.read_text().splitlines()
