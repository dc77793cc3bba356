"""Whether the words around a mention look back or ahead.

`tense_of` always answers, and is only a preference. `is_a_plan` and `has_happened` answer only where the wording
leaves no doubt, so that a date on the wrong side can be ruled out.
"""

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
    r"|(?:was|advised|asked|instructed|told) to"
    r"|to (?:be(?: [a-z]+ed)?|see|have|complete|finish|continue|start|come|follow|call)"
    r"|re-?check|reassess|obtain|repeat|resume|continue|stop|remove|see|review|may|can|needs?|last dose|ends?|begins"
    r"|starts|runs?|thru|mtg|clinic|eot|expected"
)
_BEHIND = r"was|were|had|did|began|came|went|fell|took|left|underwent|since|ago|s/p|h/o|prior|last(?! dose)|[a-z]{3,}ed"
_CUE = re.compile(rf"\b(?:(?P<sure>{_SURELY_AHEAD})|(?P<ahead>{_AHEAD})|(?P<behind>{_BEHIND}))\b")
_SURE = re.compile(rf"\b(?:{_SURELY_AHEAD})\b")
_DEADLINE = re.compile(r"\b(?:by|until|till|(?:starting|beginning)(?: on)?|if\b[^,;]* on)\s*$")
_PRESENT = re.compile(r"\b(?:is|are|if|taper|hold|keep)\b")

_PLANNED = re.compile(
    r"\b(?:will|shall|should|please|(?:is|are|has|have|needs?|going|wants?|hopes?|agreed|told|asked|advised"
    r"|instructed) to|(?:re-?)?scheduled?|booked|plan(?:s|ned|ning)?(?! ?:)|(?:set|listed|slated) for|arranged"
    r"|due(?! to)|anticipated?|expected|upcoming|awaiting|rtc"
    r"|(?<!on\s)return(?! of| visit)|come back|to (?:follow|see|undergo)"
    r"|next (?:[a-z-]+ ){0,2}(?:appointment|appt|visit|dose|cycle|review|scan|check|infusion|injection|session)"
    r"|(?:is|are)(?= on\s*$)|ed[cd]|starts|begins|with (?:an? )?follow[- ]?up|^\W*to (?:the )?(?:or|theatre)"
    r"|(?:has|have) (?:[a-z-]+ ){0,4}(?:appointment|appt))\b"
)
# An order or a list entry: "Follow up with cardiology on Tuesday".
_ORDERED = re.compile(
    r"(?:^|[:,]|\band\b)[\W\d]*(?:follow[- ]?up|f/u|see|re-?check|remove|call|(?:[a-z-]+ ){0,2}(?:appointment|appt))\b"
    r"(?! (?:of|note|visit|for))"
)
_REPEAT = re.compile(r"(?:^|:)[\W\d]*repeat\b(?=.*\b(?:on|in)\s*$)")
# Between a plan's verb and a date, these give the date to something else: "will stop warfarin, begun on 3/1".
_ANOTHER_EVENT = re.compile(
    r"\b(?:from|since|after|following|s/p|post|because|last|was|were|had|began"
    r"|(?<!be\s)(?:begun|done|seen|drawn|given|taken|[a-z]{3,}(?<!e)ed))\b"
)
_PAST_VERB = re.compile(
    r"\b(?:was|were|had|did|began|begun|came|went|fell|took|left|underwent|saw|seen|woke|felt|ran|ate|broke|got|became"
    r"|since|s/p|h/o|onset|(?<!be\s)[a-z]{3,}(?<!e)ed)\b"
)
_FAILED = re.compile(r"\b(?:but|had been|originally|initially|previously|missed|cancell?ed|overdue|did not|however)\b")
_RUNS_ON = re.compile(
    r"\b(?:(?:until|till|through|thru|by|for|to|before)(?: the)?\s*$|(?:ed[cd]|last dose|end(?:s|ing)?"
    r"|finish(?:es|ing)?|expir[a-z]+|starts|starting|begins|leaves|leaving|travell?ing|flying|pending|appointment|appt"
    r"|next|coming|is on|may|can|would|could|if|postponed|deferred|moved"
    r"|asked|advised|ordered|requested|recommended|suggested|referred|offered|invited)\b)"
)
_HEADING = re.compile(r"¶([a-z][a-z /&-]{2,30}):")
_ALWAYS_PAST = re.compile(
    r"\b(?:since(?: [a-z]+)?|lmp(?: was| on|:)?"
    r"|(?:cultures?|cx|labs|results?|films?|scan|ct|mri|cxr|echo|tte|tee|e[cek]g|biopsy) from)\s*$"
)
_PLAN_TITLE = re.compile(r"\W*(?:plans?|follow[- ]?up|f/u|next steps|to[- ]?do|recommendations?|appointments?) *[:¶\n]")
_RESULT = re.compile(
    r"\s*(?:showed|revealed|grew|demonstrated|(?:was|were) (?:(?:ab)?normal|negative|positive|unremarkable|clear|benign"
    r"|stable|notable|significant|done|performed))\b"
)
_CLOSE_BY = 30
_HISTORIES = (Phase.HISTORY, Phase.BACKGROUND)


def _clause_before(layout: Layout, span: Span) -> str:
    return layout.words_before(span[0]).rpartition(";")[2]


def is_a_plan(layout: Layout, span: Span) -> bool:
    """As in "return to clinic Tuesday" and "is scheduled for May 20"."""
    before, after = _clause_before(layout, span), layout.words_after(span[1])
    if _FAILED.search(before + after):
        return False
    if cues := list(_PLANNED.finditer(before)):
        # In a history, "was told to return on Monday" is a plan of the past.
        is_reported = re.search(r"\b(?:was|were|had)\b|ed to$|told to$", before[: cues[-1].end()])
        is_over = is_reported and cues[-1][0] != "will" and layout.section(span[0]).phase in _HISTORIES
        return not is_over and not _ANOTHER_EVENT.search(before, cues[-1].end())
    if _PAST_VERB.search(before):
        return False
    if cue := _PLANNED.search(after.partition(",")[0]):
        # "On Tuesday she will see the surgeon."
        return before.strip(" \n¶") in ("", "on", "in") and not _PAST_VERB.search(after, 0, cue.start())
    # "Repeat CT on 3/5 negative" is a result, so a bare order must end with its date.
    order = _ORDERED.search(before) or (None if after.strip(" .\n¶") else _REPEAT.search(before))
    return order is not None and not _ANOTHER_EVENT.search(before, order.end()) and not _PAST_VERB.search(after)


def is_listed_as_a_plan(layout: Layout, span: Span) -> bool:
    """Under "Plan" or "Follow-up", with nothing to say that it has happened."""
    before = _clause_before(layout, span)
    is_past = _ANOTHER_EVENT.search(before) or _PAST_VERB.search(before + layout.words_after(span[1]))
    return layout.section(span[0]).phase is Phase.PLAN and not is_past


def ends_an_item_of_a_plan(layout: Layout, span: Span) -> bool:
    """As in "Plan: colonoscopy May 20". Under "Assessment and plan", the same words may recall one that was done."""
    is_only_a_plan = _PLAN_TITLE.match(layout.folded, layout.section(span[0]).start)
    return bool(is_only_a_plan) and not layout.words_after(span[1]).strip(" .\n¶")


def is_under_a_history_title(layout: Layout, offset: int) -> bool:
    """A section runs to the next title that is known, so it may hold another: "Antepartum:", "Next:"."""
    section = layout.section(offset)
    if section.phase not in _HISTORIES:
        return False
    body = layout.folded[section.start : offset]
    headings = [found[1] for found in _HEADING.finditer(body, 1)]
    return not headings or bool(re.search(r"hx|history|\bp[ms]h|hpi|past", headings[-1]))


def has_happened(layout: Layout, span: Span, is_a_weekday: bool = False) -> bool:
    """As in "cough since Tuesday", "she fell on May 20", or a date that a history merely lists."""
    before = _clause_before(layout, span)
    if _ALWAYS_PAST.search(before):
        return True
    if is_a_plan(layout, span):
        return False
    cues = [*_PLANNED.finditer(before), *_RUNS_ON.finditer(before)]
    if is_a_weekday and is_under_a_history_title(layout, span[0]):
        # In a history's long sentences, only a word close by can make a weekday one that is to come.
        return all(len(before) - cue.end() > _CLOSE_BY for cue in cues)
    if cues:
        return False
    opens = before.strip(" \n¶") in ("", "on", "in")
    after = layout.words_after(span[1])
    # The verb may also follow: "dopplers Tuesday showed no clot".
    verb = _PAST_VERB.search(after if opens else before) or _RESULT.match(after)
    return bool(verb) or is_under_a_history_title(layout, span[0])


def follows_will(layout: Layout, span: Span) -> bool:
    """Whether "will", "please" or the like comes earlier in its sentence."""
    return bool(_SURE.search(layout.words_before(span[0])))


def tense_of(layout: Layout, span: Span) -> Tense:
    """The nearest cue decides, but "will" reaches across the participles that follow it."""
    words = _clause_before(layout, span)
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
