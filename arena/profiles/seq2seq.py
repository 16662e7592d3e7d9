"""An encoder-decoder model as a partner: flan-t5 is the one that Kaggle's own agents use."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import torch
import transformers

from agents.model import Prompt, as_chat


class Seq2SeqModel:
    """It can choose, which is all that a partner needs."""

    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        # T5's activations overflow float16.
        network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, dtype=torch.float32)
        self.network = network.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    @torch.inference_mode()
    def choose(
        self, prompts: Sequence[Prompt], choices: Sequence[str], seconds: float
    ) -> list[list[float]]:
        spellings = [
            [
                self._tokenizer.encode(spelling, add_special_tokens=False)[0]
                for spelling in (choice, choice.capitalize())
            ]
            for choice in choices
        ]
        texts = [as_chat(prompt)[-1]["content"] for prompt in prompts]
        inputs = self._tokenizer(texts, padding=True, return_tensors="pt").to(self.network.device)
        start = torch.full_like(inputs.input_ids[:, :1], self.network.config.decoder_start_token_id)
        logits = self.network(**inputs, decoder_input_ids=start).logits[:, 0].cpu()
        return list(logits[:, torch.tensor(spellings)].logsumexp(dim=-1).softmax(dim=-1).tolist())
