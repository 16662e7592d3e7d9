"""The options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Option

Model = Annotated[
    str | None, Option(metavar="M", help='A preset, a hub name, a folder, URL#MODEL, or "none".')
]
Adapter = Annotated[
    str | None, Option(metavar="DIR", help="A LoRA adapter. It names its model by default.")
]
Config = Annotated[
    Path | None, Option(metavar="FILE", help="Settings to override; see `twentyq settings`.")
]
Set = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override a setting.")]
Json = Annotated[bool, Option("--json", help="Print only JSON.")]
Keywords = Annotated[
    Path | None, Option(metavar="FILE", help="A list, a CSV file, JSON, Python or a run.")
]
Limit = Annotated[int | None, Option(metavar="N", min=1, help="A sample of N.")]
Out = Annotated[Path | None, Option(metavar="DIR", help="By default, under runs/.")]
Workers = Annotated[int, Option(metavar="N", min=1, max=256, help="Processes.")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler to play on.")]
Seed = Annotated[int, Option(metavar="N", help="For the sample and every other draw.")]
Env = Annotated[
    list[str] | None,
    Option("--env", metavar="NAME", help="Let Kaggle agents see this environment variable."),
]
