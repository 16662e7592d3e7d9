"""Labels by playing, one pass at a time. A pass is a folder of pages under FOLDER/sheets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from random import Random

from agents.counsel import answer_prompt
from agents.model import NO_HURRY, Chooser
from arena import InputError, Track, untracked
from knowledge.pages import add_reply, read_page
from knowledge.played import Vote, add_votes, read_votes
from knowledge.source import NO, SOURCE, UNCLEAR, YES, Source, SourceError
from prompts import Prompts

SHEETS = "sheets"
# A model's answer is a toss-up unless it gives one side this chance. Chosen.
_SURE = 0.8
# Its answers will count as much as those that ship, so it must agree with this share of so many of
# them. A weaker model would make the table worse. Chosen.
_LEAST_AGREEMENT, _CHECKS = 0.75, 100


def open_pages(own: Path) -> list[Path]:
    """Those that have not been collected."""
    return sorted(own.glob(f"{SHEETS}/pass-*/page-*.md"))


def next_pass(own: Path) -> Path:
    number = 1
    while (own / SHEETS / f"pass-{number}").exists():
        number += 1
    return own / SHEETS / f"pass-{number}"


def collect(own: Path, source: Source) -> int:
    """Moves the answers of each finished page into played/, and returns how many there were."""
    ids = {question.wording: name for name, question in source.questions.items()}
    votes, finished = [], []
    for page in open_pages(own):
        lines = read_page(page)
        if unknown := [line.question for line in lines if line.question not in ids]:
            raise SourceError(f'{page}: no question is worded "{unknown[0]}"')
        if all(line.answers is not None for line in lines):
            finished.append(page)
            for line in lines:
                answered = zip(line.keywords, line.answers or (), strict=True)
                votes += [Vote(word, ids[line.question], value) for word, value in answered]
    add_votes(own, votes)
    for page in finished:
        page.replace(page.with_suffix(".done"))
    return len(votes)


class ModelLabeller:
    """Fills in pages with a model, which is loaded and checked when it is first needed."""

    def __init__(self, load: Callable[[], Chooser], prompts: Prompts, source: Source) -> None:
        self._load, self._prompts, self._source = load, prompts, source

    def fill(self, pages: Sequence[Path], track: Track = untracked) -> None:
        lines = [(page, line) for page in pages for line in read_page(page) if not line.answers]
        for page, line in track("Answering", lines):
            cells = [(keyword, line.question) for keyword in line.keywords]
            add_reply(page, line, [_value(yes) for yes in self._chances(self._model, cells)])

    @cached_property
    def _model(self) -> Chooser:
        model, draw = self._load(), Random(0)
        votes = read_votes([SOURCE], self._source)
        checks = [
            vote
            for value in (YES, NO)
            for vote in draw.sample([v for v in votes if v.value == value], _CHECKS // 2)
        ]
        cells = [(vote.title, self._source.questions[vote.question].wording) for vote in checks]
        answered = zip(checks, self._chances(model, cells), strict=True)
        agreement = sum((yes > 0.5) == (vote.value == YES) for vote, yes in answered) / len(checks)
        if agreement < _LEAST_AGREEMENT:
            raise InputError(
                f"The model agrees with {agreement:.0%} of {len(checks)} known answers, and "
                f"labelling needs {_LEAST_AGREEMENT:.0%}. Use a stronger one, or fill in the pages."
            )
        return model

    def _chances(self, model: Chooser, cells: Sequence[tuple[str, str]]) -> list[float]:
        texts = [answer_prompt(self._prompts, keyword, question) for keyword, question in cells]
        return [yes for yes, _ in model.choose(texts, ("yes", "no"), NO_HURRY)]


def _value(chance: float) -> float:
    if chance > _SURE:
        return YES
    return NO if chance < 1 - _SURE else UNCLEAR
