"""The four stages of the anchoring paper, run as the pipeline runs them."""

import json
import runpy
from dataclasses import replace

import pytest

from clintime.evaluation.reports.paper_tables import ANCHORING_TABLES
from clintime.formats.metrics import lookup
from clintime.formats.records import read_records
from clintime.formats.ri2015 import AnchorRow
from tests.neural.tiny import invented_corpus, write_parsed, write_tiny_bert

NOTES = invented_corpus()
ROWS = [
    AnchorRow(note.id, *row)
    for note in NOTES
    for row in [("T2", "admission", "BEFORE"), ("T5", "previous", "AFTER"), ("T7", "discharge", "EQUAL")]
]
UNLABELLED = [
    replace(note, timexes=tuple(replace(t, relative=None, anchor=None, relation=None) for t in note.timexes))
    for note in NOTES
]


@pytest.fixture
def run(tmp_path, monkeypatch):
    encoder = json.dumps(str(write_tiny_bert(tmp_path / "bert")))
    params = f"""
svm: {{folds: 2}}
bert_pair: {{encoder: {encoder}, revision: null, max_steps: 2, device: cpu, conventions: [standard, published]}}
"""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["stage", "tiny"])

    def run_stages(notes, rows):
        write_parsed(tmp_path, notes, rows, params)
        for stage in ("anchors", "pairs", "svm", "bert_pair"):
            runpy.run_module(f"stages.{stage}")
        return {path.stem: json.loads(path.read_text()) for path in tmp_path.glob("metrics/tiny/*.json")}

    return run_stages


def test_every_cell_of_the_papers_tables_has_its_key_and_a_rerun_is_identical(run, tmp_path):
    metrics = run(NOTES, ROWS)
    cells = [cell for table in ANCHORING_TABLES for cell in table.cells if cell.file and "agreement" not in cell.path]
    assert len(cells) > 200
    for convention in ("standard", "published"):
        for cell in cells:
            parent, _, key = f"{convention}.{cell.path}".rpartition(".")
            assert key in lookup(metrics[cell.file], parent), cell
        for model in ("svm", "bert-pair"):
            notes = read_records(tmp_path / "data/predictions/tiny" / model / f"{convention}.jsonl")
            assert [note.id for note in notes] == ["gus", "hal", "ivy", "jo"]
    assert lookup(metrics["anchors"], "standard.2015.total.anchors.sum") == 40
    assert not list(tmp_path.glob("data/checkpoints/tiny/*"))
    outputs = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    run(NOTES, ROWS)
    assert [path for path, content in outputs.items() if path.read_bytes() != content] == []


def test_without_labels_each_stage_says_what_is_missing(run, tmp_path):
    metrics = {name: content["standard"] for name, content in run(UNLABELLED, []).items()}
    for path in ("pairs", "bert-pair", "svm.2020", "anchors.2020"):
        assert "2020 RI-timex" in lookup(metrics, f"{path}.missing")
    for path in ("svm.2015", "anchors.2015"):
        assert "2015 RI-timex" in lookup(metrics, f"{path}.missing")
    assert "annotators" in lookup(metrics, "anchors.agreement.missing")
    assert [path.read_text() for path in tmp_path.glob("data/predictions/tiny/*/*.jsonl")] == [""] * 4
    assert [list(path.iterdir()) for path in tmp_path.glob("data/models/tiny/*/*")] == [[]] * 4
    assert (tmp_path / "metrics/plots/tiny/bert-pair.csv").read_text() == "convention,step,train_loss,validation_loss\n"


def test_the_2015_table_needs_no_2020_labels(run):
    alone, together = run(UNLABELLED, ROWS)["svm"]["standard"], run(NOTES, ROWS)["svm"]["standard"]
    assert alone["2015"] == together["2015"] and alone["2015"]["admission"]["test"]["f1"] == 1
