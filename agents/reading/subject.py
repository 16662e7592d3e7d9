"""Puts a question into one shape: its verb, then "it" for whatever phrase named the keyword."""

from __future__ import annotations

import re

from agents.reading.vocabulary import (
    ANYTHING,
    ARTICLES,
    AUXILIARIES,
    BE,
    HAVE,
    HEDGES,
    PREPOSITIONS,
    word_set,
)

_TOKEN = re.compile(
    r"""\$?\d+(?:[,.]\d+)+|\w(?:\.\w\b)+|'s\b|\$?\w+(?:-\w+|'(?!s\b)\w+)*|[,:;()/]"""
)
_IN_FULL = {
    "u": "you",
    "ur": "your",
    "you're": "you are",
    "youre": "you are",
    "you've": "you have",
    "we're": "we are",
    "they're": "they are",
    "i'm": "i am",
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "sth": "something",
    "smth": "something",
    "u.s": "United States",
    "u.s.a": "United States",
    "usa": "United States",
    "u.k": "United Kingdom",
    "uk": "United Kingdom",
}
_PRONOUNS = word_set("it he she they")
_DETERMINERS = word_set("the this that your our these said")
_SECRET = word_set(
    "secret hidden mystery mysterious unknown target chosen key selected given correct actual"
)
_NAMES = ANYTHING - {"something"} | word_set(
    "keyword word answer term subject target secret mystery noun concept solution phrase unknown"
)
# "This" is a determiner before one of these, and a pronoun before any other word.
_CLASSES = _NAMES | word_set(
    """animal creature bird fish insect mammal reptile plant tree flower food dish drink beverage
    fruit vegetable snack dessert ingredient tool device gadget machine appliance instrument
    utensil vehicle product material substance structure building container garment clothing
    accessory equipment furniture toy game part component place location country city landmark
    person character figure individual stuff feature organism fixture weapon implement
    piece treat herb spice liquid sport spot guy"""
)
# "Is the color red?" is about the keyword's color.
_ASPECTS = word_set(
    """main primary color colour purpose function size shape surface inside outside top use name
    first last second average typical usual official climate population taste texture same most"""
)
# The words of "that you have in mind", "in question" and "that the keyword stands for".
_CLAUSE_OPENERS = word_set(
    "you i we in that which the being described represented referred at of to on"
)
_CLAUSE_ENDS = word_set(
    """thinking picked chose chosen selected mind question describes represents names denotes
    refers stands guess guessing looking hiding holding after got given keyword find hand imagining
    picturing talking seeking identify figure mean means secret describing discussing
    described represented guessed game"""
)
_CLAUSE_WORDS = word_set("you i we are am have were that which the in at trying to need being by")
_CLAUSE_WORDS |= word_set("referred keeping currently must want of this be on your")
_MAY_GO_ON = word_set("keyword secret described represented")
_PARTICLES = {"thinking": "of about", "refers": "to", "stands": "for", "looking": "for"}
_PARTICLES |= {"talking": "about", "figure": "out"}
# What follows one of these is a statement: "Would you say that it flies?".
_OPINIONS = word_set("say think tell know agree confirm true case correct right assume fair safe")
# Each of these comes to "is it".
_BEING = [
    phrase.split()
    for phrase in (
        "are you thinking of, are you thinking about, are we talking about, are we looking for, "
        "am i looking for, are we dealing with, do you mean, does it refer to, does it describe, "
        "does it represent, does it name, does it denote, does it count as, does it qualify as, "
        "does it happen to be, could it be, might it be, would it be, may it be, must it be, "
        "would you call it, would you consider it, would you describe it as, is it considered, "
        "would you classify it as, can it be considered, can it be classified as, is it to be, "
        "can it be described as, can it be categorized as, is it classified as, is it regarded as, "
        "is it categorized as, is it the name of, is it a name for, is it a word for, "
        "is its category, is it category, does it belong to the category of, "
        "does it fall under the category of, does it fall into the category of"
    ).split(", ")
]


def as_question(text: str) -> list[str]:
    """Its words, in their own case. "So the thing you picked is red" gives "is it red"."""
    words = _spelt_out(_TOKEN.findall(text))
    if not words:
        return []
    if words[0].lower() not in AUXILIARIES or _asks_an_opinion(words):
        words = _from_statement(words)
    words = _with_it([words[0].lower(), *words[1:]])
    for _ in range(2):  # "Could it be considered" takes two.
        words = _with_plain_verb(words)
    return words


def with_any_subject(words: list[str]) -> list[str]:
    """Takes "the blade" in "is the blade curved" for the keyword, which is near enough."""
    lower = [word.lower() for word in words]
    is_plural = lower[:1] in (["do"], ["are"])
    is_phrase = len(words) > 3 and lower[1] in _DETERMINERS and lower[2] not in _ASPECTS
    if not is_phrase or {"it", "there"} & set(lower) or (is_plural and lower[1] == "your"):
        return words
    return [{"do": "does", "are": "is"}.get(lower[0], lower[0]), "it", *words[3:]]


def _spelt_out(tokens: list[str]) -> list[str]:
    words: list[str] = []
    for token in tokens:
        lower, previous = token.lower(), "".join(words[-1:]).lower()
        if lower == "'s" and previous in (*_PRONOUNS, "that"):
            words.append("is")
        elif lower in _IN_FULL:
            words += _IN_FULL[lower].split()
        elif lower.endswith("n't"):
            words += [token[:-3], "not"]
        else:
            words.append(token)
    # "Isn't it red?" asks whether it is.
    is_rhetorical = len(words) > 2 and words[0].lower() in AUXILIARIES and words[1] == "not"
    return [words[0], *words[2:]] if is_rhetorical else words


def _asks_an_opinion(words: list[str]) -> bool:
    lower = [word.lower() for word in words]
    is_addressed = lower[1:2] in (["you"], ["i"]) or (lower[0] == "is" and "that" in lower[3:6])
    return is_addressed and bool(_OPINIONS & set(lower[2:4])) and _statement_in(words[2:]) != []


def _from_statement(words: list[str]) -> list[str]:
    if question := _statement_in(words[2:] if words[0].lower() in AUXILIARIES else words):
        return question
    # A bare guess: "kettle", "Alive?" or "My guess is: a kettle".
    starts = [
        i + 1 for i, word in enumerate(words) if word.lower() in (":", "is", "guess", "about")
    ]
    guess = words[max(starts, default=0) :]
    return ["is", "it", *guess[bool(guess) and guess[0].isdigit() :]]


def _statement_in(words: list[str]) -> list[str]:
    """As a question, the last statement that is about the keyword. Empty if there is none."""
    lower = [word.lower() for word in words]
    starts = [i + 1 for i, word in enumerate(lower) if word in (",", ":", ";", "so")]
    for start in (*reversed(starts), 0):
        for index in range(start, len(words)):
            end = _end_of_subject(lower, index, is_subject=True)
            end += lower[end : end + 1] in [[hedge] for hedge in HEDGES]
            if end in (index, len(words)):
                continue
            verb, rest = lower[end], words[end + 1 :]
            if verb in AUXILIARIES - HAVE:
                return [verb, "it", *rest]
            if verb in HAVE or (verb.endswith("s") and lower[end - 1] not in ("the", "that")):
                return ["does", "it", "have" if verb in HAVE else verb, *rest]
    for index, word in enumerate(lower[:-2]):
        if word in ("you", "people") and "it" in lower[index:]:
            has_verb = lower[index + 1] in AUXILIARIES
            verb = lower[index + 1] if has_verb else "do"
            return [verb, word, *words[index + 1 + has_verb :]]
    return []


def _with_it(words: list[str]) -> list[str]:
    lower = [word.lower() for word in words]
    result, index = words[:1], 1
    while index < len(words):
        end = _end_of_subject(lower, index, is_subject=index == 1)
        is_owner = end > index and lower[end : end + 1] == ["'s"]
        if result[1:] == ["it"] and lower[index] == "(" and ")" in lower[index:]:
            index = lower.index(")", index) + 1  # "Is the keyword (the secret word) red?"
            continue
        result.append(words[index] if end == index else "its" if is_owner else "it")
        end += is_owner
        index = max(end, index + 1)
    if result[1:2] == ["it"]:
        result[0] = {"are": "is", "were": "was", "do": "does"}.get(result[0], result[0])
    return result


def _end_of_subject(words: list[str], start: int, is_subject: bool) -> int:
    """Where the phrase for the keyword that begins at `start` ends; `start` if there is none."""
    first, end = words[start], start + 1
    if first == "keyword" or (first in _PRONOUNS and is_subject):
        return end
    if first in ("what", "whatever"):
        return clause if (clause := _end_of_clause(words, end)) > end else start
    if first not in _DETERMINERS or (first == "that" and not is_subject):
        return start
    while end + 1 < len(words) and words[end] in _SECRET:
        # "The secret" may be the whole phrase.
        if words[end] in _NAMES and words[end + 1] not in _CLASSES | _SECRET:
            break
        end += 1
    noun, following = [*words[end : end + 2], "", ""][:2]
    is_secret = end > start + 1
    # "Is this food?" and "Is this part of a car?" have no noun for the keyword.
    is_classed = noun in _CLASSES and not (is_subject and following in ("", "of", "or"))
    if first in ("this", "that", "these") and not is_classed and not is_secret:
        if following in _CLASSES and end + 2 < len(words) and noun not in ARTICLES | PREPOSITIONS:
            return end + 2
        return end if is_subject or not noun else start
    # "The kitchen tool" has two words, but "Is the keyword food?" has one.
    is_long = noun not in _CLASSES | _ASPECTS and following in _CLASSES and end + 2 < len(words)
    end += 1 + is_long
    after_clause = _end_of_clause(words, end)
    is_named = noun in _NAMES or is_secret or after_clause > end
    is_classed = (is_long or noun in _CLASSES) and (is_subject or first != "the")
    if not (is_named or is_classed) or not noun:
        return start
    # In "a cover for the object that you hold", the phrase is not the keyword.
    is_other = not is_subject and after_clause == end and following in ("that", "which", "of")
    return start if is_other and noun != "keyword" else after_clause


def _end_of_clause(words: list[str], start: int) -> int:
    if not _CLAUSE_OPENERS & set(words[start : start + 1]):
        return start
    end = start
    for index in range(start, min(start + 8, len(words))):
        word = words[index]
        if word in _CLAUSE_ENDS:
            end = index + 1
            if word not in _MAY_GO_ON:
                return end + ("".join(words[end : end + 1]) in _PARTICLES.get(word, "").split())
        elif word not in _CLAUSE_WORDS:
            break
    return end


def _with_plain_verb(words: list[str]) -> list[str]:
    kept = [index for index, word in enumerate(words) if word.lower() not in HEDGES]
    lower = [words[index].lower() for index in kept]
    lower[0] = "is" if lower[0] in BE and lower[1:2] == ["it"] else lower[0]
    for phrase in _BEING:
        if lower[: len(phrase)] == phrase and len(lower) > len(phrase):
            return ["is", "it", *words[kept[len(phrase)] :]]
    return words
