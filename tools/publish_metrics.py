"""Copy a workspace's metrics and lock into metrics/<profile>/, which is committed. They hold numbers only."""

import shutil
import sys
from pathlib import Path

if __name__ == "__main__":
    workspace, target = Path("workspaces", sys.argv[1]), Path("metrics", sys.argv[1])
    scratch = target.with_name(f".partial-{target.name}")
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.copytree(workspace / "metrics", scratch)
    shutil.copyfile(workspace / "dvc.lock", scratch / "dvc.lock")
    shutil.rmtree(target, ignore_errors=True)
    scratch.rename(target)
