"""What a file is taken for, and what its notes are called."""

from pathlib import Path

import pytest

TEXTS = ["Fever today.", "Cough today."]
TABLES = {
    "commas": "id,text\n1,Fever today.\n2,Cough today.\n",
    "bars": "note_id|note_text\n1|Fever today.\n2|Cough today.\n",
    "title": "Export, ward 4\n\nid\ttext\n1\tFever today.\n2\tCough today.\n",
    "no id": "text,written\nFever today.,2020-03-04\nCough today.,2020-03-04\n",
    "unknown id": "key;text\n1;Fever today.\n2;Cough today.\n",
    "one column": "text\nFever today.\nCough today.\n",
    "jsonl": '{"text": "Fever today."}\n{"text": "Cough today."}\n',
    "json": '[\n {"text": "Fever today."},\n {"text": "Cough today."}\n]',
}


def save(name, content="Fever today."):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content)
    return name


def ids(outcome):
    return [record["id"] for record in outcome.records]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("name", ["a.txt", "a", "a.dat", "-"])
def test_a_table_is_known_by_its_content(cli, name, table):
    outcome = cli("dates", name if name == "-" else save(name, TABLES[table]), stdin=TABLES[table].encode())
    assert [record["text"] for record in outcome.records] == TEXTS


def test_a_psv_file_in_a_folder_is_read(cli):
    save("notes/a.psv", TABLES["bars"])
    assert ids(cli("dates", "notes")) == ["1", "2"]


@pytest.mark.parametrize(
    ("content", "flags", "missing"),
    [
        ("id,body\n1,Fever.\n2,Cough.\n", (), "text"),
        ("mrn\treport\n1\tFever.\n2\tCough.\n", (), "text"),
        ("key,body\n1,Fever.\n2,Cough.\n", ("--text-column", "bdy"), "bdy"),
        ("body\nFever.\nCough.\n", ("--text-column", "bdy"), "bdy"),
        (TABLES["commas"], ("--id-column", "di"), "di"),
    ],
)
def test_a_table_without_its_columns_is_refused_and_not_read_as_one_note(cli, content, flags, missing):
    for outcome in (cli("dates", save("a.txt", content), *flags), cli("dates", "-", *flags, stdin=content.encode())):
        assert (outcome.status, f"the header lacks `{missing}`" in outcome.err) == (2, True)


def test_among_other_files_a_mistyped_column_refuses_the_table_and_not_the_note(cli):
    save("notes/a.txt", "key,words\n1,Fever.\n2,Cough.\n")
    save("notes/b.txt", "Fever today.\nYours sincerely,\nDr Roe, Consultant")
    table, note = cli("dates", "notes", "--text-column", "wrds").records
    assert ("`wrds`" in table["error"], note["error"]) == (True, None)


@pytest.mark.parametrize(
    "note",
    [
        "Reach her by phone, text, or email\nShe has fever, cough, and pain",
        "Contact:\ttext\nPhone:\t555 0100\n",
        "Patient|DOB\nRoe|1950-01-02\n\nShe has a fever.\nPlan: rest.\n",
        "Test\tValue\nNa\t140\nK\t4.1\n",
        "Seen today.\nWell.\nNo pain.\nHome.\nPatient\tDOB\nRoe\t1950-01-02\n",
        "[Addendum] Fever today.",
    ],
)
def test_a_note_that_only_looks_like_a_table_stays_one(cli, note):
    assert [(record["text"], record["error"]) for record in cli("dates", save("a.txt", note)).records] == [(note, None)]


def test_files_of_one_name_get_ids_of_their_own(cli):
    files = [save(f"notes/{name}.txt") for name in ("p1/discharge", "p2/discharge", "top")]
    expected = ["p1/discharge", "p2/discharge", "top"]
    assert ids(cli("dates", "notes")) == ids(cli("dates", *files)) == expected
    assert ids(cli("dates", "notes/p1", "notes/p2")) == expected[:2]
    assert ids(cli("dates", files[0], files[2])) == ["discharge", "top"]


def test_earlier_outputs_in_the_folder_are_not_notes(cli):
    save("notes/a.txt", "Admitted 3/14/2020. Fever today.")
    run = ("timeline", "notes", "--model", "nearest-date")
    for name in ("jsonl", "json", "txt", "csv", "parquet", "flat.parquet", "fhir.json", "omop.csv", "html", "tsv"):
        assert cli(*run, "-o", f"notes/out.{name}").status == 0, name
        assert ids(cli(*run)) == ["a"], name
    assert cli("dates", "notes", "-o", "notes/dates.txt").status == 0
    for name in ("jsonl", "csv", "txt"):
        assert cli("query", "notes/out.jsonl", "fever", "started", "--at", "+9d", "-o", f"notes/q.{name}").status == 0
    assert cli(*run, "-o", "notes/out.csv").status == 0
    outcome = cli(*run)
    assert (ids(outcome), "passed over 14 files" in outcome.err) == (["a"], True)
