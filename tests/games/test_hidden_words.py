import json
import re
from dataclasses import replace
from random import Random

import pytest
from helpers import ScriptedModel, run_twentyq, voices

from arena import InputError
from games import DATA
from games.hidden import pool
from games.hidden.agents import FourStage
from games.hidden.describe import Describe
from games.hidden.metaphors import Metaphors
from games.hidden.pairs import read_pairs
from games.hidden.rules import MAJORITY, MINORITY, SPY, UNDERCOVER, Game, Statement, masked
from games.hidden.speech import Speaker
from games.hidden.spy import Spy
from games.hidden.undercover import Undercover, balanced

SEEDS = pool.read_pool(DATA / "metaphors.json")


def scripted(rules, *rounds):
    """The first players are the minority. A round is the number that each player votes for."""

    class Seat:
        def speak(self, view):
            return f"My {view.word.upper()}S"

        def vote(self, view, options):
            return f"Player {rounds[view.round - 1][int(view.name[7:]) - 1]}"

    sides = {
        f"Player {n + 1}": MINORITY if n < rules.minority else MAJORITY
        for n in range(rules.players)
    }
    game = Game(rules, {MAJORITY: "cat", MINORITY: "dog"}, sides, Random(0))
    list(game.play(dict.fromkeys(sides, Seat())))
    return game


def speakers(game, number):
    return "".join(sorted(s.speaker[7:] for s in game.statements if s.round == number))


@pytest.mark.parametrize(
    ("rules", "rounds", "winner", "left"),
    [
        (SPY, ["2111"], MAJORITY, [1]),
        (SPY, ["2322", "3-43"], MINORITY, [2, 3]),
        (SPY, ["2341", "2111"], MAJORITY, [1]),  # Everyone ties, and everyone replays.
        (replace(SPY, rounds=1), ["2323"], None, [2]),  # At the limit, the lowest number leaves.
        (SPY, ["9191"], MAJORITY, [1]),  # Illegal ballots abstain.
        (UNDERCOVER, ["21111", "-3222"], MAJORITY, [1, 2]),
        (UNDERCOVER, ["33433", "44-54"], MINORITY, [3, 4]),  # Parity is not yet a win.
        (UNDERCOVER, ["21125"] * 10, MAJORITY, []),  # A tie removes nobody.
    ],
)
def test_who_wins(rules, rounds, winner, left):
    game = scripted(rules, *rounds)
    assert (game.winner, [int(name[7:]) for name in game.left_in]) == (winner, left)
    assert game.round == len(rounds)
    assert {statement.text for statement in game.statements} == {"My ***"}


def test_only_the_tied_speak_again_and_only_the_rest_vote():
    game = scripted(SPY, "2323", "2--3", "2323", "2--2", "3-11")
    assert [speakers(game, n) for n in range(1, 6)] == ["1234", "23", "1234", "23", "134"]
    assert sorted(game.ballots[1]) == ["Player 1", "Player 4"]
    assert game.winner == MAJORITY


def test_player_10_is_not_player_1():
    assert scripted(replace(SPY, players=10, rounds=1), [10] * 9 + [1]).left_in == {"Player 10": 1}


@pytest.mark.parametrize(
    ("text", "word", "shown"),
    [
        ("BUTTERFLIES, a Butterfly's", "butterfly", "***, a ***'s"),
        ("An ice-cream or icecream", "Ice cream", "An *** or ***"),
        ("A cafe, two CAFÉS", "café", "A ***, two ***"),
        ("A category of cat", "cat", "A category of ***"),
        ("这是苹果吗", "苹果", "这是***吗"),
    ],
)
def test_masking(text, word, shown):
    assert masked(text, word) == shown


def test_sides_speaking_order_and_ballots_are_shuffled():
    class Seat:
        def speak(self, view):
            return "x"

        def vote(self, view, options):
            ballots.add((view.name, *options))

    ballots, deals = set(), set()
    for seed in range(200):
        game = Game.deal(replace(SPY, rounds=1), "cat", "dog", Random(seed))
        list(game.play(dict.fromkeys(game.sides, Seat())))
        deals.add((*game.sides.values(), game.statements[0].speaker))
    assert (len(deals), len(ballots)) == (16, 24)


@pytest.mark.parametrize("style", ["spy", "direct", "cot", "four-stage", "metaphor"])
def test_no_prompt_leaks_a_role_or_the_other_word(style):
    """Each model blurts its word, and the pool holds both words."""

    def blurt(prompt):
        return f"{' '.join(re.findall('compass|map', prompt))} clue {draw.random()}"

    game, item = Spy(), ("compass", "map")
    if style != "spy":
        game, item = Undercover(style, style, experiences=SEEDS), ("compass", "map", MAJORITY)
    for seed in range(5):
        draw, seats = Random(seed), []

        def seat(part, temperature, seats=seats, draw=draw):
            model = ScriptedModel(blurt, lambda prompt, choices: draw.choice(choices))
            if part != "judge":
                seats.append(model)
            return voices(game.kind, model)(part, temperature)

        game.play(item, str(seed), seat)
        for model in seats:
            assert len(set(re.findall("compass|map", " ".join(model.prompts)))) == 1

    # With the same word for all, a prompt could differ between deals only by leaking a role.
    def prompts(sides):
        model = ScriptedModel(lambda p: f"clue {len(model.prompts)}", lambda p, choices: choices[0])
        with pytest.MonkeyPatch.context() as patch:
            names = {f"Player {n}": side for n, side in enumerate(sides, 1)}
            words = dict.fromkeys(sides, "cup")
            patch.setattr(Game, "deal", lambda rules, *_: Game(rules, words, names, Random(0)))
            patch.setattr("games.hidden.undercover.counts", lambda *_: {})  # They follow the game.
            replace(game, rounds=1).play(item, "0", voices(game.kind, model))
        return model.prompts

    sides = [MINORITY, MAJORITY, MAJORITY, MAJORITY] + [MINORITY] * (style != "spy")
    assert prompts(sides) == prompts(sides[1:] + sides[:1])


def test_a_model_that_fails_cannot_break_a_game():
    voice = voices("spy", ScriptedModel(lambda prompt: "", None))
    assert Spy().play(("cat", "dog"), "0", voice)["rounds_survived"] >= 6
    assert voice("host", 0).tally.failures.keys() == {"no new and short statement", "no choice"}


@pytest.mark.parametrize(("agree", "side"), [("23", MAJORITY), ("2", MINORITY), ("", MINORITY)])
def test_a_side_is_declared_only_for_a_group_larger_than_the_minority(agree, side):
    def choose(prompt, choices):
        return "yes" if re.search(rf"Does Player [{agree}0] have", prompt) else "no"

    game = Game.deal(UNDERCOVER, "cat", "dog", Random(0))
    player = FourStage(Speaker(voices("undercover", ScriptedModel(str, choose))("model", 0), [], 9))
    for number in range(2, 6):
        game.statements.append(Statement(1, f"Player {number}", "x"))
        player.speak(game.view("Player 1"))
        assert number > 2 or player.side is None
    assert player.side == side


@pytest.mark.parametrize(("fifths", "understood"), [("2", False), ("3", True)])
def test_a_metaphor_is_understood_above_one_half(fifths, understood):
    model = ScriptedModel(str, lambda prompt, choices: fifths if fifths in choices else choices[0])
    reader = Metaphors(Speaker(voices("undercover", model)("model", 0), [], 9), [], Random(0))
    assert reader.understands("kettle", "a kitchen volcano") == understood
    assert sum("from 0" in prompt for prompt in model.prompts) == (1 if understood else 9)


def test_the_pool_scores_prunes_and_exports():
    volcano = pool.Experience("v", "SPATIAL_METAPHOR", "a kitchen volcano")
    volcano = replace(volcano, teammate_recognitions=2, rival_recognitions=1, total_references=3)
    poor = replace(volcano, id="p", teammate_recognitions=0, total_references=1)
    entry = {"id": "new", "method": "SPATIAL_METAPHOR", "metaphor": "m"}
    outcome = {"understood": True, "guessed": False, "entry": entry}
    after = pool.learn([*SEEDS, volcano, poor], [outcome | {"retrieved": ["v", "p", "31", "33"]}])
    state = {e.id: (e.total_references, e.score, e.use) for e in after}
    assert [state.get(name) for name in ("v", "p", "31", "33", "new")] == [
        (4, 0.5, 0), None, (4, 0.51, 0), (0, 0, 0), (1, 1, 0),
    ]  # fmt: skip
    assert (pool.exported(after)[-1].id, pool.exported(after)[-1].total_references) == ("v", 0)
    assert [e.id for e in pool.retrieve(SEEDS, "spatial", Random(0))] == ["33", "31", "32"]
    assert pool.showcase(SEEDS, "structural").id == "21"


def test_the_originals_pool_and_pairs_are_read(tmp_path):
    entry = {"id": 7, "method": "SPATIAL_METAPHOR", "metaphor": "m", "score": 1, "note": "mine"}
    (path := tmp_path / "file.json").write_text(json.dumps([entry]))
    pool.write_pool(path, pool.read_pool(path))
    assert json.loads(path.read_text())["experiences"][0].items() >= (entry | {"id": "7"}).items()
    for text in ('[["Cat", "Lynx"]\n["Ox", "Yak"],]', "Pairs\nWord 1;Word 2\nCat;Lynx\n\nOx;Yak"):
        path.write_text(text)
        assert read_pairs(path) == [("Cat", "Lynx"), ("Ox", "Yak")]
    path.write_text('[["cat", "Cats"]]')
    with pytest.raises(InputError, match="must differ"):
        read_pairs(path)


def test_the_balanced_metric_matches_the_published_table():
    rows = [[0.2, 0.8], [0.35, 0.85], [0.15, 0.65], [0.45, 0.7]]
    assert list(map(balanced, rows)) == pytest.approx([0.410, 0.538, 0.338, 0.559], abs=6e-4)


def test_descriptions_are_masked_and_judged_against_distractors():
    def judge(prompt, choices):
        return "yes" if "pours" in prompt or '"kettle"' in prompt else "no"

    model = ScriptedModel(lambda p: "It pours." if "vaguely" in p else "A Kettle boils.", judge)
    record = Describe().play(("kettle", "teapot"), "0", voices("describe", model))
    assert (record["score"], record["lines"][0][1]) == (1, "A *** boils.")


@pytest.mark.slow
def test_the_pool_evolves_only_when_asked_and_resumes(server, tmp_path):
    def reply(request):
        prompt = request["messages"][-1]["content"]
        return "yes A 5" if "logprobs" in request else f"Clue {len(prompt)} {request.get('seed')}."

    def run(out, limit, *more):
        options = ["--model", f"{server.url}#m", "--limit", limit, "--rounds", 1, "--json"]
        result = run_twentyq("games", "undercover", *options, "--out", tmp_path / out, *more)
        return json.loads(result.stdout)

    server.reply = reply
    assert run("frozen", 2)["figures"].keys() == {"As civilian", "As undercover", "Balanced"}
    assert not (tmp_path / "frozen/pool.json").exists()
    run("whole", 3, "--evolve"), run("parts", 1, "--evolve"), run("parts", 3, "--evolve")
    whole, parts = (pool.read_pool(tmp_path / name / "pool.json") for name in ("whole", "parts"))
    assert whole == parts
    assert len(whole) > len(SEEDS)
    assert run_twentyq("report", tmp_path, "--out", tmp_path / "r.html").returncode == 0
    assert "Balanced" in (tmp_path / "r.html").read_text()


@pytest.mark.slow
def test_a_person_and_a_real_model_play_spy(tmp_path):
    from helpers import SMALL_MODEL

    options = ["--host", SMALL_MODEL, "--rounds", 1, "--players", 3, "--thinking", 4, "--limit", 1]
    typed = "It is handy\n1\n2\n3\n"
    result = run_twentyq(
        "games", "spy", "--model", "person", *options, "--out", tmp_path, input=typed
    )
    assert "Win rate" in result.stdout
    assert "It is handy" in (tmp_path / "records.jsonl").read_text()
    assert "privately" not in result.stderr


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("A sun flower, or Sun-Flowers.", "Sunflower", "A ***, or ***."),
        ("Icecream, ice  cream", "ice cream", "***, ***"),
        ("c a t and a catalogue", "cat", "*** and a catalogue"),
    ],
)
def test_a_word_is_masked_however_it_is_spaced(text, word, expected):
    assert masked(text, word) == expected


@pytest.mark.parametrize(
    ("reply", "statement"),
    [
        ("Dr. Seuss wrote about it. Then more.", "Dr. Seuss wrote about it."),
        ("Common in the U.S. and e.g. in St. Louis.", "Common in the U.S. and e.g. in St. Louis."),
        ("It holds 1.5 litres of water and it whistles when it boils.",) * 2,
        ('Sure! Here is my clue:\n"It is round."\nI hope so.', "It is round."),
    ],
)
def test_a_statement_is_one_whole_sentence(reply, statement):
    speaker = Speaker(voices("spy", ScriptedModel(lambda prompt: reply, None))("host", 0), [], 9)
    view = Game.deal(SPY, "cat", "dog", Random(0)).view("Player 1")
    assert speaker.state("describe", view, 10) == statement


@pytest.mark.parametrize("style", ["direct", "cot", "four-stage", "metaphor"])
def test_every_kind_of_player_gets_all_the_measures(style):
    def write(prompt):
        return "Cat." if "What is the word?" in prompt else f"Clue number {len(model.prompts)}."

    def pick(prompt, choices):
        return "no" if 'true of "cat"' in prompt else choices[0]

    model = ScriptedModel(write, pick)
    game = Undercover(style, "direct", rounds=1, experiences=SEEDS)
    record = game.play(("cat", "dog", MAJORITY), "0", voices(game.kind, model))
    figures = game.summarize([record])["As civilian"]
    # The judge names the word from each statement, and finds that all fit only the other word.
    assert [figures[name] for name in ("gave_nothing_away", "disguised")] == [0, 1]
    assert [figures[name] for name in ("extracted_features", "kept_word_secret")] == [1, 1]
    assert (record["knew_own_side"][1], record["knew_others"][1]) == (3, 12)
    if style in ("direct", "cot"):
        assert (figures["knew_own_side"], figures["knew_others"]) == (1, 0.5)
