"""Sets a table: a process for each seat, and one model process that twentyq's seats share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from agents import ROOT
from agents.model.process import running
from agents.player import Player
from agents.settings import NO_MODEL, SETTINGS_VARIABLE, Settings
from arena.models.endpoints import endpoint, is_endpoint
from arena.seats.answerers import simulated
from arena.seats.in_process import OwnSeat, endpoint_seat
from arena.seats.process import ProcessSeat, Seat
from arena.seats.simulated import SIMULATED
from arena.seats.strangers import environment_for_seats, find_main, secrets_among


@contextmanager
def seated(
    agents: Sequence[str | None],
    settings: Settings,
    scratch: Path,
    seed: int = 0,
    passed: Sequence[str] = (),
) -> Iterator[list[Seat]]:
    """A seat for each agent, endpoint or simulated partner. None stands for twentyq's own."""
    paths = {a for a in agents if a and a not in SIMULATED and not is_endpoint(a)}
    mains = {path: find_main(Path(path), scratch) for path in paths}
    (scratch / "settings.json").write_text(settings.to_json(), encoding="utf-8")
    theirs = environment_for_seats(scratch, passed)
    ours = {**theirs, SETTINGS_VARIABLE: str(scratch / "settings.json")}
    is_remote = is_endpoint(settings.model)

    def seat(number: int, agent: str | None) -> Seat:
        if agent in SIMULATED:
            return simulated(agent, f"{seed}:{number}")
        if agent and agent not in mains:
            endpoint(agent).check()
            return endpoint_seat(agent, settings)
        if not agent and is_remote:
            return OwnSeat(Player(settings, backend=endpoint(settings.model)))
        main, environment = (mains[agent], theirs) if agent else (ROOT / "main.py", ours)
        return stack.enter_context(
            closing(ProcessSeat(main, environment, secrets=secrets_among(passed)))
        )

    with ExitStack() as stack:
        if None in agents and settings.model != NO_MODEL and not is_remote:
            # It loads while the first moves are played, as it does on Kaggle.
            stack.enter_context(running(settings.model, settings.adapter, scratch, wait=False))
        seats = [seat(number, agent) for number, agent in enumerate(agents)]
        for process in seats:
            if isinstance(process, ProcessSeat):
                process.wait_until_ready()
        yield seats
