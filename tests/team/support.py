"""A shell in a folder, and the manual's commands to run in it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
NOTES = {*range(1001, 1005), 2001, 2002, 3003, 3008}


def manual(heading, replacements):
    """The commands under a heading of docs/teams.md, with its example addresses replaced."""
    section = (ROOT / "docs/teams.md").read_text(encoding="utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    commands = re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1]
    for example, real in replacements.items():
        commands = commands.replace(example, str(real))
    assert "example.org" not in commands
    return commands


def isolated(home):
    """Variables that keep git, DVC and boto away from the user's settings and from every other host."""
    (empty := home / "empty").touch()
    return {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "CLINTIME_CACHE": str(home / "cache"),
        "DVC_NO_ANALYTICS": "1",
        "DVC_TEST": "1",  # No check for updates.
        "DVC_GLOBAL_CONFIG_DIR": str(home / "dvc"),
        "DVC_SITE_CACHE_DIR": str(home / "dvc-site"),
        "GIT_CONFIG_GLOBAL": str(empty),
        **{f"GIT_{who}_{what}": "test@localhost" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(empty),
        "AWS_SHARED_CREDENTIALS_FILE": str(empty),
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }


class Shell:
    def __init__(self, folder, variables):
        self.folder, self.variables = folder, variables

    def __truediv__(self, path):
        return self.folder / path

    def inside(self, path):
        return Shell(self.folder / path, self.variables)

    def run(self, commands, status=0, **variables):
        """All that the commands print. `status=None` accepts any failure."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("AWS_", "DVC_"))}
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", commands],
            cwd=self.folder,
            env=inherited | self.variables | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode != 0 if status is None else done.returncode == status, done.stdout[-3000:]
        return done.stdout

    def params(self):
        return yaml.safe_load((self / "params.yaml").read_text())

    def set(self, **sections):
        params = self.params()
        for key, values in sections.items():
            params[key] |= values
        (self / "params.yaml").write_text(yaml.safe_dump(params, sort_keys=False))

    def shrink(self, **kept):
        """A few notes, and of the stages that `run` lists only these."""
        for path in (self / "data/sample").rglob("*.note"):
            if int(path.stem) not in NOTES:
                path.unlink()
        off = {key: type(value)() for key, value in self.params()["run"].items() if isinstance(value, list | dict)}
        self.set(run=off | kept)

    def keep_stages(self, *names):
        """The others are cut from the text, so that DVC still has to read our anchors."""
        entry = re.compile(r"^  ([\w-]+):\n(?:    .*\n)+", re.MULTILINE)
        kept = entry.sub(lambda stage: stage[0] if stage[1] in names else "", (self / "dvc.yaml").read_text())
        (self / "dvc.yaml").write_text(kept)


def stages_run(output):
    return set(re.findall(r"Running stage '(.+)'", output))
