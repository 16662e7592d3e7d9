"""Sets a model the tasks, under each prompting method."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import ClassVar

from agents.methods import solve
from agents.model import as_chat
from arena.analysis.scores import Summary, mean_of
from arena.runs.records import Record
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
    max_tokens: int = 4096
    system: str = ""

    def play(self, item: Record, seed: str, voice: VoiceOf) -> Record:
        model, prompts = voice("model", self.temperature), Prompts()
        opening = [{"role": "system", "content": self.system}] if self.system else []
        lines, results = [], {}

        def write(text: str) -> str:
            return model.reply(opening + as_chat(text), self.max_tokens)

        def answer(method: str, prompt: str, **values: object) -> tuple[str | None, str]:
            task = model.script.render(prompt, **values)
            solution = solve(task, method, write, prompts, self.refinements)
            lines.extend([("Task", task), *((method, reply) for reply in solution.replies)])
            if solution.answer is None:
                model.fail(f"{method}: no final answer")
            return solution.answer, solution.answer or solution.replies[-1]

        for method in self.methods.split():
            hint, given, lenient = None, None, ""
            failed_before = model.tally.failed_requests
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
            if model.tally.failed_requests > failed_before:
                # As the published rule drops a response that is missing or cut off.
                given, points, possible = None, 0, 0
            results[method] = {
                "strict": scoring.strict(item, given, hint),
                "published": points / possible if possible else 0.0,
                "possible": possible,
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
        by_task: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
        for record in sorted(records, key=lambda record: record["task"]):
            for method, result in record["methods"].items():
                by_task[record["task"]][method].append(result)
        figures = {}
        for task, methods in by_task.items():
            first, baseline = next(iter(methods.items()))
            for method, results in methods.items():
                figures[f"{task}, {method}"] = own = _figures(results)
                if method != first:
                    pairs = zip(results, baseline, strict=True)
                    gains = [result["strict"] - base["strict"] for result, base in pairs]
                    own |= mean_of(f"gain_over_{first}", gains, (-1, 1))
        return figures


def _figures(results: list[Record]) -> Summary:
    """The published rule pools the targets or questions of all the items."""
    # A record that does not give its points counts as one.
    possible = [result.get("possible", 1) for result in results]
    points = sum(r["published"] * most for r, most in zip(results, possible, strict=True))
    return {
        "items": len(results),
        **mean_of("strict", [result["strict"] for result in results], (0, 1)),
        "published_rule": points / sum(possible) if any(possible) else None,
        "failed": sum(result["failed"] for result in results),
    }
