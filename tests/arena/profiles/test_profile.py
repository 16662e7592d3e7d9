import json
import re
import zlib
from dataclasses import replace

import pytest
from helpers import SMALL_MODEL, read_archive, run_twentyq

from agents.answerer import answer
from agents.guesser.bayesian import BeliefGuesser
from agents.guesser.forms import ABOUT_THE_KEYWORD, Form, Rates, form_of
from agents.guesser.partners import Partners
from agents.guesser.profile import DEFAULT_PROFILE, Profile, Wording, load_profile
from agents.model.chat import encode_chats
from agents.model.files import find_model
from agents.rules import AnswererView, GuesserView
from agents.settings import SettingsError
from agents.spelling import Handshake, Precedes
from arena import InputError
from arena.profiles.ladder import with_fitted_shares
from arena.profiles.measuring import Measurement
from arena.profiles.pooling import pooled
from arena.profiles.trials import Trials
from arena.runs.records import read_records, recording

OPENING = "Does it contain any metal?"
SMALL_T5 = "google/flan-t5-small"
SMALL = ("--limit", 5, "--pairs", 3)


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def partner(server, knowledge):
    """An endpoint that is truthful, but says yes to all order and to the opening question."""

    def reply(request):
        prompt = request["messages"][0]["content"]
        if not (asked := re.search(r'keyword is "(.*)"\.\n(.*)', prompt)):
            return "Yes."
        keyword, question = asked.groups()
        is_blind = question == OPENING or form_of(question) == Form.ORDER
        return "Yes" if is_blind or answer(AnswererView(keyword, "", question), knowledge) else "No"

    server.reply = reply
    return f"{server.url}#fake"


def calibrate(*arguments):
    result = run_twentyq("calibrate", "--json", *arguments)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.slow
def test_a_profile_finds_what_a_partner_misreads_and_reaches_the_archive(partner, tmp_path):
    summary = calibrate("--partner", partner, *SMALL)
    rates = summary["models"]["fake"]
    assert min(rates["order"]) > 0.9
    for form in ("one letter", "letter set", "list", "last word"):
        assert rates[form] == pytest.approx([1, 0], abs=0.05)
    assert list(summary["reworded"]) == [OPENING]

    chosen = ["--model", "none", "--set", "profile=profile.json"]
    run_twentyq("eval", *chosen, "--partner", "leans-no", "--limit", 2, "--out", "run")
    asked = (tmp_path / "run" / "records.jsonl").read_text()
    assert "Is it" in asked
    assert OPENING not in asked
    assert run_twentyq("build", *chosen).returncode == 0
    shipped = read_archive("submission.tar.gz")
    assert shipped["agents/guesser/profile.json"] == (tmp_path / "profile.json").read_bytes()
    assert json.loads(shipped["agents/settings.json"])["profile"] == ""

    (tmp_path / "profile.json").write_bytes(DEFAULT_PROFILE.read_bytes())
    again = run_twentyq("eval", *chosen, "--partner", "leans-no", "--limit", 2, "--out", "run")
    assert "other settings (profile:" in again.stderr


@pytest.mark.slow
def test_an_interrupted_profile_resumes_and_asks_nothing_twice(partner, server, tmp_path):
    truthful = server.reply
    server.reply = lambda request: truthful(request) if len(server.requests) < 40 else (404, "gone")
    assert run_twentyq("calibrate", "--partner", partner, *SMALL).returncode == 1
    assert not (tmp_path / "profile.json").exists()
    server.requests.pop()
    server.reply = truthful
    calibrate("--partner", partner, *SMALL)
    prompts = [request["messages"][0]["content"] for request in server.requests]
    trials = [prompt for prompt in prompts if "keyword" in prompt]
    assert len(set(trials)) == len(trials) > 100


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "message"), [("Perhaps.", "10 times in a row"), ("Yes.", "hardly depend")]
)
def test_a_model_that_does_not_play_gets_no_profile(server, tmp_path, reply, message):
    server.reply = lambda request: reply
    result = run_twentyq("calibrate", "--partner", f"{server.url}#fake", *SMALL)
    assert (result.returncode, message in result.stderr) == (1, True)
    assert not (tmp_path / "profile.json").exists()


@pytest.mark.slow
def test_a_stray_reply_is_left_out_and_counted(partner, server):
    truthful = server.reply
    server.reply = lambda r: (
        "Hm." if zlib.crc32(str(r["messages"]).encode()) % 9 == 0 else truthful(r)
    )
    result = run_twentyq("calibrate", "--partner", partner, *SMALL)
    assert re.search(r"\d+ replies were neither yes nor no", result.stderr)
    assert load_profile("profile.json").forms[Form.LIST] == pytest.approx((1, 0), abs=0.06)


@pytest.mark.slow
def test_real_chat_and_encoder_decoder_models_are_asked(tmp_path):
    """They are too small to earn a profile."""
    models = ["--partner", SMALL_MODEL, "--partner", SMALL_T5]
    assert "Traceback" not in run_twentyq("calibrate", *models, "--limit", 1, "--pairs", 1).stderr
    chat, t5 = (list(read_records(folder)) for folder in sorted((tmp_path / "runs").iterdir()))
    assert [record["id"] for record in chat] == [record["id"] for record in t5]
    for records in (chat, t5):
        assert len({record["score"] for record in records}) > 20


@pytest.mark.slow
def test_an_encoder_decoder_chooses_as_it_would_write():
    import transformers

    from arena.profiles.seq2seq import Seq2SeqModel

    model = Seq2SeqModel(find_model(SMALL_T5))
    tokenizer = transformers.AutoTokenizer.from_pretrained(find_model(SMALL_T5))
    facts = ["Tom is a cat. Is Tom a cat?", "Ann is not at home, but at work. Is Ann at home?"]
    prompts = [f"{fact} Answer yes or no." for fact in facts]
    for prompt, (yes, _) in zip(prompts, model.choose(prompts, ("yes", "no"), 1), strict=True):
        written = model.network.generate(**tokenizer(prompt, return_tensors="pt"), max_new_tokens=1)
        assert tokenizer.decode(written[0, -1]).lower() == ("yes" if yes > 0.5 else "no")
        assert model.choose([prompt], ("yes", "no"), 1)[0][0] == pytest.approx(yes, abs=1e-4)


def test_thinking_is_switched_off():
    from agents.model.loading import load_tokenizer

    tokenizer = load_tokenizer(find_model("HuggingFaceTB/SmolLM3-3B", weights=False))
    (tokens,) = encode_chats(tokenizer, ["Is it red?"])
    assert tokenizer.decode(tokens).endswith("</think>\n")


def test_more_trials_only_add_to_the_earlier_ones(settings, knowledge):
    trials, column = Trials(settings), knowledge.questions.index("Is it an animal?")
    assert trials.of_meaning(column, "?", 6)[:4] == trials.of_meaning(column, "?", 2)
    for form in set(ABOUT_THE_KEYWORD) - {Form.MEANING}:
        longer = trials.of_spelling(form, 12)
        assert longer[:6] == trials.of_spelling(form, 3)
        for keyword, question, truth in longer:
            assert form_of(question) == form
            assert answer(AnswererView(keyword, "", question), knowledge) == truth


def test_pooling_follows_the_better_model_and_rewords_only_for_a_clear_gain():
    def measured(usual, **questions):
        return Measurement("m", dict.fromkeys(ABOUT_THE_KEYWORD, usual), questions)

    poor, good = Rates(0.9, 0.8), Rates(0.9, 0.1)
    strong = measured(good, a={"a": poor, "A": good}, b={"b": good, "B": Rates(0.91, 0.09)})
    useless = measured(Rates(0.5, 0.5), a={"a": good}, b={"b": poor})
    profile = pooled(Profile({}, shares={"kept": 0.5}), [useless, strong])
    # A pool is moved towards a strong answerer, and one model by itself is not.
    nearer = Rates(0.913, 0.087)
    assert profile.questions == {"a": Wording("A", nearer), "b": Wording("b", nearer)}
    assert pooled(Profile({}), [strong]).questions["a"] == Wording("A", good)
    assert profile.shares == {"kept": 0.5}


def test_a_wording_that_means_something_else_is_not_asked(knowledge):
    animal, plant, rates = "Is it an animal?", "Is it a plant?", Rates(0.9, 0.1)
    questions = {animal: Wording("Is it a creature?", rates), plant: Wording("Is it red?", rates)}
    bank = Partners(replace(load_profile(), questions=questions), knowledge).bank
    asked = dict(zip(knowledge.questions, bank, strict=True))
    assert (asked[animal], asked[plant]) == ("Is it a creature?", plant)


def test_the_default_profile_fits_the_knowledge_base(knowledge):
    profile = load_profile()
    assert profile.to_json() == DEFAULT_PROFILE.read_text()
    assert len(profile.questions) >= 200
    assert {text for text, _ in profile.questions.values()} <= set(
        Partners(profile, knowledge).bank
    )


@pytest.mark.slow
def test_the_mix_of_partners_is_learnt_from_a_league(knowledge, settings):
    agents = ["alpha-no", "alpha-no", "alpha-no", "alpha-yes"]
    run_twentyq("league", *agents, "--model", "none", "--games", 24, "--out", "league")
    summary = calibrate("--partner", "league")
    shares = summary["shares"]
    assert summary["games"] == 48
    assert sum(shares.values()) == pytest.approx(1, abs=0.001)
    # The guessers asked only about order, so all that is known is that these partners read it.
    assert sum(share for kind, share in shares.items() if re.match("alpha|speller", kind)) > 0.75
    assert load_profile("profile.json").questions == load_profile().questions
    # Where nearly all read order, the handshake no longer pays for its round.
    for profile, form in (("", Form.HANDSHAKE), ("profile.json", Form.ORDER)):
        guesser = BeliefGuesser(knowledge, replace(settings, profile=profile))
        assert form_of(guesser.ask(GuesserView()).text) == form


def test_replays_are_fitted_without_the_users_own_agent(knowledge, tmp_path):
    questions = [Handshake.wording, Precedes("m").wording, "Is it an animal?", "Is it a container?"]

    def team(guesser, partner, answers):
        game = {"keyword": "cup", "category": "things", "questions": questions}
        return game | {"guesser": guesser, "partner": partner, "answers": answers.split()}

    with recording(tmp_path / "ladder", {"kind": "replays"}) as append:
        for n in range(60):
            teams = [team(f"a{n}", "me", "yes yes no yes"), team(f"b{n}", f"c{n}", "no no no no")]
            append({"id": str(n), "score": 0, "teams": teams})
    profile, games = with_fitted_shares(load_profile(), [tmp_path / "ladder"], knowledge)
    assert games == 60
    assert profile.shares["always no"] > 0.6

    with (
        recording(tmp_path / "empty", {"kind": "replays"}),
        pytest.raises(InputError, match="no an"),
    ):
        with_fitted_shares(load_profile(), [tmp_path / "empty"], knowledge)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer twentyq"),
        ({"format": "1"}, "without quotes"),
        ({"forms": {}}, "lacks 'order'"),
        ({"shares": {"speller": 0.5}}, "shares must be those of"),
        ({"questions": {"a": ["b", 1, 0.5]}}, "1 is not a number above 0 and below 1"),
        ({"questions": {"a": ["b", "0.9", 0.5]}}, "'0.9' is not a number"),
        ({"questions": []}, "not a valid profile"),
    ],
)
def test_a_damaged_profile_is_refused_with_the_cause(tmp_path, change, message):
    (tmp_path / "p.json").write_text(json.dumps(json.loads(DEFAULT_PROFILE.read_text()) | change))
    with pytest.raises(SettingsError, match=message):
        load_profile("p.json")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("calibrate --partner a/b --out mine.json", "Not replacing mine.json"),
        ("calibrate --partner a/b --model c/d", "Drop --model"),
        ("calibrate --partner leans-yes", "simulated"),
        ("calibrate --out p.json", "Give --partner"),
        ("eval --model none --set profile=nowhere.json", "Cannot read the profile"),
    ],
)
def test_mistakes_get_one_line_and_lose_nothing(tmp_path, arguments, message):
    (tmp_path / "mine.json").write_text("{}")
    result = run_twentyq(*arguments.split())
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr
    assert (tmp_path / "mine.json").read_text() == "{}"
