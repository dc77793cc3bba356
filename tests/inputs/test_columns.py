import json
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import clintime

MIMIC = {
    "ROW_ID": [1, 2],
    "SUBJECT_ID": [7, 7],
    "HADM_ID": [100, None],
    "CHARTDATE": ["2150-03-14", "2150-03-20"],
    "CHARTTIME": ["2150-03-15 00:10:00", None],
    "CATEGORY": ["Nursing", "Discharge summary"],
    "TEXT": ["Seen today.", "Seen today."],
}


def fields(records, names):
    return [tuple(record[name] for name in names.split()) for record in records]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet"])
def test_the_columns_of_mimic_need_no_flag_and_are_named_once(cli, name):
    frame = pd.DataFrame(MIMIC)
    frame.to_csv("a.csv", index=False)
    frame.to_json("a.jsonl", orient="records", lines=True)
    frame.to_parquet("a.parquet")
    outcome = cli("dates", name)
    assert fields(outcome.records, "id patient encounter written written_time") == [
        ("1", "7", "100", "2150-03-15", "00:10"),
        ("2", "7", None, "2150-03-20", None),
    ]
    assert outcome.err == (
        f"{name}: reading id from `ROW_ID`, text from `TEXT`, patient from `SUBJECT_ID`, encounter from `HADM_ID`, "
        "written from `CHARTTIME` or `CHARTDATE`\n"
    )


def test_the_columns_of_omop_need_no_flag(cli):
    Path("a.csv").write_text(
        "note_id,person_id,visit_occurrence_id,note_date,note_datetime,visit_start_datetime,visit_end_date,"
        "birth_datetime,note_text\n"
        "5,7,9,2020-03-15,2020-03-15 00:00,2020-03-14 23:30,2020-03-20,1950-01-02 08:00,Well.\n"
    )
    names = "id patient encounter written written_time admitted admitted_time discharged born"
    assert fields(cli("dates", "a.csv").records, names) == [
        ("5", "7", "9", "2020-03-15", None, "2020-03-14", "23:30", "2020-03-20", "1950-01-02")
    ]


def test_flags_name_other_columns_and_take_a_date_column_for_themselves(cli):
    Path("a.csv").write_text("mrn,csn,geb,charttime,text\n7,9,1950-01-02,2020-03-14,Well.\n")
    flags = "--patient-column mrn --encounter-column csn --born-column geb --admitted-column charttime"
    records = cli("dates", "a.csv", *flags.split()).records
    assert fields(records, "patient encounter born admitted written") == [("7", "9", "1950-01-02", "2020-03-14", None)]


def test_a_flag_s_clock_time_goes_only_with_its_own_date(cli):
    Path("a.csv").write_text("text,written\nWell.,\nWell.,2020-03-20\n")
    records = cli("dates", "a.csv", "--written", "2020-03-14 23:30").records
    assert fields(records, "written written_time") == [("2020-03-14", "23:30"), ("2020-03-20", None)]


def test_a_record_keeps_its_clock_times_when_it_is_read_as_a_note(cli):
    Path("a.txt").write_text("Well.")
    cli("dates", "a.txt", "--written", "2020-03-14 23:30", "-o", "a.jsonl")
    assert cli("dates", "a.jsonl").records[0]["written_time"] == "23:30"


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet", "frame"])
def test_two_columns_with_one_name_fail_the_rows_where_it_matters(cli, name):
    names = ["text", "written", "written", "ward", "ward"]
    rows = [["Well.", "2020-03-14", second, "A", "B"] for second in ("2020-03-14", "2021-01-01")]
    frame = pd.DataFrame(rows, columns=names)
    frame.to_csv("a.csv", index=False)
    pairs = (", ".join(f'"{name}": "{cell}"' for name, cell in zip(names, row, strict=True)) for row in rows)
    Path("a.jsonl").write_text("".join(f"{{{line}}}\n" for line in pairs))
    pq.write_table(pa.table(list(zip(*rows, strict=True)), names=names), "a.parquet")
    if name == "frame":
        alike, differing = (result.to_record() for result in clintime.load().pipe(frame, task="dates"))
    else:
        alike, differing = cli("dates", name).records
    assert (alike["written"], "two columns are named `written`" in differing["error"]) == ("2020-03-14", True)


def test_an_error_names_the_row_and_column_and_keeps_the_ids(cli):
    row = {"note_id": "a", "subject_id": 7, "hadm_id": 9, "text": "Well.", "charttime": "Jane Roe has HIV"}
    outcome = cli("dates", "-", stdin=json.dumps(row).encode())
    assert "standard input, line 1: `charttime` is not a full date" in outcome.err
    assert "Roe" not in outcome.err + outcome.out
    assert fields(outcome.records, "id patient encounter") == [("a", "7", "9")]


@pytest.mark.parametrize(
    ("dob", "written", "born"),
    [
        ("3/14/45", "2020-03-14", "1945-03-14"),
        ("14-MAR-20", "2020-03-14", "2020-03-14"),
        ("15-MAR-20", "2020-03-14", "1920-03-15"),
        ("3/14/60", "2150-03-14", "2060-03-14"),
        ("3/14/60", None, "1960-03-14"),
        ("3/14/20", None, None),
        ("unknown", "2020-03-14", None),
    ],
)
def test_a_birth_is_never_after_the_note_and_never_guessed(dob, written, born):
    result = clintime.load().dates("Well.", born=dob, written=written)
    assert (result.born, any("birth was not used" in warning for warning in result.warnings)) == (born, not born)
