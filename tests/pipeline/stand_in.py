"""A stand-in for the i2b2 release: invented text around the event ids of the real timeline labels."""

import random
import shutil
from dataclasses import replace
from statistics import median_low

from clintime.corpora import i2b2
from clintime.corpora.sample import LOSSLESS, SECOND_LABELS
from clintime.corpora.sample_links import derive_links
from clintime.corpora.splits import name_hash
from clintime.corpora.timeline_labels import gold_timings
from clintime.document.note import ADMISSION, DISCHARGE, Event, Note, Timex
from clintime.papers import sample_release
from clintime.time.minutes import DAY, to_datetime

_EVENTS = {
    "PROBLEM": "fever cough rash nausea anemia",
    "TEST": "biopsy culture scan",
    "TREATMENT": "heparin saline oxygen",
}
_STAY = 9
# (words, days from admission, the anchor's place in this list or a section date, relation): every class of Table 5.
_DATES = (
    ("two days ago", -2, ADMISSION, "BEFORE"),
    ("the day of admission", 0, ADMISSION, "EQUAL"),
    (None, 1, None, None),
    ("the next day", 2, 2, "AFTER"),
    ("two days later", 4, 3, "AFTER"),
    (None, 6, None, None),
    ("the day before", 5, 5, "BEFORE"),
    ("that same day", 6, 5, "EQUAL"),
    ("a week after the scan", 8, 2, "AFTER"),
    ("the day of discharge", _STAY, DISCHARGE, "EQUAL"),
    ("one day", -40, None, None),
)


class _Writer:
    def __init__(self, admitted):
        self.text, self.timexes, self.events, self._admitted = "\n", [], [], admitted

    def _add(self, before, words, after):
        start = len(self.text) + len(before)
        self.text += before + words + after
        return (start, start + len(words)), words

    def day(self, days):
        return to_datetime(self._admitted + days * DAY).date()

    def date(self, before, words, days, after=" .\n", **labels):
        span, text = self._add(before, words or f"{self.day(days):%m/%d/%Y}", after)
        value = self.day(days).isoformat()
        self.timexes.append(Timex(f"T{len(self.timexes)}", span, text, "DATE", value, relative=bool(words), **labels))

    def event(self, name, words, kind, after):
        self.events.append(Event(name, *self._add("", words, after), kind, "POS", "FACTUAL"))


def invented_note(labels, name, split, seed):
    """Its TLINKs restate the labelled times. Another `seed` gives other words."""
    chance, timings = random.Random(f"{name} {seed}"), gold_timings(labels, name, "standard")
    admitted = median_low(timing.start.mode for timing in timings.values()) // DAY * DAY
    writer = _Writer(admitted)
    writer.date("Admission Date :\n", None, 0, "\n", role=ADMISSION)
    writer.date("Discharge Date :\n", None, _STAY, "\nHistory of Present Illness :\n", role=DISCHARGE)
    for words, days, anchor, relation in _DATES:
        opening = chance.choice(["Seen", "Reviewed", "Examined", "Unwell"])
        writer.date(
            f"{opening} ", words, days, anchor=f"T{anchor + 2}" if type(anchor) is int else anchor, relation=relation
        )
    writer.text += "Hospital Course :\n"
    annotators = labels.train.get(name) or labels.test[name]
    for place, event in enumerate(next(iter(annotators.values()))):
        kind = chance.choice(sorted(_EVENTS))
        is_dated = place % 8 == 0 and event in timings
        writer.event(event, chance.choice(_EVENTS[kind].split()).title(), kind, "" if is_dated else " was noted .\n")
        if is_dated:
            writer.date(" on ", None, (timings[event].start.mode - admitted) // DAY)
    note = Note(
        name,
        writer.text,
        admitted=writer.day(0).isoformat(),
        discharged=writer.day(_STAY).isoformat(),
        timexes=tuple(writer.timexes),
        events=tuple(writer.events),
        meta={"split": split},
    ).with_origin()
    timed = tuple(one.timed(timings[one.id].shifted(-note.zero)) for one in note.events if one.id in timings)
    return replace(note, links=derive_links(replace(note, events=timed)))


def write_release(root, labels, names, test_seed=0):
    """As in the real release, i2b2's own split cuts across the timeline paper's."""
    notes = [
        invented_note(labels, name, "test" if place % 3 == 0 else "train", test_seed if name in labels.test else 0)
        for place, name in enumerate(names)
    ]
    shutil.rmtree(root, ignore_errors=True)
    sample_release.render(notes, [_by_a_second_annotator(note) for note in notes[:2]], root)
    # What only `sample` has.
    shutil.rmtree(root / sample_release.TIMELINES)
    for name in (LOSSLESS, SECOND_LABELS, i2b2.DEVELOPMENT):
        (root / name).unlink()
    for batch in ("B2", "B3", "B4"):
        shutil.copytree(root / i2b2.RI_AGREEMENT / "B1", root / i2b2.RI_AGREEMENT / batch)


def _by_a_second_annotator(note):
    timexes = (
        replace(timex, anchor=DISCHARGE, relation="BEFORE") if timex.anchor and name_hash(timex.id) % 3 == 0 else timex
        for timex in note.timexes
    )
    return replace(note, timexes=tuple(timexes))
