"""Each file gives the clean file's result, or a message that names the cause."""

import csv
import gzip
import io
import json
import textwrap
from pathlib import Path

import pandas as pd
import pytest

from clintime.formats.files import LONGEST_LINE
from clintime.formats.markup.reader import read_markup
from clintime.inputs import note_files, requests

ROWS = [
    {"id": "1", "text": 'At the café, "fever" began\nyesterday; 38 °C.', "written": "2020-03-14"},
    {"id": "2", "text": "Seen two days ago.", "written": "2021-01-02"},
]
CLEAN = [("1", ROWS[0]["text"], ["2020-03-13"]), ("2", ROWS[1]["text"], ["2020-12-31"])]
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def table(header=("id", "text", "written"), rows=ROWS, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows([header, *(row.values() for row in rows)])
    return stream.getvalue()


def save(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def results(outcome):
    return [(each["id"], each["text"], [timex["value"] for timex in each["timexes"]]) for each in outcome.records]


TABLES = {
    **{f"{code}.csv": table().encode(code) for code in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    **{f"{code}.jsonl": JSONL.encode(code) for code in ("utf-8-sig", "utf-16", "cp1252")},
    "semicolons.csv": "sep=;\r\n" + table(delimiter=";"),
    "tabs.TSV": table(delimiter="\t", quoting=csv.QUOTE_ALL),
    "old-mac.csv": table(lineterminator="\r"),
    "title.csv": "Export of 3 March, ward 4,,\r\n,,\r\n" + table(),
    "empty-rows.csv": table().replace("\r\n", ",,\r\n\r\n,,,,\r\n") + "\x1a",
    "header-case.csv": table(("ID ", " Text\u00a0", "WRITTEN")),
    "joined.csv": table(rows=ROWS[:1]).encode("utf-8-sig") + table(rows=ROWS[1:]).encode("utf-8-sig"),
    "joined.jsonl": b"".join(line.encode("utf-8-sig") for line in JSONL.splitlines(keepends=True)),
    "list.json": json.dumps(ROWS, indent=2),
    "lines.json": JSONL.replace("\n", "\r\n\r\n"),
    "notes.csv.gz": gzip.compress(table().encode(), mtime=0),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_as_saved(cli, name):
    outcome = cli("dates", save(name, TABLES[name]))
    assert (outcome.status, results(outcome)) == (0, CLEAN)


@pytest.mark.parametrize("content", [table().encode("utf-16"), json.dumps(ROWS).encode()], ids=["csv", "json"])
def test_a_table_on_standard_input(cli, content):
    assert results(cli("dates", "-", stdin=content)) == CLEAN


def test_only_the_rows_that_were_not_utf8_say_so(cli):
    records = cli("dates", save("a.csv", table().encode("cp1252"))).records
    assert [each["warnings"] for each in records] == [["not UTF-8, read as Windows-1252"], []]


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.jsonl", "a.parquet"])
def test_columns_by_other_names(cli, name):
    frame = pd.DataFrame(ROWS).set_axis(["Note ID", "NOTE_TEXT", "chartdate"], axis=1).assign(text="a decoy")
    frame.to_csv("a.csv", index=False)
    frame.to_csv("a.txt", index=False, sep="\t", encoding="utf-16")
    frame.to_json("a.jsonl", orient="records", lines=True)
    frame.astype({"Note ID": float}).to_parquet("a.parquet")
    flags = ["--text-column", "note text", "--written-column", "ChartDate", "--id-column"]
    assert results(cli("dates", name, *flags, "note_id")) == CLEAN
    mistyped = cli("dates", name, *flags, "note_di")
    assert (mistyped.status, "`note_di`" in mistyped.err) == (2, True)


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [
        ("3/4/2020", "day or month first"),
        ("43904", "as a spreadsheet stores a date"),
        ("2020-02-30", "impossible"),
        ("March 2020", "not a full date"),
    ],
)
def test_a_date_that_would_need_a_guess_is_named(cli, spelling, cause):
    outcome = cli("dates", save("a.csv", table(rows=[ROWS[1] | {"written": spelling}, ROWS[0]])))
    assert (outcome.status, results(outcome)[1]) == (1, CLEAN[0])
    assert "a.csv, line 2: `written` " in outcome.err
    assert (cause in outcome.err, spelling in outcome.err + outcome.out) == (True, False)


def test_a_csv_cell_may_bring_events(cli):
    rows = [{"text": "Fever and cough.", "events": cell} for cell in ('[{"span": [10, 15]}]', "")]
    brought, found = cli("timeline", save("a.csv", table(("text", "events"), rows)), "--model", "nearest-date").records
    assert ([event["text"] for event in brought["events"]], len(found["events"])) == (["cough"], 2)


BROKEN = {
    "empty.txt": (b"", "the note is empty"),
    "empty.csv": (b"\r\n", "the file is empty"),
    "empty.parquet": (b"", "cannot be read as Parquet"),
    "header.csv": ("id,text\n", "the table has no rows"),
    "columns.csv": ("id,note\n1,Fever\n", "--text-column"),
    "twice.csv": ("text,TEXT\na,b\n", "two columns are named `text`"),
    "binary.csv": (b"\x89PNG\0\0\0", "binary data"),
    "no-mark.txt": ("Fever".encode("utf-16-le"), "UTF-16 with no byte order mark"),
    "word.txt": (b"PK\x03\x04", "Word, Excel or zip"),
    "report.txt": (b"%PDF-1.7 today", "a PDF"),
    "letter.txt": (rb"{\rtf1 today}", "RTF"),
    "cell.csv": ("id,text\n1,{\\rtf1 today}\n", "line 2: `text` is an RTF document"),
    "cut.txt": ("é é".encode()[:-1], "cut short"),
    "cut-16.txt": ("Fever".encode("utf-16")[:-1], "cut short"),
    "cut-cell.csv": ('id,text\n1,"Fever\nand', "line 2: broken quoting: a quote is still open"),
    "cut-row.csv": ("id,text,written\n1,Fev", "line 2: 2 cells under 3 columns; is the file cut short?"),
    "cut.jsonl": (JSONL[:30], "line 1: not JSON: Unterminated string; is it cut short?"),
    "cut.jsonl.gz": (gzip.compress(JSONL.encode(), mtime=0)[:30], "cut short"),
    "cut.parquet": (pd.DataFrame(ROWS).to_parquet()[:-9], "cannot be read as Parquet"),
    "cut.xml": ("<a>\n<TEXT><![CDATA[Fever", "line 2: not well-formed XML"),
    "tags.xml": ("<a><TEXT>Fever <b>today</b></TEXT></a>", "<TEXT> holds a tag"),
    "outside.xml": ('<!DOCTYPE a SYSTEM "a.dtd"><a><TEXT>Fever &e; today</TEXT></a>', "an unknown entity"),
    "deep.jsonl": ('{"a":' * 100_000, "nested too deeply"),
    "commas.csv": ("id,text\n1,Fever, cough\n", "3 cells under 2 columns"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_is_named_and_the_batch_goes_on(cli, name):
    content, cause = BROKEN[name]
    outcome = cli("dates", save(name, content), save("good.jsonl", JSONL))
    assert (outcome.status, results(outcome)[1:]) == (1, CLEAN)
    assert outcome.records[0]["error"].startswith(name)
    assert cause in outcome.records[0]["error"]
    assert outcome.records[0]["error"] in outcome.err


def test_the_lines_of_a_badly_quoted_note_do_not_pass_for_rows(cli):
    outcome = cli("dates", save("a.csv", 'id,text\n1,"He said "no" then.\nJane Roe,seen today\nbye"\n2,Fine.\n'))
    assert [(each["id"], bool(each["error"])) for each in outcome.records] == [("a-2", True), ("2", False)]
    assert "lines 2 to 4 were not read" in outcome.err


def test_a_repeated_id_is_named_and_both_notes_are_kept(cli):
    outcome = cli("dates", save("a.jsonl", JSONL), save("b.csv", table(rows=ROWS[1:])))
    assert (outcome.status, results(outcome)) == (0, [*CLEAN, CLEAN[1]])
    assert outcome.err == "warning: 2: an earlier note has the same id\n"


def test_nul_padding_is_not_binary(cli):
    assert results(cli("dates", save("a.txt", "Seen 2020-03-04.\0\0\n"))) == [
        ("a", "Seen 2020-03-04.\0\0\n", ["2020-03-04"])
    ]


def test_half_a_surrogate_pair_moves_no_offset(cli):
    (record,) = cli("dates", save("a.jsonl", '{"text": "\\ud83d Seen 2020-03-04."}')).records
    assert (record["text"][0], record["timexes"][0]["span"], len(record["warnings"])) == ("\ufffd", [7, 17], 1)


def test_limits_refuse_before_any_work(cli):
    with Path("huge.txt").open("wb") as stream:
        stream.truncate(100 * note_files.LARGEST_NOTE_FILE)  # Sparse, and far too large to have been read whole.
    long = json.dumps({"text": "x" * (requests.LONGEST_NOTE + 1)})
    huge, too_long, *rest = cli("dates", "huge.txt", save("a.jsonl", f"{long}\n{JSONL}")).records
    assert "larger than the limit of 32 MB" in huge["error"]
    assert ("the limit is 5,000,000" in too_long["error"], too_long["text"], len(rest)) == (True, "", 2)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.jsonl", '{"text": "', '"}\n{"text": "Fine."}'),
        ("a.csv", 'text\n"', '"\nFine.'),
        ("b.csv", "text\n", "\nFine."),
    ],
)
def test_the_rows_after_an_overlong_one_are_read(cli, name, before, after):
    too_long, fine = cli("dates", save(name, before + "x" * (LONGEST_LINE + 100_000) + after)).records
    assert ("longer than the limit" in too_long["error"], fine["text"]) == (True, "Fine.")


@pytest.mark.parametrize("entity", ['"aaaa"', 'SYSTEM "secret.txt"'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xml_entities_are_never_expanded(cli, entity, encoding):
    save("secret.txt", "aaaa")
    outcome = cli(
        "dates", save("a.xml", f"<!DOCTYPE a [<!ENTITY e {entity}>]><a><TEXT>&e;</TEXT></a>".encode(encoding))
    )
    assert (outcome.status, "declares entities" in outcome.err, "aaaa" in outcome.out) == (2, True, False)


def test_a_folder_s_litter_and_loops_are_left_alone(cli):
    Path("notes/annotations").mkdir(parents=True)
    Path("notes/loop").symlink_to(".")
    for name in ("a.txt", "_SUCCESS", ".a.txt", "~$a.txt", "annotations/A1_a.tsv"):
        save(f"notes/{name}", "Seen today.")
    assert [each["id"] for each in cli("dates", "notes").records] == ["a"]


def wrapped(text):
    lines = (textwrap.fill(line, 72, break_on_hyphens=False, break_long_words=False) for line in text.split("\n"))
    return "\n".join(lines)


@pytest.mark.parametrize("task", ["dates", "timeline"])
def test_typography_and_line_ends_change_no_result(cli, repository, task):
    texts = [read_markup(repository / f"data/sample/train/{name}.note").text for name in (1004, 1015, 1022)]

    def run(change):
        rows = "\n".join(json.dumps({"text": change(text)}) for text in texts)
        records = cli(task, save("a.jsonl", rows), "--model", "nearest-date").records
        mentions = [(each["text"], mention) for each in records for mention in (*each["timexes"], *each["events"])]
        assert all(text[slice(*mention["span"])] == mention["text"] for text, mention in mentions)
        return [mention | {"span": None, "text": [*filter(str.isalnum, mention["text"])]} for _, mention in mentions]

    clean = run(str)
    assert len(clean) > 30
    assert run(lambda text: wrapped(text).replace("\n", "\r\n")) == clean
    assert run(lambda text: text.translate({32: "\u00a0", 45: "\u2013", 39: "\u2019"})) == clean
