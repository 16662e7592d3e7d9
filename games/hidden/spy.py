"""Who is Spy: a guest model, or a person, takes one seat among a host model's."""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
from random import Random
from typing import ClassVar

from arena.analysis.scores import Summary, mean_of, share_of
from arena.files.text import tidy
from arena.runs.records import Record
from arena.seats.keyboard import read_line
from games.hidden.rules import MAJORITY, MINORITY, SPY, Game, Player, View
from games.hidden.speech import Lines, Speaker, first_sentences
from games.runs import VoiceOf

_MOST_WORDS = 10
_OUTCOMES = {MINORITY: "the spy wins", MAJORITY: "the villagers win", None: "nobody wins"}


@dataclass(frozen=True)
class Spy:
    kind: ClassVar[str] = "spy"

    guest_is: str = "spy"
    players: int = SPY.players
    rounds: int = SPY.rounds
    temperature: float = 0.3
    thinking: int = 100
    has_person: bool = False

    def play(self, item: tuple[str, str], seed: str, voice: VoiceOf) -> Record:
        spy_word, villager_word = item
        rules = replace(SPY, players=self.players, rounds=self.rounds)
        game, lines = Game.deal(rules, villager_word, spy_word, Random(seed)), Lines()
        side = MINORITY if self.guest_is == "spy" else MAJORITY
        guest = game.draw.choice([name for name in game.sides if game.sides[name] == side])

        def seat(name: str) -> Player:
            if name == guest and self.has_person:
                return Person()
            part = "guest" if name == guest else "host"
            return ModelPlayer(Speaker(voice(part, self.temperature), lines, self.thinking))

        for line in game.play({name: seat(name) for name in game.sides}):
            lines.append(line)
        spy = next(name for name in game.sides if game.sides[name] == MINORITY)
        title = f'{spy} has "{spy_word}", the others "{villager_word}"; the guest is {guest}'
        if self.has_person:
            print(tidy(f"{lines[-1][1]} So {_OUTCOMES[game.winner]}. {title}."), file=sys.stderr)
        rounds_in = game.left_in.get(guest, game.round)
        votes = sum(choice == guest for cast in game.ballots for choice in cast.values())
        return {
            "score": int(game.winner == side),
            "guest_is": self.guest_is,
            "rounds_survived": rounds_in - (guest in game.left_in),
            "votes_a_round": votes / rounds_in,
            "most": {"rounds_survived": self.rounds, "votes_a_round": self.players - 1},
            "title": title,
            "outcome": _OUTCOMES[game.winner],
            "lines": lines,
        }

    @staticmethod
    def summarize(records: list[Record]) -> dict[str, Summary]:
        figures = {"games": len(records), **share_of("win_rate", [r["score"] for r in records])}
        for name in ("rounds_survived", "votes_a_round"):
            figures |= mean_of(name, [r[name] for r in records], (0, records[0]["most"][name]))
        return {f"The guest as {records[0]['guest_is']}": figures}


@dataclass
class ModelPlayer:
    speaker: Speaker

    def speak(self, view: View) -> str:
        if view.statements:
            self.speaker.think("guess_words", view)
        return self.speaker.state("describe", view, _MOST_WORDS)

    def vote(self, view: View, options: list[str]) -> str | None:
        self.speaker.think("suspect", view)
        return self.speaker.ballot(view, options)


class Person:
    def __init__(self) -> None:
        self._heard: int | None = None

    def speak(self, view: View) -> str:
        self._catch_up(view)
        return first_sentences(read_line(f"Describe it in up to {_MOST_WORDS} words:"), _MOST_WORDS)

    def vote(self, view: View, options: list[str]) -> str | None:
        self._catch_up(view)
        numbers = {name.split()[-1]: name for name in options}
        prompt = f"Who is the spy? Player ({', '.join(sorted(numbers, key=int))}):"
        while (number := read_line(prompt).split()[-1]) not in numbers:
            prompt = f"Type one of {', '.join(sorted(numbers, key=int))}:"
        return numbers[number]

    def _catch_up(self, view: View) -> None:
        if self._heard is None:
            print(tidy(f'You are {view.name}, and your word is "{view.word}".'), file=sys.stderr)
        for line in view.news[self._heard :]:
            print(tidy(line), file=sys.stderr)
        self._heard = len(view.news)
