"""Read the lengths and counts beside an event: "for 10 days", "a 3-day history of", "six weeks out from"."""

import re
from collections.abc import Sequence

from clintime.document.note import Timex
from clintime.patients.evidence.claim import Claim, NoteSetting
from clintime.patients.evidence.clauses import Subject
from clintime.patients.evidence.told_times import ToldTime, before, whole_day
from clintime.time.amount import Amount
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY

_FROM_TODAY = re.compile(r"\b(?:more|another|further|additional|next|remaining)\b")
_NO_COURSE_FOLLOWS = re.compile(r"\b(?:in|after|every|within|at|q|past|last|been|ago|then|later|until)\W*(?:\w+\W+)?$")
_NO_COURSE_PRECEDES = re.compile(r"\W*(?:and )?(?:then|followed|ago|later|after|before|prior)\b")
_FROM_AN_OPERATION = re.compile(
    r"[ ,]{0,2}(?P<after>(?:s/p|status post|post(?:-? ?op)?|after|following|since|(?:out )?from) )?"
    r"(?:(?:an?|his|her|the|[lr]|left|right|lap|open|elective) ){0,3}"
)
# "POD#1 L" and "D2 post", which the grammar may take for a dose or a vitamin.
_BARE_COUNT = re.compile(r"(?<!\bon )\b(?:pod ?#? ?(\d\d?) [lr]|d(\d\d?) post(?:-? ?op)?(?: [lr])?) $")
_OPENS_A_SENTENCE = re.compile(r"(?:^|[.:,] |  |\b(?:is|now|returns|about) )$")
_FOR = re.compile(r"[^.;]{0,40}?\b(?:for (?:the )?(?:past |last )?.|x ?.?)")
_OF = re.compile(r"'?s?'? (?:(?:history|hx) )?of [^.;]{0,24}")
_LONGEST_ORDER = 200 * DAY
_LONGEST_COURSE = 60 * DAY


def day_of_operation(
    folded: str, subject: Subject, dates: Sequence[ToldTime], lengths: Sequence[Timex], note: NoteSetting
) -> Bounded | None:
    """From "POD#2 s/p CABG" or "six weeks out from her knee replacement", where that is said of the note's day."""
    for date in dates:
        if not date.since or date.postoperative or date.start >= subject.start:
            continue
        link = _FROM_AN_OPERATION.fullmatch(folded, min(date.end, subject.start), subject.start)
        if link and (link["after"] or not folded.endswith("on ", 0, date.start)):
            return date.since
    if not note.is_summary and (days := _BARE_COUNT.search(folded, max(subject.start - 24, 0), subject.start)):
        return whole_day(note.today.mode - int(days[1] or days[2]) * DAY) if note.latest == note.until else None
    for timex in lengths if not note.is_summary else ():
        first, last = timex.span
        link = _FROM_AN_OPERATION.fullmatch(folded, last, subject.start) if last <= subject.start else None
        if link and link["after"] and _OPENS_A_SENTENCE.search(folded, max(first - 12, 0), first):
            return before(note.today, length) if (length := Amount.parse(timex.value)) else None
    return None


def length_so_far(folded: str, subject: Subject, lengths: Sequence[Timex]) -> Amount | None:
    """Of "cough for three days" and "a 3-day history of cough"."""
    for timex in lengths:
        first, last = timex.span
        is_after = subject.end <= first and _FOR.fullmatch(folded, subject.end, first + 1)
        if is_after or (last <= subject.start and _OF.fullmatch(folded, last, subject.start)):
            length = Amount.parse(timex.value)
            return length if length and length.minutes >= DAY else None
    return None


def plan_the_end(claim: Claim, folded: str, subject: Subject, lengths: Sequence[Timex]) -> None:
    """The words "for 10 days" plan a treatment's end, but "been on it for years" and "for 21 days, then" do not."""
    first, last = subject.reach
    for timex in lengths:
        length, (start, end) = Amount.parse(timex.value), timex.span
        if not length or not first <= start < last or timex.relation == "BEFORE" or timex.mod == "APPROX":
            continue
        if _NO_COURSE_FOLLOWS.search(folded, max(first, start - 24), start) or _NO_COURSE_PRECEDES.match(folded, end):
            continue
        around = folded[max(first, start - 24) : end + 8]
        goes_on = claim.says == "present" and claim.is_explicit and "total" not in around
        if _FROM_TODAY.search(around) or (goes_on and length.minutes < _LONGEST_ORDER):
            claim.planned_end = whole_day(claim.note.today.mode + length.minutes).mode
        elif claim.says != "present" or length.minutes < _LONGEST_COURSE:
            claim.length = length.minutes
        return
