"""One thin script per stage, run as `python -m stages.<name> [CORPUS]` from the workspace's root."""

import sys
from pathlib import Path
from types import TracebackType

# The code that DVC hashes must be the code that runs, whichever clintime is installed.
sys.path.insert(0, str(Path(__file__).parents[1] / "src"))


def _report(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    """Bad input gets its message; only a bug gets a traceback."""
    from clintime.problems import InputError

    if isinstance(error, InputError):
        print(f"error: {error}", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, traceback)


sys.excepthook = _report
