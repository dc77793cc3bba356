"""What a user would have of a labelled note."""

from clintime.document.note import Note

DATES_GIVEN = {"dates": "given"}
"""In `meta`: the note's three dates come beside its text, as a table's columns do."""
UNFINISHED = "unfinished"
"""The key in `meta` of a note that is still being annotated, where an unmarked word may yet be an event."""
DAY_ZERO, DAY_ZERO_DATE, INDEX_EVENT = "day_zero", "day_zero_date", "index_event"
"""Keys of `meta`: day 0 in minutes from the origin, its date if it was stated or guessed, and the event that it is."""


def has_given_dates(gold: Note) -> bool:
    return DATES_GIVEN.items() <= gold.meta.items()


def unlabelled(gold: Note) -> Note:
    """The text alone, with the note's dates only where they are metadata and the text need not state them."""
    if has_given_dates(gold):
        return Note(gold.id, gold.text, admitted=gold.admitted, discharged=gold.discharged, written=gold.written)
    return Note(gold.id, gold.text)
