"""Records, labels, params and spools that the release wrote open whole."""

import json
import shutil

import pytest
import yaml

from clintime.corpora.annotated import read_annotated
from clintime.formats.annotation_file import format_sheet, read_sheet
from clintime.formats.label_folder import read_label_folder
from clintime.formats.markup.reader import read_markup
from clintime.formats.records import to_record
from clintime.formats.saved_records import read_saved
from clintime.params.profiles import PROFILES
from clintime.problems import Repairs
from tests.params.sections import SECTIONS
from tests.released.support import FILES, assert_whole, stored

SPOOLED = next((FILES / "spool").glob("*.jsonl"))


def read(path):
    return [to_record(note) for note in read_saved(path)]


@pytest.mark.parametrize(
    ("name", "as_jsonl"),
    [("timelines.jsonl", "timelines.jsonl"), ("timelines.parquet", "timelines.jsonl"), ("dates.jsonl", "dates.jsonl")],
)
def test_records(name, as_jsonl):
    assert_whole(read(FILES / "records" / name), stored(f"records/{as_jsonl}"))


def test_a_table_that_spark_wrote():
    expected = stored("records/timelines.jsonl")
    expected[2]["error"] = "empty: the note is empty"  # Spark names a note by its id, since rows have no numbers.
    assert_whole(read(FILES / "records/spark"), expected)


@pytest.mark.parametrize("name", ["timelines.jsonl", "timelines.parquet", "spark"])
def test_records_can_be_exported_again(cli, tmp_path, name):
    cli("export", FILES / "records" / name, "-o", "again.parquet")
    placed = [record for record in stored("records/timelines.jsonl") if record["events"]]
    assert_whole([record for record in read(tmp_path / "again.parquet") if record["events"]], placed)


def test_markup():
    notes = [read_markup(path) for path in sorted((FILES / "markup").glob("*.note"))]
    assert_whole(list(map(to_record, notes)), stored("expected/markup.jsonl"))


@pytest.mark.parametrize("name", ["A1_clinic", "A1_stay", "A1_undated", "A2_clinic"])
def test_an_annotation_file_is_saved_again_with_all_that_it_held(name):
    path = FILES / "annotated/annotations" / f"{name}.json"
    saved, released = json.loads(format_sheet(read_sheet(path))), json.loads(path.read_bytes())
    assert saved.pop("schema") >= released.pop("schema")
    assert_whole(saved, released)


def test_an_annotation_folder_as_a_corpus():
    repairs = Repairs()
    corpus = read_annotated(FILES / "annotated", repairs)
    assert_whole(list(map(to_record, corpus.notes)), stored("expected/annotated.jsonl"))
    assert [note.id for note in corpus.finished] == ["clinic", "undated"]
    assert read_label_folder(FILES / "annotated", repairs) == corpus.labels


@pytest.mark.parametrize("profile", PROFILES)
def test_params(profile):
    path = FILES / "params" / f"{profile}.yaml"
    released = yaml.safe_load(path.read_text().replace("stages/no-file", "null"))  # It stands for no file.
    del released["tagger"], released["run"]["tagger"]  # That stage is gone, and its settings are passed over.
    today = {key: section.load(path).model_dump(mode="json") for key, section in SECTIONS.items()}
    assert_whole(today | {"version": 1}, released)


def test_a_spool_holds_readable_records():
    assert_whole(read(SPOOLED), stored("records/dates.jsonl")[:3])


def test_a_run_over_an_earlier_releases_spool_starts_again_and_says_so(cli, tmp_path):
    spool = shutil.copytree(FILES / "spool", tmp_path / ".dates.jsonl.partial")
    outcome = cli("dates", FILES / "notes.jsonl", "-o", "dates.jsonl", "--jobs", "1")
    assert "an unfinished run" in outcome.err
    assert read(tmp_path / "dates.jsonl") == cli("dates", FILES / "notes.jsonl", "--jobs", "1").records
    assert not spool.exists()
