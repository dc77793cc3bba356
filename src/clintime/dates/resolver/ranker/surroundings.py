"""The features that compare a candidate's date with the dates around its mention."""

from math import nan

from clintime.dates.context import DateContext, Node
from clintime.dates.grammar.forms import Reference
from clintime.dates.resolver.arithmetic import order
from clintime.dates.resolver.narrative import (
    ARRIVES,
    REACH,
    first_day,
    last_day,
    narrative_position,
)
from clintime.dates.resolver.ranker.candidates import Candidate, KnownDates
from clintime.document.layout import Phase
from clintime.document.note import ADMISSION, DISCHARGE
from clintime.time.minutes import DAY, NOON, midnight
from clintime.time.moment import Moment, Precision

Features = dict[str, float]


class Surroundings:
    """The dates around a mention that a good candidate falls between."""

    def __init__(self, known: KnownDates, node: Node) -> None:
        resolution, context = known.resolution, known.resolution.context
        start, end = context.span(node)
        self._position = narrative_position(resolution, start)
        before = context.points_between(max(start - REACH, 0), start)[-12:]
        after = context.points_between(end, end + REACH)[:12]
        counted = [
            index
            for index in before
            if context.points[index].reference is Reference.OPERATION and index in resolution.choices
        ]
        counted_from = resolution.choices[counted[-1]].anchor if counted else None
        fixed = [index for index in after if _stands_alone(context, index) and known.moment(index)]
        operations = [found for found in context.operations_between(end, end + REACH)[:6] if found.happens]
        self._marks = {
            "admission": known.moment(ADMISSION) or known.moment(first_day(context)),
            "discharge": (known.moment(DISCHARGE) if context.is_summary else None) or known.moment(last_day(context)),
            "told": known.moment(self._position),
            "previous": next(
                (moment for index in reversed(before) if (moment := known.moment(index)) and moment.has_day), None
            ),
            "next_fixed": known.moment(fixed[0]) if fixed else None,
            "next_operation": known.moment(operations[0]) if operations else None,
        }
        starts = {name: self._marks[name] for name in ("admission", "discharge", "told")}
        starts["last_count"] = None if counted_from is None else known.moment(counted_from)
        self._for_anchors = [(f"anchor_after_{name}", _noon(mark)) for name, mark in starts.items() if mark]
        self._for_values = [(f"after_{name}", _noon(mark)) for name, mark in self._marks.items() if mark]
        paragraph = context.layout.paragraph_number(start)
        self._mention: Features = {
            "dates_left_in_paragraph": sum(
                context.layout.paragraph_number(context.span(index)[0]) == paragraph for index in after
            ),
            "dates_to_next_fixed": after.index(fixed[0]) if fixed else nan,
            "sentences_to_course": context.layout.sentence_number(context.course_start)
            - context.layout.sentence_number(start),
        }
        if admitted := self._marks["admission"]:
            narrated = (
                known.moment(index)
                for index in before
                if index not in context.roles.values() and context.phase(index) is not Phase.PROCEDURES
            )
            self._mention["days_told_since_admission"] = sum(
                order(moment, admitted) > 0 for moment in narrated if moment
            )
        self._mention["stay_markers_before"] = sum(
            context.points[index].ordinal or context.points[index].reference is Reference.OPERATION for index in before
        )
        if arrivals := context.places(ARRIVES, end, end + REACH // 4):
            self._mention["dates_before_arrival"] = len(context.points_between(end, arrivals[0][0]))
        own = context.points[node].offset if isinstance(node, int) else None
        if counted and own and (last_count := context.points[counted[-1]].offset):
            self._mention["count_step"] = (own.minutes - last_count.minutes) / DAY

    def of_the_mention(self) -> Features:
        return self._mention | {f"knows_{name}": 1.0 for name in ("admission", "discharge") if self._marks[name]}

    def of_the_candidate(self, option: Candidate) -> Features:
        moment, anchor = option.moment, option.anchor_moment
        features: Features = {
            "is_told": option.choice is not None and option.choice.anchor == self._position,
            "has_value": moment is not None,
        }
        if anchor:
            features["anchor_precision"], noon = anchor.precision, _noon(anchor)
            for name, mark in self._for_anchors:
                features[name] = (noon - mark) / DAY
        if moment and anchor:
            features["after_anchor"], noon = (moment.point - anchor.point) / DAY, _noon(moment)
            for name, mark in self._for_values:
                features[name] = (noon - mark) / DAY
            first, last = self._marks["admission"], self._marks["discharge"]
            if first and last:
                features["in_stay"] = order(moment, first) >= 0 >= order(moment, last)
        return features


def _stands_alone(context: DateContext, index: int) -> bool:
    """Whether its date owes nothing to the expressions before it."""
    when = context.points[index]
    return (
        when.day is not None
        or when.holiday is not None
        or when.reference in (Reference.ADMISSION, Reference.DISCHARGE, Reference.BIRTH)
    )


def _noon(moment: Moment) -> int:
    return moment.point if moment.precision < Precision.MINUTE else midnight(moment.point) + NOON
