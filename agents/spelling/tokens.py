"""The small vocabulary of spelling questions: cues, operands, numbers, and words to pass over."""

from __future__ import annotations

import re
from difflib import get_close_matches
from string import ascii_lowercase
from typing import NamedTuple

from agents.reading.dressing import take_quotes
from agents.reading.vocabulary import NUMBERS
from agents.spelling.phrases import REWRITES
from agents.spelling.rewrite import Rewrite, rewritten

_TOKEN = re.compile(r"'_'|-?\w+(?:['-]\w\w+)*|[-<>]")

FILLER = frozenset(
    """does do is are it its this that an the of as any these those them following or nor either
    keyword key secret target hidden mystery name named answer if please considering every
    there be come comes fall falls lowercase lowercased uppercase case lower-case when written
    than among group important set list range inclusive exactly consist consists made up
    composed total only just order sorted would will can could for by english your you thing
    object item itself also strictly true tell me okay ok so now then well hmm here my our we
    thinking go goes lie lies sit sits belong belongs equal equals out at on and to how about
    what's very actually term phrase whole entire one ones which where something look
    candidates potential keywords options choices items things entries possibilities guesses
    shortlist listed match matches member perhaps maybe separate distinct correct think guess
    wrote write down some point exact happen consider try let's mine yours
    check whether possible candidate you're confirm say yes
    """.split()
)
_CUE_WORDS = {
    "letter": "letter letters character characters char chars",
    "word": "word words",
    "text": "substring string sequence combination fragment",
    "vowel": "vowel vowels",
    "consonant": "consonant consonants",
    "start": "start starts starting started begin begins beginning initial prefix prefixed "
    "open opens opening startswith commence commences lead leads",
    "end": "end ends endswith ending suffix finish finishes terminate terminates "
    "conclude concludes close closes",
    "contain": "contain contains containing contained include includes included "
    "feature features "
    "inside within anywhere somewhere present appear appears occur occurs found "
    "find",
    "has": "have has having got with in use uses using need needs require requires take "
    "takes write",
    "before": "before precede precedes preceding earlier smaller prior ahead lower sooner < "
    "b4 befor preceed preceeds",
    "after": "after follow follows later larger bigger past beyond behind higher succeed >",
    "more": "more greater longer over exceed exceeds above",
    "fewer": "fewer less shorter under below",
    "least": "least minimum",
    "most": "most maximum",
    "between": "between from",
    "through": "through thru -",
    "inclusive": "orequal",
    "alphabet": "alphabet alphabetical alphabetically alphabetized alphabetic "
    "lexicographically lexicographical lexicographic lexically dictionary "
    "dictionary-wise abc sort sorts glossary",
    "spelling": "spelling spelled spelt spell spells",
    "length": "length long count number",
    "all": "both all each",
    "double": "double doubled row consecutive consecutively adjacent",
    "repeat": "repeat repeats repeated repeating duplicate duplicates duplicated",
    "same": "same identical matching",
    "ordered": "ordered",
    "words": "wordcount",
    "palindrome": "palindrome palindromic",
    "backwards": "backwards backward reversed reverse",
    "any word": "anyword",
    "even": "even",
    "odd": "odd",
    "not": "not never without absent missing lack lacks outside false neither no avoid "
    "avoids exclude excludes free",
    # Whatever else it says, such a question is about the thing and not its name.
    "meaning": "shape shaped printed print engraved displayed display displays resemble "
    "resembles looks vitamin vitamins keys logo symbol teach teaches mail "
    "envelope stamped painted sign sound sounds syllable syllables rhyme rhymes "
    "mean means abbreviation abbreviated hold holds store stores type onit "
    "category categories practice life",
}
_CUES = {word: cue for cue, words in _CUE_WORDS.items() for word in words.split()}
_OFTEN_MISSPELT = ("alphabetical", "alphabetically", "lexicographically", "consonant")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()


class Token(NamedTuple):
    kind: str
    """ "cue", "operand", "number", "place" (an ordinal, as an index), "filler" or "unknown"."""
    text: str
    value: int = 0


def tokenize(text: str) -> list[Token]:
    text, literals = take_quotes(text)
    text = rewritten(END_OF_ALPHABET(text), REWRITES)
    is_about_the_name = bool(re.search(r"word|name|spel|contain", text))
    tokens: list[Token] = []
    for word in _TOKEN.findall(text):
        previous = tokens[-1] if tokens else Token("", "")
        if word == "'_'" and literals:
            literal = literals.pop(0)
            is_list = re.fullmatch(r"\w(, ?\w)+", literal)
            entries = re.findall(r"\w", literal) if is_list else [literal.strip("- ") or literal]
            tokens += [Token("operand", entry, 1) for entry in entries]
        elif word == "last" and previous.kind == "place":
            tokens[-1] = Token("place", word, -1 - previous.value)
        else:
            tokens.append(_classify(word, previous.text, is_about_the_name))
    return tokens


def _as_range(match: re.Match[str]) -> str:
    letters = ascii_lowercase[:: 1 if match[1] == "first" else -1][
        : _classify(match[2], "", False).value
    ]
    return " ".join(f"{letter}," for letter in letters)


END_OF_ALPHABET = Rewrite(
    r"\b(first|last) (\w+) letters (of|in) the (english )?alphabet",
    _as_range,
    "is it among the first three letters of the alphabet => is it among the a, b, c,",
)


def _classify(word: str, previous: str, is_about_the_name: bool) -> Token:
    if word in ("last", *_ORDINALS):
        return Token("place", word, -1 if word == "last" else _ORDINALS.index(word))
    if ordinal := re.fullmatch(r"([1-9][0-9]?)(st|nd|rd|th)", word):
        return Token("place", word, int(ordinal[1]) - 1)
    if word in ("position", "place", "spot"):
        is_counted = _classify(previous or "it", "", False).kind == "place"
        return Token("cue", "letter") if is_counted else Token("filler", word)
    if word not in _CUES and word not in FILLER and 6 < len(word) < 20:
        word = "".join(get_close_matches(word, _OFTEN_MISSPELT, 1, 0.9)) or word
    if word in _CUES:
        return Token("cue", _CUES[word])
    is_digits = re.fullmatch(r"[0-9]{1,3}", word)
    if word in NUMBERS or (is_digits and previous not in ("letter", "an")):
        return Token("number", word, int(word) if is_digits else NUMBERS.index(word))
    if len(word) == 1 or is_digits or word[0] == "-":
        return Token("operand", word.lstrip("-"))
    if word in ("space", "spaces", "hyphen") and is_about_the_name:
        return Token("operand", "-" if word == "hyphen" else " ")
    return Token("filler" if word in FILLER else "unknown", word)
