"""Whether a record tells a whole stay, its first day or some other day. That decides what "today" means in it."""

import re
from typing import TYPE_CHECKING

from clintime.document.layout import Phase
from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN
from clintime.time.minutes import DAY

if TYPE_CHECKING:
    from clintime.dates.context import DateContext

_SUMMARY = re.compile(
    r"\b(?=[cdhpt])(?:(?:discharge|d/c|dc|transfer|death) (?:summary|summ|note|letter|diagnos|date)|hospital course"
    r"|course in hospital"
    r"|day of discharge|hospital day|post-?op\w* day|pod ?#? ?\d)"
)
_TITLED_SUMMARY = re.compile(r"\b(?:(?:discharge|d/c|dc|transfer) (?:summ|diagnos)|hospital course)")
_ENDS_A_STAY = re.compile(r"\b(?:discharged?|d/c|went home|going home|hospital course)")
_WAS_ADMITTED = re.compile(r"\bwas admitted\b.{0,6000}?\b(?:(?:was|being) discharged|went home)", re.DOTALL)
_ONE_ENCOUNTER = re.compile(
    r"\b(?=[emr])(?:(?:ed|er|emergency (?:department|room)) course|medical decision making"
    r"|reason for (?:consult|visit|referral))"
)
_NARRATES_AN_ARRIVAL = re.compile(r"\b(?:was (?:admitted|referred|brought|hospitali[sz]ed|transferred)|presented)\b")
_ONE_VISIT = re.compile(
    r"\b(?:today|yesterday|tomorrow|presents|comes in|is (?:here|seen)|chief complaint"
    r"|(?:plan|assessment|impression|recommendations?|axis i) ?:)"
)
_TRANSFER_TITLE = re.compile(r"\btransfer (?:summ|note|letter|report)")
_SUMMARY_TITLE = re.compile(r"\b(?:discharge|d/c|dc|death) (?:summ|note|letter|report)")
_LATER_DAY_TITLE = re.compile(
    r"\b(?:(?:progress|daily|nursing|rounding|event|shift|soap|interval) (?:[a-z]+ )?(?:note|report|update)"
    r"|ward round|rounds)\b"
)
_ANY_DAY_TITLE = re.compile(r"\b(?:consult(?:ation)?|(?:operative|op|procedure|radiology) (?:note|report))\b")
_FIRST_DAY_TITLE = re.compile(
    r"\b(?:h ?& ?p|history (?:and|&) physical|clerking|(?:admission|admit|ed|er|emergency|triage|clinic|office)"
    r" (?:[a-z]+ )?(?:note|visit|letter))\b"
)
_HAS_LEFT = re.compile(r"\b(?:was discharged|discharge (?:medications|condition|instructions|disposition))\b")
_TITLE_LENGTH = 120


def is_summary(context: "DateContext") -> bool:
    folded = context.layout.folded
    if DISCHARGE in context.given or WRITTEN in context.given:
        # A table gives the stay's discharge date beside every note of the stay, so that says nothing of this note.
        if _is_titled(context, _SUMMARY_TITLE) or (
            _is_titled(context, _TRANSFER_TITLE) and not _is_written_mid_stay(context)
        ):
            return True
        if _is_titled(context, _LATER_DAY_TITLE, _ANY_DAY_TITLE, _FIRST_DAY_TITLE):
            return False
        if context.states(WRITTEN):
            return not _is_written_mid_stay(context) and _tells_of_its_discharge(context)
    if context.states(DISCHARGE):
        return True
    if context.states(WRITTEN):
        return bool(_TITLED_SUMMARY.search(folded))
    if _ONE_ENCOUNTER.search(folded) and not context.states(ADMISSION):
        return False
    return bool(_SUMMARY.search(folded) and _ENDS_A_STAY.search(folded)) or bool(
        _WAS_ADMITTED.search(folded) and context.starts_at_admission
    )


def starts_at_admission(context: "DateContext") -> bool:
    if context.genre.counts_from_presentation:
        return True
    if context.states(WRITTEN) or _is_of_an_unknown_day(context):
        return False
    folded, stated = context.layout.folded, context.roles.get(ADMISSION)
    # A consultation tells of an admission in passing, and is written days later.
    is_a_field = stated is not None and context.phase(stated) is Phase.OPENING
    is_narrated = stated is not None or bool(_NARRATES_AN_ARRIVAL.search(folded))
    return ADMISSION in context.given or is_a_field or (is_narrated and not _ONE_VISIT.search(folded))


def _is_titled(context: "DateContext", *titles: re.Pattern[str]) -> bool:
    sections = context.layout.sections
    # "Consults: cardiology" further down is no title.
    end = min(_TITLE_LENGTH, sections[1].start + 20 if len(sections) > 1 else _TITLE_LENGTH)
    lines = re.split(r"[¶\n]+|\. ", context.layout.folded[:end])
    return any(title.search(line[:60]) for title in titles for line in lines)


def _is_written_mid_stay(context: "DateContext") -> bool:
    """A summary may be drafted on the eve of the discharge, but hardly earlier."""
    written, discharged = context.full_date(WRITTEN), context.full_date(DISCHARGE)
    return bool(written and discharged and discharged.day.point - written.day.point > DAY)


def _tells_of_its_discharge(context: "DateContext") -> bool:
    folded = context.layout.folded
    has_left = DISCHARGE in context.given and (_WAS_ADMITTED.search(folded) or _HAS_LEFT.search(folded))
    return DISCHARGE in context.roles or bool(_TITLED_SUMMARY.search(folded) or has_left)


def _is_of_an_unknown_day(context: "DateContext") -> bool:
    """A progress note may be of any day of its stay, and so may a consultation in a stay of several days."""
    admitted, discharged = context.full_date(ADMISSION), context.given.get(DISCHARGE)
    if admitted and discharged and not admitted.order(discharged):
        return False
    return _is_titled(context, _LATER_DAY_TITLE) or (discharged is not None and _is_titled(context, _ANY_DAY_TITLE))
