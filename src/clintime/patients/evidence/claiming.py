"""Turn what a sentence says of an event into claims. Where it says nothing, the note's model decides."""

import re
from dataclasses import dataclass

from clintime.document.note import Event, Span, Timex
from clintime.patients.evidence.claim import Claim, NoteSetting, Says, is_vague
from clintime.patients.evidence.clauses import Statement, Subject
from clintime.patients.evidence.cues import Heading
from clintime.patients.evidence.lengths import day_of_operation, length_so_far, plan_the_end
from clintime.patients.evidence.told_times import ToldTime, before, whole_day
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, midnight

RECENT = 21 * DAY
"""A guessed start must be this near a note's stay or day for a bare mention to be news, and not history."""

_PLURAL = re.compile(r"[^isu]s$|[A-Z]s$")
_UNTIL_NOW = re.compile(r" (?:before|previously|in the past|until now)\b")
_STARTS = ("order_to_start", "start", "order_to_restart", "restart", "onset", "recur", "do")
_RESTARTS = ("order_to_restart", "restart")
_STOPS = ("order_to_stop", "stop", "remove")
_ENDS = (*_STOPS, "finish", "off", "resolve")


@dataclass(slots=True)
class Passage:
    """A sentence, with what is needed to read its events."""

    note: NoteSetting
    folded: str
    sentence: Span
    """In the text as it was saved."""
    heading: Heading | None
    lengths: list[Timex]
    dates: list[ToldTime]
    times: dict[str, ToldTime]
    """Those of the whole note, by id."""


def claims_of(subject: Subject, passage: Passage) -> list[Claim]:
    event, note = subject.event, passage.note
    if event.subject not in (None, "PATIENT"):
        return []
    is_fact = event.is_fact
    if not is_fact and _UNTIL_NOW.match(passage.folded, subject.end):
        return []  # "Never had shingles before" neither ends it nor rules it out.
    start = event.start.shifted(note.zero) if event.start and is_fact else None

    def claim(says: Says, time: Bounded = note.today) -> Claim:
        concept = event.concept or ""
        return Claim(note, event, concept, subject.traits, subject.nature, is_fact, passage.sentence, says, time, start)

    may_be_counted = subject.nature == "procedure" and event.polarity != "NEG" and not event.allergy
    if may_be_counted and (day := day_of_operation(passage.folded, subject, passage.dates, passage.lengths, note)):
        return [claim("began", day)]
    claims = []
    for statement in _statements(subject, passage.heading):
        if says := _says(statement, subject, note):
            claims.append(made := claim(says, (statement.date and statement.date.time) or note.today))
            _describe(made, statement)
    if not is_fact and any(told.is_denied and told.verb in _STOPS for told in subject.statements):
        return []  # In "clozapine not interrupted", it is the stop that is denied.
    if not is_fact:
        return _of_a_non_fact(claims, event, claim("absent"))
    if not claims and any(told.date and not told.verb and _is_ahead(told.date, note) for told in subject.statements):
        return []  # "Right knee next month" is a plan, whatever the model took it for.
    claims = _without_repeats(claims) if claims else [_of_a_bare_mention(claim("present"), subject, passage)]
    for made in claims:
        _complete(made, subject, passage)
    return claims


def _statements(subject: Subject, heading: Heading | None) -> list[Statement]:
    """A heading such as "STOPPED:" is the verb of the items that have none."""
    if heading not in ("stopped", "started") or subject.nature != "treatment":
        return subject.statements
    verb = "stop" if heading == "stopped" else "start"
    told = [Statement(one.verb or verb, one.at, one.date, one.preposition) for one in subject.statements]
    return told or [Statement(verb, subject.start)]


def _says(statement: Statement, subject: Subject, note: NoteSetting) -> Says | None:
    verb, date, preposition = statement.verb, statement.date, statement.preposition
    if verb == "exclude":
        return None if subject.event.is_fact else "not found"
    if statement.is_uncertain and not (date and date.time and not is_vague(date.time) and verb in _ENDS):
        return None
    if statement.is_denied:
        # "Do not resume", "was not stopped" and "has not resolved".
        return "absent" if verb in _RESTARTS else "present" if verb in (*_STOPS, "resolve") else None
    if not verb and preposition == "since" and subject.event.polarity == "NEG":
        return "ended"
    if verb == "rule_out":
        return "ruled out"
    if verb in ("finish", "resolve") and preposition == "until":
        return None  # "Well from the time she finished it until June" dates something else.
    if verb == "remove" and subject.traits.kind == "procedure" and "again" in subject.marks and date:
        return "began"  # "The stent came out at a third ERCP on 7 June."
    if verb in _ENDS and preposition == "until":
        # "Stayed off it until 11/4" tells of a restart, and "hold until Monday" only plans one.
        return "absent" if verb == "order_to_stop" or not date or _is_ahead(date, note) else "began"
    if verb in _ENDS:
        return "ended" if date or verb == "order_to_stop" else "absent"
    if not date:
        is_an_order = verb in ("order_to_start", "order_to_restart") and subject.nature == "treatment"
        return "began" if is_an_order else "present"
    if preposition == "until" or (preposition == "by" and not verb):
        return "ended" if subject.nature in ("treatment", "illness") else None
    if _is_ahead(date, note) and verb in (None, "continue"):
        return None
    is_of_a_day = verb == "continue" and preposition != "since" and not (date.time and is_vague(date.time))
    return "present" if is_of_a_day else "began"


def _is_ahead(date: ToldTime, note: NoteSetting) -> bool:
    return bool(date.time and not date.postoperative and date.time.lower > max(note.until + DAY, note.latest))


def _describe(claim: Claim, statement: Statement) -> None:
    verb, date = statement.verb, statement.date
    claim.is_explicit = bool(verb or statement.preposition)
    claim.is_new = verb in _STARTS or (statement.preposition == "since" and claim.says == "began")
    claim.is_again = verb in (*_RESTARTS, "recur") or (
        verb in _ENDS and claim.says == "began" and claim.nature == "treatment"
    )
    if date:
        claim.count, claim.is_dated = date.postoperative, date.time is not None


def _without_repeats(claims: list[Claim]) -> list[Claim]:
    """A verb with no date adds nothing to a dated one: "Completed a year of Plavix, stopped 11/30"."""
    told = {claim.says for claim in claims}
    if "ended" in told:
        return [claim for claim in claims if claim.says not in ("absent", "present")]
    return [claim for claim in claims if "began" not in told or claim.says != "present" or not claim.is_new]


def _of_a_non_fact(claims: list[Claim], event: Event, absent: Claim) -> list[Claim]:
    """It founds no episode, but "no glargine since November" ends one, and "Lovenox from tomorrow" dates one."""
    if event.modality == "PROPOSED" and event.polarity != "NEG":
        return [claim for claim in claims if claim.says in ("began", "ended") and claim.nature == "treatment"]
    ends = [claim for claim in claims if claim.says == "ended" and claim.nature == "treatment"]
    if event.allergy or (ends and event.modality == "POSSIBLE"):
        return ends  # A drug that was stopped for a reaction may be marked as an allergen.
    denials = [claim for claim in claims if claim.says in ("ruled out", "not found")]
    if denials or event.polarity != "NEG" or event.modality not in (None, "FACTUAL"):
        return denials[:1]
    return ends or ([absent] if absent.nature in ("treatment", "illness") else [])


def _of_a_bare_mention(claim: Claim, subject: Subject, passage: Passage) -> Claim:
    note, event, start, heading = claim.note, claim.event, claim.guessed_start, passage.heading
    if subject.nature == "treatment" and heading in ("medicines", "home medicines"):
        claim.is_explicit = claim.is_listed = True
        claim.time = whole_day(note.since) if heading == "home medicines" and note.admitted else claim.time
    elif "reference" in subject.marks or heading == "history" or _sums_up(subject):
        claim.says, claim.is_reference = "mentioned", True
    elif heading == "procedure" and not note.is_summary and subject.nature in ("procedure", "test"):
        claim.says, claim.time, claim.is_explicit = "began", whole_day(claim.time.mode), True
    elif (
        length := subject.nature == "illness"
        and not note.is_summary
        and length_so_far(passage.folded, subject, passage.lengths)
    ):
        claim.says, claim.time = "began", before(claim.time, length)
    elif event.stated and start and (told := passage.times.get(event.anchor or "")) in passage.dates:
        # A model may give an item of a history its neighbour's year, so a vague date must be in the event's clause.
        time = told.time if told else None
        if told and time and not is_vague(time) and time.lower <= start.mode <= time.upper:
            claim.says, claim.time, claim.count = "began", time, told.postoperative
    return claim


def _sums_up(subject: Subject) -> bool:
    """As "recurrent UTIs" does, which is no further one."""
    return "again" in subject.marks and bool(_PLURAL.search(subject.event.text))


def _complete(claim: Claim, subject: Subject, passage: Passage) -> None:
    claim.is_again |= "again" in subject.marks
    claim.is_new |= "new" in subject.marks or "again" in subject.marks or passage.heading == "assessment"
    if claim.says == "began":
        _refine_the_start(claim)
    elif claim.says == "present" and not claim.is_listed:
        _tell_news_from_history(claim, subject)
    if passage.lengths and subject.nature == "treatment" and claim.says != "ended":
        plan_the_end(claim, passage.folded, subject, passage.lengths)


def _refine_the_start(claim: Claim) -> None:
    """The model also knows the time of day, and what has happened is no later than the note."""
    note, time, guess = claim.note, claim.time, claim.guessed_start
    if guess and not claim.count and time == whole_day(guess.mode):
        time = Bounded(guess.mode, max(guess.lower, time.lower), min(guess.upper, time.upper))
    if claim.nature != "treatment" and time.lower < note.today.lower and note.latest == note.until:
        time = Bounded(min(time.mode, note.today.upper), time.lower, min(time.upper, note.today.upper))
    claim.time = time


def _tell_news_from_history(claim: Claim, subject: Subject) -> None:
    note, start, end = claim.note, claim.guessed_start, claim.event.end
    is_over = bool(end and note.zero + end.mode < midnight(claim.time.mode))
    if subject.nature == "treatment":
        goes_on = claim.is_explicit and not claim.is_new
        claim.says = "mentioned" if not goes_on and (is_over or note.is_summary) else "present"
        return
    is_old = bool(start and start.mode < note.since - RECENT)
    if note.is_summary or subject.nature != "illness" or (is_old and is_over and not claim.is_new):
        claim.says = "mentioned"
    claim.is_new &= not is_old or "new" in subject.marks
