"""Pair predicted notes and mentions with gold ones."""

from collections.abc import Iterator, Sequence

from clintime.document.note import Note, Timex
from clintime.document.spans import match_spans

NotePairs = Sequence[tuple[Note, Note]]
"""(predicted, gold)"""


def paired(predicted: Sequence[Note], gold: Sequence[Note]) -> NotePairs:
    by_id = {note.id: note for note in predicted}
    return [(by_id[note.id], note) for note in gold]


def matched_timexes(predicted: Note, gold: Note) -> Iterator[tuple[Timex | None, Timex]]:
    """Each gold mention with the prediction that overlaps it most, one to one."""
    found, truth = ([timex.span for timex in note.timexes] for note in (predicted, gold))
    matches = match_spans(found, truth, strict=False)
    for index, timex in enumerate(gold.timexes):
        yield predicted.timexes[matches[index]] if index in matches else None, timex


def covering_timexes(predicted: Note, gold: Note) -> Iterator[tuple[Timex | None, Timex]]:
    """The same, but one prediction may serve every gold mention inside it: "3/4 at 2 pm" is labelled both ways."""
    for found, timex in matched_timexes(predicted, gold):
        around = (
            other for other in predicted.timexes if other.span[0] <= timex.span[0] and timex.span[1] <= other.span[1]
        )
        yield found or next(around, None), timex


def day_verdict(predicted: Timex | None, gold: Timex) -> str | None:
    """`right`, `wrong` or `empty` for a gold mention that has a day; None for any other."""
    truth, guess = gold.moment, predicted.moment if predicted else None
    if not truth or not truth.has_day:
        return None
    if not guess:
        return "empty"
    return "wrong" if guess.order(truth) else "right" if guess.has_day else "empty"
