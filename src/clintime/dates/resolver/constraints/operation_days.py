"""An operation keeps the date written beside it, and the days of this stay do not count from an old one."""

import re

from clintime.dates.context import Anchor, DateContext
from clintime.dates.operations import Operation
from clintime.dates.resolver.arithmetic import Setting, order
from clintime.dates.resolver.constraints.constraint import Constraint
from clintime.dates.resolver.narrative import in_stay
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.resolver.rules.operation_days import (
    OPERATION_REACH,
    named_operation,
    operations_before,
    own_date,
    pinned_by_its_days,
)
from clintime.dates.todays_counts import is_of_another_day
from clintime.document.layout import Phase
from clintime.document.note import ADMISSION, WRITTEN
from clintime.time.amount import Amount
from clintime.time.minutes import DAY
from clintime.time.moment import Moment

_RECENT = 30 * DAY
"""A patient may be readmitted so long after an operation, and its days still be counted."""
_DATE_AFTER = re.compile(r"(?: (?:was|were|performed|done|carried out|took place))*\s*(?:on|[,:(-])?\s*")
_DATE_BEFORE = re.compile(r"[,:\s-]*(?:(?:s?he|the patient|pt) )?(?:(?:underwent|had) (?:an? )?(?:[a-z-]+ ){0,3})?")


def on_an_operation(resolution: Resolution, operation: Operation) -> Constraint | None:
    context = resolution.context
    if (own := own_date(context, operation)) is not None:
        return Constraint(Choice(own)) if _is_written_beside(resolution, operation, own) else None
    for index in context.todays_postoperative_days:
        choice, days = resolution.choices.get(index), context.points[index].offset
        if days and choice and choice.anchor == operation:
            return Constraint(Choice(WRITTEN, shift=days.times(-1)))
    if context.todays_postoperative_days and not operation.is_history:
        pinned = pinned_by_its_days(resolution, operation)
        counts = [context.points[index].offset for index in context.todays_postoperative_days]
        if pinned and pinned.anchor == WRITTEN and pinned.shift.times(-1) in counts:
            return Constraint(pinned)
    admitted = resolution.moment(ADMISSION)
    if admitted and operation.happens and not operation.is_history and context.phase(operation) is Phase.COURSE:
        return Constraint(Choice(ADMISSION), lambda _, moment: not _is_long_before(moment, admitted))
    return None


def _is_written_beside(resolution: Resolution, operation: Operation, index: int) -> bool:
    """As in "colectomy on 3/16" and "on 3/16 she underwent colectomy"."""
    context = resolution.context
    (start, end), folded = context.span(index), context.layout.folded
    if context.points[index].day is None:
        return False
    if start >= operation.span[1]:
        is_referred_to = re.search(
            r"\b(?:after|following|since|before)(?: \S+){0,3}\s*$", context.layout.words_before(operation.span[0])
        )
        return not is_referred_to and bool(_DATE_AFTER.fullmatch(folded, operation.span[1], start))
    return index not in context.roles.values() and bool(_DATE_BEFORE.fullmatch(folded, end, operation.span[0]))


def on_a_postoperative_day(resolution: Resolution, index: int, by_rule: Choice | None) -> Constraint | None:
    context = resolution.context
    days, written = context.points[index].offset, resolution.moment(WRITTEN)
    if days is None or days.number < 0:
        return None
    if written and index in context.todays_postoperative_days:
        return Constraint(_as_today(resolution, index, by_rule, days, written))
    start = context.span(index)[0]
    cue, todays = context.points[index].cue, context.todays_postoperative_days
    if by_rule and not cue and len(todays) == 1 and is_of_another_day(context, index):
        # After "POD 2 s/p colectomy", "extubated on POD 1" counts from the same operation.
        today = resolution.choices.get(todays[0])
        if today and today.anchor == by_rule.anchor:
            return Constraint(by_rule)
    earlier = [
        found
        for found in operations_before(context, start)
        if found in resolution.choices and not resolution.depends_on(found, index)
    ]
    if by_rule and not cue and _is_the_only_operation(resolution, index, by_rule.anchor):
        return Constraint(by_rule)
    admitted, phase = resolution.moment(ADMISSION), context.phase(index)
    if not admitted or not _is_of_the_stay(context, index, earlier):
        return None
    old = [found for found in earlier if _is_old(resolution, found, admitted, days, phase is not Phase.OPENING)]
    sentence = context.layout.sentence(start)
    is_meant = any(found.span[0] >= sentence[0] and own_date(context, found) is not None for found in old)
    if is_meant or (cue and old and named_operation(context, earlier, cue) in old):
        return None
    current = [found for found in earlier if found not in old and in_stay(resolution, found)]
    current += [
        found
        for found in context.operations_between(sentence[0], sentence[1])
        if found not in (*old, *earlier) and own_date(context, found) is None and not found.is_history
    ]
    done = [found for found in current if found.happens] or current

    def allows(choice: Choice, moment: Moment | None) -> bool:
        return choice.anchor not in old and not _is_long_before(moment, admitted)

    return Constraint(Choice(done[-1] if done else ADMISSION), allows)


def _is_of_the_stay(context: DateContext, index: int, earlier: list[Operation]) -> bool:
    """A history may count days from an old operation. An untitled course may follow a line of past history."""
    phase, start = context.phase(index), context.span(index)[0]
    if phase is Phase.BACKGROUND:
        dated = [found for found in earlier if own_date(context, found) is not None]
        return bool(dated) and "\n" in context.layout.text[dated[-1].span[1] : context.layout.sentence(start)[0] + 1]
    if phase is Phase.OPENING:
        return context.is_summary or context.starts_at_admission
    return phase not in (Phase.HISTORY, Phase.PLAN)


def _as_today(resolution: Resolution, index: int, by_rule: Choice | None, days: Amount, written: Moment) -> Choice:
    """It counts from its operation where that gives the note's day, so that the record has the operation too."""
    context = resolution.context
    beside = context.operations_between(*context.layout.sentence(context.span(index)[0]))
    for operation in ([by_rule.anchor] if by_rule else []) + beside:
        if not isinstance(operation, Operation) or resolution.depends_on(operation, index):
            continue
        known, own = resolution.moment(operation), own_date(context, operation)
        if not known and own is not None and context.points[own].day and _is_written_beside(resolution, operation, own):
            known = resolution.moment(own) or resolution.trial(own, Choice(WRITTEN), written)
        is_free = own is None and operation not in resolution.choices and not resolution.is_an_anchor(operation)
        if is_free or (known and known.has_day and written.day.point - known.day.point == days.minutes):
            return Choice(operation)
    return Choice(WRITTEN, Setting(is_today=True))


def _is_the_only_operation(resolution: Resolution, index: int, anchor: Anchor) -> bool:
    """Whether the rules' anchor is dated in the stay by the words beside it, and no other operation was done."""
    context = resolution.context
    if not isinstance(anchor, Operation) or in_stay(resolution, anchor) is not True:
        return False
    own, end = own_date(context, anchor), context.layout.sentence(context.span(index)[0])[1]
    others = [
        found
        for found in context.operations_between(max(end - OPERATION_REACH, 0), end)
        if found is not anchor and not found.is_history and (found.happens or own_date(context, found) is not None)
    ]
    return (
        own is not None
        and _is_written_beside(resolution, anchor, own)
        and anchor.kind != "procedure"
        and all(in_stay(resolution, found) is False for found in others)
    )


def _is_old(resolution: Resolution, operation: Operation, admitted: Moment, days: Amount, is_titled: bool) -> bool:
    """Whether it was done long before this stay, and the count cannot reach the stay from it."""
    moment = resolution.moment(operation)
    if moment is None:
        return operation.is_history
    if not moment.has_day:
        return order(moment, admitted) < 0 and moment.point + days.minutes < admitted.point - _RECENT
    return moment.point + days.minutes < admitted.day.point - DAY // 2 and (
        _is_long_before(moment, admitted) or (is_titled and resolution.context.is_history(operation.span[0]))
    )


def _is_long_before(moment: Moment | None, admitted: Moment) -> bool:
    return moment is not None and moment.interval[1] < admitted.point - _RECENT
