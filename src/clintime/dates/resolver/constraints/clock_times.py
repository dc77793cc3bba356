"""Once the admission or the note has a clock time, other times fall on the right side of midnight."""

import re

from clintime.dates.context import Anchor, DateContext
from clintime.dates.grammar.forms import Reference, When
from clintime.dates.grammar.joining import day_beside
from clintime.dates.resolver.arithmetic import Setting
from clintime.dates.resolver.constraints.constraint import Constraint
from clintime.dates.resolver.narrative import ARRIVES, last_day
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.tense import Tense, has_happened, is_a_plan, is_listed_as_a_plan
from clintime.document.layout import Phase
from clintime.document.note import ADMISSION, NOTE_DATES, WRITTEN
from clintime.time.minutes import DAY, HOUR, NOON
from clintime.time.moment import Precision

_BEFORE_ARRIVAL = re.compile(
    r"\b(?:began|onset|a?woken?|awakened|since|at home|last (?:seen|known) (?:well|normal)|ems|ambulance|911|999"
    r"|last (?:ate|drank|meal)|(?:pain|symptoms?|fever|vomiting|bleeding|contractions) started)\b"
)
_A_DAILY_DOSE = re.compile(r"\b(?:mg|mcg|units|tablets?|take[ns]?|taking|daily|each|every)\b")
_NIGHT_REPORT = re.compile(r"\b(?:events?|reports?)\b")
_SMALL_HOURS = 5 * HOUR
_LONGEST_CHAIN = 50
# A clock time is put in the 24 hours that begin so long before the known one.
_LOOKING_BACK = 22 * HOUR
"""Two hours are left over, since a note is often timed when it was begun."""
_EITHER_WAY, _AROUND_ARRIVAL, _IN_THE_COURSE, _LOOKING_AHEAD = 14 * HOUR, 10 * HOUR, 6 * HOUR, HOUR


def on_a_clock_time(resolution: Resolution, index: int, by_rule: Choice) -> Constraint | None:
    context = resolution.context
    when = context.points[index]
    own = next((role for role, stated in context.clock_roles.items() if stated == index), None)
    if own and _clock_of(resolution, own) is not None and not resolution.depends_on(own, index):
        return Constraint(Choice(own))
    if _is_a_bare_clock(context, index):
        return _on_a_bare_clock(resolution, index, by_rule)
    if _is_the_coming_morning(resolution, index):
        return Constraint(Choice(last_day(context), Setting(day_shift=1)))
    role = _role_of(resolution, by_rule.anchor)
    if when.cue == "overnight" and role == WRITTEN and not context.is_summary and _clock_of(resolution, role) is None:
        # A day's note reports the night before it.
        is_reported = has_happened(context.layout, context.span(index)) or _NIGHT_REPORT.search(
            context.layout.folded, *context.layout.sentence(context.span(index)[0])
        )
        return Constraint(Choice(role, Setting(day_shift=-1))) if is_reported and resolution.moment(role) else None
    if role is None or when.offset is None or (clock := _clock_of(resolution, role)) is None:
        return None
    if when.offset.is_clock and when.cue != "in":
        # "Two hours after admission" leaves no choice, where "two hours later" may go on from something else.
        is_named = when.reference in (Reference.ADMISSION, Reference.DISCHARGE, Reference.NOW)
        is_the_first = (
            when.reference is Reference.THEN and role == ADMISSION and not context.is_history(context.span(index)[0])
        )
        return Constraint(Choice(role)) if is_named or is_the_first or isinstance(by_rule.anchor, int) else None
    return (
        Constraint(Choice(role, Setting(day_shift=-1))) if _is_the_night_before(context, index, role, clock) else None
    )


def _is_the_coming_morning(resolution: Resolution, index: int) -> bool:
    """ "We will repeat it in the morning" means tomorrow, unless it is written in the small hours."""
    context, span = resolution.context, resolution.context.span(index)
    if context.is_summary or context.points[index].cue != "part" or context.expressions[index].meaning.mod != "START":
        return False
    clock = _clock_of(resolution, last_day(context))
    is_alone = len(context.points_in_sentence(span[0])) == 1 and not _A_DAILY_DOSE.search(
        context.layout.folded, *context.layout.sentence(span[0])
    )
    is_planned = is_a_plan(context.layout, span) or is_listed_as_a_plan(context.layout, span)
    return is_alone and is_planned and (clock is None or clock >= _SMALL_HOURS)


def _is_the_night_before(context: DateContext, index: int, role: str, clock: int) -> bool:
    """ "Fell tonight" at 01:00, and "quiet overnight" at 07:00, speak of the night that began yesterday."""
    when, span = context.points[index], context.span(index)
    if not when.offset or when.offset.number or context.expressions[index].meaning.mod != "END":
        return False
    if is_a_plan(context.layout, span) or is_listed_as_a_plan(context.layout, span):
        return False
    if when.cue == "overnight":
        return role == WRITTEN and (context.tense(index) is Tense.PAST or clock < NOON)
    return when.reference is Reference.NOW and (
        clock < _SMALL_HOURS or (clock < NOON and has_happened(context.layout, span))
    )


def _on_a_bare_clock(resolution: Resolution, index: int, by_rule: Choice) -> Constraint | None:
    context, anchor = resolution.context, by_rule.anchor
    for _ in range(_LONGEST_CHAIN):
        if not isinstance(anchor, int) or anchor not in resolution.choices or not _is_a_bare_clock(context, anchor):
            break
        anchor = resolution.choices[anchor].anchor
    if (
        isinstance(anchor, int)
        and anchor in context.points_in_sentence(context.span(index)[0])
        and context.points[anchor].clock is None
    ):
        # In "on 3/4 she was found at 01:30" the day is stated.
        return None
    role = _role_of(resolution, anchor)
    written, admitted = resolution.moment(WRITTEN), resolution.moment(ADMISSION)
    if role == WRITTEN and written and admitted and written == admitted.day:
        role = ADMISSION
    if role not in (ADMISSION, WRITTEN) or (clock := _clock_of(resolution, role)) is None:
        return None
    reach = _before_the_admission(context, index) if role == ADMISSION else _before_the_note(context, index)
    previous = by_rule.anchor
    if isinstance(previous, int) and previous != anchor and reach in (_AROUND_ARRIVAL, _IN_THE_COURSE, _EITHER_WAY):
        # Times that are listed in order can run on for longer than a day.
        moment, known = resolution.moment(previous), resolution.moment(role)
        if moment and known and moment.point > known.point:
            return Constraint(by_rule)
    own = context.points[index].clock or 0
    # The number of days to add, so that it falls in the 24 hours from `clock - reach`.
    return Constraint(Choice(role, Setting(day_shift=-((own - clock + reach) // DAY))))


def _before_the_admission(context: DateContext, index: int) -> int:
    layout, start = context.layout, context.span(index)[0]
    section = layout.section(start)
    if section.phase is not Phase.COURSE and _BEFORE_ARRIVAL.search(layout.folded, *layout.sentence(start)):
        return _LOOKING_BACK
    has_arrived = context.places(ARRIVES, section.start, layout.sentence(start)[1])
    if section.phase is Phase.HISTORY and context.is_history(start) and not has_arrived:
        return _LOOKING_BACK
    if index < context.clock_roles.get(ADMISSION, 0):
        # "Brought to the ED at 02:15 ... admitted at 13:40."
        return _LOOKING_BACK
    if is_a_plan(layout, context.span(index)):
        return _LOOKING_AHEAD
    return {Phase.COURSE: _IN_THE_COURSE, Phase.HISTORY: _EITHER_WAY}.get(section.phase, _AROUND_ARRIVAL)


def _before_the_note(context: DateContext, index: int) -> int:
    layout, span = context.layout, context.span(index)
    if is_a_plan(layout, span) or is_listed_as_a_plan(layout, span):
        return _LOOKING_AHEAD
    # A time in a header may be when the visit began, with all that happened after it.
    is_the_end = WRITTEN in context.given_clocks or _BEFORE_ARRIVAL.search(layout.folded, *layout.sentence(span[0]))
    return _LOOKING_BACK if is_the_end and has_happened(layout, span) else _EITHER_WAY


def _is_a_bare_clock(context: DateContext, index: int) -> bool:
    when = context.points[index]
    is_only_a_clock = when.clock is not None and when == When(clock=when.clock)
    return is_only_a_clock and day_beside(context.expressions, index, context.layout.folded) is None


def _role_of(resolution: Resolution, anchor: Anchor) -> str | None:
    """The one of the note's dates that this anchor is or states."""
    if isinstance(anchor, str):
        return anchor
    role = next((role for role in NOTE_DATES if resolution.context.roles.get(role) == anchor), None)
    stated, settled = resolution.moment(anchor), resolution.moment(role)
    return role if stated and settled and not stated.order(settled) else None


def _clock_of(resolution: Resolution, role: str) -> int | None:
    moment = resolution.moment(role)
    return moment.point % DAY if moment and moment.precision is Precision.MINUTE else None
