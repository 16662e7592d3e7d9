"""What a clause says of the keyword: repeats, a count, an order, or which letters it has.

A clause with an unmistakable cue ("letter", "alphabet", quoted text) may hold any other words.
Without one, a single unknown word makes it a question about meaning.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from itertools import pairwise
from string import ascii_lowercase

import numpy as np

from agents.reading.vocabulary import ARTICLES
from agents.spelling.clause import ORDERS, Clause, read_clause
from agents.spelling.predicates import (
    Combined,
    Doubtful,
    OneOf,
    Precedes,
    Predicate,
    StartsWith,
    Test,
)
from agents.spelling.tokens import Token

_CLASSES = {"vowel": "aeiou", "consonant": "bcdfghjklmnpqrstvwxyz"}
_UNMISTAKABLE = {"letter", "alphabet", "spelling", "text", "palindrome", *_CLASSES}
_COUNTS = {"more": operator.gt, "fewer": operator.lt, "least": operator.ge, "most": operator.le}
_SUBJECTS = ("keyword", "it", "name", "word")


def parse_clause(text: str) -> Predicate | None:
    clause = read_clause(text)
    is_placed = clause.cues & {"start", "end"} and clause.operands
    is_clear = clause.cues & _UNMISTAKABLE or clause.letters or is_placed
    if "meaning" in clause.cues or not (
        clause.is_plain or is_clear or (clause.is_quoted and clause.cues - {"has"})
    ):
        return None
    if _is_only_stressed(clause, text):
        return None
    for reading in (_repeats, _count, _order, _letters):
        if predicate := reading(clause):
            if "any word" in clause.cues:
                predicate = _for_any_word(predicate)
            negations = sum(token == Token("cue", "not") for token in clause.tokens)
            predicate = Combined(np.logical_not, (predicate,)) if negations % 2 else predicate
            return predicate if _is_beyond_doubt(clause) else Doubtful(predicate)
    return None


def _is_only_stressed(clause: Clause, text: str) -> bool:
    """Whether quotes just mark a word, as in 'Is it an "animal"?' or 'Does it have "wheels"?'."""
    if len(clause.operands) != 1 or len(clause.operands[0]) < 3 or clause.letters:
        return False
    is_about_the_name = clause.word is not None or "name" in clause.texts
    if is_about_the_name or clause.cues - {"has", "not"}:
        return False
    is_of_a_kind = any(f" {article} {quote}" in text for article in ARTICLES for quote in "'\"")
    return is_of_a_kind or not text.startswith(("is the keyword", "is the word"))


def _is_beyond_doubt(clause: Clause) -> bool:
    has_letter = any(len(operand) == 1 for operand in clause.operands)
    if clause.cues & {"alphabet", "spelling", "text"} or clause.letters:
        return True
    if not clause.is_plain:
        return has_letter and bool(clause.cues & {"letter", "start", "end"})
    is_of_a_word = any(len(operand) > 3 for operand in clause.operands)
    return not (is_of_a_word and clause.cues == {"contain"} and "name" not in clause.texts)


def _for_any_word(predicate: Predicate) -> Predicate:
    return Test(lambda keyword: any(map(predicate.holds, keyword.split())))


def _repeats(clause: Clause) -> Predicate | None:
    cues, part = clause.cues, clause.part
    if "palindrome" in cues or cues >= {"same", "backwards"}:
        return Test(lambda keyword: keyword == keyword[::-1])
    if cues >= {"same", "all", "word", "start"}:
        return Test(
            lambda keyword: len({word[0] for word in keyword.split()}) == 1 < len(keyword.split())
        )
    if "same" in cues and (len(clause.letters) == 2 or cues >= {"start", "end"}):
        first, second = clause.letters if len(clause.letters) == 2 else (slice(1), slice(-1, None))
        return Test(lambda keyword: part(keyword)[first] == part(keyword)[second])
    if not cues & {"double", "repeat"} or not (clause.operands or cues & _UNMISTAKABLE):
        return None
    if len(set(spelt := "".join(clause.operands))) > 1 and "or" not in clause.texts:
        return Test(lambda keyword: spelt in part(keyword))
    letters = "".join(re.escape(text) for text in clause.operands if len(text) == 1)
    kind = "".join(_CLASSES[name] for name in cues & _CLASSES.keys())
    pattern = f"([{letters or kind or 'a-z'}])" + (r"\1" if "double" in cues else r".*\1")
    if kind and clause.numbers and "same" not in cues:
        pattern = f"[{kind}]{{{clause.numbers[0]}}}"
    pattern = ("^" if "start" in cues else "") + pattern + ("$" if "end" in cues else "")
    return Test(lambda keyword: bool(re.search(pattern, part(keyword))))


def _count(clause: Clause) -> Predicate | None:
    cues, numbers, operands = clause.cues, clause.numbers, clause.operands
    units = [t.text for t in clause.tokens if t.kind == "cue" and t.text in ("letter", *_CLASSES)]
    unit = next((name for name in (*_CLASSES, "letter", "word") if name in cues), None)
    counted = {b.text for a, b in pairwise(clause.tokens) if a.kind == "number"}
    is_of_the_name = clause.texts & {"keyword", "name", "word"} and clause.is_plain
    if "words" in cues or counted == {"word"}:
        unit = "word"
    elif unit in (None, "word") and "length" in cues and is_of_the_name:
        unit = "letter"
    if clause.letters or cues & {"start", "end"}:
        return None
    compare = next((test for cue, test in _COUNTS.items() if cue in cues), operator.eq)

    def count(keyword: str, what: str | None = unit) -> int:
        text = clause.part(keyword)
        if what == "word":
            return len(text.split())
        return sum(c in _CLASSES[what] if what in _CLASSES else c.isalnum() for c in text)

    if numbers and operands:
        if any(len(text) > 1 for text in operands) or cues & {"before", "after"}:
            return None
        return Test(lambda k: compare(sum(map(clause.part(k).count, operands)), numbers[0]))
    if (
        len(operands) == 1
        and "alphabet" not in cues
        and cues & {"same", *_COUNTS}
        and cues & {"letter", "length"}
    ):
        return Test(lambda keyword: compare(count(keyword, "letter"), count(operands[0], "letter")))
    if unit is None or operands or (numbers and not clause.is_plain and unit not in counted):
        return None
    if cues & {"even", "odd"}:
        return Test(lambda keyword: count(keyword) % 2 == ("odd" in cues))
    if len(numbers) == 2 and clause.texts & {"between", "through", "to"}:
        return Test(lambda keyword: numbers[0] <= count(keyword) <= numbers[1])
    if len(numbers) == len(limits := [t.text for t in clause.tokens if t.text in _COUNTS]) == 2:
        bounds = list(zip(map(_COUNTS.__getitem__, limits), numbers, strict=True))
        return Test(lambda keyword: all(test(count(keyword), number) for test, number in bounds))
    if numbers:
        return Test(lambda keyword: any(compare(count(keyword), number) for number in numbers))
    if cues >= _CLASSES.keys() and cues & {"same", *_COUNTS}:
        first, second = [name for name in units if name in _CLASSES][:2]
        return Test(lambda keyword: compare(count(keyword, first), count(keyword, second)))
    return None


def _order(clause: Clause) -> Predicate | None:
    cues, operands = clause.cues, clause.operands
    if not operands or not (
        cues & {"alphabet", "letter", "start"} or clause.letters or clause.is_quoted
    ):
        return None
    sides = [ORDERS[t.text] for t in clause.tokens if t.kind == "cue" and t.text in ORDERS]
    if (
        sides
        and cues & {"start", "end"}
        and not clause.letters
        and all(len(text) == 1 for text in operands)
    ):
        clause.letters.append(slice(1) if "start" in cues else slice(-1, None))
    subject = clause.subject
    if len(operands) == 2 and len(sides) < 2 and max(map(len, operands)) > 1:
        low, high = sorted(operands)
        if not clause.texts & {"between", "through", "to"}:
            return None
        excluded = operands if "strictly" in clause.texts else []
        return Test(lambda k: low <= subject(k) <= high and subject(k) not in excluded)
    if not sides or len(operands) > 2 or (len(operands) == 2 and len(sides) < 2):
        return None
    kinds = [token.text if token.kind != "operand" else "" for token in clause.tokens]
    cue = max(index for index, text in enumerate(kinds) if text in ORDERS)
    is_reversed = (
        "" not in kinds[cue:] and "inclusive" not in cues and set(kinds[cue:]) & {*_SUBJECTS}
    )
    tests: list[Callable[[str, str], bool]] = []
    for side in sides[-len(operands) :]:
        is_equal_too = "inclusive" in cues or ("" not in kinds[cue:] and not is_reversed)
        is_before = (side == "before") != bool(is_reversed)
        tests.append(
            [[operator.gt, operator.ge], [operator.lt, operator.le]][is_before][is_equal_too]
        )
    if tests == [operator.lt] and clause.is_whole and not clause.letters:
        return Precedes(operands[0])
    join = any if len(tests) == 2 and "or" in clause.texts else all
    return Test(
        lambda k: join(test(subject(k), bound) for test, bound in zip(tests, operands, strict=True))
    )


def _letters(clause: Clause) -> Predicate | None:
    cues, part = clause.cues, clause.part
    classes = [letter for name in sorted(cues & _CLASSES.keys()) for letter in _CLASSES[name]]
    digits = [
        token.text for token in clause.tokens if token.kind == "number" and token.text.isdigit()
    ]
    options = tuple(
        _expanded(clause)
        or classes
        or (digits if clause.letters or cues & {"start", "end"} else [])
    )
    if not options or cues & {*ORDERS, "even", "odd"}:
        return None
    join = any if clause.texts & {"or", "nor"} else all
    if len(clause.letters) == 2 and clause.letters[0].stop != clause.letters[1].start:
        is_paired = len(options) == 2 and join is all  # "Are the first and last letters b and t?"
        wanted = [options[:1], options[1:]] if is_paired else [options, options]
        tests = list(zip(clause.letters, wanted, strict=True))
        return Test(lambda k: join(part(k)[at] in allowed for at, allowed in tests))
    if cues >= {"start", "end"} and not clause.letters:
        first, last = (options[:1], options[1:]) if len(options) == 2 else (options, options)
        return Test(lambda k: join([part(k).startswith(first), part(k).endswith(last)]))
    # "The second and third letters" are one stretch.
    where = slice(clause.letters[0].start, clause.letters[-1].stop) if clause.letters else None
    if where is None and cues & {"start", "end"}:
        width = clause.numbers[0] if clause.numbers and classes else 1
        where = slice(0, width) if "start" in cues else slice(-width, None)
    if where is None:
        if not cues & {"contain", "has", "spelling", "letter", "text"}:
            if clause.word is not None:
                return Test(lambda k: part(k) in options)
            return OneOf(options) if all(len(option) > 1 for option in options) else None
        needs_all = (
            ("all" in cues or "and" in clause.texts)
            and not {"any", "or", "not"} & clause.texts
            and not classes
        )
        return Test(
            lambda keyword: (all if needs_all else any)(o in part(keyword) for o in options)
        )
    if "same" in cues:
        options = tuple(option[where] for option in options)
    elif clause.letters and "ordered" not in cues and len(ascii_lowercase[where]) == 1:
        options = tuple("".join(options))  # "One of the letters in 'clamp'".
    size, is_single = len(ascii_lowercase[where]), all(len(option) == 1 for option in options)
    if size > 1 and is_single:
        if not clause.operands:
            return Test(lambda keyword: set(part(keyword)[where]) <= set(options))
        if len(options) != size or "or" in clause.texts:
            return Test(lambda keyword: not set(part(keyword)[where]).isdisjoint(options))
        options = ("".join(options),)
    if where.start in (0, None):
        if is_single and size == 1 and clause.is_whole:
            return StartsWith(options)
        return Test(lambda keyword: part(keyword).startswith(options))
    if where.stop is None:
        return Test(lambda keyword: part(keyword).endswith(options))
    return Test(lambda keyword: part(keyword)[where] in options)


def _expanded(clause: Clause) -> list[str]:
    """The operands, with "a to c" and "between a and c" spelt out."""
    # "The letters p-a" is a spelling, since a range would run the other way.
    is_backwards = "through" in clause.cues and clause.operands != sorted(clause.operands)
    if "ordered" in clause.cues or (is_backwards and len(clause.operands) == 2):
        return ["".join(clause.operands)] if clause.operands else []
    options: list[str] = []
    is_range = is_between = False
    for token in clause.tokens:
        if token.kind != "operand":
            is_between |= token.text == "between" and len(clause.operands) == 2
            is_range = (
                token.text in ("through", "to")
                or (is_between and token.text == "and")
                or (is_range and token.text in ("the", "letter"))
            )
            continue
        if is_range and options and {options[-1], token.text} <= set(ascii_lowercase):
            low, high = sorted((options[-1], token.text))
            options += [letter for letter in ascii_lowercase if low < letter < high]
        options.append(token.text)
        is_range = False
    return options
