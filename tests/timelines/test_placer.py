"""What holds for every shipped timeline model: one analysis, brought events kept, and clock times obeyed."""

from dataclasses import replace
from functools import cache

import pytest

import clintime
from clintime.dates.find import find_dates
from clintime.dates.params import DatesParams
from clintime.document.document import Document
from clintime.document.layout import Layout
from clintime.document.note import Event, Note
from clintime.model_store.lookup import find_models
from clintime.model_store.registry import load_placer
from clintime.time.minutes import DAY, HOUR, NOON
from clintime.timelines.positions import positions

MODELS = ["joint", "nearest-date", "constant"]
STAY = {"admitted": "2020-03-02", "discharged": "2020-03-06"}
COURSE = (
    "HISTORY: She presented with a two-hour history of chest pain.\n\n"
    "HOSPITAL COURSE: On admission she was given aspirin. An ECG was obtained. "
    "Heparin was started 2 hours after admission. She underwent bypass surgery on 3/4. On POD 1 she had a fever. "
    "At the time of discharge a chest film was obtained."
)


@cache
def placer(model):
    return load_placer(find_models(model), None, "cpu")


def dated(text, **fields):
    document = Document(Note("n", text, **fields))
    return find_dates(document, DatesParams()), document


def event_at(text, words, **fields):
    return Event(words, (text.index(words), text.index(words) + len(words)), words, **fields)


def starts(model, text, *words, **fields):
    events = [event_at(text, phrase) for phrase in words]
    return [event.start for event in placer(model).place(*dated(text, **fields), events).events]


@pytest.mark.parametrize("model", MODELS)
def test_a_note_is_laid_out_once(model, monkeypatch):
    pipeline, texts, lay_out = clintime.load(model), [], Layout.__init__
    monkeypatch.setattr(Layout, "__init__", lambda self, text: texts.append(text) or lay_out(self, text))
    assert pipeline.timeline(COURSE).events
    assert texts.count(COURSE) == 1


@pytest.mark.parametrize("model", MODELS)
def test_brought_events_get_times_and_keep_all_else(model):
    attributes = {"type": "Drug", "polarity": "NEG", "modality": "POSSIBLE", "subject": "OTHER", "allergy": True}
    attributes["extra"] = {"code": ["A1", 2]}
    brought = [event_at(COURSE, words, **attributes) for words in ("fever", "bypass surgery", "she was given aspirin")]
    placed = placer(model).place(*dated(COURSE, **STAY), brought).events
    assert all(event.timing for event in placed)
    assert [replace(event.timed(None), anchor=None, stated=None) for event in placed] == brought


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("hour", [2, 23])
def test_what_is_done_on_admission_starts_at_its_clock_time(model, hour):
    admitted = hour * HOUR + 30
    for start in starts(model, COURSE, "aspirin", "An ECG", **STAY, admitted_time=f"{hour:02}:30"):
        assert admitted <= start.mode <= admitted + 5
        assert start.is_ordered


@pytest.mark.parametrize("model", MODELS[:2])
def test_hours_count_from_the_clock_time_and_the_discharge_has_its_own(model):
    clocks = {"admitted_time": "19:30", "discharged_time": "08:15"}
    heparin, film = starts(model, COURSE, "Heparin", "a chest film", **STAY, **clocks)
    assert heparin.mode == pytest.approx(21 * HOUR + 30, abs=15)
    assert film.mode == pytest.approx(4 * DAY + 8 * HOUR + 15, abs=5)


def test_a_history_of_hours_counts_back_across_midnight():
    (pain,) = starts("joint", COURSE, "chest pain", **STAY, admitted_time="01:00")
    assert (pain.mode, pain.is_ordered) == (-HOUR, True)


@pytest.mark.parametrize("model", MODELS[:2])
def test_what_was_done_today_does_not_follow_the_note(model):
    text = "Progress note. A chest film was obtained today."
    (film,) = starts(model, text, "A chest film", written="2020-03-04", written_time="07:00")
    assert 0 <= film.mode <= 7 * HOUR


def test_a_stated_admission_time_counts_and_leaves_that_morning_before_it():
    text = (
        "Admission date: 3/2/2020 23:30\n\nHPI: He fell this morning.\n\n"
        "HOSPITAL COURSE: He was admitted to orthopedics. Morphine was given at 23:45."
    )
    fell, admitted, morphine = starts("joint", text, "fell", "admitted", "Morphine")
    assert fell.mode < NOON
    assert admitted.mode == pytest.approx(DAY - 30, abs=1)
    assert morphine.mode == DAY - 15


@pytest.mark.parametrize("hour", [2, 8, 14])
def test_the_admission_and_the_discharge_themselves_lie_at_their_stated_times(hour):
    text = (
        f"Admission Date: 2020-03-14 {hour:02}:15\nDischarge Date: 2020-03-18 11:00\n\n"
        "HOSPITAL COURSE: The patient presented with fever and was admitted to the ward. "
        "Ceftriaxone was given. She improved and was discharged home."
    )
    *_, admitted, drug, discharged = starts("joint", text, "presented", "admitted", "Ceftriaxone", "discharged")
    assert admitted.mode == pytest.approx(hour * HOUR + 15, abs=1)
    assert drug.mode > admitted.mode
    assert discharged.mode == pytest.approx(4 * DAY + 11 * HOUR, abs=1)


def test_clock_times_move_their_own_days_and_no_other():
    note, _ = dated("Seen on 3/2/2020, on 3/4/2020 and at the time of discharge.", **STAY)
    timed = replace(note, admitted_time="23:30", discharged_time="08:15")
    assert [positions(note)[timex.id].mode for timex in note.timexes] == [NOON, 2 * DAY + NOON, 4 * DAY + NOON]
    assert [positions(timed)[timex.id].mode for timex in note.timexes] == [DAY - 30, 2 * DAY + NOON, 4 * DAY + 495]
