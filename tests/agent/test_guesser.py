import random
import re
from dataclasses import replace

import pytest

from agents.answerer import answer
from agents.counsel import GPU_PACE, Counsel
from agents.guesser.advice import _REPEAT
from agents.guesser.bayesian import BeliefGuesser
from agents.guesser.prompted import PromptedGuesser, UnusableReplyError
from agents.rules import AnswererView, GuesserView, Round
from agents.spelling import Handshake, parse
from keywords.matching import is_match
from prompts import Prompts


class ScriptedModel:
    def __init__(self, replies=("",), likes=None):
        self.replies, self.likes = list(replies), likes

    def generate(self, *arguments):
        return self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]

    def choose(self, prompts, choices, seconds):
        liked = [f"Keyword: {self.likes}\n" in prompt for prompt in prompts]
        return [[0.99, 0.01] if yes else [0.01, 0.99] for yes in liked]


@pytest.fixture(scope="module")
def guesser(knowledge, settings):
    return BeliefGuesser(knowledge, settings)


def play(guesser, keyword, partner, counsel=None):
    """The final view; its last guess is the keyword if the game was won."""
    view = GuesserView()
    for number in range(1, 21):
        question = guesser.ask(view, counsel).text
        assert len(question) <= 750
        assert not view.has_asked(question)
        view = replace(view, rounds=(*view.rounds, Round(question, partner(question, number))))
        guess = guesser.guess(view, counsel).text
        assert not view.has_guessed(guess)
        view = replace(view, guesses=(*view.guesses, guess))
        if is_match(guess, keyword):
            break
    return view


def truthful(knowledge, keyword):
    return lambda question, _: answer(AnswererView(keyword, "", question), knowledge)


@pytest.mark.parametrize("keyword", ["Kettle", "shoes", "Trashcan", "lima peru", "batteries"])
def test_finds_listed_words_in_any_form(guesser, knowledge, keyword):
    assert is_match(play(guesser, keyword, truthful(knowledge, keyword)).guesses[-1], keyword)


def test_finds_a_compound_that_nobody_listed(guesser, knowledge):
    keywords = ["kayak rack", "candle box", "piano cover", "banana sauce", "llama food"]
    unlisted = [keyword for keyword in keywords if knowledge.find(keyword) is None]
    assert len(unlisted) >= 3
    for keyword in unlisted:
        assert is_match(play(guesser, keyword, truthful(knowledge, keyword)).guesses[-1], keyword)


def test_recovers_from_a_wrong_answer(guesser, knowledge):
    keywords, won = ["hammer", "pillow", "giraffe", "umbrella", "toaster", "violin"], 0
    for keyword in keywords:
        honest = truthful(knowledge, keyword)
        view = play(guesser, keyword, lambda q, number, h=honest: h(q, number) != (number == 6))
        won += is_match(view.guesses[-1], keyword)
    assert won >= 5


def test_turns_to_meaning_when_the_handshake_is_declined(guesser, knowledge):
    honest = truthful(knowledge, "squirrel")
    view = play(guesser, "squirrel", lambda q, n: q != Handshake.wording and honest(q, n))
    assert view.guesses[-1] == "squirrel"
    assert sum(parse(question) is None for question, _ in view.rounds) >= 3


@pytest.mark.parametrize("chance", [0, 1, 0.5])
def test_a_stuck_partner_gets_twenty_different_guesses(guesser, chance):
    draw = random.Random(0)
    assert len(play(guesser, "qqq", lambda *_: draw.random() < chance).guesses) == 20


def test_a_move_depends_on_the_view_alone(guesser, knowledge, settings):
    view = play(guesser, "ladle", truthful(knowledge, "ladle"))
    for count in (7, 2, 5):
        earlier = GuesserView(view.rounds[:count], view.guesses[:count])
        assert BeliefGuesser(knowledge, settings).ask(earlier).text == view.rounds[count].question


def test_settings_steer_the_handshake_and_the_mix(knowledge, settings):
    def opening(**changes):
        return BeliefGuesser(knowledge, replace(settings, **changes))

    assert opening(handshake="always").ask(GuesserView()).text == Handshake.wording
    assert opening(handshake="never").ask(GuesserView()).text != Handshake.wording
    places = opening(keyword_mix={"things": 0, "places": 1, "people": 0})
    assert knowledge.category_of(places.guess(GuesserView()).text) == "places"


def test_the_model_can_propose_a_word_that_no_list_has(guesser, knowledge, settings):
    keyword = "snorkelizer"
    trusting = replace(settings, weights={"guesser": 1})
    counsel = Counsel(ScriptedModel([f" {keyword}, and"]), Prompts(), trusting)
    assert play(guesser, keyword, truthful(knowledge, keyword), counsel).guesses[-1] == keyword


def test_the_model_reorders_the_leaders(guesser, knowledge, settings):
    played = play(guesser, "ladle", truthful(knowledge, "ladle"))
    unknown = [Round(f"Is it {word}?", True) for word in ("quaint", "wistful", "jaunty", "coy")]
    view = GuesserView((*played.rounds, *unknown))
    first, second, *_ = BeliefGuesser(knowledge, settings).guess(view).leaders
    counsel = Counsel(
        ScriptedModel(likes=second[0]), Prompts(), replace(settings, weights={"guesser": 1})
    )
    assert BeliefGuesser(knowledge, settings).guess(view, counsel).text == second[0] != first[0]


@pytest.mark.slow
def test_the_models_question_is_asked_when_it_separates_better(knowledge, settings):
    class Halving(ScriptedModel):
        def choose(self, prompts, choices, seconds):
            return [[0.998, 0.002] if n % 2 else [0.002, 0.998] for n in range(len(prompts))]

    class Clueless(ScriptedModel):
        def choose(self, prompts, choices, seconds):
            return [[0.5, 0.5]] * len(prompts)

    chosen = replace(settings, spelling="never", weights={"guesser": 1})
    played = play(BeliefGuesser(knowledge, chosen), "qqq", truthful(knowledge, "oboe"))
    views = [GuesserView(played.rounds[:count]) for count in range(14, 20)]

    def asked(model):
        counsel = Counsel(model([" quaint?"]), Prompts(), chosen)
        return [BeliefGuesser(knowledge, chosen).ask(view, counsel).text for view in views]

    assert "Is it quaint?" in asked(Halving)
    assert "Is it quaint?" not in asked(Clueless)


def test_the_prompted_guesser_plays_only_clean_new_text(settings):
    view = GuesserView((Round("Is it red?", True),), ("apple",))

    def counsel(*replies):
        return Counsel(ScriptedModel(replies), Prompts(), settings)

    asked = PromptedGuesser().ask(view, counsel(" it red?", " it cut o", " it round? I think"))
    assert asked.text == "Is it round?"
    guessed = PromptedGuesser().guess(view, counsel('Apples".', "fire eng", 'a fire engine". It'))
    assert guessed.text == "fire engine"
    with pytest.raises(UnusableReplyError):
        PromptedGuesser().ask(view, counsel("?"))


def test_only_a_whole_repeated_name_ends_the_proposals():
    assert re.search(_REPEAT, " wood, metal, tape, metal,")
    assert re.search(_REPEAT, " wood, wood,")
    assert not re.search(_REPEAT, " wood stain, wood, plywood, stain, wood glue, wood")


class Counting(ScriptedModel):
    """Slow: it gets through only some of what it is asked."""

    def __init__(self):
        super().__init__()
        self.asked = []

    def choose(self, prompts, choices, seconds):
        self.asked += prompts
        chances = [random.Random(prompt).random() for prompt in prompts[:25]]
        return [[chance, 1 - chance] for chance in chances]


@pytest.fixture(scope="module")
def late(knowledge, settings):
    """A game about meaning that is still open."""
    chosen = replace(settings, spelling="never", weights={"guesser": 1})
    return chosen, play(BeliefGuesser(knowledge, chosen), "qqq", truthful(knowledge, "boat cleat"))


def test_with_a_model_a_warm_guesser_moves_as_a_fresh_one(knowledge, late):
    chosen, played = late
    warm, counsel = BeliefGuesser(knowledge, chosen), Counsel(Counting(), Prompts(), chosen)
    for count in range(12, 17):
        for turn, guesses in (("guess", count - 1), ("ask", count)):
            view = GuesserView(played.rounds[:count], played.guesses[:guesses])
            fresh = BeliefGuesser(knowledge, chosen)
            assert getattr(warm, turn)(view, counsel) == getattr(fresh, turn)(view, counsel)


def test_more_time_buys_more_candidates_and_no_weight_makes_no_calls(knowledge, late):
    def words_judged(**changes):
        chosen, model = replace(late[0], **changes), Counting()
        view = GuesserView(late[1].rounds[:15])
        BeliefGuesser(knowledge, chosen).guess(view, Counsel(model, Prompts(), chosen, GPU_PACE))
        return len({re.search("Keyword: .*", prompt)[0] for prompt in model.asked})

    assert words_judged(thinking_time=20) > 100 > 25 > words_judged(thinking_time=1) > 0
    assert words_judged(weights={"guesser": 0}) == 0


def test_a_retired_question_is_never_asked(knowledge, late):
    retired = {knowledge.questions[column] for column in knowledge.retired}
    assert "Is it a man-made object?" in retired
    assert retired.isdisjoint(question for question, _ in late[1].rounds)
