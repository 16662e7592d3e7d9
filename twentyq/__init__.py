"""The command line, with one thin module a command, and the Python API: api.py and strategy.py.

Installed, the project's other packages lie in `_root` here, as they do in a checkout or an archive,
so that their plain names overwrite nobody's files. Importing twentyq puts them on the path.
"""

import sys
from pathlib import Path

_ROOT = Path(__file__).resolve().with_name("_root")

if _ROOT.is_dir() and str(_ROOT) not in sys.path:
    for _name in (path.name for path in _ROOT.iterdir() if (path / "__init__.py").is_file()):
        if _name in sys.modules:
            raise ImportError(
                f"twentyq has a package called {_name}, and this process has imported another. "
                "Use twentyq in a process of its own."
            )
    sys.path.insert(0, str(_ROOT))
