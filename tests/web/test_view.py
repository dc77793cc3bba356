import io

import pytest

import clintime
from clintime.cli.tables import print_note
from clintime.document.note import ADMISSION, Event, Note, Timex
from clintime.formats.markup.reader import read_markup
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, YEAR
from clintime.web.view import note_view
from clintime.web.wording import bounded_point, length

DATED = Note("a", "Fever yesterday.", origin="2020-03-04T00:00", admitted="2020-03-04")


@pytest.mark.parametrize(
    ("value", "dated", "undated"),
    [
        (Bounded(570, 540, 600), "4 Mar 2020, 09:30", "day 0, 21:30"),
        (Bounded(-DAY, -2 * DAY, 0), "3 Mar 2020", "day −1"),
        (Bounded(-90 * DAY, -120 * DAY, -60 * DAY), "Dec 2019", "−3 months"),
        (Bounded(-10 * YEAR, -12 * YEAR, -8 * YEAR), "2010", "−10 years"),
        (Bounded(-3000 * YEAR, -3001 * YEAR, 0), "off the calendar", "−3000 years"),
    ],
)
def test_a_time_is_told_no_more_precisely_than_its_bounds(value, dated, undated):
    assert (bounded_point(value, DATED)[0], bounded_point(value, Note("b", "x"))[0]) == (dated, undated)


def test_lengths():
    told = [length(minutes) for minutes in (0, 1, 60, 90, DAY, 30 * 60, 10 * DAY, 28 * DAY, YEAR, 30 * YEAR)]
    assert told == [
        *("0 minutes", "1 minute", "1 hour", "90 minutes", "1 day", "30 hours"),
        *("10 days", "4 weeks", "1 year", "30 years"),
    ]


def test_a_withheld_date_is_not_drawn_from_its_anchor():
    timex = Timex("T0", (6, 15), "yesterday", "DATE", None, anchor=ADMISSION, relation="BEFORE", offset="P1D")
    [view] = note_view(Note(**vars(DATED) | {"timexes": (timex,)}))["timexes"]
    assert (view["start"], view["value"], view["step"]) == (None, None, "− 1 day")


def test_no_words_are_left_unfilled_in_the_development_notes(repository):
    for path in (repository / "data/sample/dev").glob("*.note"):
        view = note_view(read_markup(path))
        words = [str(found["value"] or "") + found["when"] for found in view["timexes"]]
        assert not [text for text in words if "None" in text or "1900" in text], path


def test_a_lone_surrogate_reaches_neither_pandas_nor_a_notebook():
    result = clintime.Result("a\ud800", "Fe\udc80ver", events=(Event("E0", (0, 6), "Fe\udc80ver"),))
    assert result.to_frame().loc[0, "text"] == "Fe\ufffdver"
    assert b"Fe?ver" in result._repr_html_().encode()


def test_the_table_is_in_order_of_time_and_takes_missing_components():
    events = (
        Event("E0", (0, 5), "unplaced", duration=Bounded(120, 60, 180)),
        Event("E1", (0, 5), "fever", "PROBLEM", "NEG", start=Bounded(570, 540, 600)),
        Event("E2", (0, 5), "asthma", "PROBLEM", start=Bounded(-10 * YEAR, -12 * YEAR, -8 * YEAR)),
    )
    print_note(Note(**vars(DATED) | {"events": events}), "timeline", stream := io.StringIO())
    assert [" ".join(line.split()) for line in stream.getvalue().splitlines() if line.strip()][3:] == [
        "2010 -2y +2y asthma problem",
        "2020-03-04 09:30 -30min +30min fever (negated) problem",
        "2h unplaced",
    ]


def test_what_the_patient_did_not_have_is_set_aside_even_with_no_text():
    attributes = [{}, {"subject": "OTHER"}, {"subject": "GENERAL"}, {"allergy": True}, {"polarity": "NEG"}]
    events = tuple(Event(f"E{at}", (at, at + 1), "", **values) for at, values in enumerate(attributes))
    reasons = [event["setAside"] for event in note_view(Note("a", "", events=events))["events"]]
    assert reasons == [None, "someone else's", "in general", "allergen", "absent"]
