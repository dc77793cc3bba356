"""Patients whose episodes are written out, so that a test depends on no model and no merging."""

from dataclasses import replace
from datetime import datetime

from clintime.document.note import Code
from clintime.patients.patient import Encounter, Episode, Mention, Patient, Source
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, NOON, YEAR

ORIGIN = "2021-03-08T00:00"


def day(date, slack=0):
    """The whole of a day, and `slack` days on each side."""
    midnight = (datetime.fromisoformat(date) - datetime.fromisoformat(ORIGIN)).days * DAY
    return Bounded(midnight + NOON, midnight - slack * DAY, midnight + (slack + 1) * DAY - 1)


def episode(concept, start, end=None, kind="PROBLEM", mentions=(), **fields):
    start = day(start) if isinstance(start, str) else start
    end = day(end) if isinstance(end, str) else end or start.shifted(HOUR)
    if fields.get("open"):
        end = Bounded(end.mode + YEAR, end.mode, end.mode + 2 * YEAR)
    length = end.mode - start.mode
    mentions = mentions or (Mention("n", "E0", (0, 0), concept, (0, 0), "start"),)
    return Episode("", concept, kind, start, Bounded(length, 0, 2 * length), end, mentions, **{"stated": True} | fields)


def patient_with(*episodes, name="7", sources=(Source("n", "2024-01-01", None, ""),), **fields):  # noqa: B008
    numbered = (replace(each, id=f"P{number}") for number, each in enumerate(episodes, 1))
    return Patient(name, ORIGIN, sources, episodes=tuple(numbered), **fields)


SOURCES = (
    Source("101", "2021-03-08T22:15", "55", "😀 Appendectomy in 1985. Admitted with pneumonia. Zorbatinib 20 mg."),
    Source("102", "2021-03-15", "55", "Coumadin was started on 3/10. CT on 3/9. Zorbatinib was stopped on 3/12."),
    Source("103", "2023-06-02", "visit-b", "Still takes warfarin. A second pneumonia began on 5/30. <b>Well</b>."),
)


def told(note, words, role="start"):
    text = next(source.text for source in SOURCES if source.id == note)
    at = text.index(words)
    sentence = (text.rfind(". ", 0, at) + 2 if ". " in text[:at] else 0, text.index(".", at) + 1)
    return Mention(note, f"E{at}", (at, at + len(words)), words, sentence, role)


ADA = patient_with(
    episode("appendectomy", day("1985-07-01", 182), None, "TREATMENT", (told("101", "Appendectomy"),), operation=True),
    episode(
        "pneumonia",
        "2021-03-08",
        "2021-03-15",
        mentions=(told("101", "pneumonia"),),
        encounter="55",
        codes=(Code("http://hl7.org/fhir/sid/icd-10-cm", "J18.9"), Code("OMOP", "255848")),
    ),
    episode(
        "zorbatinib",
        "2021-03-08",
        "2021-03-12",
        "TREATMENT",
        (told("101", "Zorbatinib"), told("102", "Zorbatinib", "end")),
        stated=False,
        encounter="55",
    ),
    episode("computed tomography", "2021-03-09", None, "TEST", (told("102", "CT"),), encounter="55"),
    episode(
        "warfarin",
        "2021-03-10",
        "2023-06-02",
        "TREATMENT",
        (told("102", "Coumadin"), told("103", "warfarin", "ongoing")),
        open=True,
        encounter="55",
    ),
    episode("pneumonia", "2023-05-30", "2023-06-02", mentions=(told("103", "pneumonia"),), open=True),
    sources=SOURCES,
    encounters=(
        Encounter("55", "2021-03-08T20:00", "2021-03-15", ("101", "102"), "2021-03-08T20:00", "2021-03-15"),
        Encounter("visit-b", "2023-06-02", "2023-06-02", ("103",)),
    ),
    warnings=("notes 102 and 103 disagree on when P5 'warfarin' began",),
    born="1949-08-22",
)
