"""Confirm a date: show it as a form's entry, and read such an entry back."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from clintime.document.note import NOTE_DATES, Relation, Timex
from clintime.formats.annotation_file import Sheet
from clintime.time.amount import SAME_DAY, Amount, Unit
from clintime.time.moment import Moment, Precision
from clintime.web.annotation import anchors, entry
from clintime.web.annotation.refusals import EditError, check_anchor, reading_field
from clintime.web.annotation.sheets import with_note_date, with_timex, without_role

_UNKNOWN = "?"
_SHORT_UNITS = {Unit.YEAR: "y", Unit.MONTH: "mo", Unit.WEEK: "w", Unit.DAY: "d", Unit.HOUR: "h", Unit.MINUTE: "m"}


class SetDate(BaseModel):
    do: Literal["date"]
    id: str
    """A time expression's, or the name of one of the note's own dates."""
    value: str = ""
    anchor: str | None = None
    relation: Relation | None = None
    offset: str = ""
    role: Literal["ADMISSION", "DISCHARGE", "WRITTEN", "BIRTH"] | None = None


def date_entry(sheet: Sheet, timex: Timex) -> dict[str, str | None]:
    """What the form starts with. A date that its anchor and offset give is left blank, so that it follows them."""
    offset, clock, anchor = Amount.parse(timex.offset), anchors.clock_of(timex), anchors.date_of(sheet, timex.anchor)
    counted = anchors.counted_from(timex, anchor, is_dated=True) if anchor else None
    # A masked date that states the admission shows the one that the input gave.
    moment = timex.moment or (sheet.note.date_of(timex.role) if timex.role in NOTE_DATES else None)
    value = moment.value.replace("T", " ") if moment else ""
    if offset and (not moment or (counted == moment and (timex.id, "value") not in sheet.pinned)):
        value = "" if clock is None else entry.clock_text(clock)
    if not moment and (anchors.is_unknown(sheet, timex) or (counted and timex.id in sheet.checked)):
        value = _UNKNOWN
    return {"value": value, "relation": timex.relation, "offset": _offset_text(offset)}


def _offset_text(offset: Amount | None) -> str:
    if not (offset and offset.number):
        return ""
    return f"{offset.minutes}m" if offset.unit is Unit.SECOND else f"{offset.number:g}{_SHORT_UNITS[offset.unit]}"


def set_date(sheet: Sheet, old: Timex, edit: SetDate) -> Sheet:
    shown = date_entry(sheet, old)
    is_as_shown = edit.anchor == old.anchor and shown == edit.model_dump(include=set(shown))
    if edit.role != old.role:
        sheet = without_role(sheet, old.role) if old.role else sheet
        sheet = with_note_date(sheet, old.role, None) if old.role in NOTE_DATES else sheet
        sheet = without_role(sheet, edit.role) if edit.role else sheet
    timex, pin = replace(old, role=edit.role, confidence=None), (old.id, "value")
    # To confirm a date as it stands must not count it again, which could give another.
    if not (is_as_shown and old.value):
        check_anchor(with_timex(sheet, replace(old, role=edit.role)), old, edit.anchor)
        timex, is_pinned = _read_date(sheet, timex, edit)
        sheet = replace(sheet, pinned=sheet.pinned | {pin} if is_pinned else sheet.pinned - {pin})
    return with_timex(replace(sheet, checked=sheet.checked | {old.id}), timex)


def _read_date(sheet: Sheet, old: Timex, edit: SetDate) -> tuple[Timex, bool]:
    """The date, and whether it is pinned. A typed date decides the link; without one, the link decides the date."""
    offset, typed = _read_offset(edit) if edit.anchor else None, edit.value.strip()
    timex = replace(
        old,
        anchor=edit.anchor,
        relation=edit.relation if edit.anchor else None,
        offset=offset.iso if offset else None,
        relative=bool(edit.anchor) or old.relative,
        value=None,
    )
    if typed == _UNKNOWN:
        return timex, True
    anchor = anchors.date_of(sheet, edit.anchor)
    if not anchor and old.value and sheet.note.origin:
        # The model gave it a date by taking the origin for day 0, so its correction counts from there too.
        anchor = anchors.moment_of(sheet, edit.anchor)
    with reading_field("value"):
        clock = entry.read_clock(typed) if entry.is_clock(typed) else None
    counted = anchors.counted_from(timex, anchor, True, clock) if anchor else None
    moment = _read_value(typed) if typed and clock is None else counted
    if clock is not None and not moment:
        if not offset:
            raise EditError("A clock time needs a date before it, or an anchor and an offset", "value.0")
        # With no date to hold it, the clock time is kept where the resolver keeps it.
        form = f"{anchors.FORM_CLOCK.sub('', timex.form or '')}T{entry.clock_text(clock)}"
        return replace(timex, form=form, type="TIME"), False
    if not moment:
        return timex, False
    is_pinned = bool(edit.anchor) and not (counted and counted.day.value == moment.day.value)
    timex = anchors.relinked(timex, moment, anchor) if anchor else timex
    return replace(
        timex, value=moment.value, type="TIME" if moment.precision is Precision.MINUTE else "DATE"
    ), is_pinned


def _read_value(text: str) -> Moment:
    if not (moment := Moment.parse(text)):
        raise EditError(f"“{text}” is not a date such as 2020-03-14, 2020-03 or 2020-03-14 09:30", "value.0")
    return moment


def _read_offset(edit: SetDate) -> Amount | None:
    if edit.relation == "EQUAL":
        return SAME_DAY
    if not edit.offset.strip():
        return None
    with reading_field("offset"):
        (number, size), *more = entry.terms(edit.offset)
    if more:
        raise EditError("An offset has one unit, as in 36h or 2.5d", "offset.0")
    if not edit.relation:
        raise EditError("Say whether it lies before or after its anchor", "relation")
    return Amount(number, Unit(size))


def set_note_date(sheet: Sheet, edit: SetDate) -> Sheet:
    moment = _read_value(edit.value) if edit.value.strip() else None
    if moment and not moment.has_day:
        raise EditError("The note's own dates need a day, as in 2020-03-14", "value.0")
    if moment == sheet.note.date_of(edit.id):
        return sheet
    return with_note_date(without_role(sheet, edit.id), edit.id, moment)
