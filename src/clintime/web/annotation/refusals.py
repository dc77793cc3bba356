"""Why an edit is refused, and which of the form's fields is at fault."""

from collections.abc import Iterator
from contextlib import contextmanager

from clintime.document.note import NOTE_DATES, Event, Timex
from clintime.formats.annotation_file import Sheet
from clintime.web.annotation.anchors import chain
from clintime.web.annotation.entry import EntryError


class EditError(ValueError):
    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def reading_field(name: str) -> Iterator[None]:
    try:
        yield
    except EntryError as error:
        raise EditError(str(error), f"{name}.{error.cell}") from None


def check_anchor(sheet: Sheet, mention: Event | Timex, anchor: str | None) -> None:
    if anchor and anchor not in (*NOTE_DATES, mention.anchor) and anchor not in sheet.mentions:
        raise EditError("That anchor is no longer in the note", "anchor")
    if mention.id in chain(sheet, anchor):
        raise EditError("That anchor itself counts from this mention", "anchor")
