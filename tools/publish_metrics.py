"""Copy a workspace's metrics and lock into metrics/<profile>/, which is committed. They hold numbers only."""

import shutil
import sys
from pathlib import Path

from clintime.formats.atomic import replacing

if __name__ == "__main__":
    workspace, target = Path("workspaces", sys.argv[1]), Path("metrics", sys.argv[1])
    with replacing(target) as scratch:
        shutil.copytree(workspace / "metrics", scratch)
        shutil.copyfile(workspace / "dvc.lock", scratch / "dvc.lock")
        shutil.rmtree(target, ignore_errors=True)
