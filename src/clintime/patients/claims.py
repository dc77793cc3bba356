"""Turn what a sentence says of an event into claims: it began, was going on, ended, was over, or never was."""

import re
from dataclasses import dataclass
from typing import Literal

from clintime.document.note import Event, Span, Timex
from clintime.patients.clauses import Nature, Statement, Subject
from clintime.patients.cues import Heading
from clintime.patients.told_times import Count, Setting, ToldTime, before, whole_day
from clintime.time.amount import Amount
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, midnight

Says = Literal["began", "present", "ended", "absent", "mentioned", "ruled out"]
"""`began` and `ended` have their time from the text. The rest are as of a time, usually the note's own.

`mentioned` is history, or something that happened in the course of a stay.
"""

_STARTS = ("order_to_start", "start", "order_to_restart", "restart", "onset", "recur", "do")
_RESTARTS = ("order_to_restart", "restart")
_ENDS = ("order_to_stop", "stop", "finish", "off", "resolve")
_FROM_TODAY = re.compile(r"\b(?:more|another|further|additional|next|remaining)\b")
_IS_NO_COURSE = re.compile(r"\b(?:in|after|every|within|at|q|past|last|been|ago|then|later|until)\W*(?:\w+\W+)?$")
_GOES_ON = re.compile(r"\W*(?:and )?(?:then|followed|ago|later|after|before|prior)\b")
_FROM_AN_OPERATION = re.compile(
    r"[ ,]{0,2}(?P<after>(?:s/p|status post|post(?:-? ?op)?|after|following|since|(?:out )?from) )?"
    r"(?:(?:an?|his|her|the|[lr]|left|right|lap|open|elective) ){0,3}"
)
_OPENS_A_SENTENCE = re.compile(r"(?:^|[.:,] |  |\b(?:is|now|returns|about) )$")
_FOR = re.compile(r"[^.;]{0,40}?\b(?:for (?:the )?(?:past |last )?.|x ?.?)")
_OF = re.compile(r"'?s?'? (?:(?:history|hx) )?of [^.;]{0,24}")
_RECENT = 21 * DAY
"""The model's start must be this near for a bare mention to be news, and not history."""


@dataclass(frozen=True, slots=True)
class Writing:
    """The note that claims come from."""

    id: str
    number: int
    """Its place among the patient's notes, which are in the order of time."""
    setting: Setting
    encounter: str | None
    is_summary: bool
    """Whether it looks back over a stay. What it mentions need not be going on."""
    zero: int
    latest: int
    """The last minute at which it can have been written. That is long after `today` if only the admission is known."""

    @property
    def since(self) -> int:
        """The first minute of its stay, or of its day."""
        return midnight((self.setting.admitted or self.setting.today).mode)

    @property
    def until(self) -> int:
        return midnight(self.setting.today.mode) + DAY - 1


@dataclass(slots=True, eq=False)
class Claim:
    writing: Writing
    event: Event
    concept: str
    nature: Nature
    sentence: Span
    says: Says
    time: Bounded
    """In epoch minutes."""
    guessed_start: Bounded | None
    """Where the note's model put the start, unless the patient's other notes know better."""
    is_explicit: bool = False
    """Whether a verb or a list says so. "Bleeding on warfarin" is weaker than "continue warfarin"."""
    is_new: bool = False
    """Whether the wording allows for an episode that no earlier note told of."""
    is_again: bool = False
    """Whether the wording says that it is another: "restarted", "second attack"."""
    is_listed: bool = False
    is_reference: bool = False
    """Whether the wording puts it in the past: "history of", "since his"."""
    count: Count | None = None
    is_dated: bool = True
    """False for a count that its own note could not put on the calendar."""
    length: int | None = None
    """How long a course is to last from its start."""
    planned_end: Bounded | None = None
    original: "Claim | None" = None
    """The claim that it was copied from."""
    is_repeated: bool = False
    """Whether its sentence stood in an earlier note."""

    @property
    def guessed_end(self) -> Bounded | None:
        return self.event.end and self.event.end.shifted(self.writing.zero)

    @property
    def lag(self) -> int:
        """How long after its time it was written."""
        return max(self.writing.setting.today.lower - self.time.upper, 0)

    @property
    def is_firsthand(self) -> bool:
        """Whether it tells of the note's own stay, or of the last few days."""
        return self.time.width <= 2 * DAY and (self.lag <= 7 * DAY or self.time.upper >= self.writing.since)


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence, with what is needed to read its events."""

    writing: Writing
    folded: str
    sentence: Span
    """In the text as it was saved."""
    heading: Heading | None
    lengths: list[Timex]
    dates: list[ToldTime]
    times: dict[str, ToldTime]
    """Those of the whole note, by id."""


def claims_of(subject: Subject, passage: Passage, event: Event, concept: str) -> list[Claim]:
    """`event` is the subject's, with the offsets of the saved text."""
    today, start = passage.writing.setting.today, event.start and event.start.shifted(passage.writing.zero)

    def claim(says: Says, time: Bounded = today, told: ToldTime | None = None, is_explicit: bool = False) -> Claim:
        made = Claim(passage.writing, event, concept, subject.nature, passage.sentence, says, time, start, is_explicit)
        made.is_again, made.count = "again" in subject.marks, told and told.count
        return made

    if event.is_fact and (day := _counted_back(subject, passage)):
        return [claim("began", day)]
    claims = []
    for statement in _statements(subject, passage.heading):
        if says := _says(statement, subject, today):
            date = statement.date
            time = today if not date else date.time or today
            claims.append(made := claim(says, time, date, statement.verb is not None))
            made.is_dated = not date or date.time is not None
            made.is_new = statement.verb in _STARTS
            made.is_again |= statement.verb in (*_RESTARTS, "recur")
            if says == "ended" and statement.verb == "off" and statement.preposition == "until":
                made.says, made.is_again = "began", True  # "Stayed off it until 11/4."
    if not event.is_fact:
        return _of_a_non_fact(claims, event, claim("absent"))
    # A verb with no date adds nothing to a dated one of its side: "Completed a year of Plavix, stopped 11/30."
    dated = {made.says for made in claims}
    claims = [made for made in claims if not (made.says == "absent" and "ended" in dated)]
    if "began" in dated or "ended" in dated:
        claims = [made for made in claims if made.says != "present" or (made.is_explicit and not made.is_new)]
        claims = [made for made in claims if made.says != "present" or "ended" not in dated]
    claims = claims or [_of_a_bare_mention(claim("present"), subject, passage)]
    for made in claims:
        _complete(made, subject, passage)
    return claims


def _statements(subject: Subject, heading: Heading | None) -> list[Statement]:
    """A heading is the verb of the items that have none."""
    verb = {"stopped": "order_to_stop", "started": "start"}.get(heading or "")
    if not verb or subject.nature != "treatment" or any(statement.verb for statement in subject.statements):
        return subject.statements
    dates = [Statement(verb, told.at, told.date, told.preposition) for told in subject.statements]
    return dates or [Statement("stop" if heading == "stopped" else verb, subject.event.span[0])]


def _says(statement: Statement, subject: Subject, today: Bounded) -> Says | None:
    verb, date, preposition = statement.verb, statement.date, statement.preposition
    is_ahead = bool(date and date.time and date.time.lower > today.upper + DAY)
    if statement.is_uncertain and not (date and verb in _ENDS):
        return None
    if statement.is_denied:
        # "Do not resume" and "was not stopped".
        return "absent" if verb in _RESTARTS else "present" if verb in ("stop", "order_to_stop", "resolve") else None
    if verb == "rule_out":
        return "ruled out"
    if verb in _ENDS:
        if verb in ("stop", "order_to_stop") and preposition == "until":
            return "absent"  # "Hold until Monday."
        return "ended" if date or verb == "order_to_stop" else "absent"
    if not date:
        return (
            "began" if verb in ("order_to_start", "order_to_restart") and subject.nature == "treatment" else "present"
        )
    if preposition == "until" or (preposition == "by" and not verb):
        return "ended" if subject.nature in ("treatment", "illness") else None
    if verb == "continue" and preposition != "since":
        return None if is_ahead else "present"
    return None if is_ahead and not verb else "began"


def _of_a_non_fact(claims: list[Claim], event: Event, absent: Claim) -> list[Claim]:
    """It founds no episode, but "no glargine since November" ends one, and "Lovenox from tomorrow" dates one."""
    if event.subject not in (None, "PATIENT") or event.allergy:
        return []
    ruled_out = [claim for claim in claims if claim.says == "ruled out"]
    if event.modality == "PROPOSED" and event.polarity != "NEG":
        return [claim for claim in claims if claim.says in ("began", "ended") and claim.nature == "treatment"]
    if ruled_out or event.polarity != "NEG" or event.modality not in (None, "FACTUAL"):
        return ruled_out[:1]
    ends = [claim for claim in claims if claim.says == "ended" and claim.nature == "treatment"]
    return ends or ([absent] if absent.nature in ("treatment", "illness") else [])


def _of_a_bare_mention(claim: Claim, subject: Subject, passage: Passage) -> Claim:
    """With no verb and no date of its own, the heading and the note's model decide."""
    writing, event, start = claim.writing, claim.event, claim.guessed_start
    if subject.nature == "treatment" and passage.heading in ("medicines", "home medicines"):
        claim.is_explicit = claim.is_listed = True
        if passage.heading == "home medicines" and writing.setting.admitted:
            claim.time = whole_day(writing.since)
        return claim
    is_reported = passage.heading == "procedure" and not writing.is_summary
    if "reference" in subject.marks or passage.heading == "history":
        claim.says, claim.is_reference = "mentioned", True
    elif is_reported and subject.nature in ("procedure", "test"):
        claim.says, claim.time, claim.is_explicit = "began", whole_day(claim.time.mode), True
    elif subject.nature == "illness" and not writing.is_summary and (length := _length_so_far(subject, passage)):
        claim.says, claim.time = "began", before(claim.time, length)
    elif event.stated and start and _is_dated_nearby(event, passage):
        claim.says, claim.time = "began", start
        if (told := passage.times.get(event.anchor or "")) and told.count and told.time:
            claim.count = Count(start.shifted(told.count.after.mode - told.time.mode), told.count.operation)
    return claim


def _counted_back(subject: Subject, passage: Passage) -> Bounded | None:
    """The day of the operation in "POD#2 s/p CABG" and "six weeks out from her knee replacement"."""
    if subject.nature != "procedure":
        return None
    start = subject.event.span[0]
    for date in passage.dates:
        if date.since and date.end <= start and (link := _FROM_AN_OPERATION.fullmatch(passage.folded, date.end, start)):
            is_told_of = passage.folded.endswith("on ", 0, date.start) or passage.writing.is_summary
            if link["after"] or not is_told_of:
                return None if date.count else date.since
    for timex in passage.lengths:
        link = timex.span[1] <= start and _FROM_AN_OPERATION.fullmatch(passage.folded, timex.span[1], start)
        if link and link["after"] and (length := Amount.parse(timex.value)) and not passage.writing.is_summary:
            is_of_today = _OPENS_A_SENTENCE.search(passage.folded, max(timex.span[0] - 12, 0), timex.span[0])
            return before(passage.writing.setting.today, length) if is_of_today else None
    return None


def _length_so_far(subject: Subject, passage: Passage) -> Amount | None:
    """Of "cough for three days" and "a 3-day history of cough"."""
    (start, end), folded = subject.event.span, passage.folded
    for timex in passage.lengths:
        first, last = timex.span
        is_after = end <= first and _FOR.fullmatch(folded, end, first + 1)
        if (is_after or (last <= start and _OF.fullmatch(folded, last, start))) and (
            length := Amount.parse(timex.value)
        ):
            return length if length.minutes >= DAY else None
    return None


def _is_dated_nearby(event: Event, passage: Passage) -> bool:
    """A model may give an item of a history its neighbour's year, so a coarse date must be the event's own."""
    told = passage.times.get(event.anchor or "")
    return not (told and told.time and told.time.width > 2 * DAY)


def _complete(claim: Claim, subject: Subject, passage: Passage) -> None:
    writing, start, end = claim.writing, claim.guessed_start, claim.guessed_end
    claim.is_new |= bool(subject.marks & {"new", "again"}) or passage.heading == "assessment"
    if claim.says == "began" and start and claim.time == whole_day(start.mode) and not claim.count:
        # The model also knows the time of day.
        claim.time = Bounded(start.mode, max(start.lower, claim.time.lower), min(start.upper, claim.time.upper))
    if claim.says == "began" and claim.nature != "treatment" and claim.time.lower < writing.setting.today.lower:
        now = writing.setting.today.upper if writing.latest == writing.until else writing.latest
        claim.time = Bounded(min(claim.time.mode, now), claim.time.lower, min(claim.time.upper, now))
    if claim.says == "present" and not claim.is_listed:
        is_over = bool(end and end.mode < midnight(claim.time.mode))
        is_old = bool(start and start.mode < writing.since - _RECENT)
        if subject.nature == "treatment":
            goes_on = claim.is_explicit and not claim.is_new
            claim.says = "mentioned" if not goes_on and (is_over or writing.is_summary) else "present"
        elif writing.is_summary or subject.nature != "illness" or (is_old and not claim.is_new and is_over):
            claim.says = "mentioned"
        claim.is_new &= not is_old or subject.nature == "treatment"
    if subject.nature == "treatment" and claim.says != "ended":
        _add_length(claim, subject, passage)


def _add_length(claim: Claim, subject: Subject, passage: Passage) -> None:
    """ "For 10 days" plans the end, but "on it for years" and "for 21 days, then 20 mg" do not."""
    first, last = subject.reach
    for timex in passage.lengths:
        amount, (start, end) = Amount.parse(timex.value), timex.span
        lead = passage.folded[max(first, start - 24) : start]
        if not amount or not first <= start < last or _IS_NO_COURSE.search(lead) or _GOES_ON.match(passage.folded, end):
            continue
        if timex.relation == "BEFORE" or timex.mod == "APPROX":
            continue
        around = passage.folded[max(first, start - 24) : end + 8]
        is_from_now = claim.says == "present" and claim.is_explicit and "total" not in around
        if _FROM_TODAY.search(around) or (is_from_now and amount.minutes < 200 * DAY):
            claim.planned_end = whole_day(claim.writing.setting.today.mode + amount.minutes)
        elif claim.says != "present" or amount.minutes < 60 * DAY:
            claim.length = amount.minutes
        return
