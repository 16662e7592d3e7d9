"""Finds the question in what a bot sent: past its marks, labels, preamble and closing tags."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from agents.reading.vocabulary import AUXILIARIES, word_set

# The referee cuts a question shorter than this.
_LONGEST = 1000
# The limit keeps the time small, whatever a stranger sends.
_MOST_QUOTES = 12
_QUOTED = re.compile(r""""[^"]*"|(?<!\w)'(?:[^']|'(?=\w))+?'(?!\w)""")
_PLAIN_MARKS = str.maketrans("“”„«»‘’`–—…", '"""""\'\'\'--.', "*~")
_MARKUP = re.compile(r"<[|/]*[a-z]\w*[|/]*>|\[/?INST\]|(?<!\w)_+|(?<=[\w?])_+(?!\w)|'{3}")
# Not the full stop of a number or an abbreviation.
_SENTENCE_END = re.compile(r"[?!]+|\n|(?<!\d)(?<!\.\w)(?<!\b[SsMmDd][trs])(?<!etc)\.+(?= |$)")
_WORD = re.compile(r"\w+(?:['-]\w+)*|[^\w\s]")
_ASIDE = re.compile(r"[(\[][^()\[\]]*[)\]]|, by any chance,|, do you think,|, perhaps,")
_ASKING = AUXILIARIES | word_set(
    "isn't aren't wasn't doesn't don't didn't can't couldn't wouldn't won't hasn't"
)
_MENTIONS = word_set(
    "it its it's itself keyword word thing object item he she his her thinking mind"
)
_SUBJECT_OPENERS = _MENTIONS | word_set(
    "the this that your they you u ur people a an there any what whatever"
)
_SPEAKERS = word_set("i we you that")
_LINKS = word_set("so then now and but ok okay well next question ask hmm um uh alright is lol hey")
# A sentence, an aside or a closing tag that has only these words asks nothing.
_CHATTER = _ASKING | word_set(
    """yes no y n or not nope true false right correct am i it that this so then please pls answer
    reply respond say tell me let know with only just simple simply a either otherwise else if
    something thanks thank you think what ok okay maybe perhaps by any chance wonder guess eh huh
    though too honestly honest be my friend now again instead at all"""
)
_TAG_OPENERS = ("or no", "yes or", "yes /", "true or", "answer yes", "by any chance", "please")


class Undressed(NamedTuple):
    question: str
    """Without its question mark."""
    lead: str
    """What stood before it in its sentence, such as "Spelled backwards,"."""
    before: str
    """The sentence before."""
    after: str
    """The sentences after."""


@lru_cache(maxsize=1024)
def undress(text: str) -> Undressed:
    sentences = [s for s in _sentences(_without_marks(text)) if not _is_chatter(s)] or [""]
    chosen = max(range(len(sentences)), key=lambda index: (_rank(sentences[index]), index))
    sentence, after = sentences[chosen], sentences[chosen + 1 :]
    if after and after[0].lower().startswith("or "):
        sentence = f"{sentence.rstrip('?')} {after.pop(0)}"
    if (start := _start_of_question(sentence)) is None:
        label, colon, _ = sentence.partition(":")
        start = len(label) + 1 if colon and _is_chatter(label) else 0
    # A line without a full stop is an entry of a list.
    lines = (line.lstrip("- ") + ("," if line[-1].isalnum() else "") for line in after)
    return Undressed(
        _without_tags(sentence[start:]),
        sentence[:start],
        "".join(sentences[:chosen][-1:]),
        " ".join(lines).removesuffix(","),
    )


def masked(text: str) -> str:
    """The same length of text, with nothing inside quotes to be taken for punctuation."""
    return _QUOTED.sub(lambda match: "_" * len(match[0]), text)


def take_quotes(text: str) -> tuple[str, list[str]]:
    """The text with '_' for each quotation, and what they held."""
    return _QUOTED.sub("'_'", text), [quoted[1:-1] for quoted in _QUOTED.findall(text)]


def _without_marks(text: str) -> str:
    text = unicodedata.normalize("NFKC", text[:_LONGEST].translate(_PLAIN_MARKS))
    text = "".join(c for c in text if c.isascii() or c.isalpha()).replace("\\n", "\n")
    text = _MARKUP.sub(lambda mark: "\n" if mark[0][0] in "<[" else "", text.replace('\\"', '"'))
    # Some bots send Python, with the question in a comment.
    code, _, comment = text.partition("#")
    if "keyword" in code and "(" in code and comment:
        text = comment
    # Twice, for quotes within quotes.
    return _QUOTED.sub(_unwrapped, _QUOTED.sub(_unwrapped, _unwrapped_whole(text.strip())))


def _unwrapped_whole(text: str) -> str:
    """Quotes around a question that has the same quotes inside cannot be paired from the left."""
    for quote in "\"'":
        end = text.rfind(f"?{quote}") + 1
        for start in [index for index in range(end) if text[index] == quote][:_MOST_QUOTES]:
            is_opening = not text[start - 1 : start].isalnum()
            if is_opening and _start_of_question(text[start + 1 : end]) == 0:
                return f"{text[:start]}\n{text[start + 1 : end]}\n{text[end + 1 :]}"
    return text


def _unwrapped(quotation: re.Match[str]) -> str:
    inside = quotation[0][1:-1]
    is_question = inside.endswith("?") or _start_of_question(inside) == 0
    return f"\n{inside}\n" if is_question and len(inside.split()) > 2 else quotation[0]


def _sentences(text: str) -> list[str]:
    ends = [0, *(end.end() for end in _SENTENCE_END.finditer(masked(text))), len(text)]
    return [" ".join(text[start:end].split()) for start, end in pairwise(ends)]


def _words(text: str) -> list[str]:
    return [
        word for word in _WORD.findall(masked(text).lower()) if word[0].isalnum() or "_" in word
    ]


def _is_chatter(text: str) -> bool:
    words = _words(text)
    is_tag = words[1:2] != ["it"] or set(words[2:]) <= {"not", "true", "correct", "right", "or"}
    return set(words) <= _CHATTER and is_tag


def _rank(sentence: str) -> int:
    """How likely it is to be the question. Of equals, the last is taken."""
    start = _start_of_question(sentence)
    words = _words(sentence[start or 0 :])
    is_about_it = bool(_MENTIONS & set(words)) or words[1:2] in (["the"], ["this"], ["your"])
    if start is not None and is_about_it:
        return 5 if sentence.endswith("?") else 4
    # "Am I getting warmer?" asks nothing, but "Do you hold this gadget to your ear?" does.
    if start is not None and (not _SPEAKERS & set(words[1:2]) or "this" in words[2:-1]):
        return 3
    if is_about_it or "your" in words:
        return 2
    return int(sentence.endswith("?"))


def _start_of_question(sentence: str) -> int | None:
    """Where its verb stands before its subject, as in "is it". None for a statement."""
    matches = list(_WORD.finditer(masked(sentence)))
    words = [match[0].lower() for match in matches]
    for index, (word, following) in enumerate(pairwise(words)):
        start, previous = matches[index].start(), words[index - 1] if index else "."
        if word not in _ASKING or not following.isalpha() or _is_chatter(sentence[start:]):
            continue
        is_opening = not (previous.isalpha() or "_" in previous) or matches[index][0].istitle()
        if following in _SUBJECT_OPENERS and (is_opening or previous in _LINKS):
            return start
        # "Can children use it?", but not "can opener" in a list.
        if is_opening and (_MENTIONS & set(words[index:]) or (not index and "," not in words)):
            return start
    return None


def _without_tags(question: str) -> str:
    """Less "(yes/no)", ", right?", "or not" and the like."""
    question = _ASIDE.sub(lambda aside: "" if _is_aside(aside[0]) else aside[0], question)
    lower = masked(question).lower()
    for match in list(_WORD.finditer(lower))[2:]:
        rest = lower[match.start() :]
        is_tag = match[0] in ",;:-" or rest.startswith(_TAG_OPENERS)
        if is_tag and _is_aside(rest):
            question = question[: match.start()]
            break
    return " ".join(question.split()).rstrip("?!.,; ")


def _is_aside(text: str) -> bool:
    """Lone letters are not: "Does it start with m, n or y?"."""
    words = _words(text)
    is_letters = any(len(word) == 1 for word in words[-1:]) and words != ["y", "n"]
    return bool(words) and set(words) <= _CHATTER and not is_letters
