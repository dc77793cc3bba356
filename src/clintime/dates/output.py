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
from clintime.time.amount import SAME_DAY, Amount, Unit
from clintime.time.minutes import DAY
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
    dated = replace(_with_its_own_dates(note, resolution, confidences), timexes=timexes, links=(), origin=None)
    dated = context.genre.with_origin(resolution, dated)
    events = tuple(_event(resolution, operation, ids, dated) for operation in used)
    return replace(dated, events=events, warnings=(*note.warnings, *_warnings(resolution, dated, confidences)))


def _with_its_own_dates(note: Note, resolution: Resolution, confidences: Confidences) -> Note:
    moments = {
        role: moment
        for role in NOTE_DATES
        if (moment := resolution.moment(role)) and moment.has_day
        if resolution.mention_of(role) not in confidences.withheld
    }
    days = {role: moment.day.value for role, moment in moments.items()}
    clocks = {role: moment.value[-5:] for role, moment in moments.items() if moment.precision is Precision.MINUTE}
    return replace(
        note,
        admitted=days.get(ADMISSION),
        discharged=days.get(DISCHARGE),
        written=days.get(WRITTEN),
        admitted_time=clocks.get(ADMISSION, note.admitted_time),
        discharged_time=clocks.get(DISCHARGE, note.discharged_time),
        written_time=clocks.get(WRITTEN, note.written_time),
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
    meaning, form = expression.meaning, expression.meaning.form
    timex = Timex(f"T{index}", expression.span, context.layout.text[slice(*expression.span)], None, mod=meaning.mod)
    if isinstance(form, When) and form.offset and meaning.may_be_duration and not choice:
        form = form.offset
    if isinstance(form, When) and form.offset and choice and meaning.is_duration and ids[index] not in NOTE_DATES:
        step = SAME_DAY if choice.setting.is_today else form.offset
        timex = replace(timex, type="DURATION", value=form.offset.iso)
        return replace(timex, anchor=ids.get(choice.anchor), relation=relation_of(step.number), offset=step.iso)
    if isinstance(form, Amount):
        timex = replace(timex, type="DURATION", value=form.iso)
        if not meaning.side_of_now or context.genre.counts_from_presentation:
            return timex
        source = now(resolution, expression.span[0], meaning.side_of_now * form.minutes)
        return replace(timex, anchor=source, relation=relation_of(meaning.side_of_now), offset=form.iso)
    if not isinstance(form, When):
        return replace(timex, type="FREQUENCY", value=str(form))
    moment = resolution.moment(index)
    has_clock = moment.precision is Precision.MINUTE if moment else form.clock is not None
    # A newborn's date of birth is on its timeline; anyone else's must not pass for a date of the illness.
    is_an_old_birth = index == context.roles.get(BIRTH) and not context.is_newborn
    timex = replace(
        timex,
        type="TIME" if has_clock else "DATE",
        value=moment.value if moment and index not in confidences.withheld else None,
        confidence=confidences.scores.get(index),
        role=ids[index] if ids[index] in NOTE_DATES else BIRTH if is_an_old_birth else None,
        relative=not form.is_absolute,
        form=None if index in context.ambiguous else str(form),
    )
    if not choice:
        return timex
    if choice.anchor == BIRTH:
        return _counted_from_a_note_date(resolution, timex, moment)
    offset = offset_of(form, context.params, choice.setting, choice.anchor)
    anchor = resolution.moment(choice.anchor)
    direction = offset.number if offset else moment.order(anchor) if moment and anchor else form.direction
    relation = None if direction is None else relation_of(direction)
    return replace(timex, anchor=ids[choice.anchor], relation=relation, offset=offset.iso if offset else None)


def _counted_from_a_note_date(resolution: Resolution, timex: Timex, moment: Moment | None) -> Timex:
    """A given date of birth is no anchor in a record, so the same day is counted from one that is."""
    for role in (ADMISSION, WRITTEN, DISCHARGE):
        if moment and (anchor := resolution.moment(role)):
            days = Amount((moment.day.point - anchor.day.point) // DAY, Unit.DAY)
            return replace(timex, anchor=role, relation=relation_of(days.number), offset=days.iso)
    return timex


def _event(resolution: Resolution, operation: Operation, ids: Mapping[Anchor, str], note: Note) -> Event:
    choice, moment = resolution.choices.get(operation), resolution.moment(operation)
    text = note.text[slice(*operation.span)]
    kind = "OCCURRENCE" if text.lower() in ("born", "birth") else "TREATMENT"
    start = moment.bounded().shifted(-note.zero) if moment and note.origin else None
    return Event(
        ids[operation], operation.span, text, kind, "POS", "FACTUAL", ids.get(choice.anchor) if choice else None, start
    )


def _warnings(resolution: Resolution, note: Note, confidences: Confidences) -> Iterator[str]:
    context = resolution.context
    unknown = []
    for index, when in context.points.items():
        timex = note.timexes[index]
        if index in resolution.impossible:
            yield f"{timex.id} is an impossible date"
        elif timex.is_point and timex.value is None and index not in confidences.withheld | context.ambiguous:
            unknown.append(timex.id)
        if when.reference is Reference.OPERATION and timex.anchor == ADMISSION and not context.operations:
            yield f"{timex.id} counts from the admission, since the note names no operation"
    if unknown:
        yield f"{', '.join(unknown)} cannot be known: {_why_unknown(resolution)}"
    if confidences.withheld:
        yield (
            f"{', '.join(f'T{index}' for index in sorted(confidences.withheld))} left empty: the anchor is too "
            "uncertain (see --min-confidence)"
        )


def _why_unknown(resolution: Resolution) -> str:
    context = resolution.context
    if context.ambiguous:
        return "counted from a date that was left empty, or from nothing with a date"
    if not resolution.moment(first_day(context)) and not resolution.moment(last_day(context)):
        return "the note has no date (see --admitted, --discharged, --written)"
    if last_day(context) == WRITTEN and not resolution.moment(WRITTEN):
        return "the day on which the note was written is not known (see --written)"
    return "masked, or nothing with a date to count from"
