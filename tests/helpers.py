import io
import subprocess
import sys
import tarfile
import time
from contextlib import redirect_stdout
from functools import cache

import psutil

from agents import ROOT
from agents.model import RequestError, as_chat
from games.script import Script
from games.voice import Tally, Voice

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def run_twentyq(*arguments, **options):
    command = [sys.executable, "-m", "twentyq", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=400, **options)


@cache
def kaggle():
    """The whole package, without its chatter, or its folders that hold another `agents`."""
    path = list(sys.path)
    with redirect_stdout(io.StringIO()):
        import kaggle_environments
    sys.path[:] = path
    return kaggle_environments


def load_main():
    """A fresh seat, from Kaggle's own loader."""
    path = list(sys.path)
    main = ROOT / "main.py"
    agent = kaggle().agent.get_last_callable(main.read_text(), path=str(main))
    sys.path[:] = path
    return agent


def observation(turn, questions=(), answers=(), guesses=(), keyword="", overage=300):
    return {
        "turnType": turn,
        "questions": list(questions),
        "answers": list(answers),
        "guesses": list(guesses),
        "keyword": keyword,
        "category": "things" if keyword else "",
        "remainingOverageTime": overage,
    }


def write_archive(path, files):
    """`files` maps each name to its text or bytes, or to a TarInfo."""
    with tarfile.open(path, "w:gz", compresslevel=0) as tar:
        for name, content in files.items():
            if isinstance(content, tarfile.TarInfo):
                content.name = name
                tar.addfile(content)
                continue
            data = content.encode() if isinstance(content, str) else content
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return path


def read_archive(path):
    with tarfile.open(path) as tar:
        return {entry.name: tar.extractfile(entry).read() for entry in tar}


def ends_soon(pid):
    for _ in range(200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


class ScriptedModel:
    """`write` gets a prompt's text. `pick` also gets the choices; without it, choosing fails."""

    def __init__(self, write, pick):
        self.write, self.pick, self.prompts = write, pick, []

    def generate(self, writing, seconds):
        return self.write(self._read(writing.prompt))

    def choose(self, prompts, choices, seconds):
        if not self.pick:
            raise RequestError("no choice")
        picked = self.pick(self._read(prompts[0]), choices)
        return [[float(choice == picked) for choice in choices]]

    def _read(self, prompt):
        self.prompts.append("\n".join(message["content"] for message in as_chat(prompt)))
        return self.prompts[-1]


def voices(game, model):
    script, tally = Script.load(game), Tally()
    return lambda part, temperature: Voice(model, script, tally, "0", temperature)
