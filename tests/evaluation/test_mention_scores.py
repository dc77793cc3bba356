import pytest

from clintime.document.note import Event, Link, Note, Timex
from clintime.evaluation.anchors.agreed import score_agreed_anchors
from clintime.evaluation.labels.corpus_card import repeated_sentence_share
from clintime.evaluation.measures.bootstrap import share_with_interval
from clintime.evaluation.measures.closure import bounded_events
from clintime.evaluation.measures.mentions import score_timexes
from clintime.evaluation.reports.paper_tables import ANCHORING_TABLES, TIMELINE_TABLES
from clintime.evaluation.reports.papers import paper_report


def date(number, value=None, **fields):
    return Timex(f"T{number}", (10 * number, 10 * number + 5), "x", "DATE", value, **fields)


def test_days_are_right_wrong_or_empty():
    gold = Note("a", "", timexes=tuple(date(number, "2020-03-04", relative=True) for number in range(5)))
    guesses = (date(0, "2020-03-04T10:00"), date(1, "2020-03-05"), date(2), date(3, "2020-03"))
    scores = score_timexes([(Note("a", "", timexes=guesses), gold)], "sample")
    assert scores["relative_days"] == {"mentions": 5, "right": 0.2, "wrong": 0.2, "empty": 0.6}


def test_agreed_anchors_merge_the_notes_date_with_discharge_and_add_up_chains():
    def after(number, anchor, offset, **fields):
        return date(number, anchor=anchor, relation="AFTER", offset=offset, **fields)

    first = (
        after(0, "WRITTEN", "P1W"),
        after(1, "WRITTEN", "P8D"),
        after(2, "WRITTEN", "P2W"),
        after(3, "WRITTEN", "P1D"),
    )
    second = (after(0, "DISCHARGE", "P1W"), *first[1:3], after(3, "OPERATION", "P1D"))
    guesses = (
        after(0, "DISCHARGE", "P7D"),
        after(1, "T0", "P1D"),
        after(2, "DISCHARGE", "P1.5W", form="NOW UP TO P2W"),
    )
    pairs = [
        (Note("a", "", timexes=guesses), Note("a", "", timexes=own, meta={"kind": "discharge"}))
        for own in (first, second)
    ]
    scores = score_agreed_anchors(pairs)["discharge"]
    assert (scores["mentions"], scores["right"], scores["right_with_range_ends"]) == (3, pytest.approx(2 / 3), 1)


def test_the_bootstrap_resamples_notes_not_mentions():
    by_note = share_with_interval([[True] * 50, [False] * 50])
    mixed = share_with_interval([[True, False] * 25] * 2)
    assert (by_note["lower"], by_note["value"], by_note["upper"]) == (0, 0.5, 1)
    assert (mixed["lower"], mixed["upper"]) == (0.5, 0.5)
    assert share_with_interval([[]])["value"] is None


def test_an_event_is_bounded_only_from_both_sides():
    links = [("E0", "T0", "DURING"), ("E1", "E0", "AFTER"), ("E1", "T1", "BEFORE"), ("E2", "T1", "BEFORE")]
    note = Note(
        "a",
        "",
        timexes=(date(0, "2020-01-01"), date(1, "2020-02-01")),
        events=tuple(Event(f"E{number}", (0, 1), "x") for number in range(4)),
        links=tuple(Link(*link) for link in links),
    )
    assert bounded_events(note) == {"E0", "E1"}


def test_repeated_sentences_ignore_case_and_numbers():
    texts = [
        "She went home well on day 3. Short one.",
        "SHE WENT HOME WELL ON DAY 12. He stayed in the unit for longer.",
    ]
    assert repeated_sentence_share([Note("a", text) for text in texts]) == pytest.approx(2 / 3)


def test_every_table_has_as_many_cells_as_the_paper_prints():
    sizes = [sum(bool(cell.paper) for cell in table.cells) for table in (*TIMELINE_TABLES, *ANCHORING_TABLES)]
    assert sizes == [4, 54, 36, 106, 18, 15, 15, 8, 13, 10, 49, 49, 7, 30, 45, 20]


def test_the_report_prefers_real_labels_and_says_what_is_missing():
    def labels(documents):
        return {"labels": {"published": {"counts": {"documents": {"all": documents}}}}}

    report = paper_report({"sample": labels(7), "timeline-annotations": labels(169)}, "open")
    assert "| Documents, all | 169 | 169 |  | `timeline-annotations` |" in report
    assert "| Events, all | 12882 |  |  | needs the public timeline labels" in report
    assert "| 7 |  | `sample`; the paper's needs" in paper_report({"sample": labels(7)}, "default")
