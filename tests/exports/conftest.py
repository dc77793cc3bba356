import io
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from clintime.cli.main import run
from clintime.document.note import Event, Note, Timex
from clintime.formats.markup.reader import read_markup
from clintime.formats.records import write_records
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, YEAR
from clintime.time.mode_only import ModeOnly

TEXT = (
    "Admitted 12/28/2019, discharged 01/03/2020. Asthma for years. Fever on POD#2, no rash, maybe sepsis. "
    "CT done; MRI not done. Heparin goes on. Transferred. Return if vomiting. Biopsy planned."
)


def span_of(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


def event(number, words, kind, start, length, slack=HOUR, polarity="POS", modality="FACTUAL", anchor=None):
    begins, lasts = Bounded(start, start - slack, start + slack), Bounded(length, length // 2, 2 * length)
    return Event(
        f"E{number}", span_of(words), words, kind, polarity, modality, anchor, begins, lasts, begins.plus(lasts)
    )


@pytest.fixture
def stay():
    timexes = (
        Timex("T0", span_of("12/28/2019"), "12/28/2019", "DATE", "2019-12-28", role="ADMISSION"),
        Timex("T1", span_of("01/03/2020"), "01/03/2020", "DATE", "2020-01-03", role="DISCHARGE"),
        Timex("T2", span_of("POD#2"), "POD#2", "DATE", "2019-12-31", "NA", "T0", "AFTER", "P3D", 0.97),
    )
    events = (
        event(0, "Asthma", "PROBLEM", -10 * YEAR, YEAR, slack=3 * YEAR),
        event(1, "Fever", "PROBLEM", 3 * DAY + 12 * HOUR, 12 * HOUR, anchor="T2"),
        event(2, "rash", "PROBLEM", 3 * DAY, DAY, polarity="NEG"),
        event(3, "sepsis", "PROBLEM", 3 * DAY, 30 * DAY, modality="POSSIBLE"),
        event(4, "CT", "TEST", 10 * HOUR, 20),
        event(5, "MRI", "TEST", DAY, 20, polarity="NEG"),
        event(6, "Heparin", "TREATMENT", DAY, 90 * DAY),
        event(7, "Transferred", "OCCURRENCE", 2 * DAY, 30),
        event(8, "vomiting", "PROBLEM", 9 * DAY, DAY, modality="HYPOTHETICAL"),
        event(9, "Biopsy", "TEST", 20 * DAY, 30, modality="PROPOSED"),
    )
    return Note("17", TEXT, "joint 1", "2019-12-28T00:00", "2019-12-28", "2020-01-03", None, timexes, events)


@pytest.fixture
def whose(stay):
    """One of each kind of event that is no fact of the patient's. An event's text says which it is."""
    kinds = {
        "own": {"subject": "PATIENT", "allergy": False},
        "relative's": {"subject": "OTHER"},
        "no relative's": {"subject": "OTHER", "polarity": "NEG"},
        "maybe a relative's": {"subject": "OTHER", "modality": "POSSIBLE"},
        "relative's operation": {"subject": "OTHER", "type": "TREATMENT"},
        "relative's allergen": {"subject": "OTHER", "allergy": True},
        "hepatitis": {"subject": "OTHER"},
        "in general": {"subject": "GENERAL"},
        "allergen": {"allergy": True, "type": "TREATMENT"},
        "maybe an allergen": {"allergy": True, "modality": "POSSIBLE"},
        "no allergen": {"allergy": True, "polarity": "NEG"},
        "not ruled out": {"polarity": "NEG", "modality": "POSSIBLE"},
    }
    text, events = stay.text + " ", []
    for number, (words, attributes) in enumerate(kinds.items()):
        text += "The donor had " * (words == "hepatitis")
        span = (len(text), len(text) + len(words))
        text += f"{words}. "
        events.append(replace(stay.events[1], id=f"E{number}", span=span, text=words, **attributes))
    return replace(stay, id="22", text=text, events=tuple(events), patient="P7", encounter="V9")


@pytest.fixture
def undated(stay):
    return replace(stay, id="18", origin=None, admitted=None, discharged=None, timexes=())


@pytest.fixture
def partial(stay):
    """As `dlstm` and `tl2atl` predict, with no times at all, and with times off the calendar."""
    first, second, third, fourth = stay.events[:4]
    events = (
        replace(first, start=None, end=None),
        replace(second, start=ModeOnly.at(60), duration=ModeOnly.at(30), end=ModeOnly.at(90)),
        Event(third.id, third.span, third.text),
        replace(fourth, start=Bounded(0, -3000 * YEAR, 0), end=Bounded(9000 * YEAR, 0, 9000 * YEAR)),
    )
    return replace(stay, id="19", events=events)


@pytest.fixture
def failed():
    return Note("20", "", error="20.txt: the note is empty")


@pytest.fixture
def hostile(stay):
    pieces = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", " \t=A1", 'a;=1,"b"', "-5", "]]>", "<EVENT id=&", "😀"]
    pieces += ["x\0y\x0c\x1b", "two\r\nlines\r", "\ud800\uffff", " ", "=" + "long " * 100]
    text, events = "", []
    for number, piece in enumerate(pieces):
        span = (len(text), len(text) + len(piece))
        events.append(replace(stay.events[1], id=f"E{number}", span=span, text=piece, anchor=None))
        text += piece + "\r\n"
    return replace(stay, id="=../a,b", text=text, timexes=(), events=tuple(events))


@pytest.fixture(scope="session")
def gold(repository):
    return [read_markup(path) for path in sorted((repository / "data/sample/dev").glob("*.note"))[:2]]


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Returns the exit status, standard output and standard error."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["clintime", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stopped:
            run()
        return stopped.value.code or 0, *capsys.readouterr()

    return call


@pytest.fixture
def export(command):
    """Saves the notes and converts them. Returns the output's path and standard error."""

    def call(notes, name, *flags):
        write_records(Path("saved.jsonl"), notes)
        status, _, said = command("export", "saved.jsonl", "-o", name, *flags)
        assert status == any(note.error for note in notes), said
        return Path(name), said

    return call
