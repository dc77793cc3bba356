"""Where a note's dates lie on its timeline, whether or not the note is on the calendar."""

from collections import defaultdict
from contextlib import suppress

from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, NOTE_DATES, WRITTEN, Note
from clintime.time.amount import SAME_DAY, Amount
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, NOON
from clintime.time.moment import Moment, Precision

_LONGEST_STAY = 60 * DAY


def admission(note: Note) -> Moment:
    """The admission day; failing that, the day that stands in for it."""
    origin = Moment(note.zero + (NOON if note.origin else 0), Precision.DAY)
    discharged = note.date_of(DISCHARGE)
    # The first full date is most likely in the stay, unless the discharge lies far from it.
    is_far = discharged and not 0 <= discharged.point - origin.point <= _LONGEST_STAY
    return note.date_of(ADMISSION) or note.date_of(WRITTEN) or (discharged if discharged and is_far else origin)


def positions(note: Note, discharge: Moment | None = None) -> dict[str, Bounded]:
    """Minutes from the origin, by anchor id. An expression with no value follows its anchor and offset.

    `discharge` is a guess, for a note that does not date its own.
    """
    moments = {ADMISSION: admission(note)} | ({DISCHARGE: discharge} if discharge else {})
    moments |= {role: moment for role in NOTE_DATES if (moment := note.date_of(role))}
    if note.origin:
        moments |= {
            event.id: Moment(note.zero + event.start.mode, Precision.DAY) for event in note.events if event.start
        }
        moments |= {timex.id: moment for timex in note.timexes if timex.role != BIRTH and (moment := timex.moment)}
    elif not any(timex.anchor == DISCHARGE or timex.role == DISCHARGE for timex in note.timexes):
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
