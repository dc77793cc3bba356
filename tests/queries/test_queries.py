from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import clintime
from clintime.document.note import Event, Note, Timex
from clintime.exports.no_text import without_text
from clintime.formats.record_schema import RECORD_SCHEMA
from clintime.formats.records import to_record, write_records
from clintime.time.bounded import Bounded
from clintime.time.mode_only import ModeOnly


def event(number, text, kind, hour, hours=1, **fields):
    start, duration = Bounded(60 * hour, 60 * hour - 5, 60 * hour + 5), Bounded(*[60 * hours] * 3)
    times = {"start": start, "duration": duration, "end": start.plus(duration)}
    return Event(f"E{number}", (number, number + 1), text, kind, **times | fields)


NOTE = Note(
    "n",
    "text",
    origin="2019-12-28T00:00",
    admitted="2019-12-28",
    discharged="2020-01-03",
    timexes=(Timex("T0", (0, 1), "POD 2", "DATE", anchor="E7", form="OPERATION+P2D"),),
    events=(
        event(0, "fever", "PROBLEM", 14, polarity="NEG"),
        event(1, "Sigmoid\ncolectomy", "TREATMENT", 34, 3),
        event(2, "low-grade Fevers", "PROBLEM", 60, 30),
        event(3, "hay feverfew", "TREATMENT", 0),
        event(4, "the surgery service", "CLINICAL_DEPT", 15),
        event(5, "fever", "PROBLEM", 200, modality="CONDITIONAL"),
        event(6, "reversal of the colostomy", "TREATMENT", 900, modality="PROPOSED"),
        event(7, "a Nissen", "TREATMENT", 130),
        event(8, "possible fever", "PROBLEM", 2, modality="POSSIBLE"),
    ),
)


def chance(answers):
    return round(answers.best().probability, 3)


@pytest.mark.parametrize(
    ("choice", "include", "found"),
    [
        ("fever", (), [2]),
        ("FEVER", "negated", [0, 2]),
        ("fever", ["hypothetical", "possible"], [2, 5, 8]),
        ("fever", "all", [0, 2, 5, 8]),
        ("fever*", (), [2, 3]),
        ("low grade fever", (), [2]),
        ("sigmoid colectomy", (), [1]),
        ("*ectomy|E0", (), [0, 1]),
        ("id:E5", (), [5]),
        (NOTE.events[0], (), [0]),
        ("TREATMENT", (), [1, 3, 7]),
        ("type:problem fever*", (), [2]),
        ("fever* type:TREATMENT", (), [3]),
        ("surgery", (), [1, 7]),
        ("type:OPERATION", "planned", [1, 6, 7]),
        ("text:surgery", (), [4]),
        ("*", (), [1, 2, 3, 4, 7]),
        ("text:(fever", (), []),
    ],
)
def test_choosing_events(choice, include, found):
    answers = clintime.query(NOTE, include=include).started(choice, "0").every()
    assert [answer.event.id for answer in answers] == [NOTE.events[number].id for number in found]


@pytest.mark.parametrize(
    ("time", "expected"),
    [
        ("2019-12-30T11:00", 0),
        ("2019-12-30 12:00", 0.5),
        (datetime(2019, 12, 30, 13), 1),
        ("2019-12-29", 0),
        (date(2019, 12, 30), 1),
        ("2019-12", 1),
        ("+2d", 0.5),
        ("48 hours", 0.5),
        ("admission + P2D", 0.5),
        (timedelta(hours=47), 0),
        ("discharge-4d", 0.5),
        ("discharge", 1),
        ("-1.5y", 0),
    ],
)
def test_ways_to_write_a_time(time, expected):
    assert chance(clintime.query(NOTE).started("fever", time)) == expected


def test_a_day_is_a_period():
    ask = clintime.query(NOTE)
    assert [chance(ask.ongoing("colectomy", f"2019-12-{day}")) for day in (28, 29, 30)] == [0, 1, 0]


def test_an_undated_note_takes_offsets_and_says_why_it_takes_no_date():
    ask = clintime.query(replace(NOTE, origin=None, admitted=None, discharged=None))
    assert chance(ask.started("fever", "+60h")) == 0.5
    with pytest.raises(clintime.InputError, match="undated note"):
        ask.started("fever", "2019-12-30").best()
    with pytest.raises(clintime.InputError, match="no discharge date"):
        ask.started("fever", "discharge").best()


def test_a_note_answers_with_its_likeliest_pair_and_a_gap_with_its_earliest():
    ask = clintime.query(NOTE)
    assert (ask.after("fever", "surgery").best().other.id, ask.before("fever", "surgery").best().other.id) == (
        "E1",
        "E7",
    )
    assert [chance(ask.after("fever", other, within="24h")) for other in ("surgery", "surgery.end")] == [0, 1]
    assert ask.gap("surgery", "fever").best().gap.median == 26 * 60
    assert [answer.gap.median / 60 for answer in ask.gap("surgery", "fever").every()] == [26, -70]
    assert [(a.event.id, a.other.id) for a in ask.before("surgery", "surgery").every()] == [("E1", "E7"), ("E7", "E1")]
    with pytest.raises(clintime.InputError, match="compared with itself"):
        ask.before("E1", "E1.end").best()


def test_null_components_are_inferred_or_counted():
    whole = event(0, "fever", "PROBLEM", 10, 5)
    events = (
        replace(whole, id="E0", end=None),
        replace(whole, id="E1", start=None),
        replace(whole, id="E2", start=None, end=None),
        replace(whole, id="E3", end=None, duration=None),
        replace(whole, id="E4", start=ModeOnly.at(600), end=ModeOnly.at(900)),
    )
    ask = clintime.query(Note("n", "text", events=events))
    answers = ask.ongoing("fever", "+12h").every()
    assert [(answer.event.id, round(answer.probability, 3)) for answer in answers] == [("E0", 1), ("E1", 1), ("E4", 1)]
    assert answers.tally.remarks == {
        "event with no start, left out": 1,
        "event with no end, left out": 1,
        "event with no bounds, taken as certain": 1,
    }
    only_an_end = Note("n", "text", events=(replace(whole, start=None, duration=None), whole))
    assert [a.probability for a in clintime.query(only_an_end).ended("fever", "+1d").every()] == [1, 1]


def test_results_records_and_files_agree(tmp_path):
    write_records(tmp_path / "a.jsonl", [NOTE])
    pq.write_table(pa.Table.from_pylist([to_record(NOTE)], RECORD_SCHEMA), tmp_path / "b.parquet")
    sources = [NOTE, to_record(NOTE), tmp_path / "a.jsonl", str(tmp_path / "b.parquet"), tmp_path]
    frame = clintime.query(sources).gap("surgery", "fever").to_frame()
    assert (len(frame), len(frame.drop_duplicates()), frame.gap_median[0]) == (6, 1, 26 * 60)


def test_a_cohort_is_streamed_and_a_stream_is_not_read_twice():
    notes = iter([NOTE] * 3)
    ask = clintime.query(notes)
    next(iter(ask.started("fever", "0")))
    assert len(list(notes)) == 2
    with pytest.raises(clintime.InputError, match="once only"):
        list(ask.started("fever", "0"))


def test_failed_notes_are_skipped_with_a_warning():
    answers = clintime.query([Note("bad", "", error="empty"), {"id": "x"}, NOTE]).started("fever", "+9d").above(0.8)
    for _ in range(2):
        with pytest.warns(UserWarning, match="2 of 3 notes could not be asked"):
            assert [answer.note for answer in answers] == ["n"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ask: ask.started("fever", "12/30/2019"), "not a time"),
        (lambda ask: ask.started("fever", "2019-02-30"), "not a time"),
        (lambda ask: ask.started("fever", 48), "not a time"),
        (lambda ask: ask.started("fever", datetime(2020, 1, 1, tzinfo=UTC)), "time zone"),
        (lambda ask: ask.started("fever", "+1d", since="+2d"), "ends before it begins"),
        (lambda ask: ask.started("fever|", "0"), "names no event"),
        (lambda ask: ask.started("type:DRUG", "0"), "the types are"),
        (lambda ask: ask.after("fever", "surgery", within="48"), "not a length"),
        (lambda ask: ask.after("fever", "surgery").above(80), "not a probability"),
        (lambda ask: ask.started("cough", "0").best(), "cough: no such events"),
        (lambda ask: ask.started("E0", "0").above(0.5).best(), "no answer is above 0.5"),
        (lambda _: clintime.query(NOTE, include="denied"), "not one of"),
        (lambda _: clintime.query(NOTE, coverage=90), "not a share"),
        (lambda _: list(clintime.query("He had a fever. " * 99).started("fever", "0")), "no such file"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(clintime.InputError, match=message):
        call(clintime.query(NOTE))


ASIDES = replace(
    NOTE,
    events=(
        event(0, "asthma", "PROBLEM", 1),
        event(1, "asthma", "PROBLEM", 1, subject="PATIENT", allergy=False),
        event(2, "asthma", "PROBLEM", 1, subject="OTHER"),
        event(3, "asthma", "PROBLEM", 1, subject="GENERAL"),
        event(4, "asthma", "PROBLEM", 1, subject="OTHER", polarity="NEG"),
        event(5, "penicillin", "TREATMENT", 1, subject="PATIENT", allergy=True),
        event(6, "asthma", "PROBLEM", 1, modality="HEDGED"),
    ),
)


@pytest.mark.parametrize(
    ("include", "found"),
    [((), "01"), ("others", "0123"), ("others,negated", "01234"), ("allergies", "015"), ("all", "0123456")],
)
def test_only_facts_count_unless_more_is_included(include, found):
    answers = clintime.query(ASIDES, include=include).started("*", "+1d").every()
    assert "".join(answer.event.id[1] for answer in answers) == found
    assert answers.tally.remarks.total() == len(ASIDES.events) - len(found)


@pytest.mark.parametrize(("time", "probability"), [("admission", 0), ("+3h", 1), ("discharge-3h", 0), ("discharge", 1)])
def test_offsets_count_from_the_clock_time(time, probability):
    events = (event(0, "heparin", "TREATMENT", 24), event(1, "warfarin", "TREATMENT", 6 * 24 + 17))
    note = replace(NOTE, admitted_time="23:30", discharged_time="18:00", events=events)
    assert chance(clintime.query(note).started("warfarin" if "discharge" in time else "heparin", time)) == probability


def test_a_drug_just_after_a_late_admission_has_started_within_three_hours():
    result = clintime.load("nearest-date").timeline(
        "Admitted with chest pain. Heparin was started at 23:45.", admitted="2024-03-04 23:30", events=[(26, 33)]
    )
    assert chance(clintime.query(result).started("heparin", "+3h")) > 0.95


def test_words_cannot_choose_among_events_saved_without_text():
    ask = clintime.query(without_text(NOTE))
    for choice in ("fever", "surgery", "type:PROBLEM fever", "E2|fever"):
        with pytest.raises(ValueError, match="saved without text"):
            ask.started(choice, "+9d").best()
    assert [chance(ask.started(choice, "+9d")) for choice in ("*", "E2", "type:PROBLEM")] == [1, 1, 1]
