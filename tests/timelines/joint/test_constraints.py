"""What holds whatever the network says: ages, birth, death, and doubt that widens the bounds."""

from dataclasses import replace

import numpy as np
import pytest

import clintime
from clintime.dates.find import find_dates
from clintime.dates.params import DatesParams
from clintime.document.document import Document
from clintime.document.note import Event, Note
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, MONTH, WEEK, YEAR
from clintime.timelines.joint.decoding.attributes import best_attributes
from clintime.timelines.joint.decoding.life import ended_by_death
from clintime.timelines.joint.features.ages import Ages
from clintime.timelines.joint.features.tags import ATTRIBUTES
from clintime.timelines.joint.model import Joint
from clintime.weights import SHIPPED


@pytest.fixture(scope="module")
def pipeline():
    return clintime.load()


def ages(text):
    document = Document(Note("n", text))
    return Ages(document.note, document.layout.folded)


def placed(pipeline, text, words, **row):
    return pipeline.timeline(text, events=[(text.index(words), text.index(words) + len(words))], **row).events[0]


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("A thirty two year old man.", 32 * YEAR),
        ("HPI: 77M with dyspnea.", 77 * YEAR),
        ("She has a 2-year-old. 31 y/o F.", 31 * YEAR),
        ("Mother died at age 50. She is 40 years old.", 40 * YEAR),
        ("This 6-week-old boy vomits.", 6 * WEEK),
        ("This is a term newborn, born to a 29-year-old G2.", WEEK),
        ("Temp 99 F. Foley 16 F.", None),
        ("The pain is 3 days old.", None),
        ("Noted a 2-week-old wound on the leg that is red and swollen.", None),
        ("She delivered an infant.", None),
    ],
)
def test_only_the_patients_own_age_is_read(text, minutes):
    assert ages(text).minutes == minutes


def test_a_story_that_outgrows_its_first_age_keeps_its_early_events():
    assert ages("A 2-month-old girl had fits. At the age of 6 years she was admitted.").earliest_birth < -6 * YEAR


@pytest.mark.parametrize("words", ["eczema", "hernia repair", "vitamin D"])
def test_nothing_starts_before_a_birth_that_is_given_or_follows_from_the_age(pipeline, words):
    text = "Past medical history: eczema, hernia repair.\nHome medications: vitamin D."
    assert placed(pipeline, text, words, written="2024-03-06", born="2024-02-01").start.lower >= -34 * DAY
    assert placed(pipeline, f"A 3-month-old boy.\n{text}", words, written="2024-03-06").start.lower >= -5 * MONTH


def test_what_began_before_a_death_ends_with_it():
    def event(text, words, start, length):
        span = text.index(words), text.index(words) + len(words)
        times = (Bounded(value, value - value // 4, value + value // 4) for value in (start, length, start + length))
        return Event(words, span, words, None, None, None, None, *times)

    text = "diabetes. he died. autopsy."
    events = [
        event(text, "diabetes", 0, 9 * YEAR),
        event(text, "died", 8 * DAY, 1),
        event(text, "autopsy", 12 * DAY, 99),
    ]
    diabetes, *others = ended_by_death(events, text)
    assert (diabetes.end.mode, diabetes.end.upper, diabetes.duration.is_ordered) == (8 * DAY, 10 * DAY, True)
    assert others[1] == events[2]
    assert ended_by_death([events[0], replace(events[1], subject="OTHER")], text)[0] == events[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Sertraline was discontinued on 3/1.", "Sertraline"),
        ("Aspirin, metformin and digoxin were stopped 5 days ago.", "Aspirin"),
        ("She stopped taking her lithium on March 1.", "lithium"),
        ("The rash resolved 3/1/24.", "The rash"),
    ],
)
def test_what_is_said_to_stop_on_a_date_ends_there_and_began_before(pipeline, text, words):
    event = placed(pipeline, text, words, written="2024-03-06")
    assert event.start.mode // DAY < event.end.mode // DAY == -5


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Home medications: insulin, started 3/1.\nApixaban was restarted on 3/1.", "Apixaban"),
        ("He has had hypertension since March 1.", "hypertension"),
        ("She gives a 5-day history of diabetes.", "diabetes"),
    ],
)
def test_what_is_said_to_start_on_a_date_does_so_whatever_is_usual(pipeline, text, words):
    assert placed(pipeline, text, words, written="2024-03-06").start.mode // DAY == -5


@pytest.mark.parametrize("words", ["63-year-old", "woman", "A 63-year-old Indian woman"])
def test_the_patients_age_and_sex_are_those_of_day_zero(pipeline, words):
    text = "A 63-year-old Indian woman with a long history of diabetes presented with fever."
    assert placed(pipeline, text, words, admitted="2024-03-06").start.mode // DAY == 0


@pytest.mark.parametrize("words", ["Hypertension", "hypothyroidism", "type 2 diabetes"])
def test_an_illness_of_decades_does_not_end_with_the_stay(pipeline, words):
    text = "PAST MEDICAL HISTORY: Hypertension for 30 years, hypothyroidism, type 2 diabetes since 1990."
    assert placed(pipeline, text, words, admitted="2024-03-01", discharged="2024-03-06").end.mode > YEAR


def test_a_stop_on_the_day_of_the_start_keeps_both(pipeline):
    text = "Heparin was started today. She bled, and heparin was stopped today."
    event = placed(pipeline, text, "heparin", written="2024-03-06")
    assert event.end.mode // DAY == 0


def test_doubt_about_a_date_widens_the_bounds_of_what_lies_on_it():
    text = "Admitted 3/2/2020. On 3/20 a chest film was obtained."
    document, model = Document(Note("n", text)), Joint.load(SHIPPED / "joint")
    dated = find_dates(document, DatesParams())

    def start(confidence):
        note = replace(dated, timexes=(dated.timexes[0], replace(dated.timexes[1], confidence=confidence)))
        return next(event.start for event in model.find_and_place(note, document).events if "film" in event.text)

    assert start(1.0).mode // DAY == start(0.4).mode // DAY == 18
    assert start(0.4).width > 5 * DAY + start(1.0).width


def test_a_year_in_an_undated_note_is_placed_with_the_doubt_about_day_zero(pipeline):
    text = "He has a cough. He had an appendectomy in 1998."
    guessed, known = (placed(pipeline, text, "an appendectomy", **row) for row in ({}, {"written": "2010-07-01"}))
    assert guessed.start.mode < 0
    assert guessed.start.width > 2 * YEAR > known.start.width


def test_an_unlikely_denial_makes_an_event_possible_and_not_denied():
    scores = {"polarity": [0.7, 0.3], "modality": [0.98, 0.01, 0.01], "subject": [0.99, 0.01], "allergy": [0.99, 0.01]}
    best = best_attributes({name: np.log([own]) for name, own in scores.items()})
    assert [ATTRIBUTES[name][best[name][0]] for name in ("polarity", "modality")] == ["POS", "POSSIBLE"]


def test_an_event_that_is_not_surely_a_fact_gets_the_likeliest_reason():
    scores = {
        "polarity": [[0.99, 0.01], [0.85, 0.15]],
        "modality": [[0.95, 0.01, 0.04], [0.55, 0.05, 0.4]],
        "subject": [[0.99, 0.01], [0.9, 0.1]],
        "allergy": [[0.99, 0.01], [0.99, 0.01]],
    }
    best = best_attributes({name: np.log(own) for name, own in scores.items()})
    assert np.stack(list(best.values()), axis=1).tolist() == [[0, 0, 0, 0], [0, 2, 0, 0]]
