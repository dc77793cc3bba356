"""What the absolute filter takes, and how often the labels overrule it."""

from collections.abc import Sequence

from clintime.document.note import Note
from clintime.evaluation.measures.spans import precision_recall
from clintime.formats.i2b2_xml import SECTION_IDS, is_bare_section_time
from clintime.formats.metrics import Metrics
from clintime.papers.dupuis.absolute_filter import looks_absolute
from clintime.time.conventions import Convention


def filter_counts(notes: Sequence[Note], convention: Convention) -> Metrics:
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
