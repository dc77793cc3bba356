import json
from base64 import b64decode
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from clintime.cli.output_formats import FORMATS
from clintime.exports.no_text import without_quotations, without_text, without_words_of
from clintime.formats.records import write_records
from tests.exports.test_fhir import valid, walk
from tests.exports.test_omop import loaded

SENTINEL = "zebrafish"
WITHOUT_TEXT = [name for name, row in FORMATS.items() if not row.needs_text]


def readable(path):
    if path.suffix == ".parquet":
        return str(pq.read_table(path).to_pylist())
    parts = walk(valid(path)) if path.name.endswith(".fhir.json") else ()
    attached = [b64decode(part["data"]).decode() for part in parts if isinstance(part, dict) and "data" in part]
    return " ".join([path.read_text(), *attached])


def output(name):
    return Path(f"out{FORMATS[name].extensions[0]}")


@pytest.mark.parametrize("name", WITHOUT_TEXT)
def test_export_leaves_every_word_out(export, whose, failed, name):
    marked = replace(
        whose,
        text=f"{SENTINEL} " * 100,
        timexes=tuple(replace(timex, text=SENTINEL) for timex in whose.timexes),
        events=tuple(replace(event, text=SENTINEL) for event in whose.events),
        warnings=(f"T0 {SENTINEL!r} is an impossible date",),
    )
    notes = [marked, replace(failed, text=SENTINEL, error=f"20: `admitted` is {SENTINEL!r}, which is no date")]
    notes = notes[:1] if name == "tsv" else notes
    assert name == "tsv" or SENTINEL in readable(export(notes, output(name))[0])
    path, said = export(notes, output(name), "--no-text")
    assert SENTINEL not in readable(path) + said
    assert name != "omop" or len(loaded(path)) == len(marked.mentions)


@pytest.mark.parametrize("name", WITHOUT_TEXT)
def test_timeline_leaves_every_word_out(command, name):
    text = f"Admission date: 12/28/2019\nSeen on 02/30/2020. The {SENTINEL} rash began yesterday."
    start = text.index(SENTINEL)
    event = {"span": [start, start + len(SENTINEL)], "text": SENTINEL, "comment": SENTINEL}
    Path("in.jsonl").write_text(json.dumps({"id": "1", "text": text, "events": [event]}))
    status, _, said = command("timeline", "in.jsonl", "--model", "nearest-date", "--no-text", "-o", output(name))
    written = readable(output(name)) + said
    assert (status, [words for words in (SENTINEL, "02/30", "12/28/2019") if words in written]) == (0, [])


def test_the_page_and_the_table_name_mentions_by_their_ids(export, stay):
    assert "T0 T1 E0 E1 T2 E2" in export([stay], "out.html", "--no-text")[0].read_text()
    assert "E2 (negated)" in export([stay], "out.txt", "--no-text")[0].read_text()


def test_xml_is_refused_by_name(command, stay):
    write_records(Path("full.jsonl"), [stay])
    write_records(Path("bare.jsonl"), [without_text(stay)])
    Path("a.txt").write_text("Seen today.")
    for arguments in ("export full.jsonl --no-text", "export bare.jsonl", "dates a.txt --no-text"):
        status, _, said = command(*arguments.split(), "-o", "out.xml")
        assert (status, "i2b2" in said, Path("out.xml").exists()) == (2, True, False)


@pytest.mark.parametrize("name", ["bare.jsonl", "bare.parquet"])
def test_records_with_no_text_give_the_same_answers_and_scores(command, export, stay, name):
    export([stay], name, "--no-text")
    assert command("export", name, "-o", "out.csv")[0] == 0
    asked = [command("query", path, "E1", "started", "--at", "+4d")[1] for path in (name, "saved.jsonl")]
    assert json.loads(asked[0])["probability"] == json.loads(asked[1])["probability"] > 0.9
    assert command("score", "saved.jsonl", name) == command("score", "saved.jsonl", "saved.jsonl")


def test_standard_error_never_quotes_the_note(command):
    Path("a.txt").write_text("Seen on 02/30/2020.")
    _, out, said = command("dates", "a.txt")
    assert ("impossible date" in said, "02/30" in said, "02/30" in out) == (True, False, True)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("the note's T1 'a b' isn't \"Ann's\"", "the note's T1 [text] isn't [text]"),
        ("T1 " + repr("both ' and \" fever") + " is odd", "T1 [text] is odd"),
        ("n1: ValueError: cannot parse fever", "n1: ValueError"),
    ],
)
def test_quotations_are_taken_out_of_a_message(message, expected):
    assert without_quotations(message) == expected


def test_an_error_still_names_what_is_not_from_the_note():
    assert without_words_of("Has fever.", "'fever' in column 'body'") == "[text] in column 'body'"
