"""Carry an edit on to all that counts from the edited mention, and to nothing else.

A time follows its anchor unless it is pinned, which means that the annotator typed it outright.
"""

from dataclasses import replace

from clintime.document.note import ADMISSION, DISCHARGE, NOTE_DATES, WRITTEN, Event, Note, Timex, relation_of
from clintime.formats.annotation_file import Sheet
from clintime.time.moment import Moment, Precision
from clintime.timelines.positions import admission
from clintime.web.annotation.anchors import (
    chain,
    counted_from,
    date_of,
    distance,
    label_of,
    moment_of,
    relinked,
    start_of,
)
from clintime.web.annotation.sheets import with_label, with_timex


def followed(before: Sheet, sheet: Sheet, edited: str) -> Sheet:
    """`sheet` is `before` with the mention or note date `edited` changed."""
    sheet = _with_origin(before, sheet, edited)
    if sheet.note.origin and not before.note.origin:
        # Days from the admission become calendar dates, which moves no event.
        sheet = _all_shifted(sheet, distance(moment_of(before, ADMISSION), admission(sheet.note)))
    for mention in _anchors_first(sheet):
        if mention.id == edited or not mention.anchor:
            continue
        if isinstance(mention, Timex):
            sheet = _follow_date(before, sheet, mention, edited)
        else:
            sheet = _follow_event(before, sheet, mention, edited)
    if _has_lost_its_calendar(before, sheet):
        undated = replace(sheet, note=replace(sheet.note, origin=None))
        return _all_shifted(undated, distance(admission(before.note), admission(undated.note)))
    return sheet


def _with_origin(before: Sheet, sheet: Sheet, edited: str) -> Sheet:
    """Only a date for day 0 puts an undated note on the calendar. Any other says nothing of where "day 2" lies.

    Where a note states no such date, its origin stands in for one. That stays where it is, whatever dates are added
    or removed, unless the date that gave it is corrected.
    """
    note, origin = sheet.note, Moment.parse(sheet.note.origin)
    # A note that tells of a discharge was not written on day 0.
    has_a_stay = note.discharged or any(DISCHARGE in (timex.anchor, timex.role) for timex in note.timexes)
    day_zero = note.date_of(ADMISSION) or (note.date_of(WRITTEN) if origin or not has_a_stay else None)
    if day_zero and (note.admitted, note.written) == (before.note.admitted, before.note.written):
        return sheet
    if origin and not day_zero:
        giving = (t.id for t in before.note.timexes if t.moment and t.moment.has_day and not t.moment.order(origin))
        corrected = sheet.mentions.get(edited)
        if isinstance(corrected, Timex) and next(giving, None) == edited:
            day_zero = corrected.moment
    if not (day_zero and day_zero.has_day):
        return sheet
    return replace(sheet, note=replace(note, origin=day_zero.at(0).value))


def _has_lost_its_calendar(before: Sheet, sheet: Sheet) -> bool:
    """No full date is left. Confirmed calendar times still keep it, unless day 0's date was itself withdrawn."""
    old, note = before.note, sheet.note
    if not old.origin or not old.with_origin().origin or note.with_origin().origin:
        return False
    return bool(old.admitted or old.written) or not sheet.confirmed


def _anchors_first(sheet: Sheet) -> list[Timex | Event]:
    """What hangs on a note date with no mention comes last, since a date that stands in for it may move too."""
    chains = {mention.id: chain(sheet, mention.id) for mention in sheet.note.mentions}
    return sorted(sheet.note.mentions, key=lambda one: (chains[one.id][-1] in NOTE_DATES, len(chains[one.id])))


def _source_of_day_zero(note: Note) -> str | None:
    """Which of the note's own dates `admission` gives, or None where the origin stands in."""
    return next((role for role in (ADMISSION, WRITTEN, DISCHARGE) if note.date_of(role) == admission(note)), None)


def _movement(before: Sheet, sheet: Sheet, name: str | None, edited: str) -> int:
    """How far an anchor has moved, in minutes. One with no time of its own moves with its own anchor."""
    if bool(before.note.origin) != bool(sheet.note.origin):
        return 0
    for link in chain(sheet, name):
        old, new = moment_of(before, link), moment_of(sheet, link)
        if link in NOTE_DATES:
            # To swap one stand-in for another is no correction of either.
            is_corrected = _source_of_day_zero(sheet.note) in (ADMISSION, _source_of_day_zero(before.note))
            if new and (sheet.note.date_of(link) or not sheet.note.origin or is_corrected):
                return distance(old, new)
        elif _has_a_time(sheet, link):
            return distance(old, new)
        elif link == edited:
            return 0 if _has_a_time(before, link) else distance(old, new)
    return 0


def _has_a_time(sheet: Sheet, name: str) -> bool:
    mention = sheet.mentions.get(name)
    if isinstance(mention, Timex):
        return bool(mention.moment if sheet.note.origin else moment_of(sheet, name))
    return bool(start_of(label_of(sheet, name)))


def _follow_event(before: Sheet, sheet: Sheet, event: Event, edited: str) -> Sheet:
    label = label_of(sheet, event.id)
    if not label or not (minutes := _movement(before, sheet, event.anchor, edited)):
        return sheet
    start, end = (
        value.shifted(minutes) if value and (event.id, part) not in sheet.pinned else value
        for part, value in (("start", label.start), ("end", label.end))
    )
    return with_label(sheet, event.id, replace(label, start=start, end=end))


def _follow_date(before: Sheet, sheet: Sheet, timex: Timex, edited: str) -> Sheet:
    if not timex.is_point:
        return sheet
    old, new, moment = date_of(before, timex.anchor), date_of(sheet, timex.anchor), timex.moment
    if old and new and timex.anchor and label_of(sheet, timex.anchor) and not distance(old, new):
        # An event whose bounds have changed is still on its day, though its clock time may be news.
        new = new if new.precision is Precision.MINUTE else old
    # Older files have no pins, but a date confirmed with no value under a known anchor can only have been a `?`.
    was_left_unknown = old and not moment and timex.id in sheet.checked and counted_from(timex, old, is_dated=True)
    if (timex.id, "value") in sheet.pinned or was_left_unknown:
        return with_timex(sheet, relinked(timex, moment, new)) if moment and new and new != old else sheet
    if new and new != old and (counted := counted_from(timex, new, is_dated=True)):
        moment = counted
    elif old and not new and timex.offset:
        moment = None
    elif not (old or new) and moment and sheet.note.origin:
        moment = _moved_through_a_gap(timex, moment, _movement(before, sheet, timex.anchor, edited))
    if new and new != old and moment and not timex.offset:
        timex = replace(timex, relation=relation_of(moment.order(new)))
    if moment != timex.moment:
        timex = replace(timex, value=moment.value if moment else None)
    return sheet if timex == sheet.mentions[timex.id] else with_timex(sheet, timex)


def _moved_through_a_gap(timex: Timex, moment: Moment, minutes: int) -> Moment:
    """Under an anchor with no date, "two days later" moves as far as that has, and "12/30" at most changes its year."""
    if not minutes:
        return moment
    moved = Moment(moment.point + minutes, moment.precision)
    return moved if timex.offset else counted_from(replace(timex, relation=None), moved, is_dated=True) or moment


def _all_shifted(sheet: Sheet, minutes: int) -> Sheet:
    for event in sheet.note.events:
        if label := label_of(sheet, event.id):
            start, end = (value and value.shifted(minutes) for value in (label.start, label.end))
            sheet = with_label(sheet, event.id, replace(label, start=start, end=end))
    return sheet
