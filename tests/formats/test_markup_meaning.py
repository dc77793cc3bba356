import re

import pytest

from clintime.formats.markup.reader import parse_markup, read_markup
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, WEEK, YEAR, format_minutes

HEADER = "format: 1\nkind: discharge\nspecialty: s\nvoice: v\nwriter: w\n"
DATES = "adm: 2019-03-04\ndis: 2019-03-08\n"


def parse(body, dates=DATES):
    return parse_markup(f"{HEADER}{dates}---\n{body}", "n", "n.note")


def hours(mode, lower, upper):
    return Bounded(round(mode * HOUR), round(lower * HOUR), round(upper * HOUR))


@pytest.fixture(scope="module")
def example(repository):
    page = (repository / "docs/markup.md").read_text(encoding="utf-8")
    return parse_markup(re.search(r"```text\n(.*?)```", page, re.DOTALL)[1], "example", "markup.md")


def test_the_documented_example_has_its_dates_and_plain_text(example):
    assert (example.admitted, example.discharged, example.origin) == ("2019-12-28", "2020-01-03", "2019-12-28T00:00")
    assert example.meta == {
        "kind": "discharge",
        "specialty": "surgical",
        "voice": "dictated",
        "writer": "w1",
        "day_zero": "720",
        "day_zero_date": "2019-12-28",
        "index_event": "E0",
    }
    assert example.text.startswith("Admitted: 12/28/2019\nDischarged: 01/03/2020\n")
    assert all(example.text[slice(*one.span)] == one.text for one in (*example.events, *example.timexes))


def test_the_documented_examples_expressions(example):
    assert [(t.text, t.type, t.value, t.anchor, t.relation, t.offset) for t in example.timexes] == [
        ("12/28/2019", "DATE", "2019-12-28", None, None, None),
        ("01/03/2020", "DATE", "2020-01-03", None, None, None),
        ("three days", "DATE", "2019-12-25", "ADMISSION", "BEFORE", "P3D"),
        ("12/29", "DATE", "2019-12-29", "ADMISSION", "AFTER", None),
        ("POD#2", "DATE", "2019-12-31", "E6", "AFTER", "P2D"),
        ("21:30", "TIME", "2019-12-31T21:30", "T4", "EQUAL", "P0D"),
        ("the next morning", "DATE", "2020-01-01", "T4", "AFTER", "P1D"),
        ("twice daily", "FREQUENCY", "RPT12H", None, None, None),
        ("five days", "DURATION", "P5D", None, None, None),
        ("two weeks", "DATE", "2020-01-17", "DISCHARGE", "AFTER", "P2W"),
    ]


def test_the_documented_examples_events(example):
    events = {event.text: event for event in example.events}
    assert {text: format_minutes(example.zero + event.start.mode) for text, event in events.items()} == {
        "Admitted": "2019-12-28T15:00",
        "Discharged": "2020-01-03T13:00",
        "gout": "2014-12-28T12:00",
        "reported": "2019-12-28T15:00",
        "abdominal pain": "2019-12-25T12:00",
        "fever": "2019-12-25T12:00",
        "Sigmoid colectomy": "2019-12-29T10:00",
        "vomited": "2019-12-31T21:30",
        "a film": "2020-01-01T09:00",
        "showed": "2020-01-01T09:00",
        "ileus": "2020-01-01T09:00",
        "cefalexin": "2020-01-03T18:00",
        "return": "2020-01-17T12:00",
    }
    assert (events["abdominal pain"].end, events["fever"].inferred) == (events["Sigmoid colectomy"].start, "duration")
    assert (events["fever"].polarity, events["return"].modality, events["a film"].type) == ("NEG", "PROPOSED", "TEST")
    assert (events["ileus"].start.left, events["ileus"].start.right) == (DAY + 5 * HOUR, 3 * HOUR)
    assert [events[text].stated for text in ("a film", "showed", "ileus")] == [True, True, False]
    assert events["cefalexin"].duration == Bounded(5 * DAY, 4 * DAY, 6 * DAY)


@pytest.mark.parametrize(
    ("point", "expected"),
    [
        ("adm", Bounded(720, 0, 1439)),
        ("2019-03-05", Bounded(720, 0, 1439).shifted(DAY)),
        ("adm-3w", Bounded(720, -WEEK // 2, 1439 + WEEK // 2).shifted(-3 * WEEK)),
        ("adm@14", hours(14, 8, 20)),
        ("adm@2", hours(2, 0, 8)),
        ("adm@14:30", hours(14.5, 14.25, 14.75)),
        ("adm@morning", hours(9, 4, 12)),
        ("adm@night", Bounded(1439, 20 * HOUR, 30 * HOUR)),
        ("adm~2d/6h", hours(12, -36, 18)),
        ("op+2h", hours(12, 9, 15)),
        ("op.end", hours(13, 10.75, 14.25)),
        ("op+1d", Bounded(720, 0, 1439).shifted(DAY)),
        ("stay", Bounded(60 * HOUR, 0, 5 * DAY - 1)),
        ("recent", Bounded(0, -8 * WEEK, 12 * DAY).shifted(720 - 2 * WEEK)),
        ("soon", Bounded(0, -12 * DAY, 6 * WEEK).shifted(720 + 18 * DAY)),
    ],
)
def test_points(point, expected):
    note = parse(f"{{x|PROB at {point} for hour}} {{y|TREAT:op at adm@10:00 for 3h(1h..4h)}}")
    assert note.events[0].start == expected


@pytest.mark.parametrize(
    ("length", "expected"),
    [
        ("4h", hours(4, 2, 8)),
        ("5h!", hours(5, 4, 6)),
        ("3d(1d..2w)", Bounded(3 * DAY, DAY, 2 * WEEK)),
        ("1m", Bounded(1, 1, 2)),
        ("years", Bounded(5 * YEAR, YEAR, 20 * YEAR)),
    ],
)
def test_lengths(length, expected):
    (event,) = parse(f"{{x|PROB for {length} to dis}}").events
    assert (event.duration, event.inferred) == (expected, "start")


@pytest.mark.parametrize(
    ("label", "kind", "value"),
    [
        ("DATE adm-2y", "DATE", "2017"),
        ("DATE dis+1mo", "DATE", "2019-04"),
        ("TIME adm+48h", "DATE", "2019-03-06"),
        ("DATE adm@16:00", "TIME", "2019-03-04T16:00"),
        ("DATE ?", "DATE", None),
        ("DATE ? adm+2d", "DATE", None),
        ("DUR P3W APPROX", "DURATION", "P3W"),
        ("FREQ R3", "FREQUENCY", "R3"),
    ],
)
def test_expressions(label, kind, value):
    (timex,) = parse(f"{{then|{label}}}").timexes
    assert (timex.type, timex.value) == (kind, value)


def test_like_copies_the_times_of_a_later_event_but_not_its_polarity():
    first, second = parse("{x|PROB like b} {y|TEST:b neg at adm for hour}").events
    assert (first.timing, first.polarity, second.polarity) == (second.timing, "POS", "NEG")


def test_an_undated_note_counts_from_presentation_and_has_no_values():
    note = parse("{x|OCC at adm for hour} {yesterday|DATE adm-1d}", "adm: ?\n")
    assert (note.origin, note.events[0].start.mode, note.timexes[0].value) == (None, 0, None)
    assert note.timexes[0].offset == "P1D"


def test_an_estimate_places_events_but_gives_no_values():
    note = parse("{x|OCC at dis for hour} {then|DATE dis+1d}", "adm: 2019-03-04\ndis: ? adm+4d\n")
    assert (note.discharged, note.events[0].start.mode, note.timexes[0].value) == (None, 4 * DAY + 720, None)


def test_an_expression_gets_a_value_only_from_an_event_pinned_to_one_day():
    note = parse("{x|TREAT:op at stay for hour} {POD 1|DATE op+1d}")
    assert (note.timexes[0].anchor, note.timexes[0].value) == ("E0", None)


def test_escapes():
    note = parse(r"\{a\} {b\|c|PROB at adm for hour}")
    assert (note.text, note.events[0].span) == ("{a} b|c", (4, 7))


def test_a_file_from_windows_reads_alike(tmp_path):
    body = "a\n{x|PROB at adm for hour}\n"
    (tmp_path / "n.note").write_text(f"{HEADER}{DATES}---\n{body}", encoding="utf-8-sig", newline="\r\n")
    assert read_markup(tmp_path / "n.note") == parse(body)


def test_version_2_keeps_an_uncertain_day_uncertain_and_lets_an_end_count_from_its_own_start():
    body = (
        "{drip|TREAT:iv at adm+5d<2d>3d to stop} {two days later|DATE:stop iv+2d} "
        "{that evening|DATE:eve stop END} {fall|OCC at eve for moment}"
    )
    drip, fall = parse_markup(HEADER.replace("format: 1", "format: 2") + "adm: ?\n---\n" + body, "a", "a").events
    assert (drip.start.mode, drip.end.mode, fall.start.mode) == (5 * DAY, 7 * DAY, 7 * DAY + 9 * HOUR)
    assert fall.start.width == drip.start.width == 6 * DAY - 1
