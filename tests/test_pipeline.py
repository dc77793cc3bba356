import json
import shutil
from datetime import date, datetime

import pytest

import clintime
from clintime.formats.model_files import fingerprint
from clintime.formats.records import from_record
from clintime.weights import SHIPPED


def test_the_public_surface():
    classes = ["Answer", "Answers", "Episode", "InputError", "Patient", "Pipeline", "Query", "Result"]
    assert clintime.__all__ == [*classes, "load", "patients", "query"]
    assert all(getattr(clintime, name) for name in clintime.__all__)


def test_a_frame_has_calendar_times_or_minutes():
    dated, undated = (
        clintime.load().timeline("Fever yesterday.", events=[(0, 5)], written=day) for day in (date(2020, 3, 4), None)
    )
    assert dated.to_frame().set_index("text").loc["Fever", "start"] == datetime(2020, 3, 3, 12)
    assert undated.to_frame().set_index("text").loc["Fever", "start"] == -1440


def test_a_notebook_shows_note_text_as_text():
    html = clintime.load().timeline("<b>Fever</b> today.", events=[(0, 12)])._repr_html_()
    assert "&lt;b&gt;Fever" in html


def test_a_record_reads_back_whole():
    result = clintime.load().timeline("Admitted 3/14/2020. Fever on POD 2 after colectomy.")
    assert clintime.Result.of(from_record(json.loads(json.dumps(result.to_record())))) == result


def test_pipe_streams_and_keeps_going_past_a_bad_note():
    def notes():
        yield from ("Seen 2020-03-04.", {"id": "b", "text": ""}, {"id": "c", "text": "Today.", "written": "2020-03-05"})
        raise AssertionError("read ahead")

    results = clintime.load().pipe(notes(), task="dates")
    first, bad, last = next(results), next(results), next(results)
    assert (first.id, bad.id, bad.error, last.timexes[0].value) == (
        "note-1",
        "b",
        "note 2: the note is empty",
        "2020-03-05",
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"admitted": "03/04/2020"}, "day or month first"),
        ({"admitted": "2020-02-30"}, "impossible date"),
        ({"written": "soon"}, "not a full date"),
        ({"events": [(3, 99)]}, "outside the text"),
        ({"events": [{"span": "0-5"}]}, "two whole numbers"),
    ],
)
def test_bad_arguments_are_named(options, cause):
    with pytest.raises(clintime.InputError, match=cause):
        clintime.load().timeline("Fever.", **options)


def test_one_note_takes_the_fields_of_a_row():
    given = {"admitted": datetime(2020, 3, 14, 23, 30), "born": date(1950, 1, 2), "patient": 7, "encounter": "v1"}
    pipeline = clintime.load("nearest-date")
    for result in (pipeline.dates("Fever.", **given), pipeline.timeline("Fever.", **given)):
        found = (result.admitted, result.admitted_time, result.born, result.patient, result.encounter)
        assert found == ("2020-03-14", "23:30", "1950-01-02", "7", "v1")


def test_dates_that_contradict_each_other_fail_the_note_plainly():
    row = {"id": "a", "patient": "p", "encounter": "v", "text": "Fever.", "admitted": "2020-03-14"}
    (result,) = clintime.load().pipe([row | {"discharged": "2019-03-01"}], task="dates")
    assert (result.id, result.patient, result.encounter) == ("a", "p", "v")
    assert (result.error.startswith("a: "), "before" in result.error, "Error" in result.error) == (True, True, False)


def test_an_unexpected_exception_does_not_quote_the_note(monkeypatch):
    monkeypatch.setattr("clintime.pipeline.find_dates", lambda document, *_: int(document.note.text))
    (result,) = clintime.load().pipe([{"id": "a", "patient": "p", "text": "Jane Roe"}], task="dates")
    assert result.error.startswith("a: an unexpected ValueError in test_pipeline.py, line ")
    assert ("Roe" in result.error, result.patient) == (False, "p")


def test_a_model_folder_replaces_its_part_and_a_newer_format_is_refused(tmp_path):
    shutil.copytree(SHIPPED / "constant", tmp_path / "standard")
    assert clintime.load(tmp_path).timeline("Fever.").model.startswith("constant ")
    (tmp_path / "standard/model.json").write_text('{"format": 99}')
    with pytest.raises(clintime.InputError, match="format 99"):
        clintime.load(tmp_path)
    with pytest.raises(clintime.InputError, match="neither a shipped model"):
        clintime.load("best")


def test_shipped_weights_are_small_open_and_those_that_the_provenance_names():
    models = json.loads((SHIPPED / "provenance.json").read_text())["models"]
    assert {name: fingerprint(SHIPPED / name) for name in models} == {
        name: model["fingerprint"] for name, model in models.items()
    }
    corpora = {corpus for model in models.values() for corpus in model["trained_on"]}
    assert corpora <= {"sample", "supplement", "real", "mtsamples"}
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*") if path.is_file()) < 25_000_000
