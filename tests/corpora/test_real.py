import json
from collections import Counter

import pytest
from typer.testing import CliRunner

from clintime.cli.labels import app
from clintime.corpora.real import SECOND, Texts, read_real
from clintime.corpora.splits import of_split
from clintime.formats.markup.reader import parse_markup
from clintime.problems import InputError
from clintime.time.minutes import DAY, YEAR

TEXT = (
    "Girl of 4 seen {today}.\nPain 3/7, no back pain or pain.\nFH: asthma | eczema.\nAllergy: penicillin.\nPMH: croup."
)
LISTING = """kind: clinic
specialty: general
writer: w
age: 4y
doc: ?
---
1 | seen | OCC index stated at doc for minutes
2 | Pain | PROB stated at doc-3d to soon
| 3/7 | DUR P3D
| pain #2 | PROB neg at doc for hour
3 | asthma | PROB other
4 | penicillin | TREAT allergy
5 | croup | PROB at doc-1y~15y/1y for days
"""
NAME = "primock57-visit"


@pytest.fixture
def labels(tmp_path, monkeypatch):
    """Runs `clintime labels` beside a source of one invented note."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CLINTIME_MIRROR", raising=False)
    (tmp_path / "data/raw/primock57/notes").mkdir(parents=True)
    (tmp_path / "data/raw/primock57/notes/visit.json").write_text(json.dumps({"note": TEXT}))
    (tmp_path / f"{NAME}.list").write_text(LISTING)
    return lambda *words: CliRunner().invoke(app, list(map(str, words)))


def stored(folder):
    (path,) = (folder / "data/real").rglob("*.labels")
    return path


def read(folder):
    (note,) = read_real(folder / "data/real", Texts(folder / "data/raw"))
    return note


def test_a_listing_is_stored_without_its_text_and_joined_again(labels, tmp_path):
    assert "2 Pain 3/7, no back pain or pain." in labels("sentences", NAME).stdout
    assert labels("save", f"{NAME}.list").exit_code == 0
    assert not any(word in stored(tmp_path).read_text() for word in ("ain", "asthma", "penicillin", "croup"))
    note = read(tmp_path)
    seen, pain, denied, asthma, penicillin, croup = note.events
    assert denied.span[0] == TEXT.rindex("pain")
    assert [event.is_fact for event in note.events] == [True, True, False, False, False, True]
    assert (asthma.subject, asthma.start, penicillin.allergy) == ("OTHER", None, True)
    assert (pain.stated, pain.start.mode, croup.stated) == (True, -3 * DAY, False)
    assert note.meta["index_event"] == seen.id
    assert -6 * YEAR < croup.start.lower < -4 * YEAR


def test_labels_are_shown_inline_and_can_be_corrected_there(labels, tmp_path):
    labels("save", f"{NAME}.list")
    inline = labels("show", stored(tmp_path)).stdout
    assert parse_markup(inline, NAME, NAME).events == read(tmp_path).events
    (tmp_path / f"{NAME}.note").write_text(inline.replace("{asthma|PROB other}", "{asthma|PROB other neg}"))
    assert labels("save", f"{NAME}.note").exit_code == 0
    assert read(tmp_path).events[3].polarity == "NEG"
    (tmp_path / f"{NAME}.note").write_text(inline.replace("Girl", "Boy"))
    assert "change only the labels" in labels("save", f"{NAME}.note").output


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("3 | asthma", "3 | asth", "line 11: 'asth' is not in sentence 3"),
        ("5 | croup", "9 | croup", "line 13: the note has sentences 1 to 5"),
        ("doc-1y~15y/1y", "doc-9y", "before the patient was conceived"),
        ("PROB other", "PROB", "expected `at POINT"),
        ("PROB stated", "PROB index stated", "only one event"),
    ],
)
def test_a_faulty_listing_is_not_stored(labels, tmp_path, old, new, fault):
    (tmp_path / f"{NAME}.list").write_text(LISTING.replace(old, new))
    result = labels("save", f"{NAME}.list")
    assert (result.exit_code, (tmp_path / "data/real").exists()) == (1, False)
    assert fault in result.output


def test_a_text_that_differs_from_the_labelled_one_is_an_error(labels, tmp_path):
    labels("save", f"{NAME}.list")
    (tmp_path / "data/raw/primock57/notes/visit.json").write_text(json.dumps({"note": f" {TEXT}"}))
    with pytest.raises(InputError, match=rf"{NAME}\.labels: the text from primock57 has another checksum"):
        read(tmp_path)


def test_a_note_cannot_be_moved_to_another_split(labels, tmp_path):
    labels("save", f"{NAME}.list")
    path = stored(tmp_path)
    path.parent.rename(path.parent.with_name("dev" if path.parent.name == "train" else "train"))
    with pytest.raises(InputError, match=f"belongs in {path.parent.name}/"):
        read(tmp_path)


def test_the_first_markup_says_nothing_of_subjects_and_keeps_its_names():
    header = "format: 1\nkind: clinic\nspecialty: s\nvoice: v\nwriter: w\ndoc: 2020-01-02\n---\n"
    note = parse_markup(header + "{fall|OCC:other at doc for moment} {cut|PROB at other for days}", "a", "a")
    assert [(event.subject, event.stated, event.anchor) for event in note.events][1] == (None, None, "E0")


def test_the_corpus_joins_to_the_real_texts(repository, mirror):
    texts = Texts(mirror)
    notes = read_real(repository / "data/real", texts)
    sources = Counter(note.meta["source"] for note in notes)
    assert (sources["mtsamples"], sources["primock57"]) == (286, 57)
    assert sources["e3c"] >= 400 and sources["aci-bench"] >= 60
    assert sum(len(note.events) for note in notes) >= 40_000
    test, others = ({note.meta["writer"] for note in of_split(notes, *part)} for part in (["test"], ["train", "dev"]))
    assert not test & others
    first = {note.id: note.meta["writer"] for note in of_split(notes, "train", "dev")}
    second = read_real(repository / "data/real", texts, (SECOND,))
    assert len(second) == 40
    assert all(first[note.id] != note.meta["writer"] for note in second)
