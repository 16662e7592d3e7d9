"""The reader. A question goes through four steps:

1. dressing.py finds the question in the text;
2. agents/spelling reads what in it is about spelling;
3. subject.py puts the rest into one shape, with "it" for the keyword;
4. logic.py takes that apart into claims.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from agents import spelling
from agents.reading.claims import Claim
from agents.reading.dressing import Undressed, masked, undress
from agents.reading.logic import claim_of
from agents.reading.subject import as_question, with_any_subject
from agents.reading.vocabulary import AUXILIARIES, word_set

# Where a question about meaning may turn to spelling, or back.
_TURNS = word_set("that which whose with and but or starting beginning ending containing spelled")
# A lead that opens with one of these changes what is asked: "When ripe, is it red?".
_CONDITIONS = ("when ", "if you drop", "if i drop", "once ", "compared ", "while ")
# Chosen, to keep the time small.
_MOST_WORDS = 40


@dataclass(frozen=True)
class Reading:
    text: str
    """For a model or a person: the question without its dressing, and without `predicate`."""
    claim: Claim | None = None
    """What it asks about meaning."""
    examples: tuple[str, ...] = ()
    predicate: spelling.Predicate | None = None
    """What it asks about spelling."""
    either: bool = False
    """If it asks about both: whether one true part is enough."""


@lru_cache(maxsize=1024)
def read(question: str) -> Reading:
    asked, predicate = undress(question), spelling.parse(question)
    if mixed := _mixed(asked):
        return mixed
    if predicate:
        return Reading(f"{asked.question}? {asked.after}".strip(), predicate=predicate)
    return _of_meaning(asked)


def _of_meaning(asked: Undressed) -> Reading:
    text = asked.question
    if {"following", "these"} & set(text.lower().split()[-2:]) or text.endswith(":"):
        text = f"{text.rstrip(':')}: {asked.after}"
    words = as_question(text)
    claim, examples = claim_of(with_any_subject(words))
    condition = asked.lead if asked.lead.lower().startswith(_CONDITIONS) else ""
    sentence = " ".join([*condition.split(), *words]) + "?"
    for mark in (",", ":", ";", ")", "'s"):
        sentence = sentence.replace(f" {mark}", mark)
    return Reading(sentence[0].upper() + sentence[1:].replace("( ", "("), claim, examples)


def _mixed(asked: Undressed) -> Reading | None:
    """ "Is it an animal that starts with D?", or "Does it start with D and is it an animal?"."""
    words, hidden = asked.question.split(), masked(asked.question).lower().split()
    if len(words) != len(hidden):
        hidden = [word.lower() for word in words]
    for index in range(3, min(len(words) - 1, _MOST_WORDS)):
        if (turn := hidden[index]) not in _TURNS:
            continue
        first = " ".join(words[:index])
        second = " ".join(words[index + (turn in ("and", "but", "or")) :])
        is_whole = second.split()[0].lower() in AUXILIARIES
        shared = second if is_whole or turn != "and" else f"{words[0]} it {second}"
        for spelt, meant in ((second, first), (first, shared)):
            is_question = meant.split()[0].lower() in AUXILIARIES
            if is_question and spelling.is_of_meaning(meant) and spelling.is_whole_clause(spelt):
                reading = _of_meaning(asked._replace(question=meant.rstrip(",")))
                predicate = spelling.parse(spelt)
                return Reading(
                    reading.text, reading.claim, reading.examples, predicate, turn == "or"
                )
    return None
