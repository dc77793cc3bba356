"""Run a workspace's stages in DVC's order, all in this process, so that torch is imported once.

Arguments name the stages, without their `@` parts. With none, every stage runs.
"""

import runpy
import shlex
import shutil
import sys
from pathlib import Path

import networkx
from dvc.repo import Repo

if __name__ == "__main__":
    sys.path.insert(0, str(Path.cwd()))
    wanted = sys.argv[1:]
    for stage in networkx.dfs_postorder_nodes(Repo().index.graph):
        if wanted and stage.name.partition("@")[0] not in wanted:
            continue
        assert [dep.def_path for dep in stage.deps if not dep.exists] == [], f"{stage.name} lacks these"
        for path in (Path(out.fs_path) for out in stage.outs):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        print(f"Running stage '{stage.name}'", flush=True)
        _, _, *sys.argv = shlex.split(stage.cmd)
        runpy.run_module(sys.argv[0], run_name="__main__")
        assert [out.def_path for out in stage.outs if not out.exists] == [], f"{stage.name} did not write these"
