"""The other copies of clintime that are measured: the release's source, and a new install of this tree."""

import shutil
import sys
from pathlib import Path

from benchmarks.processes import run

HERE = Path(__file__).parent.resolve()
ROOT = HERE.parent
RELEASE = "8b61104"


def released_source(commit: str, folder: Path) -> Path:
    """The folder to put on PYTHONPATH."""
    run(["git", "archive", "--output", folder / "release.tar", commit, "src"], ROOT)
    shutil.unpack_archive(folder / "release.tar", folder / "release", filter="data")
    return folder / "release/src"


def installed_mebibytes(folder: Path) -> float:
    """A new environment after `pip install .`, by `du`, with pip itself and the compiled modules."""
    environment = folder / "environment"
    run([sys.executable, "-m", "venv", environment], folder)
    run([environment / "bin/pip", "install", "--constraint", ROOT / "requirements.lock", ROOT], folder)
    return int(run(["du", "-sk", environment], folder).output.split()[0]) / 1024
