"""Turn a resolution into the `Note` that users get: its expressions, its own dates and its warnings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from clintime.dates.context import Anchor
from clintime.dates.grammar.forms import Reference, When
from clintime.dates.operations import Operation
from clintime.dates.resolver.arithmetic import offset_of
from clintime.dates.resolver.narrative import first_day, last_day, now
from clintime.dates.resolver.resolution import Resolution
from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, NOTE_DATES, WRITTEN, Event, Note, Timex, relation_of
from clintime.time.amount import SAME_DAY, Amount
from clintime.time.moment import Moment, Precision


@dataclass(frozen=True)
class Confidences:
    """How sure an anchorer is of each expression, by its index."""

    scores: Mapping[int, float] = field(default_factory=dict)
    withheld: frozenset[int] = frozenset()
    """Expressions whose value is too likely to be wrong to be given."""


def resolved_note(note: Note, resolution: Resolution, confidences: Confidences) -> Note:
    """The note with what was resolved. Its events are the operations that serve as anchors."""
    context = resolution.context
    used = _anchoring_operations(resolution)
    # A date that the user overrode is no longer that mention's.
    roles = {
        index: role
        for role, index in context.roles.items()
        if role in NOTE_DATES and _same_day(resolution, role, index)
    }
    ids: dict[Anchor, str] = {role: role for role in NOTE_DATES}
    ids |= {index: roles.get(index, f"T{index}") for index in range(len(context.expressions))}
    ids |= {operation: f"E{number}" for number, operation in enumerate(used)}
    timexes = tuple(_timex(resolution, index, ids, confidences) for index in range(len(context.expressions)))
    days = {role: moment.day.value for role in NOTE_DATES if (moment := resolution.moment(role)) and moment.has_day}
    days = {role: day for role, day in days.items() if resolution.mention_of(role) not in confidences.withheld}
    dated = Note(
        note.id,
        note.text,
        admitted=days.get(ADMISSION),
        discharged=days.get(DISCHARGE),
        written=days.get(WRITTEN),
        timexes=timexes,
    )
    dated = context.genre.with_origin(resolution, dated)
    events = tuple(_event(resolution, operation, ids, dated) for operation in used)
    return replace(
        dated, events=events, warnings=(*note.warnings, *_warnings(resolution, dated, confidences)), meta=note.meta
    )


def _same_day(resolution: Resolution, role: str, index: int) -> bool:
    stated, settled = resolution.moment(index), resolution.moment(role)
    return not stated or not settled or stated.order(settled) == 0


def _anchoring_operations(resolution: Resolution) -> list[Operation]:
    used: set[Operation] = set()
    for node, choice in resolution.choices.items():
        anchor: Anchor | None = choice.anchor if isinstance(node, int) else None
        while isinstance(anchor, Operation) and anchor not in used:
            used.add(anchor)
            anchor = resolution.choices[anchor].anchor if anchor in resolution.choices else None
    return sorted(used, key=lambda operation: operation.span)


def _timex(resolution: Resolution, index: int, ids: Mapping[Anchor, str], confidences: Confidences) -> Timex:
    context = resolution.context
    expression, choice = context.expressions[index], resolution.choices.get(index)
    reading, form = expression.reading, expression.reading.form
    timex = Timex(f"T{index}", expression.span, context.layout.text[slice(*expression.span)], None, mod=reading.mod)
    if isinstance(form, When) and form.offset and reading.else_length and not choice:
        form = form.offset
    if isinstance(form, When) and form.offset and choice and reading.is_length and ids[index] not in NOTE_DATES:
        step = SAME_DAY if choice.setting.is_today else form.offset
        timex = replace(timex, type="DURATION", value=form.offset.iso)
        return replace(timex, anchor=ids[choice.anchor], relation=relation_of(step.number), offset=step.iso)
    if isinstance(form, Amount):
        timex = replace(timex, type="DURATION", value=form.iso)
        if not reading.stretch or context.genre.counts_from_presentation:
            return timex
        source = now(resolution, expression.span[0], reading.stretch * form.minutes)
        return replace(timex, anchor=source, relation=relation_of(reading.stretch), offset=form.iso)
    if not isinstance(form, When):
        return replace(timex, type="FREQUENCY", value=str(form))
    moment = resolution.moment(index)
    has_clock = moment.precision is Precision.MINUTE if moment else form.clock is not None
    # A newborn's date of birth is part of the story; anyone else's must not pass for a date of it.
    is_an_old_birth = index == context.roles.get(BIRTH) and not context.is_newborn
    timex = replace(
        timex,
        type="TIME" if has_clock else "DATE",
        value=moment.value if moment and index not in confidences.withheld else None,
        confidence=confidences.scores.get(index),
        role=ids[index] if ids[index] in NOTE_DATES else BIRTH if is_an_old_birth else None,
        relative=not form.is_absolute,
        form=str(form),
    )
    if not choice:
        return timex
    offset = offset_of(form, context.params, choice.setting, choice.anchor)
    anchor = resolution.moment(choice.anchor)
    direction = offset.number if offset else moment.order(anchor) if moment and anchor else form.direction
    relation = None if direction is None else relation_of(direction)
    return replace(timex, anchor=ids[choice.anchor], relation=relation, offset=offset.iso if offset else None)


def _event(resolution: Resolution, operation: Operation, ids: Mapping[Anchor, str], note: Note) -> Event:
    choice, moment = resolution.choices.get(operation), resolution.moment(operation)
    text = note.text[slice(*operation.span)]
    kind = "OCCURRENCE" if text.lower() in ("born", "birth") else "TREATMENT"
    start = moment.bounded().shifted(-note.zero) if moment and note.origin else None
    return Event(
        ids[operation], operation.span, text, kind, "POS", "FACTUAL", ids[choice.anchor] if choice else None, start
    )


def _warnings(resolution: Resolution, note: Note, confidences: Confidences) -> Iterator[str]:
    context = resolution.context
    unknown = []
    for index, when in context.points.items():
        timex = note.timexes[index]
        if index in resolution.impossible:
            yield f"{timex.id} {timex.text!r} is an impossible date"
        elif timex.is_point and timex.value is None and index not in confidences.withheld:
            unknown.append(timex.id)
        if when.reference is Reference.OPERATION and timex.anchor == ADMISSION and not context.operations:
            yield f"{timex.id} {timex.text!r} counts from the admission, since the note names no operation"
    if unknown:
        is_dated = resolution.moment(first_day(context)) or resolution.moment(last_day(context))
        cause = (
            "masked, or nothing with a date to count from"
            if is_dated
            else "the note has no date (see --admitted, --discharged, --written)"
        )
        yield f"{', '.join(unknown)} cannot be known: {cause}"
    if confidences.withheld:
        yield (
            f"{', '.join(f'T{index}' for index in sorted(confidences.withheld))} left empty: the anchor is too "
            "uncertain (see --min-confidence)"
        )
    admitted, discharged = Moment.parse(note.admitted), Moment.parse(note.discharged)
    if admitted and discharged and discharged.order(admitted) < 0:
        yield f"the discharge ({note.discharged}) lies before the admission ({note.admitted})"
