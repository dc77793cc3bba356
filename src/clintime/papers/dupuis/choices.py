"""One anchor and relation for each relative mention: the step that the anchoring paper's models lack."""

from collections.abc import Mapping
from dataclasses import replace

from clintime.document.note import ADMISSION, DISCHARGE, Note, Relation, Timex
from clintime.evaluation.anchors.classes import relative_mentions

AnchorChoice = tuple[str, Relation]
RELATION_NAMES: tuple[Relation, ...] = ("BEFORE", "EQUAL", "AFTER")
SECTION_TIMES = (ADMISSION, DISCHARGE)
NO_LABELS = "the 2020 RI-timex labels"


def anchor_name(timex: Timex) -> str:
    return timex.role if timex.role in SECTION_TIMES else timex.id


def with_choices(note: Note, model: str, choices: Mapping[str, AnchorChoice]) -> Note:
    """No gold answer is left to pass for a prediction: not a relative mention's value, an event or a link."""
    answered = {
        timex.id: replace(timex, anchor=choices[timex.id][0], relation=choices[timex.id][1], value=None, offset=None)
        for timex in relative_mentions(note)
    }
    timexes = tuple(
        answered.get(timex.id) or replace(timex, anchor=None, relation=None, offset=None) for timex in note.timexes
    )
    return replace(note, model=model, timexes=timexes, events=(), links=())
