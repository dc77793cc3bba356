"""The changes that the page asks for. Each gives a new sheet, and none writes anything."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from clintime.document.layout import Layout
from clintime.document.note import NOTE_DATES, Event, Note, Timex
from clintime.formats.annotation_file import Sheet
from clintime.web.annotation.date_edits import SetDate, set_date, set_note_date
from clintime.web.annotation.event_edits import SetEvent, set_event
from clintime.web.annotation.following import followed
from clintime.web.annotation.refusals import EditError
from clintime.web.annotation.span_edits import Add, Remove, SetSpan, add, remove, set_span


class Accept(BaseModel):
    """Saves a note as it is, so that one with nothing to mark can be finished."""

    do: Literal["accept"]


Edit = Annotated[SetEvent | SetDate | SetSpan | Add | Remove | Accept, Field(discriminator="do")]


@dataclass(frozen=True)
class Edited:
    sheet: Sheet
    id: str | None
    """The mention that changed."""


def apply(sheet: Sheet, edit: Edit, given: Note, layout: Layout) -> Edited:
    """`given` is the note as the input has it."""
    if isinstance(edit, Accept):
        return Edited(sheet, None)
    if isinstance(edit, Add):
        return Edited(*add(sheet, edit, given))
    mention = sheet.mentions.get(edit.id)
    if isinstance(edit, SetSpan) and mention:
        return Edited(*set_span(sheet, mention, edit, given))
    if isinstance(edit, SetEvent) and isinstance(mention, Event):
        changed = set_event(sheet, mention, edit, layout)
    elif isinstance(edit, SetDate) and isinstance(mention, Timex) and mention.is_point:
        changed = set_date(sheet, mention, edit)
    elif isinstance(edit, SetDate) and edit.id in NOTE_DATES:
        changed = set_note_date(sheet, edit)
    elif isinstance(edit, Remove) and mention:
        changed = remove(sheet, edit.id)
    else:
        raise EditError("That mention is no longer in the note")
    return Edited(followed(sheet, changed, edit.id), edit.id)
