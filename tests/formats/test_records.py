import json
from dataclasses import replace

import pyarrow as pa
import pytest

from clintime.document.note import Code, Event, Link, Note, Timex
from clintime.formats.record_schema import RECORD_SCHEMA
from clintime.formats.records import (
    SCHEMA,
    from_record,
    read_records,
    to_line,
    to_record,
    to_typed_record,
    write_records,
)
from clintime.problems import InputError
from clintime.time.bounded import Bounded

TIMES = {"start": Bounded(-5, -9, 0), "duration": Bounded(2, 1, 3), "end": Bounded(-3, -8, 3)}
NOTE = Note(
    "n1",
    "ache today \u2028 é 𝄞 \udc80\r\n",
    model="rules",
    origin="2019-03-04T00:00",
    admitted="2019-03-04",
    timexes=(
        Timex("T0", (5, 10), "today", "DATE", "2019-03-04", "NA", "ADMISSION", "EQUAL", "P0D", 0.5, relative=True),
    ),
    events=(Event("E0", (0, 4), "ache", "PROBLEM", anchor="T0", inferred="end", **TIMES),),
    links=(Link("E0", "T0", "OVERLAP"),),
    warnings=("no discharge date",),
    meta={"split": "dev"},
)


def test_round_trip(tmp_path):
    notes = [NOTE, Note("n2", "", error="unreadable")]
    write_records(tmp_path / "a.jsonl", notes)
    assert list(read_records(tmp_path / "a.jsonl")) == notes


def test_a_record_is_one_ascii_line_with_its_schema():
    line = to_line(NOTE)
    record = json.loads(line)
    assert line.isascii()
    assert len(line.splitlines()) == 1
    assert record == to_record(NOTE)
    assert record["schema"] == SCHEMA == 1
    assert record["links"] == [{"from": "E0", "to": "T0", "type": "OVERLAP"}]
    assert record["events"][0]["start"] == {"mode": -5, "lower": -9, "upper": 0}
    assert "role" not in record["timexes"][0]


def test_optional_and_unknown_fields_do_no_harm():
    assert from_record({"schema": 1, "id": "a", "text": "b", "later": 1}) == Note("a", "b")


def changed(**fields):
    return json.dumps({"schema": 1, "id": "a", "text": "b"} | fields)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (changed()[:-4], "not JSON"),
        ("[1]", "not a clintime record"),
        ('{"id": "a"}', "not a clintime record"),
        (changed(schema=2), "schema 2 is not 1"),
        (changed(text=None), "text: "),
        (changed(events=[{"id": "E0", "span": [0, "x"], "text": "b"}]), r"events\.0\.span\.1: "),
        (changed(events=[{"id": "E0", "span": [0, 1], "text": "b", "end": {"mode": 1}}]), r"events\.0\.end\.lower: "),
        (changed(timexes=[to_record(NOTE)["timexes"][0] | {"relation": "NEAR"}]), r"timexes\.0\.relation: "),
        (changed(links=[{"from": "E0"}]), "links: each needs"),
        (changed(links=None), "links: each needs"),
    ],
)
def test_a_bad_record_is_named_with_its_line_and_field(tmp_path, line, message):
    (tmp_path / "a.jsonl").write_text(f"{changed()}\r\n\r\n{line}\r\n")
    with pytest.raises(InputError, match=rf"a\.jsonl, line 3: {message}"):
        list(read_records(tmp_path / "a.jsonl"))


def test_a_failure_halfway_writes_nothing(tmp_path):
    def notes():
        yield NOTE
        raise RuntimeError

    with pytest.raises(RuntimeError):
        write_records(tmp_path / "a.jsonl", notes())
    assert list(tmp_path.iterdir()) == []


def test_a_user_s_own_event_fields_keep_their_names_and_survive_parquet():
    own = {"cui": "C0030193", "scores": [1, 0.5]}
    note = Note("a", "ache", events=(replace(NOTE.events[0], inferred=None, extra=own),))
    (event,) = to_record(note)["events"]
    assert (event["cui"], event["scores"], "extra" in event) == ("C0030193", [1, 0.5], False)
    (row,) = pa.Table.from_pylist([to_typed_record(note)], RECORD_SCHEMA).to_pylist()
    assert from_record(row) == from_record(to_record(note)) == note
    assert len({*note.events, replace(note.events[0], extra={})}) == 2


def test_the_calendar_times_of_parquet_are_not_taken_for_a_user_s_fields():
    record = to_record(NOTE)
    record["events"][0] |= {"start_time": None, "end_time": None}
    assert from_record(record) == NOTE


def test_a_concept_and_its_codes_survive_json_and_arrow():
    event = Event("E0", (0, 2), "AF", concept="atrial fibrillation", codes=(Code("local", "7"),), extra={"n": 1})
    note = Note("n", "AF", events=(event, Event("E1", (0, 2), "AF")))
    (row,) = pa.Table.from_pylist([to_typed_record(note)], RECORD_SCHEMA).to_pylist()
    assert from_record(to_record(note)) == from_record(row) == note


@pytest.mark.parametrize("own", [{"concept": {"cui": "C1"}}, {"concept": 7}, {"codes": ["I48"]}, {"codes": "I48"}])
def test_fields_that_a_user_added_under_our_names_are_kept(own):
    record = to_record(Note("n", "AF", events=(Event("E0", (0, 2), "AF"),)))
    record["events"][0] |= own
    (event,) = from_record(record).events
    assert (event.concept, event.codes) == (None, ())
    assert event.extra == {f"given_{name}": value for name, value in own.items()}
