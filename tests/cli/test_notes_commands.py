import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from clintime.corpora.mtsamples import read_mtsamples
from clintime.corpora.t2s2 import read_t2s2
from clintime.document.note import Event, Note, Timex
from clintime.formats.i2b2_xml import format_i2b2

TEXT = "Café visit.\r\nFever began yesterday."
ROW = {"id": "a", "text": TEXT, "written": "2020-03-04"}


def test_a_record_has_the_documented_fields(cli):
    Path("note-1.txt").write_text(TEXT)
    (record,) = cli("timeline", "note-1.txt", "--written", "2020-03-04").records
    assert " ".join(record) == (
        "schema id patient encounter text model origin admitted discharged written admitted_time discharged_time "
        "written_time born timexes events links warnings error"
    )
    assert (record["schema"], record["id"], record["origin"]) == (1, "note-1", "2020-03-04T00:00")
    assert " ".join(record["timexes"][0]).startswith("id span text type value mod anchor relation offset confidence")
    assert " ".join(record["events"][0]).startswith("id span text type polarity modality anchor start duration end")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_offsets_count_the_decoded_text_with_its_crlf(cli, encoding):
    (record,) = cli("dates", "-", stdin=TEXT.encode(encoding)).records
    assert (record["text"], record["timexes"][0]["span"]) == (TEXT, [25, 34])


@pytest.mark.parametrize("name", ["notes.jsonl", "notes.csv", "semicolons.csv", "notes.parquet"])
def test_tables_of_notes(cli, name):
    frame = pd.DataFrame([ROW, ROW | {"id": "b", "written": None}])
    frame.to_json("notes.jsonl", orient="records", lines=True)
    frame.to_csv("notes.csv", index=False)
    frame.rename(columns=str.upper).to_csv("semicolons.csv", index=False, sep=";", encoding="utf-8-sig")
    frame.assign(written=pd.to_datetime(frame.written)).to_parquet("notes.parquet")
    records = cli("dates", name, "--written", "2021-01-01").records
    assert [(record["id"], record["timexes"][0]["value"]) for record in records] == [
        ("a", "2020-03-03"),
        ("b", "2020-12-31"),
    ]


def test_exactly_the_events_brought_are_placed_and_no_labelled_date_is_used(cli):
    text = "\nFever and cough on 2020-03-04."
    wrong = Timex("T7", (20, 30), "2020-03-04", "DATE", "1999-01-01", role="ADMISSION")
    note = Note(
        "7", text, admitted="1999-01-01", timexes=(wrong,), events=(Event("E9", (11, 16), "cough", "EVIDENTIAL"),)
    )
    Path("7.xml").write_text(format_i2b2(note))
    rows = [{"text": text, "events": [{"span": [11, 16]}]}, {"text": text, "events": []}]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    from_xml, from_row, none = cli("timeline", "7.xml", "rows.jsonl").records
    assert [(event["id"], event["span"], event["type"]) for event in from_xml["events"]] == [
        ("E9", [11, 16], "EVIDENTIAL")
    ]
    assert from_xml["timexes"][0]["value"] == "2020-03-04"
    assert ([event["span"] for event in from_row["events"]], none["events"]) == ([[11, 16]], [])


def test_failed_notes_are_named_and_keep_their_place(cli):
    Path("notes").mkdir()
    Path("notes/a.txt").write_bytes(b"\x00\x01")
    Path("notes/b.jsonl").write_text('{"id": "x"\n{"id": "y", "text": "Fine."}\n{"id": "z"}\n')
    Path("notes/c.xml").write_text("<a>\n<TEXT>")
    Path("notes/d.png").write_bytes(b"")
    outcome = cli("dates", "notes", "gone.txt")
    assert outcome.status == 1
    assert [(record["id"], record["error"] is None) for record in outcome.records] == [
        *(("a", False), ("b-1", False), ("y", True), ("z", False), ("c", False), ("gone", False))
    ]
    for cause in (
        "a.txt: this is binary",
        "b.jsonl, line 1: not JSON",
        "line 3: `text` is missing",
        "c.xml, line 2",
        "d.png",
    ):
        assert cause in outcome.err


def test_nothing_readable_leaves_the_earlier_output_alone(cli):
    Path("out.jsonl").write_text("earlier")
    assert cli("dates", "gone.txt", "-o", "out.jsonl").status == 2
    assert [path.read_text() for path in Path().iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "a.txt"], "would be overwritten"),
        (["-o", "out.pdf"], "does not name a format"),
        (["--admitted", "March"], "--admitted"),
        (["--model", "best"], "neither a shipped model"),
        (["--date-order", "ymd"], "ymd"),
    ],
)
def test_wrong_usage(cli, arguments, cause):
    Path("a.txt").write_text(TEXT)
    outcome = cli("timeline", "a.txt", *arguments)
    assert (outcome.status, outcome.out, cause in outcome.err) == (2, "", True)


def test_the_table_shows_calendar_times_and_cannot_steer_the_terminal(cli):
    row = {"id": "[red]a", "text": "Fe\x1b[2Jver yesterday.", "written": "2020-03-04", "events": [{"span": [0, 9]}]}
    out = cli("timeline", "-", "--format", "table", stdin=json.dumps(row).encode()).out
    assert ("2020-03-03 12:00" in out, "[red]a" in out, "\x1b" in out) == (True, True, False)


@pytest.mark.parametrize("task", ["dates", "timeline"])
def test_no_text_leaves_the_words_out_and_the_dates_in(cli, task):
    outcome = cli(task, "-", "--no-text", "--model", "nearest-date", stdin=json.dumps(ROW).encode())
    assert outcome.records[0]["timexes"][0]["value"] == "2020-03-03"
    assert not any(word in outcome.out + outcome.err for word in ("Fever", "yesterday"))


def test_dates_imports_nothing_heavy():
    program = "import sys, clintime; clintime.load().dates('Seen today.'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "lightgbm", "sklearn", "scipy", "pandas", "dvc", "dateutil.parser"} & set(loaded)


@pytest.mark.parametrize(("model", "step"), [("nearest-date", 3), ("joint", 20)])
def test_real_notes_get_consistent_timelines(cli, mirror, model, step):
    notes = read_mtsamples(mirror / "mtsamples-timex", Counter())[::2] + read_t2s2(mirror / "t2s2", Counter())
    Path("real.jsonl").write_text("\n".join(json.dumps({"id": note.id, "text": note.text}) for note in notes[::step]))
    outcome = cli("timeline", "real.jsonl", "--model", model, "--jobs", "1")
    assert (outcome.status, len(outcome.records)) == (0, len(range(0, 306, step)))
    for event in (event for record in outcome.records for event in record["events"]):
        assert all(
            event[part]["lower"] <= event[part]["mode"] <= event[part]["upper"] for part in ("start", "duration", "end")
        )
        assert event["end"]["mode"] == event["start"]["mode"] + event["duration"]["mode"]
