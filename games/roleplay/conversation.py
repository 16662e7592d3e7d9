"""Plays one conversation, and has each judge score each of the player's turns."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean
from typing import Any, ClassVar

from agents.model import Message
from arena.analysis.scores import Summary, mean_of, share_of
from arena.runs.records import Record
from games.roleplay import CRITERIA
from games.runs import VoiceOf
from games.voice import Voice

_ATTEMPTS = 2
_JUDGES_TOKENS_A_TURN = 1024
# PingPong's.
_TEMPERATURES = {"player": 0.6, "interrogator": 0.8, "judge": 0.1}


@dataclass(frozen=True)
class Roleplay:
    kind: ClassVar[str] = "roleplay"

    judges: int = 1
    max_tokens: int = 1536

    def play(self, item: Record, seed: str, voice: VoiceOf) -> Record:
        """An item that already has `messages` is only judged."""
        character, situation = item["character"], item["situation"]
        messages = item.get("messages") or self._converse(character, situation, voice)
        name = character["char_name"]
        lines = [("User" if m["role"] == "user" else name, m["content"]) for m in messages]
        is_whole = "messages" in item or len(messages) == 2 * situation["num_turns"]
        verdicts = [
            self._judge(voice(f"judge {n}", _TEMPERATURES["judge"]), character, messages)
            for n in range(1, 1 + self.judges)
            if is_whole
        ]
        for number, verdict in enumerate(verdicts, 1):
            for turn, notes in enumerate(verdict.get("explanations", ())):
                marks = ", ".join(f"{c} {verdict[c][turn]}" for c in (*CRITERIA, "is_refusal"))
                lines.append((f"Judge {number}, turn {turn + 1}", f"{marks}. {notes}"))
        given = [verdict for verdict in verdicts if verdict]
        is_refused = any(any(verdict["is_refusal"]) for verdict in given)
        outcome = "failed" if not given else "refused" if is_refused else "played"
        means = [fmean(verdict[criterion]) for verdict in given for criterion in CRITERIA]
        return {
            "score": fmean(means) if outcome == "played" else 1,
            "character": character,
            "situation": situation,
            "messages": messages,
            "is_whole": is_whole,
            "verdicts": verdicts,
            "outcome": outcome,
            "lines": lines,
            "title": f"{name}: {situation['text']}",
        }

    @staticmethod
    def summarize(records: list[Record]) -> dict[str, Summary]:
        figures = {
            "conversations": len(records),
            **mean_of("score", [record["score"] for record in records], (1, 5)),
            **share_of("refused", [record["outcome"] == "refused" for record in records]),
            "failed": sum(record["outcome"] == "failed" for record in records),
        }
        return {"The player": figures}

    def _converse(self, character: Record, situation: Record, voice: VoiceOf) -> list[Message]:
        """As far as it got."""
        player, user = (voice(part, _TEMPERATURES[part]) for part in ("player", "interrogator"))
        card = player.script.render("player", character=character)
        brief = {"name": character["char_name"], "summary": character["summary"]}
        messages: list[Message] = []
        for _ in range(situation["num_turns"]):
            prompt = user.script.render(
                "interrogate", **brief, situation=situation["text"], messages=messages
            )
            said = self._attempted(user, [{"role": "user", "content": prompt}])
            if not (said := _utterance(said)):
                user.fail("the interrogator said nothing")
                break
            messages.append({"role": "user", "content": said})
            chat = [{"role": "system", "content": card}, *messages]
            if not (reply := self._attempted(player, chat)):
                player.fail("the player said nothing")
                break
            messages.append({"role": "assistant", "content": reply})
        return messages

    def _attempted(self, voice: Voice, chat: list[Message]) -> str:
        replies = (voice.reply(chat, self.max_tokens, n) for n in range(_ATTEMPTS))
        return next(filter(None, replies), "")

    def _judge(self, judge: Voice, character: Record, messages: list[Message]) -> Record:
        """Empty if it fails. The judge sees neither the player's name nor the situation."""
        turns = len(replies_in(messages))
        values = {"character": character, "messages": messages, "turns": turns}
        reply = judge.say("judge", _JUDGES_TOKENS_A_TURN * turns, **values)
        return _verdict_in(reply, turns) or self._judge_each_turn(judge, character, messages)

    def _judge_each_turn(self, judge: Voice, character: Record, messages: list[Message]) -> Record:
        """By choices, for a model that cannot write the JSON."""
        verdict: Record = {key: [] for key in (*CRITERIA, "is_refusal", "explanations")}
        for reply in replies_in(messages):
            case: Record = {"character": character, "messages": messages, "reply": reply}
            case["explanation"] = judge.muse("explain", min(self.max_tokens, 300), **case)
            refusal = judge.agrees("is_refusal", **case)
            marks = {c: judge.rate("rate", range(1, 6), criterion=c, **case) for c in CRITERIA}
            if refusal is None or None in marks.values():
                return {}
            turn = {**marks, "is_refusal": int(refusal > 0.5), "explanations": case["explanation"]}
            for key, value in turn.items():
                verdict[key].append(value)
        return verdict


def replies_in(messages: list[Message]) -> list[str]:
    """The player's turns. A greeting, which answers nothing, is not one."""
    return [message["content"] for message in messages[1:] if message["role"] == "assistant"]


def _json_in(reply: str) -> Any:
    return json.loads(reply[reply.index("{") : reply.rindex("}") + 1])


def _verdict_in(reply: str, turns: int) -> Record:
    """Empty unless the reply has valid scores for just so many turns."""
    try:
        scores = _json_in(reply)["scores"]
        verdict: Record = {c: [turn[f"{c}_score"] for turn in scores] for c in CRITERIA}
        refusals = [turn["is_refusal"] for turn in scores]
        notes = [" ".join(str(turn[key]) for key in turn if "expl" in key) for turn in scores]
    except (ValueError, LookupError, TypeError):
        return {}
    are_marks = all(mark in range(1, 6) for marks in verdict.values() for mark in marks)
    if len(scores) != turns or not are_marks or any(flag not in (0, 1) for flag in refusals):
        return {}
    return verdict | {"is_refusal": list(map(int, refusals)), "explanations": notes}


def _utterance(reply: str) -> str:
    """Some models answer in the original's JSON, unasked."""
    with suppress(ValueError, LookupError, TypeError):
        reply = str(_json_in(reply)["next_utterance"])
    return reply.removeprefix("User:").strip(' "\n')
