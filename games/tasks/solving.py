"""Sets a model the tasks, under each prompting method."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import ClassVar

from agents.methods import solve
from agents.model import as_chat
from arena.records import Record
from arena.scores import Summary, mean_of
from games.runs import VoiceOf
from games.tasks import scoring
from prompts import Prompts


@dataclass(frozen=True)
class Tasks:
    kind: ClassVar[str] = "tasks"

    methods: str = "standard"
    """Separated by spaces. Every item is set under each, so that they are compared in pairs."""
    refinements: int = 1
    temperature: float = 0.0
    max_tokens: int = 1000
    system: str = ""

    def play(self, item: Record, seed: str, voice: VoiceOf) -> Record:
        model, prompts = voice("model", self.temperature), Prompts()
        opening = [{"role": "system", "content": self.system}] * bool(self.system)
        lines, results = [], {}

        def answer(method: str, prompt: str, **values: object) -> tuple[str | None, str]:
            task = model.script.render(prompt, **values)
            solution = solve(
                task,
                method,
                lambda text: model.reply(opening + as_chat(text), self.max_tokens),
                prompts,
                self.refinements,
            )
            lines.extend([("Task", task), *((method, reply) for reply in solution.replies)])
            if solution.answer is None:
                model.fail(f"{method}: no final answer")
            return solution.answer, solution.answer or solution.replies[-1]

        for method in self.methods.split():
            hint, given, lenient = None, None, ""
            if item["task"] == "logic":
                given, lenient = answer(method, "logic", puzzle=item["puzzle"])
            elif item["task"] != "codenames":
                values = {key: item[key] for key in ("topic", "questions")}
                given, lenient = answer(method, "trivia", **values)
            elif said := answer(method, "hint", board=item["board"], targets=item["targets"])[0]:
                if hint := scoring.legal_hint(said, item["board"]):
                    values = {"board": item["board"], "hint": hint, "count": len(item["targets"])}
                    given, lenient = answer(method, "guess", **values)
                else:
                    model.fail(f"{method}: an illegal hint")
            points, possible = scoring.published(item, lenient)
            results[method] = {
                "strict": scoring.strict(item, given, hint),
                "published": points / possible,
                "failed": given is None,
            }
            lines.append(("Score", f"{method}: {results[method]['strict']:.2f}"))
        score = sum(result["strict"] for result in results.values()) / len(results)
        outcome = "all right" if score == 1 else "partly right" if score else "wrong"
        transcript = {
            "title": f"{item['task']} {seed.split()[-1]}",
            "outcome": outcome,
            "lines": lines,
        }
        return {"score": score, "task": item["task"], "methods": results, **transcript}

    @staticmethod
    def summarize(records: list[Record]) -> dict[str, Summary]:
        groups = defaultdict(list)
        for record in sorted(records, key=lambda record: record["task"]):
            for method, result in record["methods"].items():
                groups[f"{record['task']}, {method}"].append(result)
        return {
            name: {
                "items": len(results),
                **mean_of("strict", [result["strict"] for result in results], (0, 1)),
                "published_rule": sum(result["published"] for result in results) / len(results),
                "failed": sum(result["failed"] for result in results),
            }
            for name, results in groups.items()
        }
