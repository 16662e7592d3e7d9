"""The guessers, the answerer, their language model and their settings. Ships in the archive."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
"""The checkout, the unpacked archive or site-packages: wherever main.py is."""
