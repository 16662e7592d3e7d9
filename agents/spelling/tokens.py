"""The small vocabulary of spelling questions: cues, operands, numbers, and words to pass over."""

from __future__ import annotations

import re
from string import ascii_lowercase
from typing import NamedTuple

QUOTED = re.compile(r""""[^"]*"|(?<!\w)'(?:[^']|'(?=\w))+?'(?!\w)""")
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
    wrote write down some point exact happen consider try let's
    """.split()
)
_CUE_WORDS = {
    "letter": "letter letters character characters char chars",
    "word": "word words",
    "text": "substring string sequence combination fragment",
    "vowel": "vowel vowels",
    "consonant": "consonant consonants",
    "start": "start starts starting started begin begins beginning initial prefix prefixed "
    "open opens startswith commence commences lead leads",
    "end": "end ends endswith ending suffix finish finishes terminate terminates "
    "conclude concludes close closes",
    "contain": "contain contains containing include includes included feature features "
    "inside within anywhere somewhere present appear appears occur occurs found "
    "find",
    "has": "have has having got with in use uses using need needs require requires take "
    "takes write",
    "before": "before precede precedes preceding earlier smaller prior ahead lower sooner <",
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
    "even": "even",
    "odd": "odd",
    "not": "not never without absent missing lack lacks outside false neither no avoid "
    "avoids exclude excludes free",
    # Whatever else it says, such a question is about the thing and not its name.
    "meaning": "shape shaped printed print engraved displayed display displays resemble "
    "resembles looks vitamin vitamins keys logo symbol teach teaches mail "
    "envelope stamped painted sign sound sounds syllable syllables rhyme rhymes "
    "mean means abbreviation abbreviated hold holds store stores type onit "
    "backwards backward reversed category categories",
}
_CUES = {word: cue for cue, words in _CUE_WORDS.items() for word in words.split()}
_NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty""".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_END_OF_ALPHABET = re.compile(r"\b(first|last) (\w+) letters (of|in) the (english )?alphabet")
_CONNECTORS = "or|and|nor|to|through|thru"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"n't\b|\b(other than|anything but|except( for)?|apart from"
        r"|different from|differ from|none of)\b": " not",
        r"\b(ignoring|regardless of) \w+|case-insensitive\w*|\bin (any"
        r"|either) order\b|(\w+ )?or not\b": "",
        r"\bin (that|this|the same)( exact)? order\b": "ordered",
        r"\b(comes?|appears?|listed|be|sorts?) first\b(?! letter)": "before",
        r"\bthe (five|5) vowels\b": "vowel",
        r"\b(any|a|some|same) letter\b.*\b(more than once|twice|multiple times)": "repeated letter",
        r"\b(right|just|immediately) after the first( one| letter)?": "second letter",
        r"\b(right|just|immediately) before the last( one| letter)?": "second last letter",
        r"\b(second|first|last) one(?= (start|begin|end|contain|have))": r"\1 word",
        r"\b(less|fewer|shorter) than or equal to(?= \d)": "most",
        r"\b(more|greater|longer) than or equal to(?= \d)": "least",
        r"(?<=word),? with no spaces": "",
        r"\bclos\w+ to the (front|start|beginning)\b": "before",
        r"\bclos\w+ to the (back|end)\b": "after",
        r"\blen\b": "length letters",
        r"<=(?= ?\d)": "most",
        r">=(?= ?\d)": "least",
        r"<(?= ?\d)": "fewer",
        r">(?= ?\d)": "more",
        r"\b(further|farther)( along| down| on)?": "after",
        r"\b(filed|listed|indexed|found) under\b": "start with",
        r"\b(all|every|each)\b.*\bletters?\b.*\b(different|unique|distinct"
        r"|only once)": "no repeated letter",
        r"\blooks? like\b": "resembles",
        r"\b(from )?a( to |-)z\b|\b(letter by letter|in (alphabetical|dictionary) order)": "abc",
        r"\b(would|if|do|can|should|could|will|when|did) i\b|\bi'\w+|^i (?=\w\w)": "",
        r"\b(first|1st|earlier|early|front) half\b": "a-m",
        r"\b(second|2nd|later|latter|last|back) half\b": "n-z",
        r"\b(at least |any )?one of\b": "any",
        r"\bpenultimate\b|\blast but one\b|\bnext[- ]to[- ]last\b": "second last",
        r"\b(\w+)[- ](to[- ]|from[- ](the )?)?last\b": r"\1 last",
        r"\b(\w+) (letter|character) from the end\b": r"\1 last \2",
        r"\b(?:(?:letter|character) (?:number |#)|(?:letter (?:at"
        r"|in) )?position )(\d+)": r"\1th letter",
        r"\b(at|on|equal to|same as) or\b|\bor (equal to|at|on)\b"
        r"|\bor (any|a) letter(?= (before|after))": "orequal",
        r"\b(back[- ]to[- ]back|side by side|next to each other)\b": "double",
        r"\b(no|not) (more|longer) than\b|\bup to(?= \w+ (letter|char|word|vowel))": "most",
        r"\b(no|not) (fewer|less|shorter) than\b": "least",
        r"\b(multiple|several|multi)[- ]": "more than one ",
        r"\bor (more|longer|above)\b": "least",
        r"\bor (fewer|less|shorter|under)\b": "most",
        r"\b(an? )?single[- ](?=word|vowel)": "one ",
        r"\b(\w+)-(letter|word|character)\b": r"\1 \2",
        r"\bnumber of words\b|\bword count\b": "wordcount",
        r"\b(immediately |directly )?followed by\b": "ordered",
        r"(?<='_')s\b": "",
        r"\bonce\b": "one",
        r"\btwice\b": "two",
        r"\bfinal\b": "last",
        r"\bon it\b": "onit",
        r"\b(\w)'s\b": r"\1",
        r"(?<=\w)'s\b": "",
        r"\b(\w)-(\w)-(\w)\b": r"\1, \2, \3, ordered",
        r"\b(\w) ?- ?(\w)\b": r"\1 through \2",
        # The article, not the letter.
        r"\ba (?=vowel|consonant|letter|'|\w\W*$)": "",
        rf"(?<!\ban )(?<!letter )\ba (?='|(?!(?:{_CONNECTORS}|in|as|at)\b)\w\w|\w\b(?! \w\b))": "",
    }.items()
]


class Token(NamedTuple):
    kind: str
    """ "cue", "operand", "number", "place" (an ordinal, as an index), "filler" or "unknown"."""
    text: str
    value: int = 0


def tokenize(text: str) -> list[Token]:
    literals = [quoted[1:-1] for quoted in QUOTED.findall(text)]
    text = QUOTED.sub("'_'", text)
    text = _END_OF_ALPHABET.sub(_as_range, text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    is_about_the_name = bool(re.search(r"word|name|spell|contain", text))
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


def _classify(word: str, previous: str, is_about_the_name: bool) -> Token:
    if word in ("last", *_ORDINALS):
        return Token("place", word, -1 if word == "last" else _ORDINALS.index(word))
    if ordinal := re.fullmatch(r"([1-9][0-9]?)(st|nd|rd|th)", word):
        return Token("place", word, int(ordinal[1]) - 1)
    if word in ("position", "place", "spot"):
        is_counted = _classify(previous or "it", "", False).kind == "place"
        return Token("cue", "letter") if is_counted else Token("filler", word)
    if word in _CUES:
        return Token("cue", _CUES[word])
    is_digits = re.fullmatch(r"[0-9]{1,3}", word)
    if word in _NUMBERS or (is_digits and previous not in ("letter", "an")):
        return Token("number", word, int(word) if is_digits else _NUMBERS.index(word))
    if len(word) == 1 or is_digits or word[0] == "-":
        return Token("operand", word.lstrip("-"))
    if word in ("space", "spaces", "hyphen") and is_about_the_name:
        return Token("operand", "-" if word == "hyphen" else " ")
    return Token("filler" if word in FILLER else "unknown", word)
