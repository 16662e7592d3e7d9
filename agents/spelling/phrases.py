"""Rewrites set phrases as the single words that tokens.py knows, from the top down.

Quoted text has already been replaced by '_'.
"""

from __future__ import annotations

import re

from agents.spelling.rewrite import Rewrite


def _as_place(index: re.Match[str]) -> str:
    place = int(index[1])
    return f"{place + 1}th letter" if place >= 0 else f"{-place}th last letter"


_CODE = [Rewrite(r"\w+\[(-?[0-9]{1,2})\]", _as_place, "is keyword[3] e => is 4th letter e")]
_NEGATIONS = [
    Rewrite(
        r"n't\b|\b(other than|anything but|except( for)?|apart from|differ(ent)? from"
        r"|none of)\b(?! each)",
        " not",
        "it doesn't start with b => it does not start with b",
    ),
]
_ASIDES = [
    Rewrite(
        r"\b(ignoring|regardless of) \w+|case-insensitive\w*|\bin (any|either) order\b",
        "",
        "does it start with b, ignoring case => does it start with b,",
    ),
    Rewrite(
        r"\b(upper|lower)( ?case)? or (upper|lower) ?case\b|\brather than (an? )?\w+",
        "",
        "does it start with b, upper or lower case => does it start with b,",
    ),
    Rewrite(
        r"(\w+ )?or not\b|(?<=word),? with no spaces",
        "",
        "say whether or not it has b => say it has b",
    ),
    Rewrite(
        r"\b(would|if|do|can|should|could|will|when|did) i\b|\bi'\w+|^i (?=\w\w)",
        "",
        "would i find it before '_' => find it before '_'",
    ),
    Rewrite(r"\bi (?=need|must|am\b)", "", "now i need a letter => now need a letter"),
]
_REPEATS = [
    Rewrite(
        r"\b(any|a|some|same) letter\b.*\b(more than once|twice|multiple times)",
        "repeated letter",
        "does any letter appear more than once => does repeated letter",
    ),
    Rewrite(
        r"\b(all|every|each)\b.*\bletters?\b.*\b(different|unique|distinct|only once)"
        r"( from each other)?",
        "no repeated letter",
        "are all its letters different => are no repeated letter",
    ),
    Rewrite(
        r"\b(back[- ]to[- ]back|side by side|next to each other)\b",
        "double",
        "does it have two e's side by side => does it have two e's double",
    ),
]
_COUNTS = [
    Rewrite(
        r"\b(less|fewer|shorter) than or equal to(?= \d)|<=(?= ?\d)",
        "most",
        "is its length less than or equal to 5 => is its length most 5",
    ),
    Rewrite(
        r"\b(more|greater|longer) than or equal to(?= \d)|>=(?= ?\d)",
        "least",
        "is its length >= 5 => is its length least 5",
    ),
    Rewrite(r"<(?= ?\d)", "fewer", "is its length < 5 => is its length fewer 5"),
    Rewrite(r">(?= ?\d)", "more", "is its length > 5 => is its length more 5"),
    Rewrite(
        r"\b(no|not) (more|longer) than\b|\bup to(?= \w+ (letter|char|word|vowel))",
        "most",
        "does it have no more than 5 letters => does it have most 5 letters",
    ),
    Rewrite(
        r"\b(no|not) (fewer|less|shorter) than\b",
        "least",
        "does it have no fewer than 5 letters => does it have least 5 letters",
    ),
    Rewrite(
        r"\bor (more|longer|above)\b",
        "least",
        "does it have 5 letters or more => does it have 5 letters least",
    ),
    Rewrite(
        r"\bor (fewer|less|shorter|under)\b",
        "most",
        "does it have 5 letters or fewer => does it have 5 letters most",
    ),
    Rewrite(r"\blen\b", "length letters", "is its len 5 => is its length letters 5"),
    Rewrite(
        r"\bthe (five|5) vowels\b",
        "vowel",
        "does it start with any of the five vowels => does it start with any of vowel",
    ),
    Rewrite(
        r"\b(at least |any )?one of\b",
        "any",
        "does it start with one of b, c => does it start with any b, c",
    ),
    Rewrite(
        r"\b(multiple|several|multi)[- ]",
        "more than one ",
        "is it multi-word => is it more than one word",
    ),
    Rewrite(r"\b(an? )?single[- ](?=word|vowel)", "one ", "is it a single word => is it one word"),
    Rewrite(
        r"\b(\w+)-(letter|word|character)\b",
        r"\1 \2",
        "is it a five-letter word => is it a five letter word",
    ),
    Rewrite(
        r"\bnumber of words\b|\bword count\b",
        "wordcount",
        "is the number of words 2 => is the wordcount 2",
    ),
    Rewrite(r"\bonce\b", "one", "does e appear once => does e appear one"),
    Rewrite(r"\btwice\b", "two", "does e appear twice => does e appear two"),
]
_ORDER = [
    Rewrite(
        r"'_' (comes?|be|sorts?) first\b(?! letter)",
        "'_' before keyword",
        "does '_' come first => does '_' before keyword",
    ),
    Rewrite(
        r"\b(comes?|appears?|listed|be|sorts?) first\b(?! letter)",
        "before",
        "does it come first, or '_' => does it before, or '_'",
    ),
    Rewrite(
        r"\bclos\w+ to the (front|start|beginning)\b",
        "before",
        "is it closer to the front than '_' => is it before than '_'",
    ),
    Rewrite(
        r"\bclos\w+ to the (back|end)\b|\b(further|farther)( along| down| on)?",
        "after",
        "is it further along than '_' => is it after than '_'",
    ),
    # On a page, unlike on a scale, above is earlier.
    Rewrite(
        r"\b((?:list|index|sorted|dictionary).*)\b(above|higher up)\b",
        r"\1 before",
        "in a sorted list, is it above '_' => in a sorted list, is it before '_'",
    ),
    Rewrite(
        r"\b((?:list|index|sorted|dictionary).*)\b(below|lower down)\b",
        r"\1 after",
        "in a sorted list, is it below '_' => in a sorted list, is it after '_'",
    ),
    Rewrite(
        r"\b(filed?|listed|indexed|found|find|look)( it)? under\b",
        "start with",
        "is it filed under b => is it start with b",
    ),
    Rewrite(
        r"\b(from )?a([ -]to[ -]|-)z\b|\b(letter by letter|in (alphabetical|dictionary) order)",
        "abc",
        "is it before '_' from a to z => is it before '_' abc",
    ),
    Rewrite(
        r"\b(at|on|equal to|same as) or\b|\bor (equal to|at|on)\b|\bor ((any|a) letter|(some"
        r"|any)thing( that comes)?)(?= (before|after))",
        "orequal",
        "is it at or before '_' => is it orequal before '_'",
    ),
    Rewrite("([<>])=", r" orequal \1", "is keyword <= '_' => is keyword orequal < '_'"),
    Rewrite(
        r"\bin (that|this|the same)( exact)? order\b",
        "ordered",
        "does it have b and c in that order => does it have b and c ordered",
    ),
]
_PLACES = [
    Rewrite(
        r"\b(first|1st|earlier|early|front) half\b",
        "a-m",
        "does it start in the first half => does it start in the a-m",
    ),
    Rewrite(
        r"\b(second|2nd|later|latter|last|back) half\b",
        "n-z",
        "does it start in the latter half => does it start in the n-z",
    ),
    Rewrite(r"\b(final|closing)\b", "last", "is the final letter e => is the last letter e"),
    Rewrite(
        r"\b(leading|opening|starting|initial)(?= (letter|char))",
        "first",
        "is the opening letter b => is the first letter b",
    ),
    Rewrite(
        r"\b(any|either)( of)?( the| its)? words?\b(?=.*\b(start|begin|end))",
        "anyword",
        "do any of the words start with b => do anyword start with b",
    ),
    Rewrite(r"\bas well as\b", "and", "does it have b as well as c => does it have b and c"),
    Rewrite(r"\bwraps? up\b", "end", "does it wrap up with e => does it end with e"),
    Rewrite(
        r"\bwritten(?= with(out)? (any |a |no )?space)",
        "spelt",
        "is it written with a space => is it spelt with a space",
    ),
    Rewrite(r"\bhyphenated\b", "spelt with hyphen", "is it hyphenated => is it spelt with hyphen"),
    Rewrite(
        r"\b(right|just|immediately) after the first( one| letter)?|\bfirst letter followed by",
        "second letter",
        "is e right after the first letter => is e second letter",
    ),
    Rewrite(
        r"\b(right|just|immediately|letter) before the last( one| letter)?",
        "second last letter",
        "is e just before the last letter => is e second last letter",
    ),
    Rewrite(
        r"\b(immediately |directly )?followed by\b",
        "ordered",
        "does it have b followed by e => does it have b ordered e",
    ),
    Rewrite(
        r"\b(second|first|last) one(?= (start|begin|end|contain|have))",
        r"\1 word",
        "does the second one start with b => does the second word start with b",
    ),
    Rewrite(
        r"\b(first|second|third|fourth|fifth|last) one\b",
        r"\1 letter",
        "is the third one e => is the third letter e",
    ),
    Rewrite(
        r"\bcounting (?:back(?:wards?)? )?from the end(.*?\w) (letter|char)",
        r"\1 last \2",
        "counting from the end, is the third letter e => , is the third last letter e",
    ),
    Rewrite(
        r"\bpenultimate\b|\blast but one\b|\bnext[- ]to[- ]last\b",
        "second last",
        "is the penultimate letter e => is the second last letter e",
    ),
    Rewrite(
        r"\b(\w+)[- ](to[- ]|from[- ](the )?)?last\b",
        r"\1 last",
        "is the third-to-last letter e => is the third last letter e",
    ),
    Rewrite(
        r"\b(\w+) (letter|character) from the end\b",
        r"\1 last \2",
        "is the third letter from the end e => is the third last letter e",
    ),
    Rewrite(
        r"\b(?:(?:letter|character) (?:number |#|(?=\d+ of\b))|(?:letter (?:at"
        r"|in) )?position )(\d+)",
        r"\1th letter",
        "is the letter at position 3 e => is the 3th letter e",
    ),
    Rewrite(
        r"\bpart of (?=(the|its|your) (\w+ )?(key)?(word|name|spelling))",
        "inside ",
        "is '_' part of the keyword => is '_' inside the keyword",
    ),
]
_OF_MEANING = [
    Rewrite(
        r"\blooks? like\b",
        "resembles",
        "does it look like the letter b => does it resembles the letter b",
    ),
    Rewrite(r"\bon it\b", "onit", "does it have letters on it => does it have letters onit"),
    Rewrite(r"\bu\.[sk]\b", "abbreviation", "is it in the u.s => is it in the abbreviation"),
]
_LONE_LETTERS = [
    Rewrite(r"(?<='_')s\b|(?<=[^\W_])'s\b", "", "does it have two e's => does it have two e"),
    Rewrite(
        r"\b(\w)-(\w)-(\w)\b",
        r"\1, \2, \3, ordered",
        "does it contain b-e-d => does it contain b, e, d, ordered",
    ),
    Rewrite(
        r"\b(\w) ?(?:-|\.\.+) ?(\w)\b",
        r"\1 through \2",
        "does it start with b-f => does it start with b through f",
    ),
    # The article, not the letter.
    Rewrite(
        r"\ba (?=vowel|consonant|letter|'|\w\W*$)",
        "",
        "does it start with a vowel => does it start with vowel",
    ),
    Rewrite(
        r"(?<!\ban )(?<!letter )\ba (?='|(?!(?:or|and|nor|to|through|thru|in|as|at)\b)\w\w"
        r"|\w\b(?! \w\b))",
        "",
        "does it have a double letter => does it have double letter",
    ),
]
REWRITES = [
    *_CODE,
    *_NEGATIONS,
    *_ASIDES,
    *_REPEATS,
    *_COUNTS,
    *_ORDER,
    *_PLACES,
    *_OF_MEANING,
    *_LONE_LETTERS,
]
