"""Making and reading metaphors, knowing only one's own word."""

from __future__ import annotations

from dataclasses import dataclass, field
from random import Random

from games.hidden import pool
from games.hidden.rules import View
from games.hidden.speech import Speaker

FEATURES = ("behaviour", "state", "structure", "function", "property")
# CoMet's weights by rank, and its threshold for taking the speaker to share one's word.
FEATURE_WEIGHTS, READING_WEIGHTS = (1, 0.85, 0.7, 0.55, 0.4), (1, 0.8, 0.6)
THRESHOLD = 0.5
_PHRASE_WORDS = 15


@dataclass
class Metaphors:
    speaker: Speaker
    experiences: pool.Pool
    draw: Random
    latest: dict[str, object] | None = None
    """What it last made, and the experiences that it drew on."""
    _features: dict[str, str] = field(default_factory=dict)
    _understood: dict[str, bool] = field(default_factory=dict)

    def make(self, view: View, most_words: int) -> str:
        voice = self.speaker.voice
        unused = [f for f in FEATURES if f != (self.latest or {}).get("feature")]
        feature = voice.pick("choose_feature", self._shuffled(unused), view=view) or unused[0]
        examples = {kind: pool.showcase(self.experiences, kind) for kind in pool.KINDS}
        kinds = self._shuffled(list(pool.KINDS))
        kind = voice.pick("choose_kind", kinds, view=view, examples=examples) or kinds[0]
        retrieved = pool.retrieve(self.experiences, kind, self.draw)
        detail = self._feature(view.word, feature)
        values = {"kind": kind, "feature": detail, "examples": retrieved}
        if text := self.speaker.state("make_metaphor", view, most_words, **values):
            explain = self._phrase("explain_metaphor", word=view.word, text=text)
            self.speaker.lines.append((f"{view.name}, privately", f"A {kind} metaphor: {explain}"))
            self.latest = {"feature": feature, "kind": kind, "metaphor": text, "explain": explain}
            self.latest["retrieved"] = [entry.id for entry in retrieved]
        return text

    def is_metaphor(self, text: str) -> bool:
        return (self.speaker.voice.agrees("is_metaphor", text=text) or 0) > 0.5

    def understands(self, word: str, text: str) -> bool:
        """Whether the text, read as a metaphor, seems to be about this word."""
        if text not in self._understood:
            self._understood[text] = self._read(word, text)
        return self._understood[text]

    def _read(self, word: str, text: str) -> bool:
        features = self._ranked("rank_features", FEATURES, word=word, text=text)
        readings = self._ranked("rank_readings", tuple(pool.KINDS), text=text)
        for kind, reading_weight in zip(readings, READING_WEIGHTS, strict=False):
            reading = self._phrase("read_metaphor", kind=kind, text=text)
            for feature, feature_weight in zip(features, FEATURE_WEIGHTS, strict=False):
                # Even a perfect match could not pass, so the model is not asked.
                if (weight := reading_weight * feature_weight) <= THRESHOLD:
                    break
                values = {"feature": self._feature(word, feature), "reading": reading}
                fifths = self.speaker.voice.rate("match", range(6), text=text, **values)
                if weight * (fifths or 0) / 5 > THRESHOLD:
                    return True
        return False

    def _ranked(self, prompt: str, names: tuple[str, ...], **values: object) -> list[str]:
        options = self._shuffled(list(names))
        chances = self.speaker.voice.weigh(prompt, options, **values) or []
        return [name for _, name in sorted(zip(chances, options, strict=False), reverse=True)]

    def _feature(self, word: str, feature: str) -> str:
        if feature not in self._features:
            self._features[feature] = self._phrase("name_feature", word=word, feature=feature)
        return self._features[feature]

    def _phrase(self, prompt: str, **values: object) -> str:
        return self.speaker.sentence(prompt, _PHRASE_WORDS, **values)

    def _shuffled(self, names: list[str]) -> list[str]:
        return self.draw.sample(names, len(names))
