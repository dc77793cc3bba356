import csv
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import pytest

from clintime.formats.records import write_records

WIDTHS = {"snippet": 250, "offset": 50, "lexical_variant": 250, "nlp_system": 250, "term_exists": 1}
WIDTHS |= {"term_temporal": 50, "term_modifiers": 2000}
COLUMNS = (
    "note_nlp_id note_id section_concept_id snippet offset lexical_variant note_nlp_concept_id "
    "note_nlp_source_concept_id nlp_system nlp_date nlp_datetime term_exists term_temporal term_modifiers"
).split()
REQUIRED = ("note_nlp_id", "note_id", "lexical_variant", "nlp_date")


def definition(name):
    kind = "INTEGER" if name.endswith("_id") else "TEXT"
    check = (
        f'length("{name}") <= {WIDTHS[name]}'
        if name in WIDTHS
        else f"{name} IS date({name})"
        if name == "nlp_date"
        else f"abs({name}) < {2**31}"
        if kind == "INTEGER"
        else "1"
    )
    return f'"{name}" {kind} {"NOT NULL" * (name in REQUIRED)} CHECK ({check})'


def loaded(path):
    """Through a table with the columns, types, widths and key of CDM 5.4."""
    with path.open(encoding="utf-8", newline="") as stream, closing(sqlite3.connect(":memory:")) as database:
        header, *rows = csv.reader(stream, strict=True)
        assert header == COLUMNS
        database.execute(f"CREATE TABLE note_nlp ({', '.join(map(definition, COLUMNS))}, UNIQUE (note_nlp_id)) STRICT")
        cells = [[cell or None for cell in row] for row in rows]
        database.executemany(f"INSERT INTO note_nlp VALUES ({', '.join('?' * len(COLUMNS))})", cells)
        return [dict(zip(COLUMNS, row, strict=True)) for row in database.execute("SELECT * FROM note_nlp")]


def modifiers(row):
    return {name: unquote(value) for name, value in (pair.split("=") for pair in row["term_modifiers"].split(","))}


def test_every_kind_of_note_loads(export, stay, undated, partial, failed, hostile, gold):
    notes = [stay, undated, partial, failed, hostile, *gold]
    rows = loaded(export(notes, "out.omop.csv", "--nlp-date", "2024-03-31", "--first-id", "100")[0])
    assert [row["note_nlp_id"] for row in rows] == list(range(100, 100 + sum(len(note.mentions) for note in notes)))
    assert {row["nlp_date"] for row in rows} == {"2024-03-31"}
    assert not [row for row in rows for name in ("snippet", "lexical_variant") if (row[name] or "a")[0] in "=+@"]


def test_a_row_says_whether_and_when(export, stay):
    rows = {row["lexical_variant"]: row for row in loaded(export([stay], "out.omop.csv")[0])}
    expected = {
        "Asthma": ("Y", "past"),
        "Fever": ("Y", "past"),
        "Heparin": ("Y", "present"),
        "rash": ("N", "past"),
        "sepsis": (None, "present"),
        "vomiting": ("N", None),
        "Biopsy": ("N", None),
        "POD#2": (None, None),
    }
    assert {name: (rows[name]["term_exists"], rows[name]["term_temporal"]) for name in expected} == expected
    fever = rows["Fever"]
    assert (fever["note_id"], fever["nlp_date"], int(fever["offset"])) == (17, "2020-01-03", stay.text.index("Fever"))
    assert "years. Fever on POD#2" in fever["snippet"]
    assert (modifiers(fever)["start"], modifiers(rows["POD#2"])["value"]) == ("2019-12-31T12:00", "2019-12-31")


def test_an_id_that_is_no_key_cannot_join_another_note(export, stay, hostile):
    path, said = export([stay, hostile], "out.omop.csv")
    last = loaded(path)[-1]
    assert (last["note_id"], modifiers(last)["note"], "negative stand-in" in said) == (-2, hostile.id, True)


@pytest.mark.parametrize(
    ("written", "temporal"), [("2019-12-30", None), ("2019-12-31", "present"), ("2020-01-02", "past")]
)
def test_past_counts_from_the_notes_own_date(export, stay, written, temporal):
    rows = {row["lexical_variant"]: row for row in loaded(export([replace(stay, written=written)], "out.omop.csv")[0])}
    assert rows["Fever"]["term_temporal"] == temporal


def test_only_what_the_patient_has_exists(export, whose):
    rows = {row["lexical_variant"]: row for row in loaded(export([whose], "out.omop.csv")[0])}
    assert [rows[event.text]["term_exists"] for event in whose.events] == ["Y", *"N" * 11]
    assert (modifiers(rows["relative's"])["subject"], modifiers(rows["allergen"])["allergy"]) == ("OTHER", "true")


def test_ids_fit_32_bits(export, command, stay):
    rows = loaded(export([replace(stay, id=str(2**31 - 1)), replace(stay, id=str(2**31))], "out.omop.csv")[0])
    assert (rows[0]["note_id"], rows[-1]["note_id"], modifiers(rows[-1])["note"]) == (2**31 - 1, -2, str(2**31))
    write_records(Path("one.jsonl"), [stay])
    status, _, said = command("export", "one.jsonl", "-o", "late.omop.csv", "--first-id", 2**31 - 2)
    assert (status, "note_nlp_id would pass" in said, Path("late.omop.csv").exists()) == (2, True, False)


def test_an_undated_note_loads_and_its_events_get_no_date(export, undated):
    path, said = export([undated, undated], "out.omop.csv")
    assert "18 and 1 more: undated, so nlp_date is the stand-in 1970-01-01" in said
    asthma = loaded(path)[0]
    assert (asthma["nlp_date"], modifiers(asthma)["start_minutes"]) == ("1970-01-01", "-5256000")
    assert "start" not in modifiers(asthma)
