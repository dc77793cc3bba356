"""DVC does not follow imports, so each stage's `deps` must cover them."""

import ast
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
STAGES = {
    name: stage.get("do", stage) for name, stage in yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"].items()
}


def source_of(module):
    path = ROOT / "src" / module.replace(".", "/")
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None)


def imported_by(script):
    """The files that running it loads. The top package imports nothing until it is asked to."""
    seen, waiting = set(), [script, ROOT / "stages/__init__.py"]
    while waiting:
        file = waiting.pop()
        if file is None or file in seen or file == ROOT / "src/clintime/__init__.py":
            continue
        tree = ast.parse(file.read_text(encoding="utf-8"))
        if file.name == "__init__.py" and len(tree.body) <= 1:
            continue
        seen.add(file)
        waiting.append(file.parent / "__init__.py")
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                waiting += [source_of(alias.name) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                waiting += [
                    source_of(name) for name in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
                ]
    return seen


def covers(stage, file):
    return any(file.is_relative_to(ROOT / dep) for dep in stage["deps"])


@pytest.mark.parametrize("name", STAGES)
def test_deps_cover_the_imports(name):
    stage = STAGES[name]
    files = imported_by(ROOT / (stage["cmd"].split()[2].replace(".", "/") + ".py"))
    assert len(files) > 2
    assert sorted(str(file.relative_to(ROOT)) for file in files if not covers(stage, file)) == []
    assert "requirements.lock" in stage["deps"]
    assert not covers(stage, ROOT / "src/clintime/weights/__init__.py")


@pytest.mark.parametrize(
    ("module", "stages"),
    [
        ("timelines/constant.py", {"constant"}),
        ("timelines/nearest_date.py", {"nearest-date"}),
        ("timelines/tagger.py", {"tagger"}),
        ("anchoring/paper/svm.py", {"svm"}),
        ("anchoring/paper/bert_pair.py", {"bert-pair"}),
        ("anchoring/resolver/features.py", {"resolver", "dates", "cross-validate"}),
    ],
)
def test_editing_one_model_retrains_no_other(module, stages):
    assert {name for name, stage in STAGES.items() if covers(stage, ROOT / "src/clintime" / module)} == stages


def test_every_cached_output_names_its_remote():
    outputs = [options for stage in STAGES.values() for out in stage.get("outs", ()) for options in out.values()]
    assert outputs
    assert all(options in ({"remote": "${run.remote}"}, {"cache": False}) for options in outputs)
