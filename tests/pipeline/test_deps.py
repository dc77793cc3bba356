"""DVC does not follow imports, so each stage's `deps` must cover them."""

from pathlib import Path

import pytest
import yaml

from tools.stage_deps import imported_by

ROOT = Path(__file__).parents[2]
STAGES = {
    name: stage.get("do", stage) for name, stage in yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"].items()
}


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
        ("timelines/dlstm.py", {"dlstm"}),
        ("timelines/tl2atl/classifier.py", {"tl2atl", "tlinks"}),
        ("timelines/atlm/model.py", {"atlm-glove", "atlm-contextual"}),
        ("timelines/joint/loss.py", {"joint", "joint-tagger"}),
        ("timelines/tagger.py", {"tagger"}),
        ("anchoring/paper/svm.py", {"svm"}),
        ("anchoring/paper/bert_pair.py", {"bert-pair"}),
        ("anchoring/resolver/features.py", {"resolver", "dates", "cross-validate", "resolve", "joint", "joint-tagger"}),
    ],
)
def test_editing_one_model_retrains_no_other(module, stages):
    rerun = {name for name, stage in STAGES.items() if covers(stage, ROOT / "src/clintime" / module)}
    # `transfer` can load any timeline model, and trains none.
    assert rerun - {"transfer"} == stages


def test_every_cached_output_names_its_remote():
    outputs = [options for stage in STAGES.values() for out in stage.get("outs", ()) for options in out.values()]
    assert outputs
    assert all(options in ({"remote": "${run.remote}"}, {"cache": False}) for options in outputs)
