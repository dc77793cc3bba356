"""Where a note's dates lie on its timeline, whether or not the note is on the calendar."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, NOTE_DATES, WRITTEN, Note, Timex
from clintime.time.amount import SAME_DAY, Amount
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, NOON
from clintime.time.moment import Moment, Precision

_LONGEST_STAY = 60 * DAY
_ADMITTING = 2 * HOUR
"""What is done "on admission" at 23:30 may start after midnight, so its bounds reach at least this far."""


def admission(note: Note) -> Moment:
    """The admission day; failing that, the day that stands in for it."""
    origin = Moment(note.zero + (NOON if note.origin else 0), Precision.DAY)
    discharged = note.date_of(DISCHARGE)
    # The first full date is most likely in the stay, unless the discharge lies far from it.
    is_far = discharged and not 0 <= discharged.point - origin.point <= _LONGEST_STAY
    return note.date_of(ADMISSION) or note.date_of(WRITTEN) or (discharged if discharged and is_far else origin)


def admission_time(note: Note) -> Moment:
    """`admission`, to the minute where the clock time is known."""
    return note.moment_of(ADMISSION) or note.moment_of(WRITTEN) or admission(note)


def clock_times(note: Note) -> dict[str, Moment]:
    """Those of the note's own dates whose clock time is known, by role."""
    moments = {role: note.moment_of(role) for role in NOTE_DATES} | {ADMISSION: admission_time(note)}
    return {role: moment for role, moment in moments.items() if moment and moment.precision is Precision.MINUTE}


def named_role(timex: Timex) -> str | None:
    """The note's own date that an expression states or refers to, as "the time of discharge" does."""
    return next((role for role in NOTE_DATES if timex.role == role or timex.form == f"{role}+P0D"), None)


def positions(note: Note) -> dict[str, Bounded]:
    """`day_positions`, corrected by the clock times of the admission, the discharge and the note.

    Without this, everything on the day of an admission at 23:30 would lie at noon, before the patient came.
    """
    places, clocks = day_positions(note), clock_times(note)
    timexes = {timex.id: timex for timex in note.timexes}
    for name, place in places.items() if clocks else ():
        timex, day = timexes.get(name), place.shifted(note.zero)
        if day.width != DAY - 1:
            continue
        exact = _counted_from_a_clock(timex, clocks) if timex else None
        exact = exact or _by_the_clock(note, day, named_role(timex) if timex else name, clocks)
        places[name] = exact.shifted(-note.zero)
    return places


def _counted_from_a_clock(timex: Timex, clocks: dict[str, Moment]) -> Bounded | None:
    """Where an expression with no value of its own begins, as in "a two-hour history of chest pain"."""
    clock, offset = clocks.get(timex.anchor or ""), timex.signed_offset
    if clock and offset and offset.is_clock and not timex.moment:
        with suppress(ValueError, OverflowError):
            return clock.shifted(offset).bounded()
    return None


def _by_the_clock(note: Note, day: Bounded, role: str | None, clocks: dict[str, Moment]) -> Bounded:
    """One of the note's own dates lies at its clock time. Any other day stays between the admission and the note."""
    today = {name: moment for name, moment in clocks.items() if day.lower <= moment.point <= day.upper}
    if role == ADMISSION and note.admitted and role in today:
        return replace(today[role].bounded(), upper=max(day.upper, today[role].point + _ADMITTING))
    if role and role in today:
        return replace(day, mode=today[role].point)
    mode = min(day.mode, today[WRITTEN].point) if WRITTEN in today else day.mode
    return replace(day, mode=max(mode, today[ADMISSION].point) if note.admitted and ADMISSION in today else mode)


def day_positions(note: Note, discharge: Moment | None = None) -> dict[str, Bounded]:
    """Minutes from the origin, by anchor id. An expression with no value follows its anchor and offset.

    The note's own dates count as whole days. `discharge` is a guess, for a note that does not date its own.
    """
    moments = {ADMISSION: admission(note)} | ({DISCHARGE: discharge} if discharge else {})
    moments |= {role: moment for role in NOTE_DATES if (moment := note.date_of(role))}
    if note.origin:
        moments |= {
            event.id: Moment(note.zero + event.start.mode, Precision.DAY) for event in note.events if event.start
        }
        moments |= {timex.id: moment for timex in note.timexes if timex.role != BIRTH and (moment := timex.moment)}
    is_of_a_stay = note.admitted or note.discharged or any(DISCHARGE in (t.anchor, t.role) for t in note.timexes)
    if not (note.written or is_of_a_stay):
        moments[WRITTEN] = moments[ADMISSION]
    steps = {
        timex.id: (timex.anchor, offset) for timex in note.timexes if timex.anchor and (offset := timex.signed_offset)
    }
    steps |= {event.id: (event.anchor, SAME_DAY) for event in note.events if event.anchor}
    steps |= {timex.role: (timex.id, SAME_DAY) for timex in note.timexes if timex.role in NOTE_DATES}
    _follow(steps, moments)
    mods = {timex.id: timex.mod for timex in note.timexes}
    return {name: moment.bounded(mods.get(name, "NA")).shifted(-note.zero) for name, moment in moments.items()}


def _follow(steps: dict[str, tuple[str, Amount]], moments: dict[str, Moment]) -> None:
    """Place whatever chains back to something placed, however long the chain."""
    waiting = defaultdict(list)
    for name, (anchor, _) in steps.items():
        waiting[anchor].append(name)
    placed = list(moments)
    for anchor in placed:
        for name in waiting[anchor]:
            with suppress(ValueError, OverflowError):
                if name not in moments:
                    moments[name] = moments[anchor].shifted(steps[name][1])
                    placed.append(name)
