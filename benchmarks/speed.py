"""Times twentyq: python benchmarks/speed.py [PART...], with all the parts by default."""

from __future__ import annotations

import sys

import commands
import moves
import ratios

PARTS = {
    "judging": ratios.judging,
    "game": ratios.game,
    "packing": ratios.packing,
    "moves": ratios.moves,
    "first-move": moves.first_move,
    "vocabulary": moves.tenfold_vocabulary,
    "commands": commands.without_a_model,
    "model-commands": commands.with_a_model,
    "games": commands.games,
    "knowledge": commands.building_knowledge,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f'No part called "{min(unknown)}". Choose from {", ".join(PARTS)}.')
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
