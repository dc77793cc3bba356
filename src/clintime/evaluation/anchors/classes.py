"""The four kinds of anchor that Sun et al. (2015) allow, as Dupuis et al. (2020) map links to them."""

from dataclasses import dataclass

from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN, Note, Timex
from clintime.time.conventions import Convention

ANCHOR_CLASSES = ("admission", "discharge", "previous", "previous_absolute")
RELATIONS = ("before", "equal", "after")


@dataclass(frozen=True, slots=True)
class Neighbours:
    previous: Timex | None
    previous_absolute: Timex | None


def relative_mentions(note: Note) -> list[Timex]:
    return [timex for timex in note.timexes if timex.is_point and timex.relative]


def neighbours(note: Note, timex: Timex, convention: Convention) -> Neighbours:
    earlier = [other for other in note.timexes if other.span < timex.span]
    dates = [other for other in earlier if other.is_point]
    absolute = [other for other in dates if not other.relative]
    if convention == "standard":
        return Neighbours(dates[-1] if dates else None, absolute[-1] if absolute else None)
    # The authors' code looks at every type, makes the first mention its own predecessor, never tests
    # the first mention for being absolute, and then falls back on the nearest date of any kind.
    tested = [other for other in absolute if other is not note.timexes[0]]
    return Neighbours((earlier or [timex])[-1], (tested or dates or [timex])[-1])


def anchor_mention(note: Note, timex: Timex) -> Timex | None:
    return next((other for other in note.timexes if timex.anchor and timex.anchor in (other.id, other.role)), None)


def named_anchor(note: Note, anchor: str | None) -> str | None:
    """One name for each anchor: a section time goes by its role, and a discharge summary is written at discharge."""
    if anchor == WRITTEN and note.meta.get("kind") == "discharge":
        return DISCHARGE
    roles = (timex.role for timex in note.timexes if timex.id == anchor and timex.role in (ADMISSION, DISCHARGE))
    return next(roles, anchor)


def anchor_classes(note: Note, timex: Timex, convention: Convention) -> frozenset[str]:
    """Several can hold at once. `other` is an anchor outside the four, and `none` no anchor."""
    if not timex.anchor:
        return frozenset(["none"])
    target, near = anchor_mention(note, timex), neighbours(note, timex, convention)
    role = target.role if target else timex.anchor
    holds = {
        "admission": role == ADMISSION,
        "discharge": role == DISCHARGE,
        "previous": target is not None and target is near.previous,
        "previous_absolute": target is not None and target is near.previous_absolute,
    }
    return frozenset([name for name in ANCHOR_CLASSES if holds[name]] or ["other"])
