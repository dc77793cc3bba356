"""Read a field's label, which may stand before its date, head its column, or serve both ends of a stay."""

import re

from clintime.dates.note_dates.cues import PLAIN, cue_strengths, labelled_role, role_of_label
from clintime.document.layout import Layout
from clintime.document.note import ADMISSION, DISCHARGE

_BETWEEN_CELLS = re.compile(r"\s*[|\t]\s*| {2,}")
_RULER = re.compile(r"[\s|:+=_-]*")
_BOTH_ENDS = re.compile(
    r"(?<![a-z .])(?P<first>[a-z .]+?)\s*(?:/|&|-|\band\b|\bto\b)\s*(?P<second>(?:d/c|[a-z .])+?)\s*:\s*"
    r"(?P<first_date>(?:[a-z]{3,9}\.? )*\d[\w/., -]{2,22}?\s*(?:[,/>-]|to|through|and)\s*)?$"
)
_JOINS_LABELS = re.compile(r"(?:[/&-]|\band\b|\bto\b)\s*(?:d/c|[a-z .])+\s*:")
_REACH, _LONGEST_HEADING = 400, 4


def field_role(layout: Layout, start: int) -> str | None:
    """The role that a label gives to the date at this offset, if that is the value of a field."""
    *above, line = layout.text[max(start - _REACH, 0) : start].lower().split("\n")
    return _shared_label(line[-90:]) or _column(above, line) or labelled_role(layout, start)


def _shared_label(line: str) -> str | None:
    """As in "Admit/Discharge: 3/1/20 - 3/9/20"."""
    found = _BOTH_ENDS.search(line) if ":" in line and _JOINS_LABELS.search(line) else None
    if not found or ADMISSION not in _cued(found["first"]) or DISCHARGE not in _cued(found["second"]):
        return None
    return DISCHARGE if found["first_date"] else ADMISSION


def _cued(words: str) -> set[str]:
    return {role for role, strength in cue_strengths(words.strip()).items() if strength > 0}


def _column(above: list[str], line: str) -> str | None:
    heading = next((row for row in reversed(above[-2:]) if not _RULER.fullmatch(row)), "")
    titles = _BETWEEN_CELLS.split(heading.strip(" |\r"))
    *earlier, own = _BETWEEN_CELLS.split(line.lstrip(" |"))
    if own.strip() or not len(earlier) < len(titles) > 1 or any(letter.isdigit() for letter in heading):
        return None
    title = titles[len(earlier)].rstrip(" :")
    # "Name: Doe   Admitted:" is a line of fields, whose last value has wrapped.
    if len(title.split()) > _LONGEST_HEADING or any(":" in other.rstrip(" :") for other in titles):
        return None
    plain = [role for role, strength in cue_strengths(title).items() if strength == PLAIN]
    return role_of_label(f"{title}:") or next(iter(plain), None)
