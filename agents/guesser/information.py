"""How much an answer teaches about the keyword, when the partner may be wrong."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keywords.words import Array


@dataclass(frozen=True)
class Channel:
    """[skill, question]: the chance of a yes. One column may stand for every question."""

    if_true: Array
    if_false: Array

    def of(self, questions: Array | list[int]) -> Channel:
        return Channel(self.if_true[:, questions], self.if_false[:, questions])

    def chance_of_yes(self, weights: Array, truths: Array) -> Array:
        """[question]. `information` explains the arguments."""
        chance: Array = self._yes(weights.sum(axis=1, keepdims=True), weights @ truths).sum(axis=0)
        return chance

    def information(self, weights: Array, truths: Array) -> Array:
        """[question]: the bits that the answer carries about the word, once the skill is known.

        `weights[skill, word]` is the belief, and sums to 1. `truths[word, question]` is t, the
        chance that the true answer is yes. With H for a coin's entropy, a partner says yes with
        p = if_false + (if_true - if_false) * t, and for each skill

            I(answer; word) = H(mean of p) - mean of H(p).

        The second term would take a logarithm for every skill, word and question. So H(p) is
        replaced by the parabola in t that meets it at 0, 1/2 and 1:

            t * H(if_true) + (1 - t) * H(if_false) + 4 * t * (1 - t) * capacity,

        whose mean needs only those of t and t squared. That is exact for spelling.
        """
        skills = weights.sum(axis=1, keepdims=True)
        true = weights @ truths
        unsure = true - weights @ np.square(truths)
        noise_if_true, noise_if_false = self._noise
        noise = noise_if_true * true + noise_if_false * (skills - true) + 4 * self.capacity * unsure
        spread = skills * entropy(self._yes(skills, true) / np.maximum(skills, 1e-30))
        bits: Array = (spread - noise).sum(axis=0)
        return bits

    @cached_property
    def capacity(self) -> Array:
        """The bits in the answer to a question that is true of half the words."""
        bits: Array = entropy((self.if_true + self.if_false) / 2) - sum(self._noise) / 2
        return bits

    @cached_property
    def _noise(self) -> tuple[Array, Array]:
        return entropy(self.if_true), entropy(self.if_false)

    def _yes(self, skills: Array, true: Array) -> Array:
        chance: Array = self.if_false * skills + (self.if_true - self.if_false) * true
        return chance


def entropy(chance: Array) -> Array:
    chance = np.clip(chance, 1e-6, 1 - 1e-6)
    bits: Array = -chance * np.log2(chance) - (1 - chance) * np.log2(1 - chance)
    return bits
