"""The keyword files and sheets that users bring."""

import pytest

from arena import InputError
from arena.files.keyword_files import read_keywords
from arena.files.sheet import Sheet, read_answered
from arena.referee.episode import Keyword


def saved(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Café\nhat box"),
        ("a.txt", "\ufeffKeyword\r\n Café \r\n\r\nhat\xa0box\r\ncafé\r\n"),
        ("a.csv", '"Café",,\nhat box,,\n,,\n'),
        ("a.csv", "My list;;\r\n;;\r\nNo;KEYWORD;note\r\n1;Café;a, b\r\n2;hat box;\r\n"),
        ("a.txt", "keyword\tnote\nCafé\tx\nhat box\ty\n"),
        ("a.json", '\ufeff["Café", {"Keyword": "hat box", "alts": null}]'),
        ("a.txt", "Keywords:\n1. Café\n2) hat box"),
        ("a.txt", "1\tCafé\n2\that box"),
        ("a.md", "# Mine\n```\n- **Café**\n• hat box\n```"),
        ("a.txt", '"Café",\n“hat box”'),
        ("a.txt", "Café, hat box"),
        ("a.txt", "Keywords: Café, café, and hat box."),
        ("a.txt", "1. Café 2. hat box"),
        ("a.txt", "Item\na) Café\n2 - hat box"),
        ("a.csv", "word\nCafé\nhat box"),
        ("a.csv", "id,Word\n1,Café\n2,hat box"),
        ("a.txt", "['Café', 'hat box',]"),
        ("a.txt", "WORDS = [\n    'Café',  # Mine.\n    'hat box',\n]"),
        ("a.py", 'import os\nos.abort()\nJSON = """[{"words": ["Café", "hat box"]}]"""'),
    ],
)
def test_keywords_however_they_were_saved(tmp_path, name, content):
    assert read_keywords(saved(tmp_path, name, content)) == [
        Keyword("Café", ""),
        Keyword("hat box", ""),
    ]


def test_alts_and_categories(tmp_path):
    expected = [Keyword("lima peru", "city", ("lima", "la lima"))]
    kaggles = (
        '[{"category": "city", "words": [{"keyword": "lima peru", "alts": ["lima", "la lima"]}]}]'
    )
    assert read_keywords(saved(tmp_path, "a.json", kaggles)) == expected
    table = "keyword,category,alts\nlima peru,City,lima | la lima\n"
    assert read_keywords(saved(tmp_path, "a.csv", table)) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "\n\n", "no keywords"),
        ("a.txt", "cup\n???\n", r"a\.txt:2 needs a keyword"),
        ("a.txt", "café".encode("cp1252"), "Save it as"),
        ("a.txt", "cup".encode("utf-16"), "Save it as"),
        ("a.csv", "cup,mug\nhat,cap\n", 'Head one of them "keyword"'),
        ("a.txt", "cup\nbat (animal)", r"a\.txt:2: .* has a remark"),
        ("a.txt", "| cup | things |", "Markdown table"),
        ("a.py", "WORDS = open('words').read().split()", "never run"),
        ("a.csv", "keyword,note\ncup,a,b\n", r"a\.csv:2: more cells"),
        ("a.csv", 'keyword,note\ncup,"a\nhat,b\n', "quotes"),
        ("a.json", '[{"keyword": "cup"', "not valid JSON"),
        ("a.json", '[{"name": "cup"}]', "Kaggle's format"),
        ("a.json", '[{"keyword": "cup", "alts": "mug"}]', "must be a list"),
    ],
)
def test_a_bad_keyword_file_names_its_fault(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_keywords(saved(tmp_path, name, content))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("cup,Red?,maybe", ":2: the answer must be yes or no"),
        ("cup,Red?,", ":2 has no answer"),
        ("cup,Red?,yes\nCup,red?,no", ":3 contradicts"),
        ("", "no rows"),
    ],
)
def test_a_bad_answer_file_names_its_fault(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read_answered(saved(tmp_path, "a.csv", "keyword,question,answer\n" + rows))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Sofa | Couch\n7 up", [Keyword("Sofa", "", ("Couch",)), Keyword("7 up", "")]),
        ("[('cup', 'things')]", [Keyword("cup", "things")]),
        ("sofa/couch\na/c", [Keyword("sofa", "", ("couch",)), Keyword("a/c", "")]),
        ("cup,things\nlima,City", [Keyword("cup", "things"), Keyword("lima", "city")]),
        ("Places:\nlima\nThings:\ncup", [Keyword("lima", "places"), Keyword("cup", "things")]),
        ("cup\nkeyword\nlima, peru", [Keyword(w, "") for w in ("cup", "keyword", "lima, peru")]),
        ("a1, b1, c1,\nd1, e1", [Keyword(f"{letter}1", "") for letter in "abcde"]),
    ],
)
def test_lists_as_people_type_them(tmp_path, content, expected):
    assert read_keywords(saved(tmp_path, "a.txt", content)) == expected


def test_a_sheet_keeps_its_layout_and_its_text_stays_text(tmp_path):
    original = "Round one\r\nAnswer;Note;Question;Keyword\r\nTRUE;mine;Is it red?;cup"
    path = saved(tmp_path, "sheet.csv", original)
    pairs = [("cup", "Is it red?"), ("=cup", '@SUM(1;2)\n"x"\x1b?'), ("'-cup", "Q?")]
    for _ in range(2):
        Sheet(path).add(pairs)
    added = path.read_bytes().decode().removeprefix(original).splitlines()
    assert added == ["", ';;"\'@SUM(1;2) ""x""?";\'=cup', ";;Q?;''-cup"]
    path.write_text(path.read_text().replace("\n;", "\nNo;"))
    assert [Sheet(path).answer(*pair) for pair in pairs] == [True, False, False]
