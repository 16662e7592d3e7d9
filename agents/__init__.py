"""The guessers, the answerer, their language model and their settings. Ships in the archive."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
"""The checkout, the unpacked archive or the installed twentyq/_root: wherever main.py is."""
