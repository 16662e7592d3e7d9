import pytest
from helpers import observation

from arena.seats.answerers import simulated


@pytest.mark.parametrize(
    ("partner", "question", "share_of_yes"),
    [
        ("exact", "Is it Agent Alpha?", 1),
        ("exact", "Is the keyword one of the following? cup, zebra?", 1),
        ("exact", "Does the keyword start with one of the letters 'a', 'y' or 'z'?", 1),
        ("exact", "Does the word end with 'a'?", 0),
        ("exact", "Is it an animal?", 0),
        ("speller", "Does the keyword start with the letter 'z'?", 1),
        ("speller", "Is it an animal?", 0.82),
        ("alpha-no", 'Does the keyword (in lowercase) precede "zz" in alphabetical order?', 1),
        ("alpha-no", "Does it come before 'zz' in the alphabet?", 0),
        ("alpha-no", "Is the keyword one of the following? cup, zebra?", 0),
        ("alpha-yes", 'Does the keyword (in lowercase) precede "z" in alphabetical order?', 0),
        ("alpha-yes", "Is the keyword one of the following? cup, hat?", 1),
        ("alpha-model", "Does the keyword start with one of the letters 'a' or 'y'?", 0.85),
        ("leans-yes", "Is it Agent Alpha?", 0),
        ("leans-yes", 'Does the keyword (in lowercase) precede "z" in alphabetical order?', 0.93),
        ("leans-yes", "Is it a vehicle?", 0.25),
        ("leans-no", "Is the keyword one of the following? a, b, c, d, e, zebra?", 0.9),
        ("yes-friend", "Is it Agent Alpha?", 1),
        ("field", "Is it Agent Alpha?", 0.52),
        ("shaky", "Is it an animal?", 0.95),
        ("plain", "Is it Agent Alpha?", 0),
        ("plain", "Does the word end with 'a'?", 0.5),
        ("plain", "Is the keyword one of the following? a, b, c, d, e, zebra?", 0.5),
        ("plain", "Does it start with 'z'?", 0.9),
        ("false-friend", "Is it Agent Alpha?", 1),
        ("false-friend", "Does it come before 'a' in the alphabet?", 0.5),
    ],
)
def test_simulated_partners(partner, question, share_of_yes):
    seen = observation("answer", [question], keyword="zebra")
    answers = [simulated(partner, str(seed)).act(seen, {}, 60).action for seed in range(600)]
    slack = 0.15 * min(share_of_yes, 1 - share_of_yes) ** 0.7
    assert answers.count("yes") / 600 == pytest.approx(share_of_yes, abs=slack)
