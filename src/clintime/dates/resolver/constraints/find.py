"""Find the constraint, if any, on one mention of a clinical record."""

from clintime.dates.context import Anchor, Node
from clintime.dates.grammar.forms import Reference, When
from clintime.dates.operations import Operation
from clintime.dates.resolver.arithmetic import Setting
from clintime.dates.resolver.constraints.calendar_dates import on_a_calendar_date
from clintime.dates.resolver.constraints.clock_times import on_a_clock_time
from clintime.dates.resolver.constraints.constraint import Constraint
from clintime.dates.resolver.constraints.operation_days import on_a_postoperative_day, on_an_operation
from clintime.dates.resolver.narrative import is_given_a_recent_birth
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.tense import has_happened, is_a_plan, is_listed_as_a_plan
from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN

_LONGEST_CHAIN = 50


def constraint_on(resolution: Resolution, node: Node, by_rule: Choice | None) -> Constraint | None:
    context = resolution.context
    if by_rule and context.ambiguous and _rests_on_an_ambiguous_date(resolution, by_rule.anchor):
        return Constraint(by_rule)
    if isinstance(node, Operation):
        return on_an_operation(resolution, node)
    when = context.points[node]
    if by_rule and (constraint := on_a_clock_time(resolution, node, by_rule)):
        return constraint
    if when.reference is Reference.NOW and (
        context.knows_today or (DISCHARGE in context.given and not context.is_summary)
    ):
        if when.cue != "in":
            return Constraint(by_rule)
        # "In two weeks" may also say how long something took.
        span = context.span(node)
        is_planned = is_a_plan(context.layout, span) or is_listed_as_a_plan(context.layout, span)
        return Constraint(by_rule) if by_rule and is_planned else None
    if node == context.todays_count and by_rule and context.knows_today and not context.is_summary:
        # Wards number their days differently, but the "HD 3" that heads a note is the day on which it was written.
        moment, written = resolution.trial(node, by_rule, resolution.moment(by_rule.anchor)), resolution.moment(WRITTEN)
        is_today = moment and written and not moment.order(written)
        return Constraint(by_rule if is_today else Choice(WRITTEN, Setting(is_today=True)))
    if not context.is_summary and context.knows_today and by_rule:
        if when.reference is Reference.ADMISSION and not when.ordinal and ADMISSION in context.given:
            return Constraint(by_rule)
        written = resolution.moment(WRITTEN)
        if written and when == When(clock=when.clock) and has_happened(context.layout, context.span(node)):
            # "CT at 13:55 showed a bleed" cannot be on a later day than the note.
            return Constraint(Choice(WRITTEN), lambda _, moment: moment is None or moment.order(written) <= 0)
    if when.reference is Reference.BIRTH and is_given_a_recent_birth(resolution):
        return Constraint(by_rule)
    if when.reference is Reference.OPERATION:
        return on_a_postoperative_day(resolution, node, by_rule)
    return on_a_calendar_date(resolution, node, by_rule) if by_rule and when.names_calendar_fields else None


def within_constraints(resolution: Resolution, node: Node, by_rule: Choice | None) -> Choice | None:
    """The rules' choice if it is possible, and else one that is."""
    constraint = constraint_on(resolution, node, by_rule)
    if constraint is None:
        return by_rule
    moment = resolution.trial(node, by_rule, resolution.moment(by_rule.anchor)) if by_rule else None
    return by_rule if constraint.admits(by_rule, moment) else constraint.choice


def _rests_on_an_ambiguous_date(resolution: Resolution, anchor: Anchor) -> bool:
    """Then it has no value, and must not be given one from some other anchor."""
    node = resolution.mention_of(anchor)
    for _ in range(_LONGEST_CHAIN):
        if node is None or node not in resolution.choices:
            break
        node = resolution.mention_of(resolution.choices[node].anchor)
    return node in resolution.context.ambiguous
