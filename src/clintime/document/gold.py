"""What a user would have of a labelled note."""

from clintime.document.note import Note

DATES_GIVEN = {"dates": "given"}
"""In `meta`: the note's three dates come beside its text, as a table's columns do."""


def has_given_dates(gold: Note) -> bool:
    return DATES_GIVEN.items() <= gold.meta.items()


def unlabelled(gold: Note) -> Note:
    """The text alone, with the note's dates only where they are metadata and the text need not state them."""
    if has_given_dates(gold):
        return Note(gold.id, gold.text, admitted=gold.admitted, discharged=gold.discharged, written=gold.written)
    return Note(gold.id, gold.text)
