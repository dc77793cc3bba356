import io
from dataclasses import replace
from pathlib import Path

import pytest

from clintime.cli.output_formats import FORMATS
from clintime.formats.records import to_line, write_records

EXPORTS = ["csv", "parquet", "flat-parquet", "i2b2", "tsv", "fhir", "omop"]


@pytest.mark.parametrize("task", ["dates", "timeline"])
def test_converting_gives_what_the_command_writes(command, task):
    Path("1.txt").write_text("Admission date: 12/28/2019\nAppendectomy on 12/29. She had fever on POD#2.")
    arguments = [task, "1.txt", *(["--model", "nearest-date"] if task == "timeline" else [])]
    assert command(*arguments, "-o", "saved.jsonl")[0] == 0
    for name in EXPORTS:
        direct, converted = (Path(stem + FORMATS[name].extensions[0]) for stem in ("direct", "converted"))
        statuses = command(*arguments, "-o", direct)[0], command("export", "saved.jsonl", "-o", converted)[0]
        if (task, name) == ("dates", "tsv"):
            assert (statuses, direct.exists(), converted.exists()) == ((2, 2), False, False)
        else:
            assert (statuses, direct.read_bytes()) == ((0, 0), converted.read_bytes())


@pytest.mark.parametrize("name", ["csv", "fhir", "omop"])
def test_a_note_is_written_before_the_next_is_read(name, stay):
    stream, sizes = io.StringIO(), []

    def notes():
        for number in range(3):
            sizes.append(stream.tell())
            yield replace(stay, id=str(number))

    FORMATS[name].load()(notes(), stream)
    assert sizes[0] < sizes[1] < sizes[2]


@pytest.mark.parametrize("name", ["i2b2", "tsv"])
def test_files_stay_in_their_folder_whatever_the_id(export, name, stay, failed, hostile):
    folder, said = export([failed, hostile, stay, stay], "out", "--format", name)
    assert sorted(path.stem for path in folder.iterdir()) == ["17", "17~2", "=.._a_b"]
    assert failed.error in said


def test_a_damaged_record_is_named_and_the_rest_are_written(command, stay):
    status, out, said = command("export", "-", "--format", "csv", stdin=f'{{"schema": 9}}\n{to_line(stay)}'.encode())
    assert (status, len(out.splitlines()), "standard input, line 1" in said) == (1, 1 + len(stay.mentions), True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.jsonl -o old.csv", "cannot be read"),
        ("failed.jsonl -o old.csv", "no note to export"),
        ("old.csv -o new.csv", "not one JSON record a line"),
        ("two.jsonl -o two.jsonl", "would be overwritten"),
        (". -o new.parquet", "put it elsewhere"),
        ("two.jsonl -o new.xml", "name a folder"),
        ("two.jsonl -o new.docx", "does not name a format"),
        ("two.jsonl -o old.csv/new.csv", "cannot be written"),
        ("two.jsonl -o old.csv --time-zone UTC", "is for the fhir format"),
        ("two.jsonl -o new.fhir.json --time-zone Mars/Olympus", "neither a zone"),
        ("two.jsonl -o new.fhir.json --time-zone +15:00", "neither a zone"),
        ("two.jsonl -o new.omop.csv --nlp-date today", "not a date"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(command, stay, failed, arguments, cause):
    write_records(Path("two.jsonl"), [stay, stay])
    write_records(Path("failed.jsonl"), [failed])
    Path("old.csv").write_text("kept")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, _, said = command("export", *arguments.split())
    assert (status, cause in said) == (2, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
