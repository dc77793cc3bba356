import json
import os
import subprocess
import sys
import zipfile

from clintime.workspace.template import SHIPPED_CORPORA, files_under


def test_the_wheel_alone_gives_timelines_and_workspaces(repository, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=repository, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")

    def python(*arguments, text=""):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env=environment,
            input=text,
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    assert python("-c", "import clintime; print(clintime.__file__)").startswith(str(tmp_path / "site"))
    assert json.loads(python("-m", "clintime", "timeline", "-", text="She had a fever on 2020-03-04."))["events"]
    python("-m", "clintime", "init", "mine", "--profile", "open")
    assert "profile: open" in (tmp_path / "mine/params.yaml").read_text()
    # Data files too. A shipped corpus that is missing needs a line under `force-include` in pyproject.toml.
    for folder in ("src/clintime", "stages", *SHIPPED_CORPORA):
        assert files_under(tmp_path / "mine" / folder).keys() == files_under(repository / folder).keys()
