"""Joins the labelled keywords, the lists and WordNet into one list of meanings with their names."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from keywords.facts import Entry, entry_key
from knowledge.embedding import Embedder
from knowledge.entries import read_entries
from knowledge.source import Labels, Member, Source
from knowledge.wordnet import CONCRETE, LOCATION, PERSON, Synset, WordNet

MAX_LENGTH = 36
_PLAIN_NAME = re.compile(r"[a-z][a-z '-]{2,29}")
# WordNet's lexicographer files.
_ARTIFACT, _FOOD, _OBJECT = 6, 13, 17
# What one mention adds to a name's weight, by its familiarity. Chosen.
_FAMILIARITY = {1: 0.35, 2: 1.0, 3: 2.8, 4: 5.0, 5: 6.0}
# The multiples of that for a mention with labels, and for a synonym. Chosen.
_LABELLED, _SYNONYM = 1.3, 0.6
# A plain word with so many kinds counts as one mention, for specialists or a little more. Chosen.
_FEW_KINDS, _MANY_KINDS = 3, 12


@dataclass
class Meaning:
    name: str
    title: str
    """Its name, with the sense if the source gives one: "bat (animal)"."""
    category: str
    weights: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    """For each spelling of each of its names, how much it has been written."""
    headings: list[str] = field(default_factory=list)
    labels: Labels = field(default_factory=dict)
    is_labelled: bool = False
    """Whether a question that `labels` does not name is a no, or unknown."""
    synset: int = -1
    """Its synset, or its head noun's."""
    description: str = ""
    """The text whose embedding stands for it."""
    facts: str = ""
    """Its line of keywords/source/facts as a text, if it has one."""
    measures: dict[str, float] = field(default_factory=dict)
    """From that line."""


def written_meanings(source: Source, wordnet: WordNet, embed: Embedder) -> list[Meaning]:
    meanings: list[Meaning] = []
    things: dict[str, Meaning] = {}
    for member in sorted(source.labelled, key=lambda member: member.familiarity):
        meanings.append(Meaning(member.names[0], member.title, member.category, is_labelled=True))
        _mention(meanings[-1], member, member.names, _LABELLED)
    # A name goes to the meaning that it names first, and then to the most familiar.
    for first_only in (False, True):
        for meaning in meanings:
            names = [meaning.name] if first_only else meaning.weights
            if meaning.category == "things":
                things.update(dict.fromkeys(map(_singular_key, names), meaning))
    for member in source.listed:
        known = (things.get(_singular_key(name)) for name in member.names)
        if not (shared := next(filter(None, known), None)):
            meanings.append(shared := Meaning(member.names[0], member.title, "things"))
        for name in member.names:
            _mention(things.setdefault(_singular_key(name), shared), member, [name], 1.0)
    lines = read_entries()
    _add_other_names(things, lines)
    meanings += _plain_words(things, lines)
    _add_facts(meanings, lines)
    _choose_senses(meanings, wordnet, embed)
    return meanings


def lone_thing(title: str) -> Meaning:
    """One that has played answers, and that no list names."""
    name = title.partition(" (")[0]
    return Meaning(name, title, "things", {name: _FAMILIARITY[1]}, description=name)


def wordnet_meanings(wordnet: WordNet, written: list[Meaning]) -> list[Meaning]:
    """The other nouns, each in its commonest concrete sense, or else its commonest."""
    taken = {(name, meaning.category) for meaning in written for name in meaning.weights}
    names = defaultdict(list)
    for name, senses in wordnet.senses.items():
        usable = [sense for sense in senses if _is_usable(name, wordnet.synsets[sense])]
        if usable and _PLAIN_NAME.fullmatch(name):
            concrete = [sense for sense in usable[:3] if wordnet.synsets[sense].topic in CONCRETE]
            sense = (concrete or usable)[0]
            if not {(name, "things"), (name, _category(wordnet.synsets[sense]))} & taken:
                names[sense].append(name)
    return [
        Meaning(
            names[index][0],
            names[index][0],
            _category(synset),
            dict.fromkeys(names[index], 0.0),
            synset=index,
            description=_describe(synset),
        )
        for index, synset in enumerate(wordnet.synsets)
        if index in names
    ]


def _mention(meaning: Meaning, member: Member, names: Sequence[str], scale: float) -> None:
    for name in names:
        share = 1 if name == member.names[0] else _SYNONYM
        meaning.weights[name] += scale * share * _FAMILIARITY[member.familiarity]
    meaning.labels |= member.labels
    if member.group and member.group not in meaning.headings:
        meaning.headings.append(member.group)


def _add_other_names(things: dict[str, Meaning], lines: dict[str, str]) -> None:
    """Those that only the facts give, such as "snow chains" for tire chains."""
    for line in (line for key, line in lines.items() if key.endswith(" things")):
        if meaning := things.get(_singular_key(line.partition("|")[0].strip())):
            for name in map(str.strip, re.findall(r"=([^,|]+)", line)):
                if _PLAIN_NAME.fullmatch(name) and _singular_key(name) not in things:
                    things[_singular_key(name)] = meaning
                    meaning.weights[name] = _FAMILIARITY[1]


def _plain_words(things: dict[str, Meaning], lines: dict[str, str]) -> list[Meaning]:
    """What several things are kinds of, and yet no list names: "mat", "pet supply"."""
    entries = (Entry.of(line) for key, line in lines.items() if key.endswith(" things"))
    uses = Counter(kind for e in entries if _singular_key(e.name) in things for kind in e.kinds)
    uses.update(name.split()[-1] for name in sorted({m.name for m in things.values()}))
    meanings = []
    for name, count in uses.most_common():
        key = _singular_key(name)
        if count >= _FEW_KINDS and key not in things and _PLAIN_NAME.fullmatch(name):
            things[key] = Meaning(name, name, "things")
            things[key].weights[name] = _FAMILIARITY[2 if count >= _MANY_KINDS else 1]
            meanings.append(things[key])
    return meanings


def _add_facts(meanings: list[Meaning], lines: dict[str, str]) -> None:
    """Of two meanings with one name, the facts describe the one that has been written more."""
    lines = dict(lines)
    for meaning in sorted(meanings, key=lambda meaning: -sum(meaning.weights.values())):
        keys = (entry_key(name, meaning.category) for name in meaning.weights)
        if key := next((key for key in keys if key in lines), None):
            entry = Entry.of(lines.pop(key))
            meaning.facts = f"{entry.name}: {', '.join([*entry.kinds, *entry.facts])}"
            meaning.measures = entry.measures


def _singular_key(name: str) -> str:
    # Not the referee's key, by which a feather is fear.
    return re.sub(r"(?<![su])s$|\W", "", name)


def _choose_senses(meanings: list[Meaning], wordnet: WordNet, embed: Embedder) -> None:
    """Ties each to the WordNet sense that is nearest to its facts, or its name and heading."""
    options = [_senses(meaning, wordnet) for meaning in meanings]
    texts = [[_describe(wordnet.synsets[sense]) for sense in senses] for senses in options]
    embed([text for group in texts for text in group])
    contexts = [m.facts or ": ".join([m.name, *m.headings[:1]]) for m in meanings]
    for meaning, senses, group, context in zip(
        meanings, options, texts, embed(contexts), strict=True
    ):
        meaning.description = meaning.name
        if senses:
            synsets = [wordnet.synsets[sense] for sense in senses]
            bonus = [
                (0.1 if s.topic in CONCRETE else 0) - 0.01 * place
                for place, s in enumerate(synsets)
            ]
            meaning.synset = senses[int((embed(group) @ context + bonus).argmax())]
            if any(name in wordnet.senses for name in meaning.weights):
                meaning.description += f": {wordnet.synsets[meaning.synset].definition}"


def _describe(synset: Synset) -> str:
    """Definitions are costly to embed, so they go only where keywords mostly come from."""
    name = synset.names[0].lower()
    return (
        f"{name}: {synset.definition}" if synset.topic in CONCRETE or synset.is_instance else name
    )


def _senses(meaning: Meaning, wordnet: WordNet) -> list[int]:
    head = [meaning.name.split(" of ")[0].split()[-1]] if meaning.category == "things" else []
    for name in (*meaning.weights, *head):
        if senses := wordnet.senses.get(name) or wordnet.senses.get(name.removesuffix("s")):
            return senses[:8]
    return []


def _is_usable(name: str, synset: Synset) -> bool:
    """Leaves out capitalised names other than people, places and brands: mostly Latin taxa."""
    if synset.is_instance:
        return _category(synset) != "things" and (synset.topic != PERSON or " " in name)
    return name in synset.names or synset.topic in (_ARTIFACT, _FOOD)


def _category(synset: Synset) -> str:
    if synset.topic == PERSON:
        return "people"
    is_place = synset.is_instance and synset.topic in (LOCATION, _OBJECT, _ARTIFACT)
    return "places" if is_place else "things"
