"""Reads WordNet 3.0's nouns."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from knowledge.source import SourceError

DEBIAN_FOLDER = Path("/usr/share/wordnet")
# WordNet's lexicographer files: tops, animal, artifact, body, food, object, plant, substance.
CONCRETE = {3, 5, 6, 8, 13, 17, 20, 27}
LOCATION, PERSON = 15, 18


@dataclass(frozen=True)
class Synset:
    names: tuple[str, ...]
    topic: int
    definition: str
    parent: int
    """The index of its first hypernym, or -1."""
    is_instance: bool


@dataclass(frozen=True)
class WordNet:
    synsets: list[Synset]
    senses: dict[str, list[int]]
    """For each lower-case name, its synsets, commonest first."""


def read_wordnet(folder: Path | None = None) -> WordNet:
    folder = folder or DEBIAN_FOLDER
    if not (folder / "data.noun").is_file():
        raise SourceError(
            f"{folder} has no data.noun. Run `apt install wordnet-base`, or give --wordnet DIR."
        )
    lines = _records(folder / "data.noun")
    index = {line[:8]: number for number, line in enumerate(lines)}
    synsets = []
    for line in lines:
        record, _, gloss = line.partition(" | ")
        fields = record.split()
        end = 4 + 2 * int(fields[3], 16)
        pointers = zip(fields[end + 1 :: 4], fields[end + 2 :: 4], strict=True)
        parents = [(symbol, index[offset]) for symbol, offset in pointers if symbol in ("@", "@i")]
        symbol, parent = parents[0] if parents else ("@", -1)
        names = tuple(name.replace("_", " ") for name in fields[4:end:2])
        definition = gloss.split(";")[0].strip()
        synsets.append(Synset(names, int(fields[1]), definition, parent, symbol == "@i"))
    senses = defaultdict(list)
    for line in _records(folder / "index.noun"):
        name, _, count, *rest = line.split()
        senses[name.replace("_", " ")] = [index[offset] for offset in rest[-int(count) :]]
    return WordNet(synsets, dict(senses))


def _records(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="ascii").splitlines() if line[0] != " "]
