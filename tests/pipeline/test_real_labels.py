"""The `open` profile's stages for real labels, with the smallest models, on a few reports of each corpus."""

import json
import shutil

import pytest
import yaml

MODELS = ["constant", "tl2atl", "atlm-cnn-glove", "atlm-lstm-contextual", "joint"]


@pytest.fixture(scope="module")
def workspace(tiny_workspace, mirror):
    made = tiny_workspace("open", neural_timelines=True)
    corpora = ["sample", "e3c", "t2s2"]
    unused = {key: [] for key in ("filter", "dlstm", "anchoring", "svm", "dates", "cross_validate")}
    made.set(
        run=unused
        | {"parse": {name: f"data/raw/{name}" for name in corpora} | {"supplement": "data/supplement"}}
        | {"labels": {}, "report": [*corpora, "real", "patients"]}
        | {"real_text": {"real": "data/parsed/real", "t2s2": "data/parsed/t2s2"}}
        | {"atlm_glove": [MODELS[2]], "atlm_contextual": [MODELS[3]]}
        | {"timeline_models": MODELS, "transfer_models": MODELS},
        resolver={"corpora": ["sample"]},
    )
    for name, reports, one_in in (("e3c", "*.xml", 6), ("t2s2", "*_body.txt", 10)):
        raw = shutil.copytree(mirror / name, made.root / "data/raw" / name)
        for place, path in enumerate(sorted(raw.rglob(reports))):
            if place % one_in:
                path.unlink()
    for name in ("mtsamples-timex", "aci-bench", "primock57"):
        shutil.copytree(mirror / name, made.root / "data/raw" / name)
    labels = made.root / "data/real"
    twice = min((labels / "second").iterdir()).name
    for folder in labels.iterdir():
        for path in sorted(folder.iterdir())[0 if folder.name == "second" else 2 :]:
            if path.name != twice:
                path.unlink()
    for folder, kept in (("supplement/train", 2), ("fictional-patients/dev", 1), ("fictional-patients/test", 1)):
        for path in sorted((made.root / "data" / folder).iterdir())[kept:]:
            path.unlink()
    stages = yaml.safe_load((made.root / "dvc.yaml").read_text())["stages"].keys() - {"fetch"}
    assert {"resolve", "transfer", "tlinks", "joint-tagger", "real-text", "patients"} <= made.run_in_one_process(
        *stages
    )
    return made


def read(workspace, path):
    return json.loads((workspace.root / "metrics" / path).read_text())


@pytest.mark.parametrize("model", MODELS)
def test_every_model_is_scored_on_the_same_real_labels(workspace, model):
    starts, links = (read(workspace, f"{corpus}/{model}.json") for corpus in ("t2s2", "e3c"))
    assert starts["input"] == {"spans": "gold", "values": "predicted", "trained_on": "sample"}
    assert starts["dev"]["events"] == read(workspace, "t2s2/parse.json")["dev"]["events"] > 0
    assert (starts["dev"]["coverage"] is None) == (model == "tl2atl")
    assert links["test"]["links"] == read(workspace, "e3c/constant.json")["test"]["links"] > 0
    on_real_labels = (workspace.root / "metrics/timelines.md").read_text().partition("## `e3c`")[2]
    assert on_real_labels.count(f"\n| `{model}` | ") == 2


def test_what_is_trained_on_e3c_is_scored_and_never_stored(workspace):
    assert read(workspace, "e3c/tlinks.json")["test"]["links"] > 0
    assert {path.name for path in (workspace.root / "data/models").iterdir()} == {"resolver", "sample"}


def test_real_text_is_scored_and_no_prediction_for_a_sealed_note_is_kept(workspace):
    assert read(workspace, "real/card.json")["second_labelling"]["notes"] == 1
    scores = read(workspace, "real/real-text.json")["joint"]
    assert scores["test"]["given_spans"]["all"]["recall"]["value"] == 1
    assert read(workspace, "t2s2/real-text.json")["constant"]["dev"]["given_spans"]["found"]["value"] == 1
    kept = (workspace.root / "data/predictions/real/real-text/joint.jsonl").read_text().splitlines()
    development = {path.stem for path in (workspace.root / "data/real/dev").iterdir()}
    assert {json.loads(line)["id"] for line in kept} == development
    assert "sealed test notes: right starts by source" in (workspace.root / "metrics/real-text.md").read_text()


def test_patients_are_scored_beside_the_baselines(workspace):
    scores = read(workspace, "patients/questions.json")
    assert scores["test"]["counts"]["questions"] == 12
    assert 0 < scores["test"]["trivial"]["all"]["value"] < 1
