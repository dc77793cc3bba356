"""Rules that date each operation, and say which one a postoperative day counts from."""

import re

from clintime.anchoring.document import Anchor, Document
from clintime.anchoring.narrative import first_day, focus, in_stay
from clintime.anchoring.operations import Operation
from clintime.anchoring.resolution import Choice, Resolution
from clintime.expressions.forms import Reference
from clintime.notes.layout import Phase
from clintime.notes.note import ADMISSION, BIRTH, DISCHARGE, WRITTEN
from clintime.time.amount import Unit
from clintime.time.minutes import DAY

_REACH = 20_000
_ORDINALS = {
    "first": 0,
    "index": 0,
    "initial": 0,
    "original": 0,
    "second": 1,
    "third": 2,
    "last": -1,
    "latest": -1,
    "repeat": -1,
    "re": -1,
}
_GENERIC = {"surgery", "operation", "procedure", "op", "the", "his", "her", "their", "and", "she", "was", "with"}
_NEWBORN_AGE = 120 * DAY


def own_date(document: Document, operation: Operation) -> int | None:
    """The date in the operation's own sentence, other than one that counts from it."""
    start, end = operation.span
    dates = [
        index
        for index in document.points_in_sentence(start)
        if not (
            document.points[index].reference in (Reference.OPERATION, Reference.BIRTH)
            and _counts_from_it(document, index, operation)
        )
    ]

    def distance(index: int) -> int:
        first, last = document.span(index)
        gap = document.layout.folded[min(last, end) : max(first, start)]
        # "Admitted on 3/4 and had surgery on 3/6": a conjunction or semicolon starts another clause.
        return len(gap) + 60 * len(re.findall(r";|\band\b|\bthen\b|\bbut\b", gap))

    return min(dates, key=distance, default=None)


def _counts_from_it(document: Document, index: int, operation: Operation) -> bool:
    when = document.points[index]
    if when.reference is Reference.BIRTH:
        return operation.kind == "delivery"
    is_another_day = bool(when.offset and when.offset.number > 0)
    has_earlier = any(
        other.happens or own_sentence_is_dated(document, other)
        for other in document.operations_between(
            max(operation.span[0] - _REACH, 0), document.layout.sentence(operation.span[0])[0]
        )
    )
    return not (operation.happens and is_another_day and has_earlier)


def own_sentence_is_dated(document: Document, operation: Operation) -> bool:
    return any(
        document.points[index].reference is not Reference.OPERATION
        for index in document.points_in_sentence(operation.span[0])
    )


def date_operation(resolution: Resolution, operation: Operation) -> Choice | None:
    document = resolution.document
    if (own := own_date(document, operation)) is not None:
        return Choice(own)
    if operation.is_history:
        return None
    if operation.kind == "delivery" and document.is_newborn:
        return Choice(birth(resolution, operation.span[0], operation))
    if not operation.is_repeat and (pinned := _pinned_by_a_later_day(resolution, operation)):
        return pinned
    told = focus(resolution, operation.span[0])
    return Choice(told if in_stay(resolution, told) is not False and told != DISCHARGE else first_day(document))


def _pinned_by_a_later_day(resolution: Resolution, operation: Operation) -> Choice | None:
    """ "Discharged on POD 4" and "POD 2 (3/5/19)" give the day of an operation that has no date."""
    document, layout = resolution.document, resolution.document.layout
    start = operation.span[0]
    others = [
        other for other in document.operations_between(start + 1, start + _REACH) if other.happens and other.is_repeat
    ]
    for index in document.points_between(start - 200, others[0].span[0] if others else start + _REACH):
        when, span = document.points[index], document.span(index)
        if when.reference is not Reference.OPERATION or not when.offset or when.offset.unit is not Unit.DAY:
            continue
        back = when.offset.times(-1)
        for other in (index - 1, index + 1):
            if other in document.points and document.points[other].day is not None:
                gap = layout.folded[min(span[1], document.span(other)[1]) : max(span[0], document.span(other)[0])]
                if re.fullmatch(r"\s*(?:[,(]|,? which was)\s*", gap):
                    return Choice(other, shift=back)
        sentence = layout.folded[slice(*layout.sentence(span[0]))]
        if (
            resolution.moment(DISCHARGE)
            and re.search(r"\b(?:discharged|home|for discharge)\b", sentence)
            and len(document.points_in_sentence(span[0])) == 1
        ):
            return Choice(DISCHARGE, shift=back)
        if (
            not document.is_summary
            and document.states(WRITTEN)
            and not re.search(r"\b(?:on|since|until|by)\s*$", layout.words_before(span[0]))
        ):
            return Choice(WRITTEN, shift=back)
    return None


def birth(resolution: Resolution, offset: int, other_than: Operation | None = None) -> Anchor:
    """The stated date of birth, else the delivery, else the admission, as i2b2 has it."""
    document = resolution.document
    born, admitted = resolution.moment(BIRTH), resolution.moment(first_day(document))
    if born and (not admitted or admitted.point - born.point < _NEWBORN_AGE):
        return document.roles[BIRTH]
    deliveries = [
        found
        for found in document.operations_between(0, offset + _REACH)
        if found.kind == "delivery" and found != other_than
    ]
    dated = [found for found in deliveries if found.happens and own_date(document, found) is not None]
    return dated[0] if dated else ADMISSION


def _candidates(resolution: Resolution, index: int) -> list[Operation]:
    """The operations of this stay that come before the mention, one for each day."""
    document = resolution.document
    start, end = document.span(index)
    near = document.operations_between(max(start - _REACH, 0), end + _REACH)
    is_before = [found for found in near if found in resolution.choices and not resolution.depends_on(found, index)]
    current = [found for found in is_before if not found.is_history and in_stay(resolution, found) is not False]
    for pool in (current, is_before):
        real = [
            found
            for found in pool
            if found.happens or (own_date(document, found) is not None and found.kind != "procedure")
        ]
        for group in ([found for found in real if found.kind != "procedure"], real):
            if group:
                return _distinct(resolution, group)
    return (
        current[:1]
        or is_before[-1:]
        or [found for found in near if not found.is_history and found.span[0] > start - 200][:1]
    )


def _distinct(resolution: Resolution, operations: list[Operation]) -> list[Operation]:
    """One operation is often mentioned several times; its first dated mention stands for it."""
    document = resolution.document
    dated = [found for found in operations if own_date(document, found) is not None]
    kept: list[Operation] = []
    for operation in operations:
        if operation in dated or (operation.is_repeat and kept) or (not dated and not kept):
            moment = resolution.moment(operation)
            if not moment or all((other := resolution.moment(found)) is None or other.order(moment) for found in kept):
                kept.append(operation)
    if (
        dated
        and not dated[0].happens
        or dated
        and dated[0].is_repeat
        and operations[0] not in dated
        and operations[0].happens
    ):
        kept = [found for found in operations[:1] if found.happens and found not in kept] + kept
    return kept


def counted_from(resolution: Resolution, index: int) -> Anchor | None:
    document = resolution.document
    when = document.points[index]
    if (
        when.offset
        and when.offset.number < 0
        and (
            ahead := [
                found
                for found in document.operations_between(document.span(index)[0], document.span(index)[0] + _REACH)
                if found.happens
            ]
        )
    ):
        return (_candidates(resolution, index) or ahead)[-1 if _candidates(resolution, index) else 0]
    operations = _candidates(resolution, index)
    if not operations:
        return None
    if named := _named(resolution, operations, when.cue):
        return named
    if document.phase(operations[-1]) is Phase.PROCEDURES or len(operations) > 1:
        return _by_the_count(resolution, index, operations)
    return operations[-1]


def _named(resolution: Resolution, operations: list[Operation], cue: str) -> Operation | None:
    layout = resolution.document.layout
    words = re.findall(r"[a-z]+", re.sub(r"\bre-?(?=op|ex|do)", "re ", cue))[:3]
    for word in words:
        if word in _ORDINALS:
            return operations[min(_ORDINALS[word], len(operations) - 1)]
    if cue == "delivery":
        return next((found for found in operations if found.kind == "delivery"), None)
    for word in set(words) - _GENERIC:
        for operation in reversed(operations):
            if len(word) > 3 and word in layout.folded[slice(*layout.sentence(operation.span[0]))]:
                return operation
    return None


def _by_the_count(resolution: Resolution, index: int, operations: list[Operation]) -> Operation:
    """After a second operation, writers either start again from 0 or count on from the first."""
    document = resolution.document
    offset = document.points[index].offset
    earlier = [
        (choice.anchor, document.points[other].offset)
        for other in document.points_between(max(document.span(index)[0] - _REACH, 0), document.span(index)[0])
        if document.points[other].reference is Reference.OPERATION
        and (choice := resolution.choices.get(other))
        and isinstance(choice.anchor, Operation)
    ]
    told = [found for found in operations if document.phase(found) is not Phase.PROCEDURES]
    choice = told[-1] if told else operations[0]
    if earlier and offset:
        previous, previous_offset = earlier[-1]
        counts_on = previous_offset and offset.minutes >= previous_offset.minutes
        if counts_on and (
            not told
            or (document.span(previous)[0] >= choice.span[0])
            or previous_offset.minutes > 2 * DAY
            and offset.minutes > 5 * DAY
        ):
            choice = previous
        elif not told and not counts_on:
            choice = (
                operations[min(operations.index(previous) + 1, len(operations) - 1)]
                if previous in operations
                else choice
            )
    moment, last = resolution.moment(choice), resolution.moment(DISCHARGE)
    if moment and last and offset and offset.unit is Unit.DAY and moment.shifted(offset).order(last) > 0:
        return operations[0]
    return choice
