"""20 Questions as the Entity-Deduction Arena plays it: free questions, and a guess takes a turn."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache
from typing import ClassVar

from agents.guesser.bayesian import BeliefGuesser
from agents.model import Message
from agents.rules import GuesserView, Round
from agents.settings import load_settings
from arena.analysis.scores import Summary, mean_of, share_of
from arena.runs.records import Record
from games.runs import VoiceOf
from games.voice import Voice
from keywords.base import load_knowledge
from keywords.matching import plain

TURNS = 20
# The Entity-Deduction Arena's score: a win is worth 1, less this much for each turn after these.
_FREE_TURNS, _COST_OF_A_TURN = 5, 0.02
_ANSWERS = ("yes", "no", "maybe")
_QUESTION_TOKENS, _ATTEMPTS = 200, 3
# The belief spends a turn on a guess that has this chance, or in its last turns on any. Chosen.
_WORTH_A_TURN, _LAST_TURNS = 0.3, 2


@dataclass(frozen=True)
class Deduce:
    kind: ClassVar[str] = "deduce"

    by_belief: bool = False
    temperature: float = 0.8

    def play(self, item: tuple[str, ...], seed: str, voice: VoiceOf) -> Record:
        """The item is the entity's names."""
        judge, lines = voice("judge", 0), []
        player = _Belief() if self.by_belief else _Asker(voice("model", self.temperature))
        turns, yeses, question, has_won = 0, 0, "", False
        while turns < TURNS and not has_won:
            turns += 1
            question = player.ask(TURNS - turns)
            has_won = any(names(question, name) for name in item)
            answer = "yes" if has_won else "maybe"
            if question and not has_won:
                answer = judge.reply_among("judge", _ANSWERS, entity=item[0], question=question)
            yeses += answer == "yes" and not has_won
            player.hear(question, answer)
            lines += [("Guesser", question or "(no question)"), ("Judge", answer)]
        return {
            "score": 1 - _COST_OF_A_TURN * max(0, turns - _FREE_TURNS) if has_won else 0.0,
            "turns": turns,
            "yeses": yeses,
            "by_a_list": has_won and _lists_several(question, item),
            "title": item[0],
            "outcome": f"found in turn {turns}" if has_won else "not found",
            "lines": lines,
        }

    @staticmethod
    def summarize(records: list[Record]) -> dict[str, Summary]:
        wins = [record["score"] > 0 for record in records]
        figures = {
            "games": len(records),
            **share_of("success", wins),
            **mean_of("turns", [record["turns"] for record in records], (1, TURNS)),
            **mean_of("score", [record["score"] for record in records], (0, 1)),
            **mean_of("yeses", [record["yeses"] for record in records], (0, TURNS)),
            "wins_by_a_list": sum(record["by_a_list"] for record in records),
        }
        return {"The guesser": figures}


def names(question: str, name: str) -> bool:
    """Whether it holds the name as whole words, in any case."""
    return f" {_words(name)} " in f" {_words(question)} "


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", plain(text).lower()))


def _lists_several(question: str, own_names: tuple[str, ...]) -> bool:
    for name in own_names:
        question = re.sub(re.escape(name), "", question, flags=re.IGNORECASE)
    return bool(re.search(r"\bor\b|/", question, re.IGNORECASE)) or question.count(",") > 1


@dataclass
class _Asker:
    voice: Voice
    chat: list[Message] = field(default_factory=list)
    answer: str = ""

    def ask(self, turns_left: int) -> str:
        prompt = "begin" if not self.chat else "go_on" if turns_left else "last_turn"
        text = self.voice.script.render(prompt, turns=TURNS, answer=self.answer)
        self.chat.append({"role": "user", "content": text})
        for attempt in range(_ATTEMPTS):
            # One question a turn, however many it writes.
            if reply := self.voice.reply(self.chat, _QUESTION_TOKENS, attempt, enough=r"\?"):
                question, mark, _ = reply.partition("?")
                return " ".join(question.split()) + mark
        return ""

    def hear(self, question: str, answer: str) -> None:
        self.chat.append({"role": "assistant", "content": question or "..."})
        self.answer = answer


@dataclass
class _Belief:
    view: GuesserView = field(default_factory=GuesserView)
    guess: str = ""

    def ask(self, turns_left: int) -> str:
        ((leader, chance),) = _guesser().leaders(self.view, 1)
        self.guess = leader if chance >= _WORTH_A_TURN or turns_left < _LAST_TURNS else ""
        return f'Is it "{leader}"?' if self.guess else _guesser().ask(self.view).text

    def hear(self, question: str, answer: str) -> None:
        rounds, guesses, unanswered = self.view.rounds, self.view.guesses, self.view.unanswered
        if self.guess:
            guesses += (self.guess,)
        if self.guess or answer == "maybe":
            unanswered += (question,)
        else:
            rounds += (Round(question, answer == "yes"),)
        self.view = GuesserView(rounds, guesses, unanswered)


@cache
def _guesser() -> BeliefGuesser:
    """About meaning only, as the papers' players are."""
    return BeliefGuesser(load_knowledge(), load_settings({"model": "none", "spelling": "never"}))
