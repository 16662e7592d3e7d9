import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import read_archive, run_twentyq

from agents.answerer import answer
from agents.meaning import meanings_of
from agents.rules import AnswererView
from keywords import KnowledgeError
from keywords.base import FOLDER, load_knowledge
from keywords.facts import load_facts
from knowledge.evidence import index_of_questions, sample_features
from knowledge.label import cells_to_label, label
from knowledge.source import SOURCE, SourceError, digest, read_source
from prompts import Prompts

QUESTIONS = """
animal | Is it an animal?
mammal | Is it a mammal? | animal
holdable | Can you hold it in one hand?
"""


def folder_of(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text, encoding="utf-8")
    return path


def test_the_arrays_are_built_from_the_current_source(knowledge):
    assert knowledge.arrays["source"] == digest(), "Run: twentyq knowledge build"
    assert load_facts().arrays["source"] == digest()
    assert sum(path.stat().st_size for path in FOLDER.glob("*.npz")) < 25e6


@pytest.mark.slow
def test_the_arrays_are_built_by_the_current_code(knowledge):
    advice = "Run: twentyq knowledge build"
    stored, now = load_facts().arrays["sample_features"], sample_features(meanings_of(knowledge))
    assert stored.shape == now.shape, advice
    # Another CPU may round a near tie between two neighbours the other way.
    assert (~np.isclose(stored, now, atol=0.02, rtol=0.01)).any(axis=1).mean() < 0.02, advice
    for name, array in index_of_questions(knowledge).items():
        assert array.shape == knowledge.arrays[name].shape, advice
        assert abs(array - knowledge.arrays[name]).max() <= name.endswith("vectors"), advice


@pytest.mark.slow
def test_the_source_has_no_mistakes_and_its_full_size(knowledge):
    source = read_source()
    assert knowledge.questions == [question.wording for question in source.questions.values()]
    things = {m.names[0] for m in source.listed + source.labelled if m.category == "things"}
    assert len(things) >= 25_000
    assert sum(member.category == "people" for member in source.labelled) >= 3000


def test_groups_exceptions_columns_and_implications(tmp_path):
    files = {
        "questions/a.txt": QUESTIONS + "yes: [pets], -dog\nunclear: bat (animal)",
        "things/a.txt": "\ufeff[Pets] mammal\r\n5 Dog = hound, cat\r\n2 newt | -mammal animal",
        "things/b.txt": "[pets]\nbat (animal)\n[bats] ?holdable\nbat (sport)  # Not a pet.",
    }
    labels = {m.title: m.labels for m in read_source([folder_of(tmp_path, files)]).labelled}
    assert labels == {
        "dog": {"mammal": 1, "animal": 1, "holdable": 0},
        "cat": {"mammal": 1, "animal": 1, "holdable": 1},
        "newt": {"mammal": 0, "animal": 1, "holdable": 1},
        "bat (animal)": {"mammal": 1, "animal": 1, "holdable": 0.5},
        "bat (sport)": {"holdable": 0.5},
    }


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("things/a.txt", "[x] animal\ndog | furry", r"a\.txt:2: no question is called furry"),
        ("things/a.txt", "[x] animal\ndog\ncat, dog", r'a\.txt:3: "dog" is already at .*a\.txt:2'),
        (
            "things/a.txt",
            "[x] mammal\n\ndog | -animal",
            r'a\.txt:3: "mammal" implies yes for "animal"',
        ),
        ("questions/b.txt", "beast | Is it an animal?", r"b\.txt:1: repeats the id or wording"),
        (
            "questions/b.txt",
            "red | Is it red?\nyes: rose",
            r'b\.txt:2: no keyword or group is called "rose"',
        ),
        ("words.txt", "fine\n(((", r"words\.txt:2"),
        ("questions/b.txt", "retired: furry", r"b\.txt:1: no question is called furry"),
        ("words.csv", "dog", "would not be read"),
    ],
)
def test_the_checker_names_the_file_and_line(tmp_path, name, text, message):
    with pytest.raises(SourceError, match=message):
        read_source([folder_of(tmp_path, {"questions/a.txt": QUESTIONS, name: text})])


def test_the_prior_follows_the_mix_and_the_compounds_are_new(knowledge):
    prior = knowledge.prior({"things": 2, "places": 1, "people": 1})
    assert np.bincount(knowledge.arrays["categories"], prior) == pytest.approx(
        [0.5, 0.25, 0.25], abs=0.01
    )
    assert prior[knowledge.find("spoon")] > 20 * prior[knowledge.find("zarf")]
    chances = {}
    for stem in ("kayak ", "papaya "):
        words, _, shares = knowledge.compounds(knowledge.words.position(stem))
        chances.update(zip(words.texts.tolist(), shares, strict=True))
    assert chances["kayak paddle"] == 0, "it is listed already"
    assert chances["kayak ladder"] > 2 * chances["papaya ladder"]
    assert chances["papaya sauce"] > 2 * chances["kayak sauce"]


def test_the_encoder_places_unseen_words(knowledge):
    vector = knowledge.encode("doctor's surgery")
    assert (
        vector @ knowledge.encode("medical clinic") > vector @ knowledge.encode("garden shed") + 0.3
    )
    for keyword, question in (
        ("Zorblax hammer", "Is it a tool?"),
        ("cheeseburgery", "Is it a food?"),
    ):
        assert knowledge.find(keyword) is None
        assert answer(AnswererView(keyword, "", question), knowledge)


def test_show_and_coverage(tmp_path):
    shown = run_twentyq("knowledge", "show", "garlic", "press").stdout
    assert "listed among things" in shown
    assert "Is it commonly found in a kitchen?" in shown
    (tmp_path / "words.txt").write_text("Kettles\nThe Eiffel Tower\nkayak\nkayak zarf")
    result = json.loads(
        run_twentyq("knowledge", "coverage", tmp_path / "words.txt", "--json").stdout
    )
    assert (result["listed"], result["labelled"], result["missing"]) == (0.75, 0.75, ["kayak zarf"])
    assert 10 < result["mean_bits"] < 16


def test_labelling_resumes(tmp_path, small_model):
    own = folder_of(tmp_path, {"questions.txt": "Does it squeak?"})
    cells = cells_to_label(own, 5, everything=False)
    assert [question for _, question in cells] == ["Does it squeak?"] * 5
    assert label(own, cells[:2], lambda: small_model, "small", Prompts()) == 2
    assert label(own, cells, lambda: small_model, "small", Prompts()) == 3
    assert label(own, cells, None, "small", Prompts()) == 0


@pytest.mark.slow
def test_a_users_keywords_questions_and_labels_are_built_and_shipped(
    tmp_path, monkeypatch, settings
):
    """The real builder and encoder, on a small part of the source and a one-word WordNet."""
    from knowledge.build import build
    from submission.build import build as build_archive
    from submission.targets import CURRENT

    names = (
        "questions/broad.txt",
        "things/animals.txt",
        "places/landmarks.txt",
        "people/people.txt",
    )
    base = folder_of(tmp_path / "base", {name: (SOURCE / name).read_text() for name in names})
    ids = [name for name, q in read_source().questions.items() if "broad.txt" in q.where]
    folder_of(base, {"things/rest.txt": f"[rest] ?{' ?'.join(ids)}\nwhatsit"})
    wordnet = {
        "data.noun": "00000001 05 n 01 gribble 0 000 | a small marine crustacean\n",
        "index.noun": "gribble n 1 0 1 0 00000001\n",
    }
    questions = "Does it honk?\nyes: goose, blorp horn\nDoes it glow?"
    own = folder_of(
        tmp_path / "own",
        {"words.txt": "Blorp Horn\ncafé owl\nboom vang", "questions.txt": questions},
    )
    monkeypatch.setattr("knowledge.source.SOURCE", base)
    monkeypatch.setattr("knowledge.probe._STEPS", 5)
    monkeypatch.setattr("knowledge.completion._STEPS", 150)
    monkeypatch.setattr("knowledge.distil._STEPS", 5)
    with pytest.raises(SourceError, match="Nothing answers the question does-it-glow"):
        build(own / "built", own, folder_of(tmp_path / "wordnet", wordnet))

    class LikesOwls:
        def choose(self, prompts, choices, seconds):
            return [[0.99, 0.01] if "owl" in prompt else [0.01, 0.99] for prompt in prompts]

    cells = [(word, "Does it glow?") for word in ("cafe owl", "goose", "zebra")]
    label(own, cells, LikesOwls, "scripted", Prompts())
    build(own / "built", own, tmp_path / "wordnet")
    built = load_knowledge(str(own / "built"))
    assert built.find("gribble") is not None
    for question, yes, no in (
        ("Does it honk?", "blorp horn", "zebra"),
        ("Does it glow?", "Café owl", "goose"),
    ):
        assert answer(AnswererView(yes, "", question), built)
        assert not answer(AnswererView(no, "", question), built)

    person = built.chances("boom vang")["Is it a person or a character?"]
    assert person < 0.1 < built.chances("boom vang")["Is it a mammal?"] < 0.8
    steps = []
    (own / "more.txt").write_text("zorbing ball")
    build(own / "built", own, tmp_path / "wordnet", track=lambda s, items: steps.append(s) or items)
    assert set(steps) == {"Embedding new text"}, "a listed word leaves the table's fit as it is"

    build_archive(replace(settings, knowledge=str(own / "built")), CURRENT, tmp_path / "a.tar.gz")
    shipped = read_archive(tmp_path / "a.tar.gz")
    assert shipped["keywords/labelled.npz"] == (own / "built" / "labelled.npz").read_bytes()
    with pytest.raises(KnowledgeError, match="missing or damaged"):
        load_knowledge(str(own))


@pytest.mark.slow
def test_check_counts_what_is_in_the_users_folder(tmp_path):
    (tmp_path / "words.txt").write_text("sonic screwdriver, flux capacitor")
    result = run_twentyq("knowledge", "check", ".", cwd=tmp_path)
    assert result.stdout == "No mistakes. Keywords: 2. Questions: 0.\n"
