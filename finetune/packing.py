"""Packs lessons into rows, each a tree of tokens: two thirds of a prompt never change."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from agents.model.chat import encode_chats
from agents.model.tree import TokenTree
from arena.models.memory import ROW_TOKENS
from finetune.lessons import Lesson


@dataclass
class Row:
    tokens: list[int]
    parents: list[int]
    targets: list[tuple[int, int, float]] = field(default_factory=list)
    """A position, the token that should follow it, and its weight. A lesson's weights sum to 1."""
    lessons: int = 0


class Packer:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        chat = [{"role": "user", "content": "a"}, {"role": "assistant", "content": "§"}]
        ending = tokenizer.apply_chat_template(chat, tokenize=False).rpartition("§")[2].strip()
        self._end_of_turn = self._plain(ending)[:1] or [tokenizer.eos_token_id]

    def encode(self, lesson: Lesson) -> tuple[list[int], list[int]]:
        """The tokens that play would send, and those that should follow."""
        (prompt,) = encode_chats(self._tokenizer, [lesson.prompt], lesson.start)
        return prompt, self._plain(lesson.completion) + self._end_of_turn

    def fits(self, lesson: Lesson) -> bool:
        return sum(map(len, self.encode(lesson))) <= ROW_TOKENS

    def rows(self, lessons: Iterable[Lesson]) -> Iterator[Row]:
        """Passes over a lesson that is longer than a row."""
        tree = TokenTree()
        row = Row(tree.tokens, tree.parents)
        for prompt, completion in map(self.encode, lessons):
            tokens = prompt + completion[:-1]
            if len(tokens) > ROW_TOKENS:
                continue
            if tree.size_with(tokens) > ROW_TOKENS:
                yield row
                tree = TokenTree()
                row = Row(tree.tokens, tree.parents)
            path = tree.add(tokens)
            wanted = zip(path[len(prompt) - 1 :], completion, strict=True)
            row.targets += [(node, token, 1 / len(completion)) for node, token in wanted]
            row.lessons += 1
        if row.lessons:
            yield row

    def _plain(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))
