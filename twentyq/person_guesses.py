"""A game in which twentyq knows the keyword, and the person at the terminal guesses."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from agents.meaning.wording import noun_asked
from agents.reading.reader import read
from agents.rules import MAX_QUESTION, ROUNDS
from arena.referee.episode import Keyword
from arena.seats.keyboard import meaning_of_answer, read_line
from arena.seats.process import Seat
from keywords.base import KnowledgeBase
from keywords.facts import load_facts, name_key, stems
from keywords.matching import is_match
from twentyq.person_answers import move, observation
from twentyq.terminal import say

_OPEN = re.compile(r"(what|which|where|when|who|why|how)\b|(help|hint|h+m+|u+[mh]+|ok|okay)\W*$")
_GIVING_UP = re.compile(r"(quit|exit|(i )?give up)\W*")
_OPENING = r"(is|are|was|were|do|does|did|can|could|would|will|has|have)\b"
_OPPOSITES = """big small, large small, bigger smaller, hot cold, indoors outdoors, inside outside,
    heavy light, hard soft, old new, alive dead, natural man-made, male female, man woman"""
_LEAD_IN = re.compile(
    r"((ok|okay|so|oh|hmm+|maybe|perhaps|i think|i guess|i bet|my guess is|is it|could it be"
    r"|it must be|it is|it'?s|its|an?|the)\b[ ,:]*)*"
)
# How alike a misspelling is to its word: one letter in five may be wrong. Chosen.
_TYPO = 0.8


def let_me_guess(seat: Seat, keyword: Keyword, knowledge: KnowledgeBase) -> None:
    say('Ask yes-or-no questions. To guess, ask "Is it a kettle?". To give up, type "quit".')
    seen, number = observation(keyword=keyword.text, category=keyword.category), 1
    while number <= ROUNDS:
        question = read_line(f"{number:2}.")[:MAX_QUESTION]
        if _GIVING_UP.fullmatch(question.lower()):
            break
        if wins(question, keyword, knowledge):
            say((f'Yes! You found "{keyword.text}" in round {number}.', "bold"))
            return
        if not is_understood(question):
            say("    Ask something that a yes or a no can answer. That cost no round.")
            continue
        seen["questions"].append(question)
        seen["answers"].append(move(seat, seen, "answer").action)
        say("    ", (seen["answers"][-1], "bold"))
        number += 1
    say(f'The keyword was "{keyword.text}".')


def wins(question: str, keyword: Keyword, knowledge: KnowledgeBase) -> bool:
    """By its name, another name for the same thing, or a misspelling that is no other word."""
    text, claim = question.lower().replace("’", "'").strip(" ?!."), read(question).claim
    guesses = {text, _LEAD_IN.sub("", text, count=1), noun_asked(claim.text) if claim else ""}
    names = (keyword.text, *keyword.alts)
    return any(_means(guess, name, knowledge) for guess in guesses if guess for name in names)


def _means(guess: str, name: str, knowledge: KnowledgeBase) -> bool:
    if is_match(guess, name):
        return True
    word, own = knowledge.find(guess), knowledge.find(name)
    if word is None:
        return _is_a_slip(guess, name)
    return own is not None and bool(knowledge.meanings[own] == knowledge.meanings[word])


def is_understood(question: str) -> bool:
    text, reading = question.lower(), read(question)
    if reading.predicate:
        return True
    words = set(re.findall(r"[\w-]+", text))
    is_a_choice = "or" in words and (
        not re.match(_OPENING, text)
        or any(set(pair.split()) <= words for pair in _OPPOSITES.split(","))
    )
    if reading.claim is None or is_a_choice or _OPEN.match(text) or meaning_of_answer(text):
        return False
    facts = load_facts()
    return bool(facts.numbers(stems(" ".join(map(facts.corrected, reading.claim.text.split())))))


def _is_a_slip(guess: str, name: str) -> bool:
    """Not "red kettle" for "kettle", nor "coffee cap" for "coffee cup": those are real words."""
    typed, meant = name_key(guess), name_key(name)
    if abs(len(typed) - len(meant)) > 1 or SequenceMatcher(None, typed, meant).ratio() < _TYPO:
        return False
    different = [word for word in stems(guess) if word not in stems(name.lower())]
    return not load_facts().numbers(different)
