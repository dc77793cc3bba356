"""The anchoring paper's first guess at which dates and times need no anchor (its section 2.2.1)."""

import re
from collections.abc import Sequence
from dataclasses import replace

from clintime.document.note import Note
from clintime.evaluation.measures.spans import precision_recall
from clintime.formats.i2b2_xml import SECTION_IDS, is_bare_section_time
from clintime.formats.mae import format_mae
from clintime.formats.metrics import Metrics
from clintime.time.conventions import Convention

# The paper's patterns a-f: xx/xx/xx, xx/xx/xxxx, xx/xx and x/xx, also with dashes, and x:xx.
_PRINTED = re.compile(r"\d\d([/-])\d\d\1(?:\d\d|\d{4})|\d\d?[/-]\d\d|\d\d?:\d\d")


def looks_absolute(text: str, convention: Convention) -> bool:
    if convention == "published":
        # The authors' code tests "digits" first, and only at the start.
        return text[:1].isdigit()
    return bool(_PRINTED.fullmatch(text.strip()))


def guessed_absolute(note: Note, convention: Convention) -> frozenset[str]:
    """The ids of the dates and times that the filter takes."""
    return frozenset(timex.id for timex in note.timexes if timex.is_point and looks_absolute(timex.text, convention))


def for_annotation(note: Note, convention: Convention) -> str:
    """The MAE file that annotators start from: the filter's guesses, and no links."""
    taken = guessed_absolute(note, convention)
    guesses = tuple(
        replace(timex, relative=timex.id not in taken, anchor=None, relation=None) for timex in note.timexes
    )
    return format_mae(replace(note, timexes=guesses), taken)


def filter_counts(notes: Sequence[Note], convention: Convention) -> Metrics:
    """What the filter takes, and how often the labels overrule it."""
    timexes = [timex for note in notes for timex in note.timexes]
    points = [timex for timex in timexes if timex.is_point and not is_bare_section_time(timex)]
    taken = [timex for timex in points if looks_absolute(timex.text, convention)]
    truly_absolute = sum(timex.relative is False for timex in points)
    return {
        "dates_and_times": len(points),
        "section_times": sum(timex.role in SECTION_IDS for timex in timexes),
        "absolute": len(taken),
        "relative": len(points) - len(taken),
        "against_labels": precision_recall(
            sum(timex.relative is False for timex in taken),
            sum(timex.relative is not None for timex in taken),
            truly_absolute,
        ),
    }
