"""Runs a user's strategy so that nothing it does can forfeit: an error, an exit or a hang."""

from __future__ import annotations

import inspect
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from agents import ROOT
from agents.model import ModelError
from agents.settings import Settings
from agents.strategies import OwnFile, StrategyError
from keywords.base import KnowledgeBase

_METHODS = {"guesser": ("ask", "guess"), "answerer": ("answer",)}


class OwnStrategy:
    def __init__(
        self, role: str, file: OwnFile, knowledge: KnowledgeBase, settings: Settings
    ) -> None:
        self._role, self._file, self._arguments = role, file, (knowledge, settings)
        self._strategy: Any = None
        self._helpers: dict[str, ModuleType] = {}
        self._has_hung = False

    def call(self, method: str, arguments: tuple[object, ...], seconds: float) -> Any:
        """The first call loads the file. What it prints goes to stderr."""
        if self._has_hung:
            raise StrategyError(f"{self._file.path.name} hung earlier, and is not called again.")

        def work() -> Any:
            if self._strategy is None:
                self._strategy = self._made()
            return getattr(self._strategy, method)(*arguments)

        with self._own_imports(), redirect_stdout(sys.stderr):
            future = _in_a_thread(work)
            if not wait([future], seconds).done:
                self._has_hung = True
                raise StrategyError(f"{self._file.path.name} made no move in {seconds:.0f} s.")
        if (error := future.exception()) is None:
            return future.result()
        if isinstance(error, StrategyError | ModelError):
            raise error
        raise StrategyError(f"{self._where(error)}: {type(error).__name__}: {error}") from error

    def _made(self) -> Any:
        path, name = self._file
        module = ModuleType(f"twentyq_{self._role}")
        module.__file__, sys.modules[module.__name__] = str(path), module
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
        methods = _METHODS[self._role]
        found = {
            key: value
            for key, value in vars(module).items()
            if isinstance(value, type) and all(hasattr(value, method) for method in methods)
        }
        own = [key for key, value in found.items() if value.__module__ == module.__name__]
        if name not in found and (name or len(own) != 1):
            advice = f"Choose one, as in {path.name}:{own[-1]}." if own else "See docs/api.md."
            raise StrategyError(
                f"{path.name} needs {f'a class {name}' if name else 'exactly one class'} with "
                f"{' and '.join(methods)}. It has: {', '.join(own) or 'none'}. {advice}"
            )
        kind = found[name or own[0]]
        return kind(*self._arguments) if inspect.signature(kind).parameters else kind()

    @contextmanager
    def _own_imports(self) -> Iterator[None]:
        """Its helpers can be imported only meanwhile, so two strategies may name theirs alike."""
        folder, before = self._file.path.parent, set(sys.modules)
        sys.modules.update(self._helpers)
        sys.path.insert(0, str(folder))
        try:
            yield
        finally:
            sys.path.remove(str(folder))
            new = [name for name in sys.modules.keys() - before if _is_beside(name, folder)]
            self._helpers = {name: sys.modules.pop(name) for name in new}

    def _where(self, error: BaseException) -> str:
        """The last line of the user's own code that the error passed through."""
        frames = traceback.extract_tb(error.__traceback__)
        files = {
            str(self._file.path),
            *(getattr(m, "__file__", "") for m in self._helpers.values()),
        }
        own = [frame for frame in frames if frame.filename in files]
        return f"{Path(own[-1].filename).name}:{own[-1].lineno}" if own else self._file.path.name


def _is_beside(module: str, folder: Path) -> bool:
    top = module.partition(".")[0]
    is_there = (folder / f"{top}.py").is_file() or (folder / top).is_dir()
    origin = getattr(sys.modules.get(top), "__file__", None) or folder / top
    return is_there and not (ROOT / top).is_dir() and folder in Path(origin).parents[:2]


def _in_a_thread(work: Callable[[], Any]) -> Future[Any]:
    """A daemon, unlike an executor's, so that a hang does not keep the process from ending."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
