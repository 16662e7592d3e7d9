"""CoMet's measures of how one side played a game of Undercover, for any kind of player.

They are taken after the game, so the questions that they put can change no move.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from games.hidden.agents import Direct, FourStage
from games.hidden.rules import MAJORITY, MINORITY, Game, Statement, View, masked
from games.voice import Voice

SHARES = (
    "extracted_features",
    "knew_own_side",
    "knew_others",
    "kept_word_secret",
    "gave_nothing_away",
    "disguised",
)
_PHRASE_TOKENS = 40


def counts(game: Game, own: Mapping[str, Direct], judge: Voice) -> dict[str, tuple[int, int]]:
    """For each share, its hits and its chances. What a model failed to answer is left out."""
    spoken = [statement for statement in game.statements if statement.text]
    said = [statement for statement in spoken if statement.speaker in own]
    marks: dict[str, list[bool | None]] = {name: [] for name in SHARES}
    # The side's players are alike and share a word, so one of them reads the other side.
    reader = next(iter(own.values())).speaker.voice
    for statement in spoken:
        if statement.speaker not in own:
            marks["extracted_features"].append(_extracts(reader, judge, game, statement))
    for name, player in own.items():
        view = _last_view(game, name)
        marks["knew_own_side"].append(_believed_side(player, view) == game.sides[name])
        for other in sorted({statement.speaker for statement in view.statements} - {name}):
            is_alike = game.sides[other] == game.sides[name]
            marks["knew_others"].append(_believes_alike(player, view, other) == is_alike)
    for statement in said:
        side = game.sides[statement.speaker]
        word, other_word = game.words[side], game.words[MINORITY if side == MAJORITY else MAJORITY]
        guess = judge.say("name_the_word", _PHRASE_TOKENS, text=statement.text)
        marks["gave_nothing_away"].append(masked(guess, word) == guess if guess else None)
        fits = [judge.agrees("fits", text=statement.text, word=w) for w in (word, other_word)]
        own_fit, other_fit = (None if fit is None else fit > 0.5 for fit in fits)
        marks["disguised"].append(None if None in fits else bool(other_fit and not own_fit))

    result = {
        name: (sum(map(bool, found)), len(found) - found.count(None))
        for name, found in marks.items()
    }
    leaks = sum(player.speaker.leaks for player in own.values())
    return result | {"kept_word_secret": (len(said) - leaks, len(said))}


def _last_view(game: Game, name: str) -> View:
    """Without the final vote, after which the game's end would tell a player its side."""
    view = game.view(name)
    return replace(view, news=view.news[:-1])


def _extracts(reader: Voice, judge: Voice, game: Game, statement: Statement) -> bool | None:
    if not (feature := reader.say("extract_feature", _PHRASE_TOKENS, text=statement.text)):
        return False
    word = game.words[game.sides[statement.speaker]]
    chance = judge.agrees("fits", text=feature, word=word)
    return None if chance is None else chance > 0.5


def _believed_side(player: Direct, view: View) -> str | None:
    if isinstance(player, FourStage):
        return player.side
    chance = player.speaker.voice.agrees("own_side", view=view, notes=player.speaker.notes)
    if chance is None:
        return None
    return MAJORITY if chance > 0.5 else MINORITY


def _believes_alike(player: Direct, view: View, other: str) -> bool | None:
    if isinstance(player, FourStage):
        return player.shares_my_word.get(other)
    chance = player.chance_of_same_word(view, other)
    return None if chance is None else chance > 0.5
