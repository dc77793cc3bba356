from dataclasses import replace

from clintime.document.note import Event, Note
from clintime.evaluation.real_text.scores import score_labelled, score_start_hours
from clintime.evaluation.real_text.verdicts import judge
from clintime.formats.markup.reader import parse_markup
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY


def labelled(day_zero, body):
    note = parse_markup(
        f"format: 2\nkind: clinic\nspecialty: s\nvoice: v\nwriter: w\ndoc: {day_zero}\n---\n{body}", "a", "a"
    )
    return replace(note, meta=note.meta | {"source": "invented"})


GOLD = labelled(
    "?",
    "{cough|PROB stated at doc-3d to soon} {gout|PROB at past to lifelong} {x-ray|TEST at doc for minutes} "
    "{fever|PROB neg at doc for hour} {stroke|PROB other} Lee",
)


def test_each_measure_counts_the_events_that_it_is_about():
    predicted = labelled(
        "?",
        "{cough|PROB at doc-4d@23 for day} {gout|PROB at doc-1y to lifelong} {x-ray|TEST at doc@1 for weeks} "
        "{fever|PROB at doc for hour} stroke {Lee|OCC at doc for hour}",
    )
    verdicts = judge(predicted, GOLD)
    assert verdicts["precision"] == [True, True, True, True, False]
    assert verdicts["recall_of_facts"] == [True] * 3
    assert (verdicts["non_facts_as_facts"], verdicts["negation_recall"]) == ([True, False], [False])
    assert (verdicts["right_stated_starts"], verdicts["right_estimated_starts"]) == ([False], [True, True])
    assert verdicts["going_on_at_day_zero"] == [False, True, True]
    assert verdicts["short_events_kept_short"] == [False]


def test_a_guessed_day_zero_is_not_held_against_dated_events_nor_the_reverse():
    body = "{Stent|TREAT stated at d for hour} {3 May 2015|DATE:d 2015-05-03} {exam|TEST at doc for minutes}"
    verdicts = judge(labelled("? 2019-01-01", body), labelled("? 2016-07-15", body))
    assert verdicts["right_starts"] == [True, True]


def test_a_wrong_day_zero_counts_where_the_text_dates_it():
    body = "{exam|TEST at doc for minutes}"
    assert judge(labelled("2016-07-17", body), labelled("2016-07-15", body))["right_starts"] == [False]


def test_labels_agree_with_themselves():
    scores = score_labelled([(GOLD, GOLD)])["invented"]
    assert scores["right_starts"] == {"value": 1.0, "lower": 1.0, "upper": 1.0, "count": 3}
    assert (scores["non_facts_as_facts"]["value"], scores["median_start_width_ratio"]) == (0.0, 1.0)


def test_start_hours_count_from_the_admission_and_only_for_phrases_that_were_found():
    def at(name, span, minute):
        return Event(name, span, "", start=Bounded(minute, minute, minute))

    gold = Note("a", "", events=(at("E0", (0, 5), 0), at("E1", (6, 9), 10 * DAY), at("E2", (10, 12), DAY)))
    events = (at("x", (0, 3), DAY + DAY // 2), at("y", (6, 9), 20 * DAY))
    scores = score_start_hours([(Note("a", "", origin="2020-01-01T00:00", admitted="2020-01-01", events=events), gold)])
    assert (scores["found"]["value"], scores["right_starts"]["value"], scores["concordance"]) == (2 / 3, 0.5, 1.0)
