"""Undercover, as CoMet plays it: one kind of player against another, on each side in turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from statistics import fmean, pvariance
from typing import ClassVar

from arena.analysis.scores import Summary, share_of
from arena.runs.hashes import hash_of
from arena.runs.records import Record, read_records
from games.hidden import pool
from games.hidden.agents import ChainOfThought, Direct, FourStage
from games.hidden.metaphors import Metaphors
from games.hidden.metrics import SHARES, counts
from games.hidden.rules import MAJORITY, MINORITY, UNDERCOVER, Game, masked
from games.hidden.speech import Lines, Speaker
from games.runs import VoiceOf

POOL, EXPORT = "pool.json", "pool-export.json"
SIDES = {MAJORITY: "civilian", MINORITY: "undercover"}


@dataclass(frozen=True)
class Undercover:
    kind: ClassVar[str] = "undercover"

    player: str = "metaphor"
    opponent: str = "cot"
    civilians: int = 3
    undercovers: int = 2
    rounds: int = UNDERCOVER.rounds
    temperature: float = 0.7
    thinking: int = 100
    evolve: bool = False
    experiences: list[pool.Experience] = field(default_factory=list)

    def play(self, item: tuple[str, str, str], seed: str, voice: VoiceOf) -> Record:
        *words, side = item
        size = self.civilians + self.undercovers
        rules = replace(UNDERCOVER, players=size, minority=self.undercovers, rounds=self.rounds)
        game, lines = Game.deal(rules, words[0], words[1], Random(seed)), Lines()
        experiences = pool.without(self.experiences, words)

        def seat(name: str) -> Direct:
            is_own = game.sides[name] == side
            part, style = ("model", self.player) if is_own else ("rival", self.opponent)
            speaker = Speaker(voice(part, self.temperature), lines, self.thinking)
            if style == "metaphor":
                return FourStage(speaker, Metaphors(speaker, experiences, Random(seed + name)))
            return {"direct": Direct, "cot": ChainOfThought, "four-stage": FourStage}[style](
                speaker
            )

        players = {name: seat(name) for name in game.sides}
        for line in game.play(players):
            lines.append(line)
        own = {name: player for name, player in players.items() if game.sides[name] == side}
        hiding = ", ".join(name for name in players if game.sides[name] == MINORITY)
        return {
            "score": int(game.winner == side),
            "side": SIDES[side],
            **counts(game, own, voice("judge", 0)),
            "outcomes": list(_outcomes(game, players, seed)) if self.evolve else [],
            "title": f'"{words[0]}", but "{words[1]}" for {hiding}; {self.player} is {SIDES[side]}',
            "outcome": f"the {SIDES[str(game.winner)]}s win",
            "lines": lines,
        }

    def evolving(self, folder: Path) -> Callable[[Record], None]:
        """Brings the pool up to date with the folder's games, and then with each new one."""

        def learn(record: Record, save: bool = True) -> None:
            self.experiences[:] = pool.learn(self.experiences, record["outcomes"])
            if save:
                pool.write_pool(folder / POOL, self.experiences)
                pool.write_pool(folder / EXPORT, pool.exported(self.experiences))

        for record in read_records(folder):
            learn(record, save=False)
        learn({"outcomes": []})
        return learn

    @staticmethod
    def summarize(records: list[Record]) -> dict[str, Summary]:
        groups: dict[str, Summary] = {}
        for side in SIDES.values():
            if games := [record for record in records if record["side"] == side]:
                figures = {"games": len(games), **share_of("win_rate", [g["score"] for g in games])}
                for name in SHARES:
                    hits, chances = map(
                        sum, zip(*(g.get(name, (0, 0)) for g in games), strict=True)
                    )
                    figures[name] = hits / chances if chances else None
                groups[f"As {side}"] = figures
        if len(groups) == len(SIDES):
            both = {
                name: [group[name] for group in groups.values()] for name in ("win_rate", *SHARES)
            }
            groups["Balanced"] = {n: balanced(v) for n, v in both.items() if None not in v}
        return groups


def balanced(by_role: list[float]) -> float:
    return fmean(by_role) - pvariance(by_role)


def _outcomes(game: Game, players: dict[str, Direct], seed: str) -> Iterator[Record]:
    """After the game, the others are asked what they made of each civilian's last metaphor."""
    makers = {
        n: p.metaphors for n, p in players.items() if isinstance(p, FourStage) and p.metaphors
    }
    word = game.words[MAJORITY]
    for name, maker in makers.items():
        if game.sides[name] != MAJORITY or not maker.latest:
            continue
        text = masked(str(maker.latest["metaphor"]), word)
        mates = [mate for n, mate in makers.items() if n != name and game.sides[n] == MAJORITY]
        guesses = (
            player.speaker.voice.say("guess_word", 40, word=game.words[MINORITY], text=text)
            for rival, player in players.items()
            if game.sides[rival] == MINORITY
        )
        entry = {"id": hash_of([seed, name, text]), "method": pool.KINDS[str(maker.latest["kind"])]}
        entry |= {"metaphor": text, "explain": str(maker.latest["explain"])}
        yield {
            "understood": any(mate.understands(word, text) for mate in mates),
            "guessed": any(masked(guess, word) != guess for guess in guesses),
            "retrieved": maker.latest["retrieved"],
            "entry": {**entry, "words": list(game.words.values())},
        }
