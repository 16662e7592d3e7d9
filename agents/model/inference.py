"""Runs a loaded chat model: choice probabilities and generation, over cached prefixes."""

from __future__ import annotations

import inspect
import math
import time
from collections import deque
from collections.abc import Sequence
from os.path import commonprefix
from typing import Any

import torch
from transformers import DynamicCache

from agents.model import ModelError, Prompt
from agents.model.chat import encode_chats

# Keep this within Gemma 2's window of 4,096: beyond it, transformers 4.46 masks a cache wrongly.
MAX_PROMPT_TOKENS = 2048
# Only the other games send whole chats, and they do not run in the sandbox.
_MAX_CHAT_TOKENS = 6144
# Batches are sized in tokens, cached ones included, so memory is bounded whatever is asked.
_GPU_BATCH_TOKENS, _CPU_BATCH_TOKENS = 2048, 1024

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
        on_gpu = self.network.device.type == "cuda"
        most = max(1, (_GPU_BATCH_TOKENS if on_gpu else _CPU_BATCH_TOKENS) // max(map(len, rows)))
        # It starts small, and then takes as many as the time left allows.
        size = most if on_gpu else max(1, most // 4)
        results: list[list[float]] = []
        while size > 0 and (window := rows[len(results) : len(results) + size]):
            started, chances = time.monotonic(), dict[int, list[float]]()
            # Rows of like length waste least on padding.
            order = sorted(range(len(window)), key=lambda index: len(window[index]))
            for batch in torch.tensor(order).chunk(math.ceil(len(order) / most)):
                hidden, _ = self._read([window[index] for index in batch])
                logits = self._logits(hidden, spellings).reshape(-1, len(choices), 2)
                judged = logits.logsumexp(dim=-1).softmax(dim=-1)
                chances.update(zip(batch.tolist(), judged.tolist(), strict=True))
            results += [chances[index] for index in range(len(window))]
            each = (time.monotonic() - started) / len(window)
            size = math.ceil(min(8 * most, (deadline - time.monotonic()) / each))
        return results

    @torch.inference_mode()
    def generate(
        self,
        prompt: Prompt,
        start: str,
        max_tokens: int,
        temperature: float,
        seed: int,
        seconds: float,
    ) -> str:
        deadline = time.monotonic() + seconds
        random = torch.Generator().manual_seed(seed)
        hidden, cache = self._read(self.encode([prompt], start))
        tokens: list[int] = []
        while True:
            best = self._logits(hidden)[0].topk(40)
            weights = (best.values / max(temperature, 1e-4)).softmax(dim=-1)
            token = int(best.indices[torch.multinomial(weights, 1, generator=random)])
            if token in self._stops:
                break
            tokens.append(token)
            if len(tokens) >= max_tokens or time.monotonic() > deadline:
                break
            hidden = self._forward([[token]], cache)
        return str(self.tokenizer.decode(tokens))

    @torch.inference_mode()
    def next_logits(self, prompt: str) -> torch.Tensor:
        return self._logits(self._read(self.encode([prompt]))[0])[0]

    def encode(self, prompts: Sequence[Prompt], start: str = "") -> list[list[int]]:
        rows = encode_chats(self.tokenizer, prompts, start)
        limit = MAX_PROMPT_TOKENS if isinstance(prompts[0], str) else _MAX_CHAT_TOKENS
        if max(map(len, rows)) > limit:
            raise ModelError(f"A prompt has too many tokens; the limit is {limit}.")
        return rows

    def _read(self, rows: list[list[int]]) -> tuple[torch.Tensor, DynamicCache]:
        """Each row's last hidden state. What the rows share is computed at most once."""
        shared = _shared_length(*(row[:-1] for row in rows))
        if len(rows) > 1 and shared:
            self._resume([rows[0][:shared]], shared - 1)
        return self._resume(rows, shared)

    def _resume(self, rows: list[list[int]], shared: int) -> tuple[torch.Tensor, DynamicCache]:
        matches = [_shared_length(rows[0][:shared], tokens) for tokens, _ in self._prefixes]
        # Given no config, the cache keeps every position, even in layers with a sliding window.
        cache = DynamicCache()
        if reused := max(matches, default=0):
            best = matches.index(reused)
            for index, layer in enumerate(self._prefixes[best][1]):
                keys, values = (part[:, :, :reused].expand(len(rows), -1, -1, -1) for part in layer)
                cache.update(keys, values, index)
            if 2 * reused > len(self._prefixes[best][0]):
                del self._prefixes[best]
        hidden = self._forward([row[reused:] for row in rows], cache)
        layers = [(keys[:1].clone(), values[:1].clone()) for keys, values, *_ in cache]
        self._prefixes.append((rows[0], layers))
        return hidden, cache

    def _forward(self, rows: list[list[int]], cache: DynamicCache) -> torch.Tensor:
        device, past, width = self.network.device, cache.get_seq_length(), max(map(len, rows))
        # Padding on the right needs no mask: no token attends to those after it.
        hidden: torch.Tensor = self._decoder(
            input_ids=torch.tensor([row + [0] * (width - len(row)) for row in rows], device=device),
            attention_mask=torch.ones(len(rows), past + width, dtype=torch.long, device=device),
            use_cache=True,
            **{self._cache_argument: cache},
        ).last_hidden_state
        return hidden[torch.arange(len(rows)), torch.tensor([len(row) - 1 for row in rows])]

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


def _shared_length(*rows: list[int]) -> int:
    return len(commonprefix(rows))
