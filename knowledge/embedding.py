"""Sentence embeddings, kept on disk so that a rebuild encodes only new text."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from arena import Track, untracked
from keywords.base import as_lines
from keywords.words import Array

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_MAX_TOKENS, _BATCH = 48, 256


class Embedder:
    def __init__(self, cache: Path, track: Track = untracked) -> None:
        self._cache, self._track = cache, track
        self._vectors: dict[str, Array] = {}
        if cache.is_file():
            with np.load(cache) as file:
                texts = file["texts"].tobytes().decode().split("\n")
                self._vectors = dict(zip(texts, file["vectors"], strict=True))

    def __call__(self, texts: Sequence[str]) -> Array:
        """A unit vector for each text."""
        if missing := sorted({text for text in texts if text not in self._vectors}):
            self._encode(missing)
            self._save()
        return np.array([self._vectors[text] for text in texts], dtype=np.float32)

    def pieces(self) -> list[str]:
        return sorted(self._encoder[0].get_vocab())

    @torch.inference_mode()
    def _encode(self, texts: list[str]) -> None:
        tokenizer, network = self._encoder
        rows = tokenizer(texts, truncation=True, max_length=_MAX_TOKENS)["input_ids"]
        by_length = sorted(range(len(texts)), key=lambda index: len(rows[index]))
        for first in self._track("Embedding new text", range(0, len(texts), _BATCH)):
            chosen = by_length[first : first + _BATCH]
            batch = tokenizer.pad({"input_ids": [rows[i] for i in chosen]}, return_tensors="pt")
            sums = (network(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
            vectors = torch.nn.functional.normalize(sums).half().numpy()
            self._vectors.update(zip((texts[i] for i in chosen), vectors, strict=True))

    def _save(self) -> None:
        self._cache.parent.mkdir(parents=True, exist_ok=True)
        texts = as_lines(self._vectors)
        draft = self._cache.with_suffix(".draft.npz")
        np.savez(draft, texts=texts, vectors=np.array(list(self._vectors.values())))
        draft.replace(self._cache)

    @cached_property
    def _encoder(self) -> tuple[Any, Any]:
        from transformers import AutoModel, AutoTokenizer, logging

        logging.disable_progress_bar()
        return AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER).eval()
