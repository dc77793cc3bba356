import csv
import io

import pytest

from clintime.formats.csv_table import csv_rows


def texts(content):
    return [row["text"] for _, row in csv_rows(io.StringIO(content, newline=""), "a", ["text"])]


UNQUOTED = [
    ['"Fever began', "Cough.", 'He is 70"'],
    ['"Fever began', 'She said "no" twice.', "Fine."],
    ["Fine.", '"Never closed', "Cough."],
    ['"No pain," he said.', "Fine."],
    ["Fine.", '"Never closed'],
]


@pytest.mark.parametrize("notes", UNQUOTED)
@pytest.mark.parametrize("layout", ["{id}\t{text}", "{text}\t{id}", "{id}|{text}|{id}", "{id}\t{text}\t\t"])
def test_a_table_with_no_quoting_loses_no_row(layout, notes):
    lines = [layout.format(id=f"n{number * 9}", text=text) for number, text in enumerate(notes)]
    assert texts("\n".join([layout.format(id="id", text="text"), *lines, ""])) == notes


@pytest.mark.parametrize("note", ["Vitals\nBP\t120/80", "Plan:\n1.\tAspirin\n2.\tRest", 'He said "no".\n\nHome.'])
@pytest.mark.parametrize("more", [(), ("2020-03-14",)])
def test_a_quoted_note_keeps_its_lines_and_tabs(note, more):
    stream = io.StringIO()
    csv.writer(stream, delimiter="\t").writerows([("id", "text", *more), (1, note, *more), (2, "Fine.", *more)])
    assert texts(stream.getvalue()) == [note, "Fine."]


@pytest.mark.parametrize("header", ["id;Name, given;text", '"id";"a,b,c,d";"text"', "id; name; text"])
def test_a_comma_in_a_column_s_name_is_no_delimiter(header):
    assert texts(f"{header}\n1;Roe;Fever, cough\n") == ["Fever, cough"]
