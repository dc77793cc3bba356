"""`clintime dates` for one note: find, anchor and resolve its time expressions."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from clintime.anchoring.arithmetic import offset_of
from clintime.anchoring.document import Anchor, Document
from clintime.anchoring.narrative import first_day, last_day
from clintime.anchoring.operations import Operation
from clintime.anchoring.resolution import Chooser, Resolution
from clintime.anchoring.rules import choose_by_rule
from clintime.expressions.forms import DateOrder, Frequency, Reference, When
from clintime.expressions.grammar import find_expressions
from clintime.expressions.style import style_of
from clintime.notes.layout import Layout
from clintime.notes.note import ADMISSION, BIRTH, DISCHARGE, NOTE_DATES, WRITTEN, Event, Note, Timex, relation_of
from clintime.params.dates import DatesParams
from clintime.time.amount import Amount
from clintime.time.minutes import DAY
from clintime.time.moment import Moment, Precision

_DOUBT_BEFORE, _DOUBT_AFTER = 21 * DAY, 60 * DAY


def find_dates(
    note: Note, params: DatesParams, order: DateOrder | None = None, choose: Chooser = choose_by_rule
) -> Note:
    """Only the note's text and its three dates are read; those dates override the text's."""
    layout = Layout(note.text)
    style, is_certain = style_of(layout.folded, order)
    given = {role: moment for role in NOTE_DATES if (moment := note.date_of(role))}
    document = Document(layout, find_expressions(layout, style), given, params)
    if doubted := _doubted(document):
        document = Document(
            layout, [found for index, found in enumerate(document.expressions) if index not in doubted], given, params
        )
    found = described(note, Resolution(document).run(choose))
    guessed = next((found for found in document.expressions if found.reading.swappable), None)
    if guessed and not is_certain:
        reading = "day first, as the note reads as British" if style.order == "dmy" else "month first"
        warning = f"no date shows the order of day and month, so {note.text[slice(*guessed.span)]!r} was read {reading}; --date-order sets it"
        return replace(found, warnings=(*found.warnings, warning))
    return found


def _doubted(document: Document) -> set[int]:
    """ "3/5" with no cue is a date only if it lands in or near the stay."""
    doubtful = [index for index, found in enumerate(document.expressions) if found.reading.doubtful]
    if not doubtful:
        return set()
    resolution = Resolution(document)
    known = [moment for role in NOTE_DATES if (moment := resolution.moment(role))]
    if not known:
        return set(doubtful)
    first, last = min(moment.point for moment in known), max(moment.point for moment in known)

    def is_near(index: int) -> bool:
        choice = choose_by_rule(resolution, index)
        moment = choice and resolution.trial(index, choice)
        return moment is not None and first - _DOUBT_BEFORE <= moment.point <= last + _DOUBT_AFTER

    return {index for index in doubtful if not is_near(index)}


def described(note: Note, resolution: Resolution) -> Note:
    """The note with what was resolved. Its events are the operations that serve as anchors."""
    document = resolution.document
    used = _anchoring_operations(resolution)
    ids: dict[Anchor, str] = {role: role for role in NOTE_DATES}
    ids |= {index: f"T{index}" for index in range(len(document.expressions))}
    ids |= {operation: f"E{number}" for number, operation in enumerate(used)}
    # A date that the user overrode is no longer that mention's.
    ids |= {
        index: role
        for role, index in document.roles.items()
        if role in NOTE_DATES and resolution.moment(role) == resolution.moment(index)
    }
    dates = {role: moment.day.value for role in NOTE_DATES if (moment := resolution.moment(role)) and moment.has_day}
    timexes = tuple(_timex(resolution, index, ids) for index in range(len(document.expressions)))
    found = Note(
        note.id,
        note.text,
        None,
        None,
        dates.get(ADMISSION),
        dates.get(DISCHARGE),
        dates.get(WRITTEN),
        timexes,
        meta=note.meta,
    )
    found = found.with_origin()
    events = tuple(_event(resolution, operation, ids, found) for operation in used)
    return replace(found, events=events, warnings=(*note.warnings, *_warnings(resolution, found)))


def _anchoring_operations(resolution: Resolution) -> list[Operation]:
    used: set[Operation] = set()
    for node, choice in resolution.choices.items():
        anchor: Anchor | None = choice.anchor if isinstance(node, int) else None
        while isinstance(anchor, Operation) and anchor not in used:
            used.add(anchor)
            anchor = resolution.choices[anchor].anchor if anchor in resolution.choices else None
    return sorted(used, key=lambda operation: operation.span)


def _timex(resolution: Resolution, index: int, ids: Mapping[Anchor, str]) -> Timex:
    document = resolution.document
    expression = document.expressions[index]
    form, choice = expression.reading.form, resolution.choices.get(index)
    timex = Timex(
        f"T{index}", expression.span, document.layout.text[slice(*expression.span)], None, mod=expression.reading.mod
    )
    if isinstance(form, When) and form.offset and expression.reading.else_length and not choice:
        form = form.offset
    if isinstance(form, Amount):
        return replace(timex, type="DURATION", value=form.iso)
    if isinstance(form, Frequency) or not isinstance(form, When):
        return replace(timex, type="FREQUENCY", value=str(form))
    moment = resolution.moment(index)
    has_clock = moment.precision is Precision.MINUTE if moment else form.clock is not None
    # A newborn's date of birth is part of the story; anyone else's must not pass for a date of it.
    is_an_old_birth = index == document.roles.get(BIRTH) and not document.is_newborn
    role = ids[index] if ids[index] in NOTE_DATES else BIRTH if is_an_old_birth else None
    timex = replace(
        timex,
        type="TIME" if has_clock else "DATE",
        value=moment and moment.value,
        role=role,
        form=str(form),
        relative=not form.is_absolute,
    )
    if not choice:
        return timex
    offset, anchor = offset_of(form, document.params, choice.setting), resolution.moment(choice.anchor)
    direction = offset.number if offset else moment.order(anchor) if moment and anchor else form.direction
    relation = None if direction is None else relation_of(direction)
    return replace(
        timex, anchor=ids[choice.anchor], relation=relation, offset=offset and offset.iso, confidence=choice.confidence
    )


def _event(resolution: Resolution, operation: Operation, ids: Mapping[Anchor, str], note: Note) -> Event:
    choice, moment = resolution.choices.get(operation), resolution.moment(operation)
    kind = "OCCURRENCE" if note.text[slice(*operation.span)].lower() in ("born", "birth") else "TREATMENT"
    start = moment.bounded().shifted(-note.zero) if moment and note.origin else None
    return Event(
        ids[operation],
        operation.span,
        note.text[slice(*operation.span)],
        kind,
        "POS",
        "FACTUAL",
        choice and ids[choice.anchor],
        start,
    )


def _warnings(resolution: Resolution, note: Note) -> Iterator[str]:
    document = resolution.document
    unknown = []
    for index, when in document.points.items():
        timex = note.timexes[index]
        if index in resolution.impossible:
            yield f"{timex.id} {timex.text!r} is an impossible date"
        elif timex.is_point and timex.value is None:
            unknown.append(timex.id)
        if when.reference is Reference.OPERATION and timex.anchor == ADMISSION:
            yield f"{timex.id} {timex.text!r} counts from the admission, since the note names no operation"
    if unknown:
        is_dated = resolution.moment(first_day(document)) or resolution.moment(last_day(document))
        cause = (
            "masked, or nothing with a date to count from"
            if is_dated
            else "the note has no date (see --admitted, --discharged, --written)"
        )
        yield f"{', '.join(unknown)} cannot be known: {cause}"
    admitted, discharged = Moment.parse(note.admitted), Moment.parse(note.discharged)
    if admitted and discharged and discharged.order(admitted) < 0:
        yield f"the discharge ({note.discharged}) lies before the admission ({note.admitted})"
