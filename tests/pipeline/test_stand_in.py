"""The `paper` profile through every stage, on the real timeline labels and invented text. No figure is kept."""

import json
import re

import pytest
import yaml

from clintime.corpora import i2b2
from clintime.corpora.splits import held_out, of_split
from clintime.corpora.timeline_labels import read_timeline_labels
from clintime.evaluation.reports.paper_tables import ANCHORING_TABLES, TIMELINE_TABLES
from clintime.formats.records import read_records
from clintime.problems import Repairs
from tests.pipeline.stand_in import write_release

ONLY_IN_OTHER_PROFILES = set(
    "render card cross-validate resolve transfer tlinks joint-tagger join real-text patients".split()
)
FEED_A_TIMELINE = {"resolver", "glove", "dlstm", "tl2atl", "atlm-glove", "atlm-contextual", "joint-train"}


@pytest.fixture(scope="module")
def labels(mirror):
    return read_timeline_labels(mirror / "timeline-annotations/data/tsv", Repairs())


@pytest.fixture(scope="module")
def names(labels):
    """The shortest notes of each part of the timeline paper's split."""
    development = held_out(labels.train, 15)
    sizes = {name: len(next(iter(files.values()))) for name, files in (labels.train | labels.test).items()}
    parts = ((labels.train.keys() - development, 18), (development, 3), (labels.test, 6))
    return [name for part, count in parts for name in sorted(sorted(part), key=sizes.get)[:count]]


@pytest.fixture(scope="module")
def workspace(tiny_workspace, labels, names):
    made = tiny_workspace("paper", neural_timelines=True)
    # Few negatives, and steps enough to answer yes now and then, or a precision would have nothing to count.
    eager = {"max_steps": 40, "evaluate_every": 40, "learning_rate": 3e-3, "position_marker": True, "pooling": "mean"}
    made.set(pairs={"keep_negatives": 0.02}, bert_pair=eager)
    write_release(made.root / "data/raw/i2b2", labels, names)
    defined = yaml.safe_load((made.root / "dvc.yaml").read_text())["stages"]
    assert made.run_in_one_process() == defined.keys() - ONLY_IN_OTHER_PROFILES
    return made


def read(workspace, name):
    return json.loads((workspace.root / "metrics/i2b2" / f"{name}.json").read_text())


def test_every_cell_of_both_papers_has_a_value_but_for_the_quotation(workspace):
    report = (workspace.root / "metrics/paper.md").read_text()
    rows = [line[2:-2].split(" | ") for line in report.splitlines() if re.match(r"\| (?!cell)", line)]
    assert len(rows) == sum(len(table.cells) for table in (*TIMELINE_TABLES, *ANCHORING_TABLES))
    ours = [row for row in rows if row[4] != "a quotation"]
    assert len(rows) - len(ours) == 7
    assert [row for row in ours if not all(re.fullmatch(r"\d+(\.\d)?", value) for value in row[2:4])] == []
    assert {row[4] for row in ours} == {"`i2b2`", "`timeline-annotations`"}


def test_table_iv_is_a_grid_with_the_baselines_and_its_t_tests(workspace):
    report = (workspace.root / "metrics/timelines.md").read_text()
    for convention in ("standard", "published"):
        table = report.partition(f"`i2b2`: Table IV, {convention}")[2].partition("\n## ")[0]
        assert {"agreement", "constant", "nearest-date", "joint"} <= set(re.findall(r"^\| `?([a-z-]+)", table, re.M))
        assert "–" not in next(line for line in table.splitlines() if line.startswith("| agreement"))
        tests = read(workspace, "significance")[convention]["joint"]
        assert all(0 <= tests[other]["order"]["start"]["p"] <= 1 for other in tests.keys() - {"dlstm"})
    assert read(workspace, "atlm-cnn-contextual")["standard"]["facts"]["embeddings"] == "transformer"


def test_each_paper_keeps_its_own_split(workspace, labels):
    def ids(path, *splits):
        return {note.id for note in of_split(read_records(workspace.root / "data" / path), *splits)}

    timelines, release = "datasets/i2b2/timelines/standard.jsonl", "parsed/i2b2/release.jsonl"
    assert [len(ids(timelines, split)) for split in ("train", "dev", "test")] == [18, 3, 6]
    assert ids(timelines, "test") <= labels.test.keys()
    folder = workspace.root / "data/raw/i2b2" / i2b2.TRAIN
    assert ids(release, "train", "dev") == {path.stem for path in folder.glob("*.xml")}
    assert ids(release, "test") == ids("parsed/i2b2/notes.jsonl", "test")
    assert ids("parsed/i2b2/notes.jsonl", "withheld") == ids(release, "train", "dev") & labels.test.keys() != set()


def test_no_model_behind_a_timeline_changes_with_the_timeline_test_notes(workspace, labels, names):
    def models():
        folder = workspace.root / "data/models"
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = models()
    write_release(workspace.root / "data/raw/i2b2", labels, names, test_seed=1)
    assert (
        workspace.run_in_one_process("parse", "convert", "contextual", "joint-vectors", "svm", *FEED_A_TIMELINE)
        >= FEED_A_TIMELINE
    )
    after = models()
    # The anchoring paper's SVM does train on those notes, which shows that a leak would be seen.
    assert {path.parts[:2] for path in before | after if before.get(path) != after.get(path)} == {("i2b2", "svm")}
