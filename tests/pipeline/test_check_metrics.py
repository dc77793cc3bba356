"""`make check-metrics` on a pipeline of two stages that DVC has really run."""

import shutil

import pytest

from tests.team.support import Shell, isolated
from tools.check_metrics import stale_entries

FILES = {
    "params.yaml": "corpora: [a]\nsize: 1\nunread: 1\n",
    "src/model/code.py": "code",
    "src/other.py": "code",
    "data/labels/a.txt": "labels",
    "dvc.yaml": """\
stages:
  train:
    foreach: ${corpora}
    do:
      cmd: cp src/model/code.py data/${item}.model
      deps: ["data/labels/${item}.txt", src/model]
      params: [size]
      outs: ["data/${item}.model"]
  score:
    cmd: mkdir metrics && echo {} > metrics/score.json
    deps: [data/a.model]
    metrics:
      - metrics/score.json: {cache: false}
""",
}


@pytest.fixture(scope="module")
def reproduced(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reproduced")
    for name, content in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    # A clone has none of the outputs but the metrics.
    Shell(folder, isolated(tmp_path_factory.mktemp("home"))).run("dvc init --no-scm; dvc repro; rm data/a.model")
    return folder


@pytest.mark.parametrize(
    ("file", "old", "new", "stale"),
    [
        ("src/other.py", "code", "edited", []),
        ("params.yaml", "unread: 1", "unread: 2", []),
        ("src/model/code.py", "code", "edited", ["train@a: src/model changed"]),
        ("data/labels/a.txt", "labels", "edited", ["train@a: data/labels/a.txt changed"]),
        ("params.yaml", "size: 1", "size: 2", ["train@a: the param size changed"]),
        ("params.yaml", "[a]", "[a, b]", ["train@b: has not been run"]),
        ("dvc.yaml", "src/model]", "src/model, src/other.py]", ["train@a: src/other.py changed"]),
        ("dvc.yaml", "mkdir", "mkdir -p", ["score: the command changed"]),
        ("dvc.yaml", "score:", "new:", ["score: no longer a stage; remove it from the lock", "new: has not been run"]),
        ("metrics/score.json", "{}", "[]", ["score: metrics/score.json is not what the stage wrote"]),
    ],
)
def test_only_a_change_that_a_stage_reads_makes_it_stale(reproduced, tmp_path, file, old, new, stale):
    root = shutil.copytree(reproduced, tmp_path / "tree")
    (root / file).write_text((root / file).read_text().replace(old, new))
    assert list(stale_entries(root, root / "dvc.lock", "default", root / "metrics")) == stale
