"""The whole table decides the order of day and month, however it arrives and whichever row comes first."""

import gzip
import io
import json
import sys
from pathlib import Path

import pandas as pd
import pytest

import clintime
from clintime.inputs.columns import Columns
from clintime.inputs.date_order import OrderEvidence
from clintime.inputs.discovery import Inputs
from clintime.inputs.in_memory import requests_of

AMBIGUOUS, DAY_FIRST, MONTH_FIRST = (f"Seen on {day}/2020." for day in ("03/04", "25/04", "04/25"))
WAYS = ["a.csv", "a.csv.gz", "a.jsonl", "a.json", "a.parquet", "redirect", "pipe", "frame", "list"]


class Pipe(io.RawIOBase):
    """Gives a line at a time, and only once."""

    def __init__(self, text):
        self.lines = text.encode().splitlines(keepends=True)

    def readable(self):
        return True

    def readinto(self, buffer):
        line = self.lines.pop(0) if self.lines else b""
        buffer[: len(line)] = line
        return len(line)


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def requests(way, rows, order=None):
        frame = pd.DataFrame(rows)
        if way in ("frame", "list"):
            return list(requests_of(frame if way == "frame" else rows, order))
        content = frame.to_csv(index=False)
        Path("a.csv").write_text(content)
        Path("a.csv.gz").write_bytes(gzip.compress(content.encode()))
        Path("a.json").write_text(json.dumps(rows))
        frame.to_json("a.jsonl", orient="records", lines=True)
        frame.to_parquet("a.parquet")
        stream = io.BytesIO(content.encode()) if way == "redirect" else io.BufferedReader(Pipe(content))
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
        return list(Inputs([Path(way if "." in way else "-")], Columns()).requests(order))

    return requests


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("others", "order"), [([DAY_FIRST], "dmy"), ([MONTH_FIRST], "mdy"), ([DAY_FIRST, MONTH_FIRST], "mixed"), ([], None)]
)
def test_the_texts_decide_for_the_texts(read, way, others, order):
    for texts in ([AMBIGUOUS, *others], [*others, AMBIGUOUS]):
        requests = read(way, [{"text": text} for text in texts])
        assert [request.note.text for request in requests] == texts
        assert requests[texts.index(AMBIGUOUS)].table_order == order


@pytest.mark.parametrize("way", WAYS)
def test_a_column_decides_for_itself_and_then_for_the_other_columns(read, way):
    rows = [
        {"text": "Well.", "admitted": "1/2/20 0:00", "written": "3/2/2020 9:30", "dob": "1/2/1950"},
        {"text": "Well.", "admitted": "3/14/20 0:00", "written": "1/1/2021 0:00", "dob": "1/1/1950"},
    ]
    note = read(way, rows)[0].note
    assert (note.admitted, note.admitted_time, note.written, note.born) == (
        "2020-01-02",
        None,
        "2020-03-02",
        "1950-01-02",
    )
    rows[1]["written"] = "14/3/2020"
    note = read(way, rows)[0].note
    assert (note.admitted, note.written, note.written_time, note.born) == ("2020-01-02", "2020-02-03", "09:30", None)


def test_a_column_with_both_orders_fails_only_its_ambiguous_rows(read):
    rows = [{"text": "Well.", "written": day} for day in ("1/2/2020", "3/14/2020", "14/3/2020")]
    failed, *others = (request.note for request in read("a.csv", rows))
    assert "line 2: `written` could be day or month first" in failed.error
    assert [note.written for note in others] == ["2020-03-14"] * 2


def test_the_flag_comes_first_and_a_cell_that_contradicts_it_says_so(read):
    rows = [{"text": "Well.", "written": day} for day in ("1/2/2020", "3/14/2020")]
    first, second = (request.note for request in read("a.csv", rows, "dmy"))
    assert (first.written, second.written, "--date-order dmy" in second.warnings[0]) == (
        "2020-02-01",
        "2020-03-14",
        True,
    )


@pytest.mark.parametrize(
    ("written", "text", "order"),
    [("25/04/2020", AMBIGUOUS, "dmy"), ("04/25/2020", AMBIGUOUS, None), ("25/04/2020", MONTH_FIRST, "mdy")],
)
def test_only_a_day_first_column_speaks_for_texts_and_only_if_they_are_silent(read, written, text, order):
    assert read("a.csv", [{"text": text, "written": written}])[0].table_order == order


def test_evidence_is_read_through_markup_and_outweighs_a_rare_slip():
    evidence = OrderEvidence()
    for text in [r"Seen on:\n25&#47;04&#47;2020"] * 200 + [MONTH_FIRST]:
        evidence.add({"text": text}, Columns())
    assert (evidence.notes, evidence.of_texts) == ({"dmy": 200, "mdy": 1}, "dmy")


def test_a_pipe_streams_until_a_row_depends_on_later_ones(monkeypatch, tmp_path):
    monkeypatch.setattr("clintime.inputs.note_files._HELD_IN_MEMORY", 1)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    texts = ["BP 120/80 on 2020-03-04, for 2-3 days.", AMBIGUOUS, "Well.", DAY_FIRST]
    pipe = Pipe("".join(json.dumps({"text": text}) + "\n" for text in texts))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(pipe)))
    requests = Inputs([Path("-")], Columns()).requests(None)
    assert (next(requests).note.text, len(pipe.lines)) == (texts[0], 3)
    assert (next(requests).table_order, pipe.lines, list(tmp_path.iterdir())) == ("dmy", [], [])
    assert [request.note.text for request in requests] == texts[2:]


def test_a_title_that_comes_alone_down_a_pipe_does_not_hide_the_table(monkeypatch):
    pipe = Pipe("Export of ward 4\nmrn,text\n7,Well.\n8,Ill.\n")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(pipe)))
    assert [request.note.text for request in Inputs([Path("-")], Columns()).requests(None)] == ["Well.", "Ill."]


def test_a_generator_is_not_read_ahead_and_has_the_evidence_so_far():
    requests = requests_of(iter([AMBIGUOUS, DAY_FIRST, AMBIGUOUS]), None)
    assert [request.table_order for request in requests] == [None, "dmy", "dmy"]


def test_the_evidence_reaches_the_value():
    results = clintime.load().pipe([AMBIGUOUS, DAY_FIRST], task="dates")
    assert [result.timexes[0].value for result in results] == ["2020-04-03", "2020-04-25"]
