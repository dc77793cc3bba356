import csv
import io
from dataclasses import replace
from datetime import datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clintime.document.note import Note
from clintime.exports import parquet
from clintime.exports.cells import csv_line
from clintime.formats.record_schema import RECORD_SCHEMA
from clintime.formats.records import to_record
from clintime.formats.saved_records import read_saved
from clintime.result import Result


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, strict=True))


def test_csv_has_calendar_times_and_minutes(export, stay):
    rows = rows_of(export([stay], "out.csv")[0])
    assert [row["id"] for row in rows[:5]] == ["T0", "T1", "E0", "E1", "T2"]
    assert all(stay.text[int(row["span_start"]) : int(row["span_end"])] == row["text"] for row in rows)
    fever = rows[3]
    times = [fever[name] for name in ("start", "start_lower", "end", "start_minutes", "duration_upper_minutes")]
    assert times == ["2019-12-31 12:00", "2019-12-31 11:00", "2020-01-01 00:00", "5040", "1440"]
    assert (rows[4]["value"], rows[4]["confidence"], rows[4]["schema"]) == ("2019-12-31", "0.97", "1")


def test_csv_invents_nothing_and_loses_no_note(export, undated, partial, failed):
    frame = pd.read_csv(export([undated, partial, failed, Note("21", "Well.")], "out.csv")[0], index_col=["note", "id"])
    assert frame.loc[18, ["start", "end", "origin"]].isna().all(axis=None)
    assert frame.loc[(18, "E0"), "start_minutes"] == -5_256_000
    known = frame.loc[19].loc[["E0", "E1", "E2", "E3"], ["start", "start_lower", "duration_minutes", "end"]].notna()
    assert known.astype(int).to_numpy().tolist() == [[0, 0, 1, 0], [1, 0, 1, 1], [0, 0, 0, 0], [1, 0, 1, 0]]
    assert frame.tail(2)[["kind", "error"]].fillna("").to_numpy().tolist() == [["error", failed.error], ["none", ""]]


def test_tables_end_with_whose_fact_it_is(export, whose):
    csv_path, flat_path = (export([whose], name)[0] for name in ("out.csv", "out.flat.parquet"))
    for frame in (pd.read_csv(csv_path), pd.read_parquet(flat_path), Result.of(whose).to_frame()):
        assert list(frame.columns).index("subject") > list(frame.columns).index("end_upper")
        assert frame[frame["is_fact"].eq(True)]["text"].tolist() == ["own"]
        assert frame[frame["subject"] == "GENERAL"]["text"].tolist() == ["in general"]
        assert ({*frame["patient"]}, {*frame["encounter"]}) == ({"P7"}, {"V9"})
    assert list(rows_of(csv_path)[0]).index("schema") == 34


def test_the_terminal_table_marks_what_is_no_fact(export, whose):
    table = export([whose], "out.txt")[0].read_text()
    marked = ("relative's (someone else)", "in general (in general)", "no allergen (allergy, negated)")
    assert all(words in table for words in marked)
    assert table.count("(") == len(whose.events) - 1


def test_csv_cells_do_not_run(export, hostile):
    rows = rows_of(export([hostile], "out.csv")[0])
    assert rows[0]["note"] == "'=../a,b"
    assert [row["text"] for row in rows[:12]] == [
        *("'=1+1", "'+cmd|' /C calc'!A0", "'-2+3", "'@SUM(A1)", "' \t=A1", 'a;=1,"b"', "-5"),
        *("]]>", "<EVENT id=&", "😀", "x y  ", "two\r\nlines\r"),
    ]


@given(st.lists(st.text("=+-@'\";,\t\r\n a1."), min_size=2, max_size=4))
def test_any_cell_is_read_back_as_text_or_a_number(cells):
    (read,) = csv.reader(io.StringIO(csv_line(cells), newline=""), strict=True)
    for cell, back in zip(cells, read, strict=True):
        assert back in (cell, f"'{cell}")
        assert not back.lstrip().startswith(("=", "+", "-", "@")) or float(back) <= 0


def test_parquet_is_read_back_as_the_same_notes(export, stay, undated, partial, failed):
    notes = [stay, undated, partial, failed]
    path, _ = export(notes, "out.parquet")
    assert list(read_saved(path)) == notes
    rows = pq.read_table(path).to_pylist()
    assert rows[0]["events"][1]["start_time"]["mode"] == datetime(2019, 12, 31, 12)
    assert rows[1]["events"][1]["start_time"] is None
    as_spark_writes = pa.Table.from_pylist([to_record(note) for note in notes], RECORD_SCHEMA)
    assert pa.Table.from_pylist(rows, RECORD_SCHEMA).equals(as_spark_writes)


def test_parquet_keeps_the_text_and_its_offsets(export, hostile):
    (note,) = read_saved(export([hostile], "out.parquet")[0])
    assert note.text == hostile.text.replace("\ud800", "\ufffd")


def test_flat_parquet_is_the_csv_with_types(export, stay, undated, partial, failed):
    notes = [stay, undated, partial, failed]
    typed = pd.read_parquet(export(notes, "out.flat.parquet")[0])
    text = pd.read_csv(export(notes, "out.csv")[0], parse_dates=["start"])
    assert list(typed.columns) == list(text.columns)
    assert typed["start"].dropna().tolist() == text["start"].dropna().tolist()
    pd.testing.assert_series_equal(typed["end_minutes"], text["end_minutes"])


@pytest.mark.parametrize("write", [parquet.write_records, parquet.write_mentions])
def test_parquet_streams_into_a_pipe_and_leaves_it_open(write, stay, monkeypatch):
    class Pipe(io.BytesIO):
        seek = tell = None

    monkeypatch.setattr(parquet, "ROW_GROUP_BYTES", 1)
    pipe, sizes = Pipe(), []

    def notes():
        for number in range(200):
            sizes.append(len(pipe.getvalue()))
            yield replace(stay, id=str(number))

    write(notes(), pipe)
    assert sizes[-1] > sizes[0]
    assert pq.ParquetFile(pa.BufferReader(pipe.getvalue())).num_row_groups == 2
