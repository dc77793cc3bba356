"""Whether the words around a mention look back or ahead."""

import re
from enum import Enum

from clintime.notes.layout import Layout, Phase
from clintime.notes.note import Span


class Tense(Enum):
    PAST = "past"
    NEUTRAL = "neutral"
    FUTURE = "future"


_FUTURE = re.compile(
    r"\b(?:will|shall|should|follow(?:ed)?[- ]?up|f/u|rtc|return|scheduled|booked|arranged|appointments?|appt|due|plan(?:s|ned)?"
    r"|(?:is|are|was|advised|asked|instructed|told|needs?) to|to (?:be|see|have|complete|finish|continue|start|come|follow|call)"
    r"|re-?check|please|pls|tomorrow|anticipated?|expected|resume|continue|stop|remove|see|review|may|can|needs?|kindly|last dose|ends?|"
    r"grateful|like)\b"
)
_PAST = re.compile(
    r"\b(?:was|were|had|did|began|came|went|fell|took|underwent|since|ago|s/p|h/o|last(?! dose)|[a-z]{3,}ed)\b"
)


def tense_of(layout: Layout, span: Span) -> Tense:
    before, after = layout.words_before(span[0]), layout.words_after(span[1])
    if before.rstrip().endswith("since"):
        return Tense.PAST
    phase = layout.section(span[0]).phase
    if _FUTURE.search(before):
        return Tense.FUTURE
    if _PAST.search(before):
        return Tense.PAST
    if phase in (Phase.PLAN, Phase.DISCHARGE) or (_FUTURE.search(after) and not _PAST.search(after)):
        return Tense.FUTURE
    return Tense.PAST if _PAST.search(after) or phase in (Phase.HISTORY, Phase.BACKGROUND) else Tense.NEUTRAL
