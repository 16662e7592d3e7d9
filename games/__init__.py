"""Four published word-game benchmarks, on twentyq's models and records. Nothing here ships."""

from pathlib import Path

DATA = Path(__file__).with_name("data")
