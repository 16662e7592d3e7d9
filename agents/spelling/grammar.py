"""Finds the spelling question in a text: past any preamble, and across "and" and "or"."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

import numpy as np

from agents.spelling.predicates import Combined, Handshake, LastWordIn, OneOf, Precedes, Predicate
from agents.spelling.readings import parse_clause
from agents.spelling.tokens import QUOTED, tokenize

_STRAIGHT_QUOTES = str.maketrans("“”„«»‘’`–", '"""""\'\'\'-', "*")
_STANDARD_ORDER = re.compile(
    r'does the keyword \(in lowercase\) precede "([^"]*)" in alphabetical order\?'
)
_STANDARD_LIST = re.compile(r"is the keyword one of the following\? ([^?\"]+)\?")
_STANDARD_LAST_WORD = re.compile(
    r"is the last word of the keyword one of the following\? ([^?\"]+)\?"
)
_HANDSHAKE = re.compile(
    r"(is (it|this|the keyword)|are you) agent (alpha|llama|meta)\W*"
    r"|are (we|you) playing (20|twenty) questions\W*"
)
_ASIDES = re.compile(
    # Some bots send Python, with the question in a comment.
    r"^[^#]*\bkeyword\b[^#]*#(?!\d)|^(q|question|round) ?\d*[:.] "
    r"|(please )?((answer|reply|respond|say)( with| only"
    r"| just)* )?['\"]?yes['\"]?( or |/)['\"]?no\b['\"]?"
    r"|\b(answer|reply|say) yes\b.{0,20}\bno\b|\b(like|such as|for example|e\.g\.),? ['\"][^?]*"
    r"|\(?\b(not )?(counting|starting from|ignoring|excluding|including) (from )?"
    r"(repeat\w*|duplicates|spaces|y|1|one|both( ends)?)\b\)?|, \w+ or not\b"
    r"|,? \(?i\.e\.[^?]*|true or false|\band/(?=or\b)|\b(answer|reply|say) yes (?=if)"
    r"|,? otherwise( answer| say)? no\b|, (is|does)n't it(?=\?)|\(\w+ letter is \w+ 1\)"
    r"|^(i have|below is|here is) a (?=(short)?list\b)"
)
_BOLD = re.compile(r"\*\*(\w+( \w+)?)\*\*(?=[?.,]|$| (in|alphabetically)\b)")
_CHAIN = re.compile(r"""(["'][^"']*["']) ?<(=?) ?(?:the )?(?:key)?word ?(<=? ?["'])""")
# The "and" that "a five-letter word starting with c" leaves out.
_SILENT_AND = re.compile(
    r"(\w[- ]letters?(?: long| word)|\d letters|(?:single|one|two)[- ]word(?: \w+)??),? "
    r"(?:that |which )?"
    r"(?=(?:start|begin|end|contain)\w* |with (?!no spaces))"
)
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
_PREAMBLE = re.compile(r"^.*(?:[,;:]| -) (?=(?:is|does|do|are|would|can|will)\b)")
_PREMISE = re.compile(r"(since|because|as|given|now that|knowing)\b")
_TAG = re.compile(r"(am i|is (that|this) )?\s*(right|correct|true)\W*|(do they|does it|is it)\W*")
_BACK_REFERENCE = re.compile(
    r"\b(them|those|these|mine|following|this (\w+ )?(group|set|list)"
    r"|(before|after|on|precede|follow) it|is it in the"
    r"|that (letter|word|range|set|list|one))\b"
)


@lru_cache(maxsize=1024)
def parse(question: str) -> Predicate | None:
    """None if the question is about meaning. The text is only ever read, never evaluated."""
    if standard := _STANDARD_ORDER.fullmatch(question.lower()):
        return Precedes(standard[1])
    if standard := _STANDARD_LIST.fullmatch(question.lower()):
        return OneOf(tuple(_entries(standard[1])))
    if standard := _STANDARD_LAST_WORD.fullmatch(question.lower()):
        return LastWordIn(tuple(_entries(standard[1])))
    text = _BOLD.sub(r'"\1"', unicodedata.normalize("NFKC", question)[:1000])
    text = text.translate(_STRAIGHT_QUOTES).lower()
    text = _SILENT_AND.sub(r"\1 and does it ", _CHAIN.sub(r"it >\2 \1 and is it \3", text))
    text = " ".join(_ASIDES.sub("", " ".join(text.replace("\n", " . ").split())).split())
    if _HANDSHAKE.fullmatch(text):
        return Handshake()
    # A list may follow a preamble, or be one.
    if listed := _parse_list(text) or _parse_list(text.partition(". ")[2]):
        return listed
    ends = [0, *(match.end() for match in re.finditer(r"[.?!] ", _masked(text))), len(text)]
    sentences = [text[start:end] for start, end in pairwise(ends)]
    # Only the last question counts. Its operands may stand in the sentence after it, or before.
    asking = [index for index, text in enumerate(sentences) if re.search(r"\w.*\?", _masked(text))]
    for index in asking[-1:] or range(len(sentences))[:12]:
        before, own, after = (
            "".join(sentences[max(i, 0) : i + 1]) for i in (index - 1, index, index + 1)
        )
        readings = [own]
        if _BACK_REFERENCE.search(own):
            readings += [own + after, " ".join([own, *QUOTED.findall(before)]), before + own]
        if _TAG.fullmatch(own):
            readings += [before.partition(": ")[2], before]
        if preamble := _PREAMBLE.match(_masked(own)):
            says = {t.text if t.kind == "cue" else t.kind for t in tokenize(own[: preamble.end()])}
            is_idle = not says & {"operand", "place", "alphabet", "not", "backwards"}
            is_idle |= bool(_PREMISE.match(own))
            readings.insert(0 if is_idle else len(readings), own[preamble.end() :])
        for reading in readings:
            if found := _parse_sentence(reading):
                return found
    return None


def parse_standard(question: str) -> Predicate | None:
    """Only the wordings that other entrants' rules match."""
    predicate = parse(question)
    return predicate if getattr(predicate, "wording", "").lower() == question.lower() else None


def _parse_sentence(text: str, joints_left: int = 4) -> Predicate | None:
    """The limits keep the time small, whatever a stranger sends."""
    for joint in list(_JOINT.finditer(_masked(text)))[: 12 * bool(joints_left)]:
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
    text = (
        re.sub(r"( \.)? (\d+[.)]|(?<=\. )-) ", ", ", text)
        if re.search(r" 1[.)] |\. - ", text)
        else text
    )
    for opening in reversed(list(_LIST_OPENING.finditer(_masked(text)))[:8]):
        closing = _LIST_CLOSING.search(_masked(text), opening.end())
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
            for token in tokenize(re.sub(r"\bi have\b| on it", " in", frame))
            if token.kind not in ("filler", "number")
        ]
        cues = [token.text if token.kind == "cue" else "?" for token in tokens]
        if _LIST_WORDS.search(frame) and set(cues) <= {"word", "has", "contain", "not", "between"}:
            is_inside = re.search(
                r"(?<!\bi )\b(contain|include|have|has|use)s? (?!the (\w+ ?)?word\b)", frame
            )
            if is_inside or all(len(entry) == 1 for entry in entries[:-1] or entries):
                return None
            listed = OneOf((*entries, *entries[-1].split(" and ")))
            return Combined(np.logical_not, (listed,)) if "not" in cues else listed
    return None


def _entries(text: str) -> list[str]:
    # An "and" separates only after a comma or a quote: "salt and pepper" is one entry.
    pieces = re.split(r"""[,;/|](?: ?(?:or|and) )?| or |(?<=["']) and """, text)
    return [entry for piece in pieces if (entry := piece.strip(" \"'[](){}"))]


def _masked(text: str) -> str:
    """The same length of text, with nothing inside quotes to be taken for punctuation."""
    return QUOTED.sub(lambda match: "_" * len(match[0]), text)
