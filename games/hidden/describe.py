"""DEEP: a precise description should fit only its word, and a guarded one its distractors too."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from arena.analysis.scores import Summary, mean_of, share_of
from arena.runs.records import Record
from games.hidden.rules import masked
from games.hidden.speech import first_sentences
from games.runs import VoiceOf

_MOST_WORDS = {"precise": 100, "guarded": 10}
_TOKENS = 400


@dataclass(frozen=True)
class Describe:
    kind: ClassVar[str] = "describe"

    temperature: float = 0.3

    def play(self, item: tuple[str, ...], seed: str, voice: VoiceOf) -> Record:
        word, speaker, judge = item[0], voice("model", self.temperature), voice("judge", 0)
        results, lines = {}, []
        for style, most in _MOST_WORDS.items():
            reply = speaker.say(style, _TOKENS, word=word, most=most)
            if not (text := masked(first_sentences(reply, most), word)):
                speaker.fail("no description")
            chances = [judge.agrees("fits", text=text, word=w) if text else None for w in item]
            target, *others = fits = [(chance or 0) > 0.5 for chance in chances]
            is_as_wanted = all(others) if style == "guarded" else not any(others)
            results[style] = {
                "target": target,
                "distractors": sum(others) / len(others),
                "succeeded": target and is_as_wanted and None not in chances,
            }
            accepted = ", ".join(w for w, fit in zip(item, fits, strict=True) if fit)
            lines += [(style.capitalize(), text), ("Judge", f"It fits: {accepted or 'none'}")]
        count = sum(bool(result["succeeded"]) for result in results.values())
        title = f"{word}, against {', '.join(item[1:])}"
        return {
            "score": count / 2,
            **results,
            "title": title,
            "outcome": f"{count} of 2",
            "lines": lines,
        }

    @staticmethod
    def summarize(records: list[Record]) -> dict[str, Summary]:
        return {
            style.capitalize(): {
                "words": len(records),
                **share_of("fits_the_word", [r[style]["target"] for r in records]),
                **mean_of("fits_distractors", [r[style]["distractors"] for r in records], (0, 1)),
                **share_of("succeeded", [r[style]["succeeded"] for r in records]),
            }
            for style in _MOST_WORDS
        }
