"""Shows an episode as it is played."""

from __future__ import annotations

from arena.referee.episode import Episode, Turn
from submission.causes import causes_in_log
from twentyq.terminal import say

_LOG_LINES = 8


class LiveView:
    """Prints each round as it ends, so that a team's question, answer and guess stay together."""

    def __init__(self) -> None:
        self._round: list[Turn] = []

    def show(self, turns: list[Turn]) -> None:
        self._round += turns
        if turns[0].kind == "guess":
            self._flush()

    def finish(self, episode: Episode) -> None:
        self._flush()
        rewards = ", ".join(map(str, episode.rewards))
        say()
        show_crash(episode)
        say((episode.outcome, "bold"))
        for cause in causes_in_log(" ".join(turn.reply.error or "" for turn in episode.turns)):
            say((cause, "yellow"))
        say(f'The keyword was "{episode.keyword.text}".')
        calls = [sum(t.reply.model_calls for t in episode.turns if t.seat % 2 == r) for r in (0, 1)]
        say(
            f"Rewards: {rewards}. Fallbacks: {episode.fallbacks}. "
            f"Model calls: {calls[0]} by guessers, {calls[1]} by answerers."
        )

    def _flush(self) -> None:
        if self._round:
            say((f"Round {self._round[0].round}", "bold"))
        for team, colour in ((1, "cyan"), (2, "magenta")):
            if turns := [turn for turn in self._round if turn.seat // 2 + 1 == team]:
                _show_team(f"  Team {team}  ", colour, turns)
        self._round = []


def show_crash(episode: Episode) -> None:
    """The end of what the first seat to fail printed: usually its traceback."""
    for turn in episode.turns:
        if turn.reply.error and turn.seat == min(episode.forfeits, default=None):
            for line in turn.reply.log.splitlines()[-_LOG_LINES:]:
                say((f"  | {line[:200]}", "dim"))


def _show_team(label: str, colour: str, turns: list[Turn]) -> None:
    def timed(turn: Turn, style: str) -> list[tuple[str, str]]:
        return [(turn.text or "(no move)", style), (f" ({turn.seconds:.2f} s)  ", "dim")]

    indent = " " * len(label)
    exchange = [part for t in turns[:2] for part in timed(t, "bold" if t.kind == "answer" else "")]
    say((label, colour), *exchange[:-1], (exchange[-1][0].rstrip(), "dim"))
    for guess in turns[2:]:
        leaders = ", ".join(f"{word} {chance:.1%}" for word, chance in guess.reply.leaders)
        say(indent, "Guess: ", *timed(guess, "bold"), (leaders, "dim"))
    for turn in turns:
        if turn.reply.fallback:
            say(indent, (f"Fallback ({turn.kind}): {turn.reply.fallback}", "yellow"))
