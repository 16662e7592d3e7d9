"""The agent's moves: the first ones, and each kind with ten times the vocabulary."""

from __future__ import annotations

import os
import tempfile
from contextlib import closing
from functools import partial

import numpy as np
from ratios import timed

from agents import ROOT
from agents.answerer import answer
from agents.guesser.bayesian import BeliefGuesser
from agents.rules import AnswererView, GuesserView, Round
from agents.settings import CPU_STAND_IN, MODEL_VARIABLE, load_settings
from arena.seats.process import ProcessSeat
from keywords.base import KnowledgeBase, load_knowledge


def first_move() -> None:
    asking = {"turnType": "ask", "questions": [], "answers": [], "guesses": []}
    answering = asking | {"turnType": "answer", "keyword": "kettle"}
    for name, model, observations in (
        ("First move, while the model loads", CPU_STAND_IN["model"], [asking]),
        (
            "First answer about meaning, once the knowledge base is loaded",
            "none",
            [
                answering | {"questions": [q]}
                for q in ("Is it Agent Alpha?", "Is it good on a boat?")
            ],
        ),
    ):
        with tempfile.TemporaryDirectory() as scratch:
            environment = {**os.environ, MODEL_VARIABLE: str(model), "TMPDIR": scratch}
            with closing(ProcessSeat(ROOT / "main.py", environment, like_kaggle=True)) as seat:
                seat.wait_until_ready()
                for observation in observations:
                    seconds, reply = timed(lambda seen=observation: seat.act(seen, {}, 60))
        print(f"{name}: {seconds:.3f} s; fallback: {reply.fallback}")


def tenfold_vocabulary() -> None:
    usual = load_knowledge()
    # Nine more spellings of every word but the stems.
    copies = np.delete(np.arange(len(usual.words)), usual.stems)
    rows = np.concatenate([np.arange(len(usual.words)), *[copies] * 9])
    suffixes = np.repeat(
        [b"", *(b"%d" % n for n in range(9))], [len(usual.words), *[len(copies)] * 9]
    )
    columns = {name: np.char.add(usual.arrays[name][rows], suffixes) for name in ("texts", "keys")}
    columns |= {
        name: usual.arrays[name][rows] for name in ("meanings", "categories", "log_weights")
    }
    order = columns["texts"].argsort(kind="stable")
    arrays = {name: column[order] for name, column in columns.items()}
    arrays["stems"] = arrays["texts"].searchsorted(usual.arrays["texts"][usual.stems])
    for knowledge in (usual, KnowledgeBase(usual.arrays | arrays)):
        guesser, view = BeliefGuesser(knowledge, load_settings()), GuesserView()
        seconds = []
        for number, keyword in enumerate(usual.lines("heads")[::150]):
            asking, move = timed(partial(guesser.ask, view))
            view = GuesserView((*view.rounds, Round(move.text, number % 3 == 0)), view.guesses)
            guessing, move = timed(partial(guesser.guess, view))
            view = GuesserView(view.rounds, (*view.guesses, move.text))
            asked = AnswererView(keyword, "things", f"Would a sailor like it on day {number}?")
            seconds.append([asking, guessing, timed(partial(answer, asked, knowledge))[0]])
        medians = ", ".join(f"{median * 1e3:.1f}" for median in np.median(seconds, axis=0))
        print(f"A question, guess and answer among {len(knowledge.words):,} words: {medians} ms")
