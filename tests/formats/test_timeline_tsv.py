from collections import Counter
from datetime import datetime

import pytest

from clintime.formats.timeline_tsv import format_timeline_tsv, read_timeline_tsv
from clintime.problems import InputError
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, to_minutes
from clintime.time.timing import BoundedPeriod, Period, TimeLabel

START = ["2011-02-03 10:00", "2011-02-03 09:00", "2011-02-03 12:30"]
LENGTH = ["0Y2M1D1H5m", "0Y0M0D0H30m", "1Y0M0D0H0m"]
END = ["2011-02-04 10:00", "1211-02-04 10:00", "2011-02-04 10:00"]
NONE = [""] * 3


def row(name="E0", start=START, length=LENGTH, end=NONE):
    return "\t".join([name, *start, *length, *end]) + "\t\n"


def read(folder, text, encoding="utf-8"):
    (folder / "a.tsv").write_bytes(text.encode(encoding))
    repairs = Counter()
    return read_timeline_tsv(folder / "a.tsv", repairs), repairs


def test_columns_are_mode_lower_upper_and_a_capital_m_is_months(tmp_path):
    start = Bounded(0, -60, 150).shifted(to_minutes(datetime(2011, 2, 3, 10)))
    length = BoundedPeriod(Period(0, 2, DAY + 65), Period(minutes=30), Period(years=1))
    assert read(tmp_path, row()) == ({"E0": TimeLabel(start, length)}, {})


def test_round_trip_is_exact(tmp_path):
    text = row("E2") + row("E0", length=NONE, end=END) + row("E1", NONE, end=END) + row("E3", NONE, NONE)
    assert format_timeline_tsv(read(tmp_path, text)[0]) == text


def test_a_spreadsheets_export_reads_alike(tmp_path):
    exported = row().rstrip().replace(" 09:00", " 9:00:00") + "\r\n\r\n"
    assert read(tmp_path, exported, "utf-16") == read(tmp_path, row())


TIMES = [datetime(2011, 2, 3, 0, 5), datetime(2011, 1, 25, 9), datetime(2011, 2, 3, 12, 30)]


def spelled(form):
    return row(start=[time.strftime(form) for time in TIMES])


@pytest.mark.parametrize(
    "form",
    [
        "%m/%d/%Y %H:%M",
        "%d/%m/%Y %H:%M:%S",
        "%m/%d/%Y %I:%M:%S\u202f%p",
        "%d.%m.%Y %H:%M",
        "%Y/%m/%d %H:%M",
        "%d-%b-%Y %H:%M",
        "%B %d, %Y %I:%M %p",
        "'%Y-%m-%d %H:%M",
    ],
)
def test_times_that_a_spreadsheet_respelled_read_alike(tmp_path, form):
    assert read(tmp_path, spelled(form)) == read(tmp_path, spelled("%Y-%m-%d %H:%M"))


@pytest.mark.parametrize("delimiter", "\t;,")
def test_quotes_headings_and_other_delimiters_read_alike(tmp_path, delimiter):
    rows = [["Labels for note 7"], [], ["id", "start", "start lower"], row().split("\t")[:-1], [""] * 10]
    text = "".join(delimiter.join(f'"{cell}"' for cell in cells) + "\r\n" for cells in rows)
    assert read(tmp_path, text) == (read(tmp_path, row())[0], {"title or header row, skipped": 2})


@pytest.mark.parametrize(
    ("text", "usable", "repair"),
    [
        (row() + row(length=NONE), True, "duplicate id, later one dropped"),
        (row(end=[END[0], "", ""]), True, "component with a missing value, ignored"),
        (row(length=NONE), False, "row with under two components, not scored"),
        (row("E0", END, NONE, START), False, "row with its end before start, not scored"),
        (row(start=START[::-1]), False, "row with its mode outside its bounds, not scored"),
    ],
)
def test_flawed_rows_are_kept_and_counted(tmp_path, text, usable, repair):
    labels, repairs = read(tmp_path, text)
    assert (labels["E0"].is_usable, repairs) == (usable, {repair: 1})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (row("E1").replace("\t", ","), "expected an event id and nine cells"),
        (row(""), "expected an event id and nine cells"),
        (row("E1", end=[*END, "more"]), "expected an event id and nine cells"),
        (row("E1", ["3 Feb"] * 3), "E1: the start is not a full date"),
        (row("E1", ["2011-02-29 10:00"] * 3), "E1: the start is an impossible date"),
        (row("E1", ["2/3/2011 10:00"] * 3), "E1: the start could be day or month first"),
        (row("E1", ["2/13/2011 10:00", "13/1/2011 10:00", "1/2/2011 10:00"]), "E1: the start could be day or"),
        (row("E1", ["2/13/11 10:00"] * 3), "E1: the start leaves out the century"),
        (row("E1", ["2/13/2011"] * 3), "E1: the start has no time of day"),
        (row("E1", ["40577.4166"] * 3), "E1: the start is a number, as a spreadsheet stores"),
        (row("E1").rstrip()[:-3], "E1: the duration is not written like"),
        (row("E1", ["9999-02-03 10:00"] * 3), "E1: the duration runs off the calendar"),
    ],
)
def test_a_bad_row_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"a\.tsv, line 2: {message}"):
        read(tmp_path, row() + text)
