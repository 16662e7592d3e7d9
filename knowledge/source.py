"""Reads and checks the reviewable text of the knowledge base (format: docs/knowledge.md)."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from arena.files.text import read_text
from keywords import KnowledgeError
from keywords.matching import plain

SOURCE = Path(__file__).resolve().parent.parent / "keywords" / "source"
YES, UNCLEAR, NO = 1.0, 0.5, 0.0
_SIGNS = {"+": YES, "?": UNCLEAR, "-": NO}
_LABELLED_FOLDERS = ("things", "places", "people")
_OTHER_FOLDERS = ("questions", "wordings", "lists", "played")
_NAME = re.compile(r"[a-z0-9][a-z0-9 '.&-]{0,59}")
_QUESTION = re.compile(r"([a-z0-9-]+) *\| *([^|]{5,200}\?) *(?:\|([^|]*))?")

Labels = dict[str, float]


class SourceError(KnowledgeError):
    """The source text is wrong; the message has a line for each mistake."""


@dataclass(frozen=True)
class Question:
    wording: str
    implies: Labels
    where: str


@dataclass(frozen=True)
class Member:
    """A keyword as one line lists it. If it is labelled, a question not in `labels` is a no."""

    names: tuple[str, ...]
    sense: str
    category: str
    group: str
    familiarity: int
    labels: Labels
    where: str

    @property
    def title(self) -> str:
        return f"{self.names[0]} ({self.sense})" if self.sense else self.names[0]


@dataclass
class Source:
    questions: dict[str, Question] = field(default_factory=dict)
    labelled: list[Member] = field(default_factory=list)
    listed: list[Member] = field(default_factory=list)
    """Things without labels. One may be listed under several headings, which raises its prior."""
    wordings: list[tuple[str, str, bool]] = field(default_factory=list)
    """Other ways to ask: the text, the question's id, and False if it asks the opposite."""
    retired: dict[str, str] = field(default_factory=dict)
    """The ids of the questions that the guesser does not ask, and where each was retired."""


def read_source(folders: Sequence[Path] = (SOURCE,)) -> Source:
    return _Reader(folders).read()


def folders_with(own: Path | None) -> list[Path]:
    """The project's source, and a user's folder unless it is that same one."""
    return [SOURCE, own] if own and own.resolve() != SOURCE else [SOURCE]


def is_users(entry: Member | Question) -> bool:
    return not entry.where.startswith(str(SOURCE))


def digest(folders: Sequence[Path] = (SOURCE,)) -> str:
    """Stored in the arrays, so that a test can tell when they are stale."""
    paths = [path for folder in folders for path in sorted(folder.rglob("*.txt"))]
    lines = (line for path in paths for _, line in numbered_lines(path))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


class _Reader:
    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._source = Source()
        self._mistakes: list[str] = []
        self._groups: dict[tuple[str, str], Labels] = {}
        # The "yes:" and "unclear:" lines, which wait until the keywords have been read.
        self._columns: list[tuple[str, str, float, str]] = []

    def read(self) -> Source:
        for folder in self._folders:
            if not folder.is_dir():
                raise SourceError(f"{folder} is not a folder.")
            for path in sorted(folder.glob("*")):
                is_known = path.name.lower() in (*_LABELLED_FOLDERS, *_OTHER_FOLDERS)
                # The answerer's, which other modules read.
                is_known |= path in (SOURCE / "sketches", SOURCE / "games", SOURCE / "facts")
                if path.suffix.lower() in (".csv", ".json", ".xlsx") or (
                    not is_known and any(path.glob("*.txt"))
                ):
                    raise SourceError(
                        f"{path} would not be read. Use .txt files, loose or under lists/, "
                        "questions/, wordings/, played/, things/, places/ or people/."
                    )
        for path in self._files("questions"):
            self._read_questions(path)
        for question in self._source.questions.values():
            with self._at(question.where):
                self._known(question.implies)
        for name, where in self._source.retired.items():
            with self._at(where):
                self._known({name: YES})
        self._raise_mistakes()
        for kind in _LABELLED_FOLDERS:
            for _, line in (entry for path in self._files(kind) for entry in numbered_lines(path)):
                title, _, tags = line.lower()[1:].partition("]")
                if line.startswith("[") and tags:
                    self._groups.setdefault((kind, title), _labels(tags))
        for path in self._files("wordings"):
            self._read_wordings(path)
        for kind in (*_LABELLED_FOLDERS, "lists"):
            for path in self._files(kind):
                self._read_keywords(path, kind)
        self._check_duplicates()
        for member in self._source.labelled:
            with self._at(member.where):
                self._imply(member, list(member.labels))
        self._apply_columns()
        self._raise_mistakes()
        return self._source

    def _read_questions(self, path: Path) -> None:
        questions, name = self._source.questions, ""
        for where, line in numbered_lines(path):
            with self._at(where):
                answer, colon, entries = line.partition(":")
                if colon and answer.lower() == "retired":
                    self._source.retired |= dict.fromkeys(entries.replace(",", " ").split(), where)
                    continue
                if name and colon and answer.lower() in ("yes", "unclear"):
                    value = YES if answer.lower() == "yes" else UNCLEAR
                    self._columns.append((where, name, value, entries.lower()))
                    continue
                if "|" not in line:
                    line = f"{re.sub('[^a-z0-9]+', '-', line.lower()).strip('-')} | {line}"
                if not (match := _QUESTION.fullmatch(line)):
                    raise SourceError('expected "id | Question? | implied ids" or "yes: keywords"')
                name, wording = match[1], match[2]
                for other, question in questions.items():
                    if other == name or question.wording.lower() == wording.lower():
                        raise SourceError(f"repeats the id or wording at {question.where}")
                questions[name] = Question(wording, _labels(match[3] or ""), where)

    def _read_wordings(self, path: Path) -> None:
        for where, line in numbered_lines(path):
            with self._at(where):
                if not (match := re.fullmatch(r"(-?[a-z0-9-]+) *: *(.+\?)", line)):
                    raise SourceError('expected "id: Another wording? And another?"')
                ((name, value),) = self._known(_labels(match[1])).items()
                for wording in re.findall(r"\w[^?]*\?", match[2]):
                    self._source.wordings.append((wording, name, value == YES))

    def _read_keywords(self, path: Path, kind: str) -> None:
        members = self._source.listed if kind == "lists" else self._source.labelled
        category, title, group = "things" if kind == "lists" else kind, "", Labels()
        for where, line in numbered_lines(path):
            with self._at(where):
                line = plain(line).lower()
                if line.startswith("["):
                    title, _, tags = line[1:].partition("]")
                    group = self._known(_labels(tags)) or self._groups.get((kind, title), {})
                    continue
                if not (match := re.fullmatch(r"(?:([1-5]) +)?([^|]+)(?:\|(.*))?", line)):
                    raise SourceError('expected "[group] labels" or "3 name = synonym | labels"')
                labels = group | self._known(_labels(match[3] or ""))
                if bool(labels) == (kind == "lists"):
                    raise SourceError("keywords with labels go in things/, and others in lists/")
                for entry in filter(str.strip, match[2].split(",")):
                    names, sense = _names(entry)
                    familiarity = int(match[1] or 3)
                    members.append(
                        Member(names, sense, category, title, familiarity, dict(labels), where)
                    )

    def _check_duplicates(self) -> None:
        first: dict[tuple[str, ...], Member] = {}
        keyed: list[tuple[tuple[str, ...], Member]] = [
            ((m.title,), m) for m in self._source.labelled
        ]
        keyed += [((m.title, m.group, m.where.rpartition(":")[0]), m) for m in self._source.listed]
        for key, member in keyed:
            if first.setdefault(key, member) is not member:
                self._mistakes.append(
                    f'{member.where}: "{member.title}" is already at {first[key].where}; remove '
                    'it, or name its sense, as in "bat (animal)"'
                )

    def _apply_columns(self) -> None:
        named: dict[str, list[Member]] = defaultdict(list)
        for member in self._source.labelled:
            for name in {member.title, f"[{member.group}]"}:
                named[name].append(member)
        listed = {member.title: [member] for member in self._source.listed}
        named = {**listed, **named}
        for where, question, value, entries in self._columns:
            # Group names may hold commas.
            for entry in re.findall(r"-?\[[^]]*]|[^,\s][^,]*", entries):
                name = entry.strip().removeprefix("-")
                with self._at(where):
                    if name not in named:
                        senses = [title for title in named if title.startswith(f"{name} (")]
                        hint = f"; choose from {', '.join(senses)}" if senses else ""
                        raise SourceError(f'no keyword or group is called "{name}"{hint}')
                    for member in named[name]:
                        member.labels[question] = NO if entry.startswith("-") else value
        homes = {question: where for where, question, _, _ in reversed(self._columns)}
        for member in self._source.labelled:
            for question in sorted(member.labels.keys() & homes.keys()):
                with self._at(homes[question]):
                    self._imply(member, [question])

    def _imply(self, member: Member, causes: list[str]) -> None:
        labels = member.labels
        while causes:
            if labels[cause := causes.pop()] != YES:
                continue
            for name, value in self._source.questions[cause].implies.items():
                if labels.get(name) == 1 - value:
                    raise SourceError(
                        f'"{cause}" implies {"yes" if value else "no"} for "{name}", but '
                        f'"{member.title}" is labelled otherwise'
                    )
                # An explicit "unclear" stands: the author has seen the exception.
                if name not in labels:
                    labels[name] = value
                    causes.append(name)

    def _known(self, labels: Labels) -> Labels:
        if unknown := labels.keys() - self._source.questions.keys():
            raise SourceError(f"no question is called {', '.join(sorted(unknown))}")
        return labels

    def _files(self, kind: str) -> list[Path]:
        paths = (path for folder in self._folders for path in sorted(folder.rglob("*.txt")))
        return [path for path in paths if self._kind_of(path) == kind]

    def _kind_of(self, path: Path) -> str:
        """Its folder's name. Loose in a user's folder, it is questions.txt or a list of things."""
        if path.parent not in self._folders:
            return path.parent.name.lower()
        return "questions" if path.stem.lower() == "questions" else "lists"

    @contextmanager
    def _at(self, where: str) -> Iterator[None]:
        try:
            yield
        except SourceError as mistake:
            self._mistakes.append(f"{where}: {mistake}")

    def _raise_mistakes(self) -> None:
        if self._mistakes:
            raise SourceError("\n".join(self._mistakes))


def numbered_lines(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if content := " ".join(line.partition("#")[0].split()):
            yield f"{path}:{number}", content


def _labels(text: str) -> Labels:
    return {tag.lstrip("+?-"): _SIGNS.get(tag[0], YES) for tag in text.split()}


def _names(entry: str) -> tuple[tuple[str, ...], str]:
    sense = match[1] if (match := re.search(r"\(([^()]*)\)", entry)) else ""
    names = tuple(name.strip() for name in entry.replace(f"({sense})", "").split("="))
    for name in names:
        if not _NAME.fullmatch(name):
            raise SourceError(f'"{name}" must be 1 to 60 unaccented letters, digits or \' . & -')
    return names, sense
