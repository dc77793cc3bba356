"""Check a note's own dates against each other: fail what cannot be right, and warn of what is only odd.

Only a date that the user gave can fail a note, and only against another given one or a labelled field of the text.
Messages name fields and dates, never the note's words, since they go to logs.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from clintime.dates.note_dates.fields import field_role
from clintime.dates.resolver.arithmetic import ImpossibleDateError, absolute_value
from clintime.dates.resolver.resolution import Resolution
from clintime.document.layout import Phase
from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, WRITTEN, Note
from clintime.problems import InputError
from clintime.time.minutes import DAY
from clintime.time.moment import Moment, Precision

_FIELDS = {ADMISSION: "admitted", DISCHARGE: "discharged", WRITTEN: "written", BIRTH: "born"}
_NOUNS = {ADMISSION: "admission", DISCHARGE: "discharge", WRITTEN: "note's date", BIRTH: "birth"}
_IN_ORDER = ((ADMISSION, DISCHARGE), (BIRTH, ADMISSION), (BIRTH, WRITTEN), (BIRTH, DISCHARGE))
_FAR = 30
"""In days. Nearer than this, a field may be of the ward where the table's date is of the hospital, or be a slip."""
_WRITTEN_EARLY, _WRITTEN_LATE = 7, 365
_OPENS_WITH_ITS_VERB = re.compile(r"\W*(?:admitted|discharged)(?: on)?\s*")
_ANOTHER_OCCASION = re.compile(r"\b(?:clinic|outpatient|office|follow[- ]?up|telephone)\b")
_HEAD = 160


@dataclass(frozen=True)
class _Date:
    role: str
    moment: Moment
    is_given: bool = False
    is_labelled: bool = False
    """The text plainly says that it is this stay's, in a field such as "Admission date:"."""
    if_swapped: Moment | None = None
    """What it would be with its day and month the other way round."""

    def __str__(self) -> str:
        name = f"`{_FIELDS[self.role]}`" if self.is_given else f"the {_NOUNS[self.role]} in the text"
        return f"{name} ({self.moment.value})"

    def days_after(self, other: "_Date") -> int:
        return (self.moment.day.point - other.moment.day.point) // DAY

    def is_far_from(self, other: "_Date") -> bool:
        """In whichever order its day and month are read."""
        readings = [self, replace(self, moment=self.if_swapped or self.moment)]
        return all(abs(meaning.days_after(other)) > _FAR for meaning in readings)


def check_dates(note: Note, resolution: Resolution) -> list[str]:
    """The warnings about the note's own dates. Raises InputError where they cannot be right."""
    given, stated = _given(resolution), _stated(resolution)
    warnings = []
    for role, date in given.items():
        if (mentions := stated.get(role)) and all(mention.days_after(date) for mention in mentions):
            message = f"{date} is not {mentions[0]}"
            is_far = all(mention.is_far_from(date) for mention in mentions)
            if role in (ADMISSION, DISCHARGE) and is_far and mentions[0].is_labelled:
                raise InputError(note.id, f"{message}: they are {abs(date.days_after(mentions[0]))} days apart")
            warnings.append(f"{message}; the given date was used")
    dates = {role: mentions[0] for role, mentions in stated.items()} | given
    for first, last in ((dates[one], dates[other]) for one, other in _IN_ORDER if {one, other} <= dates.keys()):
        if _is_before(last, first):
            message = f"{last} lies before {first}"
            if _cannot_be_right(first, last):
                raise InputError(note.id, message)
            warnings.append(message)
    return [*warnings, *_of_the_day_of_writing(dates), *_of_repeated_fields(stated)]


def _is_before(one: _Date, other: _Date) -> bool:
    if one.moment.precision is other.moment.precision is Precision.MINUTE:
        return one.moment.point < other.moment.point
    return one.days_after(other) < 0


def _cannot_be_right(first: _Date, last: _Date) -> bool:
    if first.is_given == last.is_given:
        return first.is_given
    given, stated = (first, last) if first.is_given else (last, first)
    # A date of birth in a baby's or a mother's note may be the other one's.
    return stated.is_labelled and stated.role != BIRTH and stated.is_far_from(given)


def _of_the_day_of_writing(dates: dict[str, _Date]) -> Iterator[str]:
    written, admitted, discharged = dates.get(WRITTEN), dates.get(ADMISSION), dates.get(DISCHARGE)
    if written and admitted and (days := admitted.days_after(written)) > _WRITTEN_EARLY:
        yield f"{written} lies {days} days before {admitted}"
    if written and discharged and (days := written.days_after(discharged)) > _WRITTEN_LATE:
        yield f"{written} lies {days} days after {discharged}"


def _of_repeated_fields(stated: dict[str, list[_Date]]) -> Iterator[str]:
    for role in (ADMISSION, DISCHARGE):
        days = sorted({mention.moment.day.value for mention in stated.get(role, ()) if mention.is_labelled})
        if len(days) > 1:
            yield f"the text gives more than one {_NOUNS[role]} date ({', '.join(days)})"


def _given(resolution: Resolution) -> dict[str, _Date]:
    context = resolution.context
    moments = context.given | ({BIRTH: context.born} if context.born else {})
    moments |= {role: moments[role].at(clock) for role, clock in context.given_clocks.items()}
    return {role: _Date(role, moment, is_given=True) for role, moment in moments.items()}


def _stated(resolution: Resolution) -> dict[str, list[_Date]]:
    """For each role, the dates that the text gives it: labelled ones first, and among those the one that was used."""
    context = resolution.context
    used = {index: role for role, index in context.roles.items()}
    stated: dict[str, list[_Date]] = {}
    for index in sorted(context.points, key=lambda index: index not in used):
        when, moment = context.points[index], resolution.moment(index)
        if not moment or not moment.has_day or index in context.unrelated:
            continue
        label = _label_of(resolution, index) if when.year is not None else None
        if role := used.get(index) or (label if label in (ADMISSION, DISCHARGE) else None):
            date = _Date(role, moment, is_labelled=label == role, if_swapped=_swapped(resolution, index, moment))
            stated.setdefault(role, []).append(date)
    return {role: sorted(dates, key=lambda date: not date.is_labelled) for role, dates in stated.items()}


def _label_of(resolution: Resolution, index: int) -> str | None:
    """The role that a header gives it. A clinic letter's "Discharge date:" is that of an earlier stay."""
    context, layout = resolution.context, resolution.context.layout
    start, phase = context.span(index)[0], context.phase(index)
    before = layout.words_before(start)
    if phase is not Phase.OPENING and (not context.is_summary or phase in (Phase.HISTORY, Phase.BACKGROUND)):
        return None
    if re.search(r"death|\bdod\b", before[-20:]) or _ANOTHER_OCCASION.search(layout.folded, 0, min(start, _HEAD)):
        return None
    if start < _HEAD and _OPENS_WITH_ITS_VERB.fullmatch(before):
        return ADMISSION if "admitted" in before else DISCHARGE
    return field_role(layout, start)


def _swapped(resolution: Resolution, index: int, moment: Moment) -> Moment | None:
    context = resolution.context
    when = context.points[index]
    if context.expressions[index].meaning.is_order_ambiguous:
        with suppress(ImpossibleDateError):
            return absolute_value(replace(when, year=moment.datetime.year, month=when.day, day=when.month), None)
    return None
