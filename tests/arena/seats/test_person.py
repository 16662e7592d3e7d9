import io
from dataclasses import replace

import pytest
from helpers import run_twentyq

from agents.answerer import answer
from agents.player import Player
from agents.rules import AnswererView
from arena.referee.episode import Keyword
from arena.seats.in_process import OwnSeat
from arena.seats.keyboard import meaning_of_answer
from twentyq import person_answers
from twentyq.person_guesses import is_understood, wins


@pytest.fixture
def think_of(settings, monkeypatch, capsys):
    """Plays a game with these answers, and returns what was asked and what was printed."""

    def play(reply, word=""):
        asked, chosen = [], replace(settings, spelling="never")

        def read_answer(prompt):
            asked.append(prompt.strip())
            return reply(prompt.strip(" .0123456789"), len(asked))

        monkeypatch.setattr(person_answers, "read_answer", read_answer)
        monkeypatch.setattr("sys.stdin", io.StringIO(word))
        person_answers.let_it_guess(OwnSeat(Player(chosen)), chosen)
        return asked, capsys.readouterr().out

    return play


def honest(knowledge, word):
    def reply(question, number):
        if question.startswith('Is it "'):
            return "yes" if question == f'Is it "{word}"?' else "no"
        return "yes" if answer(AnswererView(word, "things", question), knowledge) else "no"

    return reply


def test_a_maybe_is_not_asked_again_and_an_undo_is(think_of, knowledge):
    truth = honest(knowledge, "giraffe")
    slips = {1: "maybe", 2: "yes", 3: "undo"}
    asked, shown = think_of(lambda question, number: slips.get(number) or truth(question, number))
    assert "twentyq wins in round" in shown
    assert asked[3] == asked[1]
    assert sum(asked[0][3:] in prompt for prompt in asked) == 1


def test_after_a_loss_it_shows_where_it_went_astray(think_of, knowledge):
    _, shown = think_of(
        lambda q, n: "no" if '"' in q else honest(knowledge, "oak")(q, n), "a kettle"
    )
    assert '"kettle" ended as its choice number' in shown
    assert "It expected no. Your yes moved the word from number" in shown
    assert 'does not list "qqq"' in think_of(lambda question, number: "no", "qqq")[1]


@pytest.mark.parametrize(
    ("meant", "typed"),
    [
        ("yes", ["y", "Yeah!", "yep", "yes it is", "probably"]),
        ("no", ["N", "nope", "Not really.", "probably not", "I don't think so"]),
        ("maybe", ["maybe", "don't know", "I don’t know", "idk", "no idea", "not sure", "?"]),
        ("undo", ["undo", "back"]),
        (None, ["yellow", "nose", "what"]),
    ],
)
def test_answers_as_people_type_them(meant, typed):
    assert [meaning_of_answer(text) for text in typed] == [meant] * len(typed)


@pytest.mark.parametrize(
    ("typed", "keyword", "expected"),
    [
        ("i think its a penguin", "penguin", True),
        ("Penguins!", "penguin", True),
        ("is it a bike", "bicycle", True),
        ("is it a pengiun?", "penguin", True),
        ("refridgerator", "refrigerator", True),
        ("is it a house", "horse", False),
        ("is it a coffee cap", "coffee cup", False),
        ("Is it bigger than a penguin?", "penguin", False),
        ("it's not a penguin", "penguin", False),
        ("is it a bird", "penguin", False),
    ],
)
def test_what_wins(knowledge, typed, keyword, expected):
    assert wins(typed, Keyword(keyword), knowledge) == expected


def test_what_is_understood():
    for typed in ("idk", "big or small?", "is it hot or cold", "asdfgh", "what is it", "hmm"):
        assert not is_understood(typed), typed
    for typed in ("alive?", "is it a cat or a dog", "does it start with k", "can u eat it", "dog"):
        assert is_understood(typed), typed


@pytest.mark.slow
def test_both_games_from_the_command_line():
    typed = "Is it alive?\n\nidk\nDoes it start with k?\nIs it a kettle?\n"
    arguments = ["play", "--me", "guesser", "--model", "none", "--keyword", "Kettles"]
    lines = run_twentyq(*arguments, input=typed).stdout.splitlines()
    assert lines[-1] == 'Yes! You found "Kettles" in round 3.'
    result = run_twentyq("play", "--me", "answerer", "--model", "none", input="what\ny\n")
    assert result.stderr.endswith("Error: The input ended before the game did.\n")
