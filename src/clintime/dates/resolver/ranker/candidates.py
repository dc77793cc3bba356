"""What a mention could count from, each with the date that it would give."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from clintime.dates.context import Anchor, DateContext, Node
from clintime.dates.grammar.forms import Reference
from clintime.dates.grammar.joining import day_beside
from clintime.dates.operations import Operation
from clintime.dates.resolver.arithmetic import Setting, order
from clintime.dates.resolver.constraints.find import constraint_on
from clintime.dates.resolver.narrative import REACH, end_of_stay, first_day, last_day
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.resolver.rules.calendar_dates import range_end, setting_for
from clintime.dates.resolver.rules.choice import choose_by_rule, other_end_of_stay
from clintime.dates.resolver.rules.operation_days import operations_before, pinned_by_its_days
from clintime.dates.tense import Tense
from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, NOTE_DATES, WRITTEN
from clintime.time.minutes import NOON
from clintime.time.moment import Moment

_FIXED = (Reference.ADMISSION, Reference.DISCHARGE, Reference.NOW)
_COUNTED = (Reference.OPERATION, Reference.EVENT, Reference.BIRTH)
_EARLIER, _EARLIER_CALENDAR, _LATER, _OPERATIONS = 7, 3, 2, 8


@dataclass(frozen=True, slots=True)
class Candidate:
    choice: Choice | None
    """None leaves the mention unanchored."""
    anchor_moment: Moment | None = None
    moment: Moment | None = None


@dataclass(frozen=True)
class KnownDates:
    """The dates that the ranker has settled so far and, for what it has not reached, those that the rules give."""

    resolution: Resolution
    by_rules: Resolution

    def moment(self, anchor: Anchor) -> Moment | None:
        own = self.resolution.moment(anchor)
        return own or (
            None if self.resolution.mention_of(anchor) in self.resolution.choices else self.by_rules.moment(anchor)
        )


def candidates(known: KnownDates, node: Node) -> list[Candidate]:
    """Those that are possible, with the rules' own choice first."""
    resolution, context = known.resolution, known.resolution.context
    by_rule = choose_by_rule(resolution, node)
    is_a_cycle_day = isinstance(node, int) and context.points[node].cycle is not None
    if is_a_cycle_day or context.genre.counts_from_presentation or _is_settled(known, node, by_rule):
        return _distinct(known, node, [by_rule])
    constraint = constraint_on(resolution, node, by_rule)
    if constraint and not constraint.allows:
        return _distinct(known, node, [by_rule])
    options = _unconstrained(known, node, by_rule)
    if constraint is None:
        return options
    return [option for option in options if constraint.admits(option.choice, option.moment)] or options[:1]


def _is_settled(known: KnownDates, node: Node, by_rule: Choice | None) -> bool:
    """A day and month that fall in the stay, and "the day of discharge" where that is known, need no ranking."""
    if by_rule is None or isinstance(node, Operation) or not isinstance(by_rule.anchor, str):
        return False
    resolution = known.resolution
    when = resolution.context.points[node]
    moment = resolution.trial(node, by_rule, resolution.moment(by_rule.anchor))
    if moment is None:
        return False
    if when.month and when.day:
        first, last = resolution.moment(ADMISSION), end_of_stay(resolution)
        return bool(first and last and order(first, moment) <= 0 <= order(last, moment))
    names_it = when.reference is not None and when.reference.value == by_rule.anchor
    return names_it and not when.ordinal and when.cue.endswith(("admission", "discharge"))


def _unconstrained(known: KnownDates, node: Node, by_rule: Choice | None) -> list[Candidate]:
    resolution, context = known.resolution, known.resolution.context
    choices = [by_rule, None]
    if isinstance(node, int) and (day := day_beside(context.expressions, node, context.layout.folded)) is not None:
        # "5 a.m. the next morning" leaves no doubt about the day that it counts from.
        return _distinct(known, node, [choices[0], *_ways(resolution, node, day)])
    if isinstance(node, int) and _only_measures(context, node):
        return [Candidate(None)]
    if isinstance(node, int) and context.points[node].cue == "in" and last_day(context) == WRITTEN:
        # In a note of one day, "in two weeks" is a plan or a duration.
        return _distinct(known, node, [*choices, Choice(WRITTEN)])
    if isinstance(node, int) and _leaves_no_choice(resolution, node):
        return _distinct(known, node, choices[:1])
    choices += (
        choice for anchor in dict.fromkeys(_anchors(resolution, node)) for choice in _ways(resolution, node, anchor)
    )
    if isinstance(node, Operation):
        choices.append(pinned_by_its_days(resolution, node))
    return _distinct(known, node, choices)


def is_unused_operation(resolution: Resolution, node: Node) -> bool:
    """Whether it is an operation that nothing is likely to count from, and so not worth ranking."""
    if isinstance(node, int) or resolution.is_an_anchor(node):
        return False
    context, start = resolution.context, node.span[0]
    following = [context.points[index] for index in context.points_between(start, start + REACH)]
    goes_on = any(not when.is_absolute and when.reference not in _FIXED for when in following[:2])
    return not goes_on and not any(when.ordinal or when.reference in _COUNTED for when in following)


def _only_measures(context: DateContext, index: int) -> bool:
    """ "It resolved in two days" is no plan, where "if it has not resolved in two days" is."""
    is_past = context.points[index].cue == "in" and context.tense(index) is Tense.PAST
    return is_past and not re.search(r"\b(?:if|is|are|has|to)\b", context.layout.words_before(context.span(index)[0]))


def _leaves_no_choice(resolution: Resolution, index: int) -> bool:
    """The wording settles the anchor: the near end of a range, or "yesterday" in a note of one day."""
    context = resolution.context
    when = context.points[index]
    is_one_day = not context.is_summary and last_day(context) == WRITTEN
    is_deictic = when.reference is Reference.NOW and not context.expressions[index].meaning.may_be_duration
    return (
        (is_deictic and is_one_day)
        or range_end(resolution, index) is not None
        or bool(other_end_of_stay(context, index))
    )


def _distinct(known: KnownDates, node: Node, choices: list[Choice | None]) -> list[Candidate]:
    resolution = known.resolution
    found: dict[object, Candidate] = {}
    anchors: dict[Anchor, Moment | None] = {}
    for choice in choices:
        if choice is None:
            found.setdefault(None, Candidate(None))
        elif choice.anchor in anchors or not resolution.depends_on(choice.anchor, node):
            if choice.anchor not in anchors:
                anchors[choice.anchor] = known.moment(choice.anchor)
            anchor = anchors[choice.anchor]
            moment = resolution.trial(node, choice, anchor)
            found.setdefault((choice.anchor, moment, choice.setting.day_shift), Candidate(choice, anchor, moment))
    return list(found.values()) or [Candidate(None)]


def _anchors(resolution: Resolution, node: Node) -> Iterator[Anchor]:
    context = resolution.context
    start, end = context.span(node)
    is_unforeseen = DISCHARGE in context.given and not context.is_summary and not _names_the_discharge(context, node)
    for role in NOTE_DATES:
        # A discharge that was given beside a progress note had not happened when that was written.
        if (context.states(role) or role in (first_day(context), last_day(context))) and not (
            role == DISCHARGE and is_unforeseen
        ):
            yield role
    stated = {index: role for role, index in context.roles.items() if role != BIRTH}
    earlier = [
        index
        for index in context.points_between(max(start - REACH, 0), start)
        if not context.points[index].is_vague and index not in context.unrelated
    ]
    calendar = [index for index in earlier[-40:] if context.points[index].month]
    sentence_end = context.layout.sentence(start)[1]
    later = context.points_between(end, sentence_end)[:_LATER]
    for index in (*earlier[-_EARLIER:], *calendar[-_EARLIER_CALENDAR:], *later):
        yield stated.get(index, index)
    if BIRTH in context.roles and context.is_newborn:
        yield context.roles[BIRTH]
    yield from operations_before(context, start if isinstance(node, Operation) else sentence_end)[-_OPERATIONS:]


def _names_the_discharge(context: DateContext, node: Node) -> bool:
    return isinstance(node, int) and context.points[node].reference is Reference.DISCHARGE


def _ways(resolution: Resolution, node: Node, anchor: Anchor) -> Iterator[Choice]:
    """An anchor can leave the date open: Friday before it or after, 2 a.m. that day or the next."""
    if isinstance(node, Operation):
        yield Choice(anchor)
        return
    when = resolution.context.points[node]
    if when.names_calendar_fields:
        if not isinstance(anchor, Operation):
            yield Choice(anchor, setting_for(resolution, node, anchor))
            yield from (Choice(anchor, Setting(tense)) for tense in (Tense.PAST, Tense.FUTURE))
        if anchor == WRITTEN and when.weekday is not None:
            yield Choice(anchor, Setting(Tense.NEUTRAL))
        return
    yield Choice(anchor)
    if (
        anchor == WRITTEN
        and (when.ordinal or when.reference is Reference.OPERATION)
        and not resolution.context.is_summary
    ):
        yield Choice(anchor, Setting(is_today=True))
    if when.offset is None and when.clock is not None and when.clock < NOON and isinstance(anchor, int):
        yield Choice(anchor, Setting(day_shift=1))
