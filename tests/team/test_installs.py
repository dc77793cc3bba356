"""Installed into a new environment, which borrows this one's other packages so that no network is needed."""

import json
import os
import shutil
import sysconfig
import venv
from pathlib import Path

import pytest

from clintime.workspace.template import SHIPPED_CORPORA
from tests.team.support import ROOT, Shell, isolated, stages_run

PIP = "env/bin/python -m pip --isolated --disable-pip-version-check --no-cache-dir"
OFFLINE = "--quiet --no-index --no-deps --no-build-isolation"
INSTALL = f"{PIP} install {OFFLINE} --no-compile --ignore-installed"
WAYS = {
    "wheel": f"{PIP} wheel {OFFLINE} {{source}}; {INSTALL} clintime-*.whl",
    "git": f"{INSTALL} git+file://{{source}}",
}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the working tree, without what git ignores."""
    folder = tmp_path_factory.mktemp("source")
    variables = isolated(tmp_path_factory.mktemp("home"))
    for name in Shell(ROOT, {}).run("git ls-files --cached --others --exclude-standard").splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, folder / name)
    Shell(folder, variables).run("git init --quiet; git add --all; git commit --quiet --message Release")
    return folder


def names_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


@pytest.mark.parametrize("way", WAYS)
def test_timeline_init_and_repro_work_outside_the_checkout(way, source, tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": tmp_path / "env"}))
    # A folder that a .pth file names has its own .pth files ignored, and so the editable checkout is out of reach.
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    path = os.pathsep.join([str(Path(shutil.which("git")).parent), os.defpath])
    user = Shell(tmp_path, isolated(tmp_path) | {"PATH": path, "PYTHONPATH": ""})
    user.run(WAYS[way].format(source=source))
    assert user.run("env/bin/python -c 'import clintime; print(clintime.__file__)'").startswith(str(site))

    (user / "note.txt").write_text("Admitted 3/4/2020. She had a fever two days later.")
    user.run("env/bin/clintime timeline note.txt -o note.jsonl; env/bin/clintime init run")
    record = json.loads((user / "note.jsonl").read_text())
    assert ([timex["value"] for timex in record["timexes"]][-1], bool(record["events"])) == ("2020-03-06", True)
    for folder in ("src/clintime", "stages", *SHIPPED_CORPORA):
        assert names_in(user / "run" / folder) == names_in(source / folder)

    workspace = user.inside("run")
    workspace.shrink(render=["sample"], parse={"sample": "data/raw/sample"})
    assert stages_run(workspace.run("../env/bin/clintime repro parse@sample")) == {"render@sample", "parse@sample"}
    assert json.loads((workspace / "metrics/sample/parse.json").read_text())["train"]["notes"] == 4
