"""Runs a loaded chat model: choice probabilities and generation, over cached prefixes."""

from __future__ import annotations

import inspect
import math
import re
import time
from collections import deque
from collections.abc import Sequence
from os.path import commonprefix
from typing import Any

import torch
from transformers import DynamicCache

from agents.model import CutOffError, ModelError, Prompt, Writing
from agents.model.chat import encode_chats
from agents.model.tree import TokenTree, tree_inputs

# Keep this within Gemma 2's window of 4,096: beyond it, transformers 4.46 masks a cache wrongly.
MAX_PROMPT_TOKENS = 2048
# Only the other games send whole chats, and they do not run in the sandbox.
_MAX_CHAT_TOKENS = 6144
# Beyond what all the rows share. In a larger tree, attention costs more than the sharing saves.
# Chosen; `benchmarks/speed.py judging` times them.
_GPU_BATCH_TOKENS, _CPU_BATCH_TOKENS = 1024, 256
# The prompts that are read between two looks at the clock. Chosen.
_MOST_BETWEEN_CHECKS = 256

Layers = list[tuple[torch.Tensor, torch.Tensor]]


class LocalModel:
    """A `LanguageModel` in this process."""

    def __init__(self, network: Any, tokenizer: Any) -> None:
        self.network = network
        self.tokenizer = tokenizer
        self._decoder = network.get_decoder()
        # transformers 5 renamed this argument.
        renamed = "cache" in inspect.signature(self._decoder.forward).parameters
        self._cache_argument = "cache" if renamed else "past_key_values"
        self._stops = {i for i, token in tokenizer.added_tokens_decoder.items() if token.special}
        self._batch = _GPU_BATCH_TOKENS if network.device.type == "cuda" else _CPU_BATCH_TOKENS
        self._window = getattr(self._decoder.config, "sliding_window", None) or math.inf
        # One for each template in use.
        self._prefixes: deque[tuple[list[int], Layers]] = deque(maxlen=3)

    @torch.inference_mode()
    def choose(
        self, prompts: Sequence[Prompt], choices: Sequence[str], seconds: float
    ) -> list[list[float]]:
        deadline = time.monotonic() + seconds
        spellings = [
            self.tokenizer.encode(spelling, add_special_tokens=False)[0]
            for choice in choices
            for spelling in (choice, choice.capitalize())
        ]
        rows = self.encode(prompts)
        # It starts small, and then takes as many as the time left allows.
        size = max(1, self._batch // max(map(len, rows)))
        results: list[list[float]] = []
        while size > 0 and (window := rows[len(results) : len(results) + size]):
            started = time.monotonic()
            logits = self._logits(self._read_all(window), spellings).reshape(-1, len(choices), 2)
            results += logits.logsumexp(dim=-1).softmax(dim=-1).tolist()
            each = (time.monotonic() - started) / len(window)
            size = math.ceil(min(_MOST_BETWEEN_CHECKS, (deadline - time.monotonic()) / each))
        return results

    @torch.inference_mode()
    def generate(self, writing: Writing, seconds: float) -> str:
        deadline = time.monotonic() + seconds
        prompt, start, max_tokens, temperature, seed, enough, must_end = writing
        random = torch.Generator().manual_seed(seed)
        hidden, cache = self._read(self.encode([prompt], start))
        tokens: list[int] = []
        while (token := self._sample(hidden, temperature, random)) not in self._stops:
            tokens.append(token)
            if enough and re.search(enough, self.tokenizer.decode(tokens)):
                break
            if len(tokens) >= max_tokens or time.monotonic() > deadline:
                if must_end:
                    raise CutOffError(len(tokens))
                break
            hidden = self._forward([[token]], cache)
        return str(self.tokenizer.decode(tokens))

    @torch.inference_mode()
    def next_logits(self, *prompts: str) -> torch.Tensor:
        return self._logits(self._read_all(self.encode(prompts)))

    def encode(self, prompts: Sequence[Prompt], start: str = "") -> list[list[int]]:
        rows = encode_chats(self.tokenizer, prompts, start)
        limit = MAX_PROMPT_TOKENS if isinstance(prompts[0], str) else _MAX_CHAT_TOKENS
        if max(map(len, rows)) > limit:
            raise ModelError(f"A prompt has too many tokens; the limit is {limit}.")
        return rows

    def _read_all(self, rows: list[list[int]]) -> torch.Tensor:
        """Each row's last hidden state, from batches of rows that begin alike."""
        room = min(len(commonprefix(rows)) + self._batch, MAX_PROMPT_TOKENS)
        if max(map(len, rows)) > self._window:
            room = 0  # Only a row by itself is masked by the window.
        order = sorted(range(len(rows)), key=rows.__getitem__)
        batches, tree = list[list[list[int]]](), TokenTree()
        for row in map(rows.__getitem__, order):
            if not batches or tree.size_with(row) > room:
                batches.append([])
                tree = TokenTree()
            batches[-1].append(row)
            tree.add(row)
        return torch.cat([self._read(batch)[0] for batch in batches])[torch.tensor(order).argsort()]

    def _read(self, rows: list[list[int]]) -> tuple[torch.Tensor, DynamicCache]:
        """Each row's last hidden state. What the rows share is computed at most once."""
        cache = self._cache_of(list(commonprefix([row[:-1] for row in rows])))
        hidden = self._forward([row[cache.get_seq_length() :] for row in rows], cache)
        # The first row's tokens come first in a tree.
        kept = slice(len(rows[0]))
        layers = [(k[:, :, kept].clone(), v[:, :, kept].clone()) for k, v, *_ in cache]
        self._prefixes.append((rows[0], layers))
        return hidden, cache

    def _cache_of(self, tokens: list[int]) -> DynamicCache:
        """Of as many of the first tokens as have been read before."""
        matches = [len(commonprefix([tokens, earlier])) for earlier, _ in self._prefixes]
        # Given no config, the cache keeps every position, even in layers with a sliding window.
        cache = DynamicCache()
        if reused := max(matches, default=0):
            best = matches.index(reused)
            for index, (keys, values) in enumerate(self._prefixes[best][1]):
                cache.update(keys[:, :, :reused], values[:, :, :reused], index)
            if 2 * reused > len(self._prefixes[best][0]):
                del self._prefixes[best]
        return cache

    def _forward(self, rows: list[list[int]], cache: DynamicCache) -> torch.Tensor:
        cached = cache.get_seq_length()
        if len(rows) == 1:
            mask = torch.ones(1, cached + len(rows[0]), dtype=torch.long)
            inputs, ends = {"input_ids": torch.tensor(rows), "attention_mask": mask}, [-1]
        else:
            tree = TokenTree()
            ends = [tree.add(row)[-1] for row in rows]
            inputs = tree_inputs(tree.tokens, tree.parents, self.network.dtype, cached)
        hidden: torch.Tensor = self._decoder(
            **{name: tensor.to(self.network.device) for name, tensor in inputs.items()},
            **{self._cache_argument: cache},
            use_cache=True,
        ).last_hidden_state
        return hidden[0, ends]

    def _sample(self, hidden: torch.Tensor, temperature: float, random: torch.Generator) -> int:
        best = self._logits(hidden)[0].topk(40)
        weights = (best.values / max(temperature, 1e-4)).softmax(dim=-1)
        return int(best.indices[torch.multinomial(weights, 1, generator=random)])

    def _logits(self, hidden: torch.Tensor, tokens: list[int] | None = None) -> torch.Tensor:
        head = self.network.get_output_embeddings()
        # In 16 bits, two close logits would round to a tie.
        logits: torch.Tensor = (
            head(hidden) if tokens is None else hidden.float() @ head.weight[tokens].float().T
        )
        logits = logits.float().cpu()
        if not logits.isfinite().all():
            raise ModelError("The model's logits are NaN or infinite.")
        if cap := getattr(self.network.config, "final_logit_softcapping", None):
            logits = (logits / cap).tanh() * cap
        return logits
