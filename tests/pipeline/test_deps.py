"""DVC does not follow imports, so each stage's `deps` must cover them, and little else."""

import re
from pathlib import Path

import pytest
import yaml

from tests.pipeline.stage_sources import sources_of

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "src/clintime"
PIPELINE = (ROOT / "dvc.yaml").read_text()
STAGES = {name: stage.get("do", stage) for name, stage in yaml.safe_load(PIPELINE)["stages"].items()}
SHORT_NAMES = {path: f"*{name}" for name, path in re.findall(r"- &(\w+) (\S+)", PIPELINE)}
ATLM = {"atlm-glove", "atlm-contextual"}
JOINT = {"joint-vectors", "joint-train", "joint-export", "joint-tagger"}
TRAINING = {
    *ATLM,
    *JOINT,
    *"constant nearest-date narrative glove contextual dlstm tl2atl tlinks svm bert-pair resolver".split(),
    "cross-validate",
}


def sources(stage):
    return sources_of(ROOT, ROOT / (stage["cmd"].split()[2].replace(".", "/") + ".py"))


def covers(stage, file):
    return any(file.is_relative_to(ROOT / dep) for dep in stage["deps"])


def retrained_by(path):
    """The stages that train again after an edit to this file, or to any file in this folder."""
    assert path.exists(), f"{path} has moved; bring this test up to date"
    files = [file for file in (path, *path.rglob("*")) if file.is_file()]
    return {name for name in TRAINING if any(covers(STAGES[name], file) for file in files)}


def as_listed(file):
    path = file.relative_to(ROOT).as_posix()
    return next((name for shared, name in SHORT_NAMES.items() if file.is_relative_to(ROOT / shared)), path)


@pytest.mark.parametrize("name", STAGES)
def test_deps_cover_the_imports_and_their_data_files(name):
    stage = STAGES[name]
    needed = {*sources(stage), ROOT / "requirements.lock"}
    missing = sorted({as_listed(file) for file in needed if not covers(stage, file)})
    if missing:
        pytest.fail(f"In dvc.yaml, add these, or folders that hold them, to the deps of {name}: {', '.join(missing)}")


@pytest.mark.parametrize("name", STAGES)
def test_deps_name_no_code_that_the_stage_does_not_use(name):
    used = sources(STAGES[name])
    code = [dep for dep in STAGES[name]["deps"] if dep.startswith(("src/", "stages/"))]
    unused = [SHORT_NAMES.get(dep, dep) for dep in code if not any(file.is_relative_to(ROOT / dep) for file in used)]
    if unused:
        pytest.fail(f"In dvc.yaml, remove these from the deps of {name}: {', '.join(unused)}")


@pytest.mark.parametrize(
    ("code", "stages"),
    [
        ("timelines/baselines/constant.py", {"constant"}),
        ("timelines/baselines/nearest_date.py", {"nearest-date"}),
        ("timelines/joint/layers", JOINT),
        ("timelines/joint/decoding", {"joint-export", "joint-tagger"}),
        ("papers/leeuwenberg/dlstm", {"dlstm"}),
        ("papers/leeuwenberg/tl2atl", {"tl2atl", "tlinks"}),
        ("papers/leeuwenberg/atlm", ATLM),
        ("papers/dupuis/svm", {"svm"}),
        ("papers/dupuis/bert_pair", {"bert-pair"}),
    ],
)
def test_editing_one_model_retrains_no_other(code, stages):
    assert retrained_by(PACKAGE / code) == stages


@pytest.mark.parametrize(
    "code",
    [
        *"batch cli exports inputs model_store queries web workspace pipeline.py params/run.py".split(),
        *"evaluation/labels evaluation/reports evaluation/systems evaluation/measures/significance.py".split(),
        *"corpora/e3c.py corpora/i2b2.py corpora/sample.py corpora/checksums formats/markup".split(),
    ],
)
def test_editing_commands_reports_or_corpus_readers_retrains_nothing(code):
    assert retrained_by(PACKAGE / code) == set()


def test_every_stage_that_writes_a_model_is_known_to_train():
    assert {name for name, stage in STAGES.items() if "data/models/" in str(stage.get("outs"))} <= TRAINING


def test_no_stage_depends_on_the_shipped_models_or_the_development_tools():
    for file in (PACKAGE / "weights/joint/model.json", ROOT / "requirements-dev.lock", ROOT / "pyproject.toml"):
        assert [name for name, stage in STAGES.items() if covers(stage, file)] == []
    pinned = set(re.findall(r"^(.+)==", (ROOT / "requirements.lock").read_text(), re.MULTILINE))
    assert pinned & {"torch", "pytest", "ruff", "mypy", "hypothesis", "import-linter", "playwright"} == {"torch"}


def test_every_cached_output_names_its_remote():
    outputs = [options for stage in STAGES.values() for out in stage.get("outs", ()) for options in out.values()]
    assert outputs
    assert all(options in ({"remote": "${run.remote}"}, {"cache": False}) for options in outputs)


def test_imports_by_name_and_data_files_are_followed(tmp_path):
    files = {
        "stages/one.py": "from clintime.a import registry",
        "src/clintime/a/__init__.py": '"""Only a docstring."""',
        "src/clintime/a/registry.py": "MODEL = 'clintime.b.model:Model'\nif TYPE_CHECKING:\n    import clintime.hints",
        "src/clintime/hints.py": "X = 1",
        "src/clintime/b/__init__.py": "X = 1",
        "src/clintime/b/model.py": "def load():\n    from . import cues",
        "src/clintime/b/cues.py": "WORDS = 'cues.toml'",
        "src/clintime/b/cues.toml": "",
        "src/clintime/b/other.py": "WORDS = 'other.toml'",
        "src/clintime/b/other.toml": "",
        "src/clintime/b/unnamed/list.txt": "",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    found = {file.relative_to(tmp_path).as_posix() for file in sources_of(tmp_path, tmp_path / "stages/one.py")}
    left_out = {f"src/clintime/{name}" for name in ("a/__init__.py", "hints.py", "b/other.py", "b/other.toml")}
    assert found == files.keys() - left_out
