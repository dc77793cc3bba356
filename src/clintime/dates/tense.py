"""Whether the words around a mention look back or ahead."""

import re
from enum import StrEnum

from clintime.document.layout import Layout, Phase
from clintime.document.note import Span


class Tense(StrEnum):
    PAST = "past"
    NEUTRAL = "neutral"
    FUTURE = "future"


_SURELY_AHEAD = (
    r"will|shall|should|please|pls|kindly|f/u|rtc|tomorrow|tmrw|(?:is|are|has|needs?) to|would (?:like|you)"
    r"|could (?:you|your)|can be|grateful"
)
_AHEAD = (
    r"follow[- ]?up|return|scheduled|booked|set for|listed for|is on|comes out|ed[cd]|lasts? through|deferred"
    r"|pencilled|outpt|board|trial"
    r"|arranged|appointments?|appt"
    r"|due|plan(?:s|ned)?"
    r"|anticipated?|expected|likely"
    r"|(?:was|advised|asked|instructed|told) to|to (?:be|see|have|complete|finish|continue|start|come|follow|call)"
    r"|re-?check|reassess|obtain|repeat|resume|continue|stop|remove|see|review|may|can|needs?|last dose|ends?|begins"
    r"|starts|runs?|thru|mtg|clinic|eot|expected"
)
_BEHIND = r"was|were|had|did|began|came|went|fell|took|left|underwent|since|ago|s/p|h/o|prior|last(?! dose)|[a-z]{3,}ed"
_CUE = re.compile(rf"\b(?:(?P<sure>{_SURELY_AHEAD})|(?P<ahead>{_AHEAD})|(?P<behind>{_BEHIND}))\b")
_SURE = re.compile(rf"\b(?:{_SURELY_AHEAD})\b")
_DEADLINE = re.compile(r"\b(?:by|until|till|(?:starting|beginning)(?: on)?|if\b[^,;]* on)\s*$")
_PRESENT = re.compile(r"\b(?:is|are|if|taper|hold|keep)\b")


def is_surely_ahead(layout: Layout, span: Span) -> bool:
    return bool(_SURE.search(layout.words_before(span[0])))


def tense_of(layout: Layout, span: Span) -> Tense:
    """The nearest cue decides, but "will" reaches across the participles that follow it."""
    words = layout.words_before(span[0]).rpartition(";")[2]
    if words.rstrip().endswith("since"):
        return Tense.PAST
    before = [cue.lastgroup for cue in _CUE.finditer(words)]
    phase = layout.section(span[0]).phase
    is_a_deadline = _DEADLINE.search(words) and (
        phase is Phase.PLAN or _PRESENT.search(words) or _SURE.search(layout.words_after(span[1]))
    )
    if is_a_deadline or (before and ("sure" in before or before[-1] == "ahead")):
        return Tense.FUTURE
    if before:
        return Tense.PAST
    if phase in (Phase.PLAN, Phase.DISCHARGE) or layout.folded.startswith("this ", span[0]):
        return Tense.FUTURE
    if after := _CUE.search(layout.words_after(span[1])):
        return Tense.PAST if after.lastgroup == "behind" else Tense.FUTURE
    if span[0] > max(len(layout.text) * 0.8, 600):
        return Tense.FUTURE
    return Tense.PAST if phase in (Phase.HISTORY, Phase.BACKGROUND) else Tense.NEUTRAL
