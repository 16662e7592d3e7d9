"""What the notebooks need of their host: Kaggle, Colab, or any Jupyter."""

from __future__ import annotations

import html
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from arena import InputError

INPUTS, OUTPUTS = Path("/kaggle/input"), Path("/kaggle/working")
OUTPUT_CAP = 19.5e9


def twentyq(*arguments: object) -> None:
    """Runs a command, and shows its output. Unlike `!twentyq`, a failure stops the notebook."""
    command = [sys.executable, "-u", "-m", "twentyq", *map(str, arguments)]
    # Jupyter asks for colour, and would then be sent every frame of each progress bar.
    environment = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=environment
    ) as process:
        try:
            for line in process.stdout or ():
                print(line, end="")
        except KeyboardInterrupt:
            process.terminate()
            raise
    if process.returncode:
        raise RuntimeError(f"twentyq {arguments[0]} failed; the cause is printed above.")


def choose_model(name: str) -> str:
    """`name`, or else the one model that is attached to the notebook. Signs in for gated ones."""
    if not name:
        attached = sorted({path.parent for path in INPUTS.rglob("tokenizer_config.json")})
        attached = [folder for folder in attached if (folder / "config.json").exists()]
        if len(attached) != 1:
            found = ", ".join(map(str, attached)) or "none"
            raise InputError(
                f"Attach one model in Transformers format, or set MODEL. Found: {found}."
            )
        return str(attached[0])
    # Each host raises its own errors for a secret that is missing or not shared.
    with suppress(Exception):
        secrets = import_module("kaggle_secrets").UserSecretsClient()
        os.environ.setdefault("HF_TOKEN", secrets.get_secret("HF_TOKEN"))
    with suppress(Exception):
        os.environ.setdefault("HF_TOKEN", import_module("google.colab.userdata").get("HF_TOKEN"))
    return name


def carried_over(folder: str) -> Path:
    """A folder for output, which starts from an earlier version's if that is attached as input."""
    earlier = sorted(INPUTS.rglob(f"{Path(folder).name}/run.json"))
    if earlier and not Path(folder).exists():
        shutil.copytree(earlier[0].parent, folder, copy_function=shutil.copyfile)
        for path in (Path(folder), *Path(folder).rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)  # Inputs are read-only.
    return Path(folder)


def keep(file: Path) -> Path:
    """Moves a file into the notebook's output, unless Kaggle would then save none of it."""
    target = Path.cwd() / file.name
    if Path.cwd().is_relative_to(OUTPUTS):
        others = [path for path in OUTPUTS.rglob("*") if path.is_file() and path != target]
        if (size := sum(path.stat().st_size for path in [file, *others])) > OUTPUT_CAP:
            raise InputError(
                f"The output would be {size / 1e9:.1f} GB, and Kaggle keeps {OUTPUT_CAP / 1e9} GB. "
                f"Delete something from {OUTPUTS}, then run this cell again. {file} is still there."
            )
    return Path(shutil.move(file, target))


def show_page(path: str) -> None:
    """In a frame, so that the page's styles and the notebook's leave each other alone."""
    page = html.escape(Path(path).read_text(encoding="utf-8"))
    frame = f'<iframe srcdoc="{page}" style="width: 100%; height: 800px; border: 0"></iframe>'
    import_module("IPython.display").display({"text/html": frame}, raw=True)
