import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.neural.tiny import write_tiny_bert

BASELINES_ONLY = {
    "timeline_models": ["constant", "nearest-date"],
    **{key: [] for key in ("glove", "contextual", "dlstm", "tl2atl", "joint", "joint_tagger", "tlinks", "transfer")},
}


class Workspace:
    def __init__(self, root, profile):
        self.root = root
        subprocess.run([sys.executable, "-m", "clintime", "init", root, "--profile", profile], check=True)

    def run(self, *command, check=True):
        """git, a Python script's path, or a module's name."""
        python = (sys.executable,) if isinstance(command[0], Path) else (sys.executable, "-m")
        program = command if command[0] == "git" else (*python, *command)
        identity = {
            f"GIT_{who}_{what}": "test@localhost" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
        }
        done = subprocess.run(program, cwd=self.root, capture_output=True, text=True, env=os.environ | identity)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def repro(self, *arguments):
        """The stages that ran."""
        return set(re.findall(r"Running stage '(.+)'", self.run("clintime", "repro", *arguments).stdout))

    def run_in_one_process(self, *stages):
        """Far quicker than `repro` where many stages import torch. Returns their names, without the `@` parts."""
        done = self.run(Path(__file__).with_name("in_process.py"), *stages)
        return {name.partition("@")[0] for name in re.findall(r"Running stage '(.+)'", done.stdout)}

    def set(self, **sections):
        params = yaml.safe_load((self.root / "params.yaml").read_text())
        for key, values in sections.items():
            params[key] |= values
        (self.root / "params.yaml").write_text(yaml.safe_dump(params, sort_keys=False))

    def commit(self):
        self.run("git", "add", "--all")
        self.run("git", "commit", "--message", "Run")


@pytest.fixture(scope="session")
def tiny_workspace(tmp_path_factory):
    """Makes a workspace with a few notes and the smallest models, the neural timeline ones only if asked."""
    encoder = tmp_path_factory.mktemp("encoder")
    write_tiny_bert(encoder)

    def make(profile, neural_timelines=False):
        workspace = Workspace(tmp_path_factory.mktemp(profile), profile)
        kept = {*range(1001, 1007), 2001, 2002, 3003, 3008}
        for path in (workspace.root / "data/sample").rglob("*.note"):
            if int(path.stem) not in kept:
                path.unlink()
        small = {"max_steps": 2, "max_length": 48, "mention_window": 2, "candidate_window": 2, "batch_size": 64}
        local = {"encoder": str(encoder), "revision": None, "device": "cpu"}
        brief = {"max_steps": 2, "device": "cpu"}
        joint = local | {"layers": 1, "width": 8, "epochs": 1, "max_steps": 3}
        workspace.set(
            run={} if neural_timelines else BASELINES_ONLY,
            glove={"size": 8, "epochs": 1},
            contextual=local,
            dlstm=brief | {"lstm_size": 4, "learned_size": 4},
            atlm=brief | {"anchor_steps": 2, "start_steps": 2, "filters": 4, "lstm_size": 4, "max_context": 16},
            tl2atl=brief | {"size": 4, "placing_steps": 50},
            joint=joint,
            joint_tagger=joint,
            svm={"folds": 2},
            resolver={"trees": 5},
            bert_pair=small | local,
        )
        return workspace

    return make
