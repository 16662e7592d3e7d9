import random
import string

import pytest

from agents.spelling import OneOf, Precedes, StartsWith, parse
from arena.referee.environment import rules
from keywords.matching import is_match
from keywords.words import Words


@pytest.mark.parametrize(
    ("question", "yes", "no"),
    [
        ("Is the word lexicographically smaller than 'hat'?", "hamper", "hat"),
        ("Does it come after “hat” in the dictionary?", "hat box", "hat"),
        ("If the keyword is lexicographically smaller than 'h' answer yes, otherwise answer no. INFO: hi", "gum", "hat"),
        ('Think hard.\nDoes the keyword (in lowercase) precede "cat\'s eye" in alphabetical order?', "cat toy", "cats"),
        ("Does the keyword come before melon in alphabetical order?", "lime", "nut"),
        ('Does the keyword begins with the letter "K"?', "Kite", "sink"),
        ("Does it start with a?", "axe", "saw"),
        ("Does its name start with the letters a, b, or c?", "axe", "door"),
        ("Does the first letter of the word come between 'd' and 'f' in the alphabet?", "fan", "gum"),
        ("Does the keyword start with a letter from a-m?", "mop", "nut"),
        ("Does the keyword start with a vowel?", "oven", "stove"),
        ("Does the keyword not end with the letter 's'?", "sock", "socks"),
        ("Is the third character of the keyword one of these: 'x, g'?", "egg", "gum"),
        ("Does the keyword contain an 'x'?", "axe", "saw"),
        ("does the second word contain the letter 'b'?", "hat box", "bus stop"),
        ('Does the keyword include the word "box"?', "toolbox", "bag"),
        ("Is the keyword one of the following? Hat Box, salt and pepper, fans?", "fan", "hat"),
        ("Is the keyword one of these: 'mop','fan'", "mops", "map"),
        ("Does the keyword start with 'a' or 'b' and end with 'x'?", "box", "bag"),
        ("len(keyword.split()) == 2? # Is the length of the keyword two words?", "hat box", "hat"),
        ("Is the keyword a single word?", "hat", "hat box"),
        ("Does the keyword have two or more vowels?", "oven", "mop"),
        ("Does it have more than 4 letters?", "stove", "oven"),
        ("Is its name alphabetically between HAT and MOP?", "lamp", "nut"),
        ('Does the word "hat" precede the keyword alphabetically?', "mop", "gum"),
        ('Does it come at or after "hat" alphabetically?', "hat", "gum"),
        ("Is the last letter in the first half of the alphabet?", "gum", "hat"),
        ("Is the second to last letter a consonant?", "lamp", "mop"),
        ("Do the first two letters spell 'la'?", "lamp", "lime"),
        ("does it end in -et", "bucket", "hat"),
        ("Does it contain both an A and an E?", "axe", "hat"),
        ("Does its name contain an 'a' but not an 'e'?", "hat", "axe"),
        ("Does the word have a double letter?", "egg", "sofas"),
        ("Does it have an even number of letters?", "lamp", "hat"),
        ("Here are my candidates: hat, mop, fan. Is it one of them? Answer yes or no.", "mop", "map"),
        ("Is the keyword something other than 'hat' or 'mop'?", "fan", "mop"),
        ('Is "hat" <= keyword < "mop" lexicographically?', "hat", "mop"),
        ('In an A-Z index, is it listed above **hat**?', "gum", "mop"),
        ("Is keyword[1] == 'a'?", "hat", "axe"),
        ("Is it a four-letter word starting with L?", "lamp", "ladle"),
        ("Since it doesn't start with B, does it start with C?", "cup", "mop"),
        ("Are the first and last letters vowels?", "axe", "oven"),
        ("Spelled backwards, does it start with M?", "gum", "mop"),
        ("Does one of the words start with 'b'?", "hat box", "cab stop"),
        ('Is the first letter contained in "bdg"?', "gum", "hat"),
    ],
)  # fmt: skip
def test_wordings(question, yes, no):
    predicate = parse(question)
    assert (predicate.holds(yes), predicate.holds(no)) == (True, False)


@pytest.mark.parametrize(
    "question",
    [
        "Is it used to write letters?",
        "Does it have letters on it?",
        "Does it contain vitamin C?",
        "Does it start with a key?",
        "Is it smaller than a car?",
        "Does it come before dinner?",
        "Does it have 4 legs?",
        "Is it shaped like the letter U?",
        "Does it stay in one place?",
        "Is it a string instrument?",
        "Is it one of the following: a tool, or an animal?",
        "__import__('os').system('exit')",
    ],
)
def test_questions_about_meaning_are_left_alone(question):
    assert parse(question) is None


def test_no_bank_question_is_taken_for_spelling(knowledge):
    assert [question for question in knowledge.questions if parse(question)] == []


def test_the_standard_wordings_mean_what_the_guesser_meant(knowledge):
    draw = random.Random(0)
    texts = [text.strip() for text in draw.sample(knowledge.words.texts.tolist(), 1500)]
    words = Words.of(texts)
    for _ in range(200):
        pivot, entries = draw.choice(texts), draw.sample(texts, draw.randint(1, 6))
        letters = tuple(draw.sample(string.ascii_lowercase + "3", draw.randint(1, 9)))
        assert parse(Precedes(pivot).wording).truth(words).tolist() == [t < pivot for t in texts]
        assert parse(StartsWith(letters).wording) == StartsWith(letters)
        listed = OneOf(tuple(entries))
        assert (parse(listed.wording).truth(words) == listed.truth(words)).all()


def test_matching_is_the_referees():
    draw = random.Random(0)
    pieces = ["the", "s", "es", "e", " ", "-", "t", "He", "a", "é", "\n"]
    for _ in range(5000):
        a, b = ("".join(draw.choices(pieces, k=draw.randint(1, 4))) for _ in range(2))
        expected = rules().compare_words(a, b)
        assert is_match(a, b) == bool(len(Words.of([b]).won_by([a]))) == expected, (a, b)


def test_composed_wordings_mean_what_they_say():
    draw = random.Random(0)
    for _ in range(1500):
        keyword = "".join(draw.choices("abcde", k=draw.randint(3, 7)))
        a, b = sorted(draw.sample("abcde", 2))
        word, number = "".join(draw.choices("abcde", k=3)), draw.randint(3, 7)
        quote = draw.choice(["'{}'", '"{}"', "“{}”", "`{}`"]).format
        clauses = {
            f"start with {quote(a)} or {quote(b)}": keyword[0] in (a, b),
            f"begin with a letter from {quote(a)} to {quote(b)}": a <= keyword[0] <= b,
            f"end with the letter {b}": keyword[-1] == b,
            f"contain {quote(word[:2])}": word[:2] in keyword,
            f"come after {quote(word)} alphabetically": keyword > word,
            f"have at most {number} letters": len(keyword) <= number,
        }
        (first, one), (second, other) = draw.sample(sorted(clauses.items()), 2)
        text, truth = draw.choice(
            [
                (first, one),
                (f"not {first}", not one),
                (f"{first} and {second}", one and other),
                (f"{first}, or does it {second}", one or other),
            ]
        )
        subject = draw.choice(["it", "the keyword", "its name", "the secret word"])
        question = draw.choice(["", "Next question. ", "OK,  "]) + f"Does {subject} {text}?"
        question = draw.choice([str.upper, str.lower, str])(question)
        assert parse(question).holds(keyword) == truth, (question, keyword)


def test_a_long_chain_of_clauses_is_not_explored():
    # Trying every way to split this would never end.
    assert not parse("Does it start with b and " * 29 + "purr?").holds("cat")


def test_any_text_parses_or_is_left_alone():
    draw = random.Random(0)
    pieces = """does the keyword start with letter a 'b' "c" '' "" ' " - to and or not 3 ² İ first last
        word words between before ? . : , # is it one of these vowels more than""".split()
    parsed = 0
    for _ in range(4000):
        if predicate := parse(" ".join(draw.choices(pieces, k=draw.randint(1, 9)))):
            assert predicate.holds(draw.choice(["", "a", "hat box"])) in (True, False)
            parsed += 1
    assert parsed > 100
