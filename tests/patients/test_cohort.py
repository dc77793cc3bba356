import csv
import json
import random
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import clintime
from clintime.corpora.patients import read_patients
from clintime.formats.records import to_line
from clintime.patients.records import from_record
from tests.cli.conftest import cli  # noqa: F401
from tests.patients.histories import history, note, starts

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def timelines():
    pipeline = clintime.load("nearest-date")
    return [
        result for one in read_patients(ROOT / "data/fictional-patients/dev")[::8] for result in pipeline.pipe(one.rows)
    ]


def saved(notes, name="notes.jsonl"):
    Path(name).write_text("".join(map(to_line, notes)))
    return name


def test_the_order_of_the_rows_does_not_matter(timelines):
    shuffled = random.Random(0).sample(timelines, len(timelines))
    assert clintime.patients(shuffled) == clintime.patients(one.to_record() for one in timelines)


def test_every_episode_is_in_order_and_can_be_traced(timelines):
    events = {(note.id, event.id): event for note in timelines for event in note.events}
    for patient in clintime.patients(timelines):
        assert len({episode.id for episode in patient.episodes}) == len(patient.episodes) > 20
        for episode in patient.episodes:
            assert episode.start.is_ordered and episode.duration.is_ordered and episode.end.is_ordered
            assert episode.start.mode + episode.duration.mode == episode.end.mode
            assert any(events[mention.note, mention.event].is_fact for mention in episode.mentions)
            for mention in episode.mentions:
                assert events[mention.note, mention.event].span == mention.span
                assert mention.sentence[0] <= mention.span[0] < mention.sentence[1]


def test_a_file_as_it_was_saved_gives_the_same_episodes():
    clean = "Clinic\n\nStopped [warfarin] on 4/15.\nMeds: [aspirin], [metformin]"
    untidy = "<p>" + clean.replace("\n", "<br>\r\n").replace(" on", "&nbsp;on") + "</p>"
    one, other = (history(("2024-06-10", text)) for text in (clean, untidy))
    assert [(e.concept, e.start, e.end) for e in one.episodes] == [(e.concept, e.start, e.end) for e in other.episodes]
    assert {other.sentence_of(e.mentions[0]) for e in other.episodes} >= {"Stopped warfarin&nbsp;on 4/15."}


def test_notes_with_no_patient_or_no_date_are_named_and_never_merged():
    notes = [
        note("2024-03-01", "Had a [stroke] today.", id="a"),
        note("2024-03-02", "Had [pneumonia].", id="b", patient=None),
        note(None, "Had [gout] once.", id="c"),
    ]
    with pytest.warns(UserWarning, match="2 of 3 notes were left out: b has no patient; c has no date"):
        cohort = clintime.patients(notes)
    assert [one.note for one in cohort.left_out] == ["b", "c"]
    assert cohort[0].warnings == ("note c has no date, and was left out",)
    assert cohort.to_frame()[["patient", "concept"]].values.tolist() == [["p", "stroke"]]


def test_a_repeated_row_counts_once_and_a_repeated_id_loses_nothing():
    first, second = (note(day, f"[Seizure] on {day}.", id="n") for day in ("2024-03-01", "2024-05-01"))
    patient = history(second, first, first)
    assert patient.notes == ("n", "n~2")
    assert starts(patient, "seizure") == ["2024-03-01", "2024-05-01"]


def test_notes_with_no_encounter_share_a_stay_by_its_admission():
    stay = {"admitted": "2024-03-02"}
    patient = history(
        note("2024-03-02", "[Sepsis].", **stay),
        note("2024-03-09", "[Sepsis].", discharged="2024-03-09", **stay),
        note("2024-04-09", "Well.", encounter="v"),
    )
    assert [(one.id, one.given, one.start, one.end, len(one.notes)) for one in patient.encounters] == [
        ("stay-2024-03-02", False, "2024-03-02", "2024-03-09", 2),
        ("v", True, "2024-04-09", "2024-04-09", 1),
    ]


def test_the_command_saves_what_python_returns(cli, timelines):  # noqa: F811
    expected, source = list(clintime.patients(timelines)), saved(timelines[::-1])
    assert list(map(from_record, cli("patients", source).records)) == expected
    assert cli("patients", source, "-o", "patients.parquet").status == 0
    assert list(map(from_record, pq.read_table("patients.parquet").to_pylist())) == expected


def test_the_command_names_what_it_cannot_merge_and_goes_on(cli):  # noqa: F811
    good = note("2024-03-01", "Had a [stroke] today.", id="a")
    saved([good, replace(good, id="b", patient=None), note(None, "[Gout].", id="c")])
    outcome = cli("patients", "notes.jsonl")
    assert (outcome.status, [one["notes"] for one in outcome.records]) == (0, [["a"]])
    assert "b has no patient" in outcome.err and "c has no date" in outcome.err and "2 of 3 notes" in outcome.err
    with Path("notes.jsonl").open("a") as stream:
        stream.write(json.dumps(good.to_record() | {"events": 3}) + "\n")
    outcome = cli("patients", "notes.jsonl")
    assert outcome.status == 1 and "notes.jsonl, record 4: events" in outcome.err and "stroke" not in outcome.err


@pytest.mark.parametrize(
    ("change", "remedy"),
    [({"patient": None}, "--patient-column"), ({"model": "rules"}, "clintime timeline"), ({"text": ""}, "--no-text")],
)
def test_with_no_patient_at_all_nothing_is_replaced(cli, change, remedy):  # noqa: F811
    Path("out.jsonl").write_text("kept")
    outcome = cli("patients", saved([replace(note("2024-03-01", "[Gout]."), **change)]), "-o", "out.jsonl")
    assert outcome.status == 2 and remedy in outcome.err and Path("out.jsonl").read_text() == "kept"


def test_the_input_is_never_overwritten(cli):  # noqa: F811
    assert cli("patients", saved([note("2024-03-01", "[Gout].")]), "-o", "notes.jsonl").status == 2


def test_no_text_leaves_no_word_of_the_notes(cli):  # noqa: F811
    saved([note("2020-03-12", "Mrs Quill: [appendectomy] in 2011."), note("2020-06-01", "[Appendectomy] in 2015.")])
    outcome = cli("patients", "notes.jsonl", "--no-text")
    assert len(outcome.records[0]["episodes"][0]["mentions"]) == 2 and "disagree on when P1" in outcome.err
    assert not any(word in (outcome.out + outcome.err).lower() for word in ("quill", "append"))


def test_a_sites_synonyms_join_mentions(cli):  # noqa: F811
    saved([note("2024-03-01", "Start [warfarin] today."), note("2024-06-10", "[Ratbane] was stopped on 4/15.")])
    Path("terms.csv").write_text("term,concept,system,code\nratbane,warfarin,OMOP,1310149\n")
    (episode,) = cli("patients", "notes.jsonl", "--synonyms", "terms.csv").records[0]["episodes"]
    assert len(episode["mentions"]) == 2 and {"system": "OMOP", "code": "1310149"} in episode["codes"]


@pytest.mark.parametrize(
    ("change", "cause"), [({"schema": 2}, "schema 2"), ({"origin": "soon"}, "origin"), ({"sources": []}, "sources")]
)
def test_a_faulty_record_is_refused(change, cause):
    with pytest.raises(ValueError, match=cause):
        from_record(history(("2024-03-01", "[Gout].")).to_record() | change)


def test_the_example_patient_with_the_shipped_model():
    with (ROOT / "examples/patient.csv").open(newline="") as stream:
        (patient,) = clintime.patients(clintime.load().pipe(list(csv.DictReader(stream))))
    asked = clintime.query(patient)
    assert asked.ongoing("warfarin", "2024-05-02").best().probability > 0.8
    assert asked.ongoing("warfarin", "2024-06-20").best().probability < 0.2
    assert asked.after("atrial fibrillation", "colectomy", within="96h").best().probability > 0.8
    assert asked.first("stroke").best().to_record()["start"].startswith("2019-06-17")
    assert asked.count("pneumonia").best().count == 2
