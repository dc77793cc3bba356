import csv
import subprocess
import sys
from pathlib import Path

import pytest

from clintime.document.note import Event, Note
from clintime.formats.records import to_line
from clintime.patients.records import to_line as patient_line
from clintime.time.bounded import Bounded
from tests.made_patients import ADA


def line(name, fever_hour, polarity="POS", text="fever", origin="2020-01-01T00:00"):
    events = (
        Event("E0", (0, 1), "colectomy", "TREATMENT", start=Bounded(0, -60, 60)),
        Event("E1", (2, 3), text, "PROBLEM", polarity, start=Bounded(0, -120, 120).shifted(60 * fever_hour)),
    )
    return to_line(Note(name, "text", origin=origin, events=events))


COHORT = (
    line("soon", 20) + line("late", 90) + line("edge", 48) + line("no", 20, "NEG") + line("undated", 9, origin=None)
)
WITHIN = ("fever", "after", "surgery", "--within", "48h", "--above", "0.8")


@pytest.fixture
def cohort(tmp_path):
    (tmp_path / "cohort.jsonl").write_text(COHORT)
    return tmp_path / "cohort.jsonl"


def test_fever_within_48_hours_after_surgery(cli, cohort):
    outcome = cli("query", cohort, *WITHIN)
    assert (outcome.status, [row["note"] for row in outcome.records]) == (0, ["soon", "undated"])
    assert "negated event, left out: 1" in outcome.err
    assert "5 read, 4 with both events, 2 above 0.8" in outcome.err
    asked_for = cli("query", "-", *WITHIN, "--include", "negated", stdin=COHORT.encode())
    assert [row["note"] for row in asked_for.records] == ["soon", "no", "undated"]


def test_a_date_skips_undated_notes_and_an_offset_does_not(cli, cohort):
    by_date = cli("query", cohort, "fever", "started", "--at", "2020-01-02")
    assert [(row["note"], row["probability"]) for row in by_date.records] == [
        ("soon", 1),
        ("late", 0),
        ("edge", 0.4967),
    ]
    assert "undated note, not asked" in by_date.err
    assert len(cli("query", cohort, "fever", "started", "--at", "-2d").records) == 4


def test_failed_and_damaged_records_are_named_and_the_rest_answered(cli, cohort):
    cohort.write_text(to_line(Note("b", "", error="the note is empty")) + COHORT[:50] + "\n" + COHORT)
    outcome = cli("query", cohort, *WITHIN)
    assert (outcome.status, len(outcome.records)) == (1, 2)
    assert "b has no timeline: the note is empty" in outcome.err
    assert "cohort.jsonl, line 2: not JSON" in outcome.err


def test_note_text_stays_text_in_a_table_and_in_csv(cli, cohort):
    cohort.write_text(line("=1+1", -30, text="@fever\x1b[2J"))
    table = cli("query", cohort, "surgery", "gap", "fever", "--format", "table").out
    assert ("\x1b" in table, "-30.0 h" in table) == (False, True)
    assert cli("query", cohort, "surgery", "gap", "fever", "-o", "gaps.csv").status == 0
    (row,) = csv.DictReader(Path("gaps.csv").read_text().splitlines())
    assert (row["note"], row["other_text"][:3], row["gap_median"]) == ("'=1+1", "'@f", "-1800")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("cohort.jsonl", "fever", "started"), "one event and a time"),
        (("cohort.jsonl", "fever", "before", "--at", "0"), "two events"),
        (("cohort.jsonl", "fever", "gap", "surgery", "--within", "2d"), "is for before and after"),
        (("cohort.jsonl", *WITHIN, "-o", "cohort.jsonl"), "also an input"),
        (("cohort.jsonl", *WITHIN, "-o", "out.xlsx"), "does not name a format"),
        (("absent.jsonl", *WITHIN, "-o", "out.csv"), "no such file"),
        (("note.txt", *WITHIN, "-o", "out.csv"), "not one JSON record a line"),
        (("-", *WITHIN), "holds no timelines"),
    ],
)
def test_wrong_usage_writes_nothing(cli, cohort, arguments, message):
    Path("note.txt").write_text("He had a fever.\n")
    outcome = cli("query", *arguments)
    assert (outcome.status, message in outcome.err) == (2, True)
    assert (sorted(path.name for path in Path().iterdir()), cohort.read_text()) == (
        ["cohort.jsonl", "note.txt"],
        COHORT,
    )


def test_neither_command_imports_torch(cohort):
    script = f"""
import sys
from clintime.cli.main import app
app(["query", {str(cohort)!r}, *{WITHIN}], standalone_mode=False)
app(["score", {str(cohort)!r}, {str(cohort)!r}], standalone_mode=False)
print(sorted({{"torch", "transformers", "pandas"}} & sys.modules.keys()))"""
    lines = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert ("soon" in lines[0], lines[-1]) == (True, "[]")


@pytest.mark.parametrize("output_format", ["table", "jsonl", "csv"])
def test_no_text_leaves_the_events_words_out(cli, cohort, output_format):
    outcome = cli("query", cohort, *WITHIN, "--no-text", "--format", output_format)
    assert (outcome.status, "soon" in outcome.out, "E1" in outcome.out) == (0, True, True)
    assert "fever" not in outcome.out and "colectomy" not in outcome.out


def test_a_question_by_words_says_when_the_records_have_no_text(cli, cohort):
    saved = cli("export", cohort, "--no-text", "--format", "jsonl").out
    outcome = cli("query", "-", *WITHIN, stdin=saved.encode())
    assert (outcome.status, outcome.out) == (2, "")
    assert "saved without text" in outcome.err


def test_patients_have_their_own_column_in_every_format(cli):
    Path("patients.jsonl").write_text(patient_line(ADA))
    first = cli("query", "patients.jsonl", "Coumadin", "first")
    assert [(row["patient"], row["start"]) for row in first.records] == [("7", "2021-03-10T12:00")]
    assert "patients: 1 read, 1 with the event" in first.err
    counted = cli("query", "patients.jsonl", "pneumonia", "count", "--format", "csv", "--no-text").out
    assert counted.split() == ["patient,probability,event,event_text,other,other_text,count", "7,1.0,P2,,,,2"]
    assert cli("query", "patients.jsonl", "gout", "count", "--format", "csv").out.split() == counted.split()[:1]
    table = cli("query", "patients.jsonl", "pneumonia", "first", "--format", "table").out
    assert table.split()[:2] == ["patient", "start"] and "2021-03-08T12:00" in table
    assert cli("query", "patients.jsonl", "pneumonia", "first", "--at", "2020").status == 2
