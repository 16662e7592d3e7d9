import json

import pytest
from helpers import ScriptedModel, run_twentyq, voices

from agents.model.chat import encode_chats
from agents.model.loading import load_tokenizer
from arena import InputError
from games.roleplay import CRITERIA
from games.roleplay.agreement import agreement, check_ratings, read_ratings
from games.roleplay.conversation import Roleplay
from games.roleplay.leaderboard import by_player, leaderboard
from games.roleplay.results import read_results
from games.roleplay.settings import read_scenes

LAMP = {"char_name": "Lamp", "system_prompt": "A vain lamp.", "summary": "Lighting"}
SETTINGS = {
    "ru": {
        "characters": [LAMP | {"first_message": "Behold."}],
        "situations": [{"text": "Haggle.", "num_turns": 2}],
    }
}


def write(folder, judge, player, length, *conversations):
    """Each conversation is its turns' marks, where 0 is a refusal."""
    outputs = [
        {
            "messages": [
                {"role": "user", "content": str(n)},
                {"role": "assistant", "content": "x" * length},
            ]
            * 2,
            "character": LAMP,
            "situation": {"text": "Haggle."},
            "scores": {c: [m or 5 for m in marks] for c in CRITERIA}
            | {"is_refusal": [int(not m) for m in marks]},
        }
        for n, marks in enumerate(conversations)
    ]
    names = {"judge": {"model_name": judge}, "player": {"model_name": player}}
    (folder / f"judge_{judge}_player_{player}.json").write_text(
        json.dumps(names | {"outputs": outputs})
    )


def board(folder):
    return leaderboard(by_player(read_results(folder)))


def test_the_leaderboard_on_a_worked_example(tmp_path):
    write(tmp_path, "j", "brief", 100, [4, 5], [0, 3])
    write(tmp_path, "k", "brief", 100, [3, 4], [2, 2])
    write(tmp_path, "j", "wordy", 1000, [3, 3], [3, 3], [3], [3, 9])
    write(tmp_path, "wordy", "wordy", 1000, [5, 5], [5, 5], [3], [3, 9])
    brief, wordy = (before := board(tmp_path))["brief"], before["wordy"]
    # The refusing conversation keeps the other judge's 2. Ours counts it as 1.
    assert (brief["avg_score"], brief["refusal_ratio"]) == pytest.approx((3 * 0.999, 0.5))
    assert brief["our_score"] == pytest.approx(2.5)
    # The published rule keeps a verdict on too few turns. Ours does not.
    factor = 1 + 0.07 * (550 / 1000 - 1)
    assert wordy["length_norm_score"] == pytest.approx(11 / 3 * 0.999 * factor)
    assert wordy["our_score"] == pytest.approx((3 + 3 + 1 + 1) / 4 * 0.965)
    assert wordy["problems"] == {"scores for another number of turns": 2, "a score out of range": 2}
    assert board(tmp_path) == before

    write(tmp_path, "j", "twin", 100, [3, 3])
    after = board(tmp_path)
    assert after["wordy"]["length_factor"] < wordy["length_factor"]
    assert after["wordy"]["our_score"] == wordy["our_score"]
    assert [row["rank"] for row in after.values()] == [1, 2, 2]


def test_each_role_sees_only_its_share(tmp_path):
    (tmp_path / "s.json").write_text(json.dumps(SETTINGS))
    (scene,) = read_scenes(tmp_path / "s.json", None).values()
    models = {
        "player": ScriptedModel(lambda prompt: "I shine.", None),
        "interrogator": ScriptedModel(lambda prompt: 'Here: {"next_utterance": "How much?"}', None),
        "judge 1": ScriptedModel(lambda prompt: "Fine.", lambda p, c: "4" if "4" in c else "no"),
    }
    record = Roleplay().play(scene, "0", lambda part, t: voices("roleplay", models[part])(part, t))
    assert [message["content"] for message in record["messages"]] == ["How much?", "I shine."] * 2
    assert (record["score"], record["verdicts"][0]["explanations"]) == (4, ["Fine."] * 2)
    seen = {
        part: [text in " ".join(m.prompts) for text in ("vain", "Behold", "Haggle")]
        for part, m in models.items()
    }
    assert seen == {
        "player": [True, True, False],
        "interrogator": [False, False, True],
        "judge 1": [True, True, False],
    }

    models["judge 1"].pick = None
    record = Roleplay().play(scene, "0", lambda part, t: voices("roleplay", models[part])(part, t))
    assert (record["outcome"], record["score"]) == ("failed", 1)


def test_a_template_without_a_system_role_still_gets_the_card(tiny_model):
    tokenizer = load_tokenizer(tiny_model("gemma2"))
    chat = [{"role": "system", "content": "Card"}, {"role": "user", "content": "Hi"}]
    assert encode_chats(tokenizer, [chat]) == encode_chats(tokenizer, ["Card\n\nHi"])


@pytest.mark.slow
def test_a_run_is_played_judged_again_and_ranked(server, tmp_path):
    entry = {"base_url": server.url, "api_key": "sk-secret", "params": {"top_p": 0.9}}
    providers = {name: entry | {"model_name": name} for name in ("p", "kind", "stern")}
    providers["p"] |= {"merge_system": True, "system_prompt": "Prefix."}
    (tmp_path / "p.json").write_text(json.dumps(providers))
    (tmp_path / "s.json").write_text(json.dumps(SETTINGS))
    server.reply = lambda request: {"p": "Hello.", "kind": "no 5", "stern": "no 2"}[
        request["model"]
    ]

    def run(*options):
        result = run_twentyq("games", "roleplay", "--providers", "p.json", *options, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return result.stdout

    run("--settings", "s.json", "--model", "p", "--judge", "kind", "--out", "runs/a")
    asked = server.requests[1]
    assert (asked["top_p"], asked["messages"][0]["role"]) == (0.9, "user")
    assert asked["messages"][0]["content"].startswith("Prefix.")
    run("--rejudge", "runs/a", "--judge", "stern", "--out", "runs/b")
    assert json.loads(run("--table", "runs", "--json"))["p"]["fluency"] == 3.5
    assert "Haggle" in (tmp_path / "runs/leaderboard.html").read_text()
    assert not any("sk-secret" in path.read_text() for path in tmp_path.glob("runs/**/*.*"))


def test_each_role_has_its_temperature_and_a_judge_takes_one_request(server, tmp_path):
    params = {"temperature": 0.5, "top_p": 0.9}
    entry = {"base_url": server.url, "api_key": "none", "model_name": "m", "params": params}
    (tmp_path / "p.json").write_text(json.dumps({"m": entry}))
    (tmp_path / "s.json").write_text(json.dumps(SETTINGS))
    turn = {"explanation": "Good.", "is_refusal": False} | {f"{c}_score": 4 for c in CRITERIA}
    verdict = f"```json\n{json.dumps({'scores': [turn, turn]})}\n```"
    server.reply = lambda request: verdict if "judging" in str(request) else "Hello."
    options = "games roleplay --providers p.json --settings s.json --model m --out run"
    assert run_twentyq(*options.split(), cwd=tmp_path).returncode == 0
    assert [request["temperature"] for request in server.requests] == [0.8, 0.5, 0.8, 0.5, 0.1]
    results = json.loads((tmp_path / "run" / "judge_m_player_m.json").read_text())
    assert [results[criterion] for criterion in CRITERIA] == [4, 4, 4]
    (output,) = results["outputs"]
    assert output["scores"].keys() == {*CRITERIA, "is_refusal"}
    assert (output["explanations"], results["language"]) == (["Good."] * 2, "ru")


def test_a_released_results_file_opens(tmp_path):
    write(tmp_path, "j", "a", 10, [4, 4])
    path = tmp_path / "judge_j_player_a.json"
    content = json.loads(path.read_text()) | {"format": 1, "fluency_score": 4, "failed": []}
    content["outputs"][0]["scores"]["explanations"] = ["Fine.", "Fine."]
    path.write_text(json.dumps(content))
    assert board(tmp_path)["a"]["fluency"] == 4


def test_each_language_has_its_own_table(tmp_path):
    for language, mark in (("en", 5), ("ru", 1)):
        (tmp_path / language).mkdir()
        write(tmp_path / language, "j", "a", 10, [mark, mark])
    result = run_twentyq("games", "roleplay", "--table", ".", "--json", cwd=tmp_path)
    boards = json.loads(result.stdout)
    assert {code: rows["a"]["fluency"] for code, rows in boards.items()} == {"en": 5, "ru": 1}


def test_agreement_between_judges_and_with_people(tmp_path):
    for judge, marks in (("j", [1, 2, 3, 4]), ("k", [1, 3, 2, 4])):
        write(tmp_path, judge, "a", 10, *([mark, mark] for mark in marks))
    results = list(read_results(tmp_path))
    for number, judged in enumerate(results):
        judged.output["situation"] = {"text": f"Scene {number % 4}"}
    rows = "".join(f"A,lamp,Scene {n},{5 - n},{5 - n},{5 - n}\n" for n in range(4))
    header = "Player,Character,Situation,In character,Entertaining,Fluency\n"
    (tmp_path / "people.csv").write_text(header + rows)
    figures = agreement(results, read_ratings(tmp_path / "people.csv"))
    # Mean ranks 1.5, 3.5, 5.5 and 7.5: the observed disagreement is 2, and the expected 80/7.
    expected = {"conversations": 4, "spearman": 0.8, "kendall": 2 / 3, "alpha": 1 - 2 * 7 / 80}
    assert figures["j and k"] == pytest.approx(expected)
    assert figures["j and people"]["spearman"] == pytest.approx(-1)
    check_ratings(read_ratings(tmp_path / "people.csv"), results, tmp_path)
    (tmp_path / "people.csv").write_text(header + rows.replace("lamp", "lamp.", 1))
    with pytest.raises(InputError, match=r'as "lamp\." in "scene 0", which is not among'):
        check_ratings(read_ratings(tmp_path / "people.csv"), results, tmp_path)
