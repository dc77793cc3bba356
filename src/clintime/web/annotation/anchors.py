"""Where each anchor lies in time, and what date an expression gets by counting from its anchor."""

import re
from dataclasses import replace

from clintime.dates.grammar.forms import When
from clintime.dates.params import DatesParams
from clintime.dates.resolver.arithmetic import ImpossibleDateError, Setting, relative_value
from clintime.dates.tense import Tense
from clintime.document.note import ADMISSION, DISCHARGE, NOTE_DATES, WRITTEN, Timex, relation_of
from clintime.formats.annotation_file import Sheet
from clintime.time.amount import Amount, Unit
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, midnight
from clintime.time.moment import Moment, Precision
from clintime.time.timing import TimeLabel
from clintime.timelines.positions import admission
from clintime.web.wording import precision_of

# "Hospital day 3" has been turned into an offset already, so the first day's number plays no part.
_PARAMS = DatesParams(first_hospital_day=1, first_day_of_life=1)
_TENSES: dict[str | None, Tense] = {"BEFORE": Tense.PAST, "AFTER": Tense.FUTURE}
# The form of "12/30" is XXXX-12-30, and that of "Tuesday" is XXXX-WXX-2.
_FORM_FIELDS = re.compile(r"XXXX-(?:WXX-(?P<weekday>\d)|(?:XX|(?P<month>\d\d))(?:-(?P<day>\d\d))?)")
FORM_CLOCK = re.compile(r"T(\d\d):(\d\d)")


def label_of(sheet: Sheet, name: str) -> TimeLabel | None:
    return sheet.confirmed.get(name) or sheet.suggested.get(name)


def start_of(label: TimeLabel | None) -> Bounded | None:
    if not label:
        return None
    return label.timing().start if label.is_complete else label.start


def chain(sheet: Sheet, name: str | None) -> list[str]:
    """The name, its anchor, that one's anchor, and so on. A note's date rests on the mention that states it."""
    names: list[str] = []
    while name and name not in names:
        names.append(name)
        stating = (timex.id for timex in sheet.note.timexes if timex.role == name)
        name = mention.anchor if (mention := sheet.mentions.get(name)) else next(stating, None)
    return names


def moment_of(sheet: Sheet, name: str | None) -> Moment | None:
    """Where it lies among the events' times. In an undated note, day 0 is the first day of the epoch."""
    note, moment = sheet.note, None
    for link in reversed(chain(sheet, name)):
        mention = sheet.mentions.get(link)
        if isinstance(mention, Timex):
            value = mention.moment if note.origin else None
            moment = value or (moment and counted_from(mention, moment, is_dated=bool(note.origin)))
        elif mention and (start := start_of(label_of(sheet, link))):
            moment = Moment(start.mode, precision_of(start))
        elif link in NOTE_DATES and note.origin:
            moment = note.date_of(link) or moment or (admission(note) if link != DISCHARGE else None)
        elif link in NOTE_DATES:
            day_zero = admission(replace(note, admitted=None, discharged=None, written=None))
            moment = moment or (day_zero if link != DISCHARGE else None)
    return moment


def date_of(sheet: Sheet, name: str | None) -> Moment | None:
    """Its calendar date, as far as stated dates give it. Unlike `moment_of`, no other date stands in for day 0."""
    note, moment = sheet.note, None
    for link in reversed(chain(sheet, name)):
        mention = sheet.mentions.get(link)
        if isinstance(mention, Timex):
            counted = moment if not is_unknown(sheet, mention) else None
            moment = mention.moment or (counted and counted_from(mention, counted, is_dated=True))
        elif mention and label_of(sheet, link):
            moment = moment_of(sheet, link) if note.origin else None
        elif link in NOTE_DATES:
            either = note.date_of(ADMISSION) or note.date_of(WRITTEN)
            moment = note.date_of(link) or moment or (either if note.origin and link != DISCHARGE else None)
    return moment


def is_unknown(sheet: Sheet, timex: Timex) -> bool:
    """Whether the annotator has said, with `?`, that its date cannot be known."""
    return not timex.value and (timex.id, "value") in sheet.pinned


def place_of(sheet: Sheet, name: str | None) -> Bounded | None:
    mention, moment = sheet.mentions.get(name), moment_of(sheet, name)
    start = start_of(label_of(sheet, name)) if name else None
    return start or (moment.bounded(mention.mod if isinstance(mention, Timex) else "NA") if moment else None)


def clock_of(timex: Timex) -> int | None:
    """The time of day that its words state, as "at 9 am" does and "two hours later" does not."""
    offset, moment, stated = timex.signed_offset, timex.moment, FORM_CLOCK.search(timex.form or "")
    if offset and offset.is_clock:
        return None
    if moment:
        return moment.point % DAY if moment.precision is Precision.MINUTE else None
    return int(stated[1]) * HOUR + int(stated[2]) if stated else None


def counted_from(timex: Timex, anchor: Moment, is_dated: bool, clock: int | None = None) -> Moment | None:
    """The date that this anchor gives: by the offset, or else by completing words such as "12/30"."""
    when = When(offset=timex.signed_offset, clock=clock_of(timex) if clock is None else clock)
    if not timex.offset:
        fields = _FORM_FIELDS.search(timex.form or "")
        if not (fields and is_dated):
            return None
        weekday, month, day = (int(part) if part else None for part in fields.groups())
        when = replace(when, weekday=weekday and weekday - 1, month=month, day=day)
    try:
        return relative_value(when, anchor, _PARAMS, Setting(_TENSES.get(timex.relation, Tense.NEUTRAL)), None)
    except ImpossibleDateError:
        return None


def relinked(timex: Timex, moment: Moment, anchor: Moment) -> Timex:
    """With the relation and offset that lead from the anchor to this date. An offset that does so already is kept."""
    counted = counted_from(timex, anchor, is_dated=True)
    if timex.offset and counted and not counted.order(moment):
        return timex
    days = distance(anchor.day, moment.day) // DAY
    is_counted = timex.offset or not timex.form  # "12/30" and "Easter" have an anchor and no offset.
    offset = Amount(days, Unit.DAY).iso if is_counted and moment.has_day and anchor.has_day else None
    return replace(timex, relation=relation_of(moment.order(anchor)), offset=offset)


def distance(old: Moment | None, new: Moment | None) -> int:
    """In minutes, but whole days unless both have a clock time."""
    if not (old and new):
        return 0
    is_exact = old.precision is new.precision is Precision.MINUTE
    return new.point - old.point if is_exact else midnight(new.point) - midnight(old.point)
