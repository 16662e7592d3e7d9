"""Takes a question about meaning apart: its frame, its content, its negation, its alternatives."""

from __future__ import annotations

import re

from keywords.matching import plain

_SUBJECT = r"(?:it|this|they|(?:the|your) (?:secret )?(?:key ?word|word|thing|object|item))"
_IS_IT_A = re.compile(
    rf"(?:is|are|would|could|can|does) {_SUBJECT} (?:\w+ly |often )?(?:be |count as |refer to )?"
    r"(?:(?:considered|classified|described|categorized|called|regarded) (?:as |to be )?)?"
    r"(?:an? |the |some )?(?:(?:specific )?(?:kind|type|sort|form|piece|species|variety) of )?"
    r"(?:an? )?(?P<noun>[\w' -]+)"
)
_COMPARISON = re.compile(
    r"\b(?:(?P<more>bigger|larger|taller|heavier|longer|wider|weighs? more)"
    r"|smaller|lighter|shorter|tinier|weighs? less) than (?:an? |the |your )?(?:average |typical )?"
    r"(?P<noun>[\w' -]+)|\bfit (?:in|inside|into) (?:an? |the |your )?(?P<holder>[\w' -]+)"
)
_NEGATION = re.compile(r"\b(?:not|never)\b ?|\bnon-?(?=\w{4})|(?<=\w)n't\b|(?<=\bcan)not\b")
_ACTS = re.compile(rf"(?:does|can|could|will|would) {_SUBJECT} (?!(?:\w+ly )?(?:be|have)\b)")
_ROLES = [
    re.compile(pattern)
    for pattern in (
        r"\b(related|associated)\b",
        r"\bmade\b",
        r"\b(found|find|see|kept|keep|lives?)\b",
        r"\bused?\b",
        r"^\w+ (you|people|we|a person)\b",
        r"\b(have|contain)\b",
        r"^(does|can|could|will)\b",
        r"\b(an?|kind|type) \w",
        r"",
    )
]
ROLES = len(_ROLES)
_OF_A_SENTENCE = set("is are was were does do did has have it it's its this they you".split())
_PREPOSITIONS = "to of in on at for with from by as".split()
_FRAME = set(
    """is are was does do did can could would it its this that the a an be of to for in on at with
    as by or and keyword word thing object item something considered commonly usually typically
    often mainly mostly primarily generally normally related associated kind type sort piece people
    you your have has some secret we likely one any classified found specific""".split()
)


def in_full(question: str) -> str:
    """A bare "kettle" asks "Is it a kettle?"."""
    words = tidy(question).split()
    is_bare = 0 < len(words) <= 3 and not _OF_A_SENTENCE & set(words)
    return re.sub(r"^(an? )?", "Is it a ", " ".join(words)) + "?" if is_bare else question


def tidy(question: str) -> str:
    """The last sentence that asks something, without examples or instructions."""
    text = re.sub(r"\([^)]*\)|[\"*]", "", plain(question).lower())
    sentences = re.findall(r"[^.?!]*\w[^.?!]*\??", text) or [""]
    asked = next((s for s in reversed(sentences) if s.endswith("?")), sentences[-1])
    asked = re.sub(
        r"^.*?[:,] (?=(is|does|can|would) )|,? (such as|for example|e\.g) .*|, like .*", "", asked
    )
    return " ".join(asked.replace("can't", "cannot").strip(" ?,").split())


def content(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.replace("-", "")) if word not in _FRAME]


def key(text: str) -> str:
    """Equal for two wordings of one question.

    It keeps what tells "Is it a car?" from "Is it related to cars?" and "Is it in a car?", and
    "Can you bite it?" from "Can it bite you?".
    """
    text = text.replace("associated with", "related to")
    words = {word.removesuffix("s") for word in content(text)}
    links = {"related", "in", "on", "have", "has"} & set(text.split())
    acts = {"acts"} if _ACTS.match(text) else set()
    return " ".join(sorted(words and words | links | acts))


def role(text: str) -> int:
    """The part that the keyword plays: "Can you iron it?" is not "Is it made of iron?"."""
    return next(index for index, pattern in enumerate(_ROLES) if pattern.search(text))


def noun_asked(text: str) -> str:
    """The X of "Is it an X?", or ""."""
    return match["noun"].strip("'") if (match := _IS_IT_A.fullmatch(text)) else ""


def comparison(text: str) -> tuple[str, int] | None:
    """What its size is compared with, and 1 if it is said to be the larger, or else -1."""
    match = _COMPARISON.search(text)
    return match and (match["noun"] or match["holder"], 1 if match["more"] else -1)


def affirmed(text: str) -> str | None:
    """The question without its negation, if it has just one."""
    parts = _NEGATION.split(text)
    return "".join(parts) if len(parts) == 2 else None


def alternatives(text: str) -> list[str]:
    """ "Is it made of wood or metal" asks "is it made of wood" and "is it made of metal"."""
    first, *others = re.split(r",? or |, ", text, maxsplit=8) if " or " in text else [text]
    words = first.split()
    last_link = max((i for i, word in enumerate(words[:-1]) if word in _PREPOSITIONS), default=1)
    questions = [first]
    for other in others:
        opening = other.partition(" ")[0]
        is_whole = opening in ("is", "does", "can")
        is_clause = opening in ("used", "found", "made", "related", "associated")
        lead = words[:2] if is_clause else words[: last_link + (opening not in _PREPOSITIONS)]
        questions.append(other if is_whole else " ".join([*lead, other]))
    return questions
