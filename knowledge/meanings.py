"""Joins the labelled keywords and WordNet into one list of meanings, each with its names."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass

from knowledge.embedding import Embedder
from knowledge.source import Member
from knowledge.wordnet import CONCRETE, LOCATION, PERSON, Synset, WordNet

MAX_LENGTH = 32
_PLAIN_NAME = re.compile(rf"[a-z][a-z '-]{{2,{MAX_LENGTH - 3}}}")
_ARTIFACT, _FOOD, _OBJECT = 6, 13, 17


@dataclass(frozen=True)
class Meaning:
    names: tuple[str, ...]
    category: str
    synset: int
    """Its synset, or its head noun's, or -1."""
    description: str
    """The text whose embedding stands for it."""


def labelled_meanings(members: list[Member], wordnet: WordNet, embed: Embedder) -> list[Meaning]:
    """Each member, tied to the sense whose definition is nearest to it and its group."""
    options = [_senses(member.names, wordnet) for member in members]
    texts = [[describe(wordnet.synsets[sense]) for sense in senses] for senses in options]
    embed([text for group in texts for text in group])
    contexts = embed([f"{member.names[0]}: {member.group}" for member in members])
    meanings = []
    for member, senses, group, context in zip(members, options, texts, contexts, strict=True):
        name, synset, description = member.names[0], -1, member.names[0]
        if senses:
            synset = senses[int((embed(group) @ context).argmax())]
            if any(name in wordnet.senses for name in member.names):
                description = f"{name}: {wordnet.synsets[synset].definition}"
        meanings.append(Meaning(member.names, member.category, synset, description))
    return meanings


def wordnet_meanings(wordnet: WordNet, taken: set[str]) -> list[Meaning]:
    """The other nouns, each in its commonest concrete sense, or else its commonest."""
    names = defaultdict(list)
    for name, senses in wordnet.senses.items():
        usable = [sense for sense in senses if _is_usable(name, wordnet.synsets[sense])]
        if usable and name not in taken and _PLAIN_NAME.fullmatch(name):
            concrete = [sense for sense in usable[:3] if wordnet.synsets[sense].topic in CONCRETE]
            names[(concrete or usable)[0]].append(name)
    return [
        Meaning(tuple(names[i]), _category(synset), i, describe(synset))
        for i, synset in enumerate(wordnet.synsets)
        if i in names
    ]


def describe(synset: Synset) -> str:
    """Definitions are costly to embed, so they go only where keywords mostly come from."""
    name = synset.names[0].lower()
    return (
        f"{name}: {synset.definition}" if synset.topic in CONCRETE or synset.is_instance else name
    )


def _senses(names: tuple[str, ...], wordnet: WordNet) -> list[int]:
    for name in (*names, names[0].split()[-1]):
        if senses := wordnet.senses.get(name) or wordnet.senses.get(name.removesuffix("s")):
            return senses[:6]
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
