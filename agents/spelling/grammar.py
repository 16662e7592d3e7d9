"""Reads a question as one about spelling: a standard wording, a list, or clauses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from agents.reading.dressing import Undressed, masked, take_quotes, undress
from agents.reading.vocabulary import PREPOSITIONS, word_set
from agents.spelling.clause import read_clause
from agents.spelling.predicates import (
    Combined,
    Doubtful,
    Handshake,
    LastWordIn,
    OneOf,
    Precedes,
    Predicate,
    StartsWith,
)
from agents.spelling.readings import parse_clause
from agents.spelling.rewrite import Rewrite, rewritten
from agents.spelling.tokens import tokenize

_STANDARD = re.compile(
    r'does the keyword \(in lowercase\) precede "(?P<pivot>[^"]*)" in alphabetical order\?'
    r"|is (the (?P<part>last word|first letter) of )?the keyword one of the following\? "
    r'(?P<entries>[^?"]+)\?( (answer no unless|if it is not)[^?]*)?'
)
_HANDSHAKE = re.compile(
    r"(is (it|this|the keyword)|are you) \W?agent (alpha|llama|meta)\W*"
    r"|are (we|you) playing (20|twenty) questions"
)
# These come before the question is split into clauses.
REWRITES = [
    Rewrite(
        r"""(["'][^"']*["']) ?<(=?) ?(?:the )?(?:key)?word ?(<=? ?["'])""",
        r"it >\2 \1 and is it \3",
        "is 'cat' < keyword < 'dog' => is it > 'cat' and is it < 'dog'",
    ),
    Rewrite(
        r"(\w[- ]letters?(?: long| word)|\d letters|(?:single|one|two)[- ]word(?: \w+)??),? "
        r"(?:that |which )?"
        r"(?=(?:start|begin|end|contain)\w* |with (?!no spaces))",
        r"\1 and does it ",
        "a five-letter word starting with c => a five-letter word and does it starting with c",
    ),
    # What a question adds about how to count.
    Rewrite(
        r"\b(like|such as|for example|e\.g\.),? ['\"].*|,? \(?i\.e\..*|\band/(?=or\b)"
        r"|\(?\b(not )?(counting|starting from|ignoring|excluding|including) (from )?"
        r"(repeat\w*|duplicates|spaces|y|1|one|both( ends)?)\b\)?|\(\w+ letter is \w+ 1\)",
        "",
        "does it have 9 letters (not counting spaces) => does it have 9 letters",
    ),
]
_LIST_OPENING = re.compile(
    r"[:?]|\b(?:potential keywords|one of|any of|none of|among|out of|the words)\b|[\[({]| - "
)
_LIST_CLOSING = re.compile(r"[?\])}]|\.( |$)|[,;-] (?=(is|does|could)\b)|$")
_LIST_WORDS = re.compile(
    r"one of|any of|none of|among|list|set|keywords|candidates|following|these|those| in "
)
_JOINT = re.compile(r",? (and|or|nor|but|while|yet) ")
_OWN_VERB = re.compile(
    r"(also |then |it |not )*(does|do|is|are|end|start|begin|finish|contain|include|ha[sv]|come|"
    r"preced|sort|consist|lack|no[t ]|\w+ than|at least|exactly|its"
    r"|the (first|last|second|word|keyword))"
)
_VERBS = re.compile(r"\b(?:contain|include|have|start|begin|end|alphabet|dictionary)\w*")
_PREMISES = word_set("since because as given now knowing")
_BACK_REFERENCES = word_set("them those these mine following group set list range")
_POINTING = ("that letter", "that word", "that one", "before it", "after it", "precede it", "on it")
# Up to so many bare words may be kinds, not candidates: "Is it one of these: tool, toy?". Chosen.
_FEW_KINDS = 5
_OF_MEANING_TOO = word_set("has not meaning before after more fewer contain")
_OF_CANDIDATES = ("word", "candidate", "list", "guess", "option", "set")


@lru_cache(maxsize=1024)
def parse(question: str) -> Predicate | None:
    """None if the question is about meaning. The text is only ever read, never evaluated."""
    if standard := _STANDARD.fullmatch(question.lower()):
        return _of_standard(standard)
    asked = Undressed(*map(_normal, undress(question)))
    if standard := _STANDARD.match(f"{asked.question}? {asked.after}?"):
        return _of_standard(standard)
    if _HANDSHAKE.fullmatch(asked.question):
        return Handshake()
    whole = f"{asked.lead} {asked.question}? {asked.after}"
    lists = (f"{asked.question}? {asked.after}", whole, f"{asked.before} {whole}")
    found = (*map(_parse_list, lists), *map(_parse_sentence, _with_context(asked)))
    return next(filter(None, found), None)


def is_of_meaning(text: str) -> bool:
    """Whether it has a word that no question about spelling would, and none that only they do."""
    clause = read_clause(text.lower())
    return not (
        clause.is_plain or clause.operands or clause.letters or clause.cues - _OF_MEANING_TOO
    )


def is_whole_clause(text: str) -> bool:
    """Whether it asks about spelling by itself, beyond doubt."""
    predicate = parse_clause(text.lower())
    return predicate is not None and not isinstance(predicate, Doubtful | OneOf)


def parse_standard(question: str) -> Predicate | None:
    """Only the wordings that other entrants' rules match."""
    predicate = parse(question)
    return predicate if getattr(predicate, "wording", "").lower() == question.lower() else None


def _of_standard(match: re.Match[str]) -> Predicate:
    if match["pivot"] is not None:
        return Precedes(match["pivot"])
    entries = tuple(_entries(match["entries"]))
    if match["part"] == "first letter":
        return StartsWith(tuple(re.findall(r"\b\w\b", match["entries"])) or ("?",))
    return LastWordIn(entries) if match["part"] else OneOf(entries)


def _normal(text: str) -> str:
    return " ".join(rewritten(text.lower(), REWRITES).split())


def _with_context(asked: Undressed) -> Iterator[str]:
    """The question, then with what it may lean on. "Spelled backwards, ..." comes first."""
    question, lead, before, after = asked
    says = {token.text if token.kind == "cue" else token.kind for token in tokenize(lead)}
    is_premise = bool(_PREMISES & set(lead.split()[:1])) or lead.startswith(("it ", "it's ", "we "))
    is_label = len(lead.split()) < 2 or (lead.endswith(":") and "letter" not in says)
    is_placed = "place" in says and says & {"letter", "word"}
    if (is_placed or says & {"operand", "alphabet", "backwards"}) and not (is_premise or is_label):
        yield f"{lead} {question}"
    yield question
    if _BACK_REFERENCES & set(question.split()) or question.endswith(_POINTING):
        yield f"{question}? {after}"
        for earlier in (lead, before):
            yield " ".join([question, *(f'"{quoted}"' for quoted in take_quotes(earlier)[1])])
            yield f"{earlier} {question}"


def _parse_sentence(text: str, joints_left: int = 4) -> Predicate | None:
    """The limits keep the time small, whatever a stranger sends."""
    for joint in list(_JOINT.finditer(masked(text)))[: 12 if joints_left else 0]:
        if _OWN_VERB.match(text, joint.end()) and (left := parse_clause(text[: joint.start()])):
            rest = text[joint.end() :]
            # It may lean on the first clause: "contains an a but not an e".
            verb = "".join(_VERBS.findall(text[: joint.start()])[-1:])
            right = next(
                filter(
                    None, (_parse_sentence(t, joints_left - 1) for t in (rest, f"{verb} {rest}"))
                ),
                None,
            )
            operation = np.logical_or if joint[1] == "or" else np.logical_and
            if right and joint[1] == "nor":
                right = Combined(np.logical_not, (right,))
            return right and Combined(operation, (left, right))
    return parse_clause(text)


def _parse_list(text: str) -> Predicate | None:
    """Candidates, in a frame that asks nothing but whether the keyword is among them."""
    if " 1. " in text or " 1) " in text:
        text = re.sub(r" \d+[.)] ", ", ", text)
    for opening in reversed(list(_LIST_OPENING.finditer(masked(text)))[:8]):
        closing = _LIST_CLOSING.search(masked(text), opening.end())
        end = closing.start() if closing else len(text)
        entries, frame = (
            _entries(text[opening.end() : end]),
            f"{text[: opening.end()]} {text[end:]}",
        )
        is_marked = len(opening[0].strip()) == 1 or "keywords" in opening[0]
        # "Is it one of the following: a tool or an animal?" is about meaning.
        kinds = sum(bool(re.match(r"(an?|like|such|your|the \w+s) ", entry)) for entry in entries)
        if re.search(r"\bletters?\b", text[opening.end() : end]) and not is_marked:
            continue
        if len(entries) < 2 - is_marked or kinds >= (len(entries) if is_marked else 1):
            continue
        tokens = [
            token
            for token in tokenize(re.sub(r"\bi have\b| on it|below is", " in", frame))
            if token.kind not in ("filler", "number")
        ]
        cues = [token.text if token.kind == "cue" else "?" for token in tokens]
        if _LIST_WORDS.search(frame) and set(cues) <= {"word", "has", "contain", "not", "between"}:
            is_inside = re.search(
                r"(?<!\bi )\b(contain|include|have|has|use)s? (?!the (\w+ ?)?word\b)", frame
            )
            if is_inside or all(len(entry) == 1 for entry in entries[:-1] or entries):
                return None
            if _may_be_kinds(text[: opening.end()], frame, text[opening.end() : end], entries):
                return None
            listed = OneOf((*entries, *entries[-1].split(" and ")))
            return Combined(np.logical_not, (listed,)) if "not" in cues else listed
    return None


def _may_be_kinds(opening: str, frame: str, listing: str, entries: list[str]) -> bool:
    """ "Is it made of one of these: ..." is about meaning, and so is a short list of bare words."""
    before = opening.partition(" one of")[0].partition(" any of")[0].split()
    if len(before) < len(opening.split()) and PREPOSITIONS - {"in", "among"} & set(before[-1:]):
        return True
    is_of_candidates = any(word in frame.replace("the keyword", "") for word in _OF_CANDIDATES)
    return len(entries) <= _FEW_KINDS and not is_of_candidates and masked(listing) == listing


def _entries(text: str) -> list[str]:
    # An "and" separates only after a comma or a quote: "salt and pepper" is one entry.
    pieces = re.split(r"""[,;/|](?: ?(?:or|and) )?| or |(?<=["']) and """, text)
    return [entry for piece in pieces if (entry := piece.strip(" \"'[](){}-"))]
