"""Score each date of a note as its admission, its discharge and its own day, by wording and place."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from clintime.dates.grammar.forms import Expression, Reference, When
from clintime.dates.note_dates.cues import HINT, LABEL, PLAIN, cue_strengths, lead_of
from clintime.dates.note_dates.fields import field_role
from clintime.dates.tense import Tense, is_a_plan, tense_of
from clintime.document.folding import BREAK
from clintime.document.layout import Layout, Phase
from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, NOTE_DATES, WRITTEN, Span

HEAD, _TAIL = 450, 250
"""How many characters at each end of a note hold its fields."""
_DATES_IN_A_HEAD, _NEAR = 4, 42
_ARRIVES = re.compile(r"\b(?:presented|arrived|came|brought|born|received)\b")
_IN_HOSPITAL = re.compile(r"\b(?:presented|arriv|came (?:in|to)|brought|born|inpatient|hospital|stay|ward|unit)")
_ATTACHED = re.compile(r"(?:\b(?:on|home|her|him|discharged|released|admitted|died|expired)|^|,)$")
_ONLY_A_PREPOSITION = re.compile(r"\bnot\b.*\buntil$")
_WHEN_ADMITTED = re.compile(r"\s*, when (?:we|s?he was) admitted")
_A_LATER_VISIT = re.compile(r"\b(?:see|seen by|follow|f/u|return|rtc|appointment|appt|re-?check)\b")
_TODAY_IS = re.compile(r"\btoday\s*(?:[,(]|is|, which is)$")
_ENDS = (Reference.ADMISSION, Reference.DISCHARGE)
_RESTATED = re.compile(r"\s*(?:[,(]|on )\s*(?:[a-z]+,? ){0,2}\d")
_AN_ASIDE = re.compile(r"^\s*, (?:with|after|following|once|when|as|having)\b[^,]{0,60}(?=,)")
# What else a note's first line holds beside its date: who wrote it, where, or for whom.
_HEADS_A_NOTE = re.compile(
    r"\b(?:[a-z]*(?:olog|iatr|therap|nurs|p[ae]+dic)[a-z]*|surg[a-z]*|medic[a-z]*|[a-z]?icu|ward|unit|team|hospital[a-z]*"
    r"|e[dr]|gp|pt|ot|s[lw]p?|ob|gyn|ent|id|ortho|cards|neuro|psych|renal|pharmacy|social|call|(?:tele)?phone|dr|md|rn"
    r"|mrs?|ms|mrn|bed|room|shift|day|night|pod|hd|h&p|summary|update|assessment|evaluation|follow-?up|f/u)\b|\d\d:\d\d"
)
_SHORT_NOTE, _LAST_LINES = 300, 200

Scores = dict[str, float]


@dataclass(frozen=True)
class Mention:
    index: int
    when: When
    scores: dict[str, float]
    announces: frozenset[str]
    """The roles that it has a cue for, or all if it is a field. A date in plain prose has only its place."""
    is_only_hinted: bool = False
    """Whether it stands in prose with no better cue than "since" or "began", which date a drug or a cough as well."""

    @cached_property
    def day_of_year(self) -> int | None:
        return (
            None
            if self.when.month is None or self.when.day is None
            else round((self.when.month - 1) * 30.4) + self.when.day
        )


def weigh(layout: Layout, expressions: Sequence[Expression]) -> list[Mention]:
    mentions: list[Mention] = []
    dated, previous_end = 0, 0
    for index, expression in enumerate(expressions):
        when, span = expression.when, expression.span
        if not when or not (when.names_a_day or when.is_masked):
            continue
        lead = lead_of(layout, span[0], previous_end)
        # In "discharged today, May 28" the date says more than the word, and shares its lead.
        is_an_end = when.reference in _ENDS and not (when.offset and when.offset.number)
        is_restated = is_an_end and _RESTATED.match(layout.words_after(span[1]))
        previous_end = previous_end if when.reference is Reference.NOW or is_restated else span[1]
        is_a_date = when.day is not None or when.is_masked or bool(when.holiday and when.year)
        is_a_step = when.reference is Reference.THEN and bool(when.offset and when.offset.number)
        is_attached = is_a_step or (_ATTACHED.search(lead) and (lead or when.reference is not Reference.EVENT))
        cues = _cues(layout, lead, span) if is_a_date else _cues(layout, lead[-_NEAR:], span) if is_attached else {}
        if is_a_date and _ends_a_stay(layout, expressions, index, mentions):
            cues = {DISCHARGE: LABEL}
        role = field_role(layout, span[0]) if is_a_date else None
        is_a_field = role is not None or ":" in lead[-3:] or _stands_in_a_title(layout, span, cues)
        if not is_a_date:
            is_early = HEAD < span[0] < len(layout.text) / 2 and not _ends_the_course(layout, span, cues)
            scores = _of_a_relative_day(when, cues, _in_the_body(layout, when, span, cues), is_early)
        elif role:
            scores = dict.fromkeys(NOTE_DATES, -LABEL) | {role: LABEL + PLAIN - 0.01 * dated}
        elif span[0] < HEAD and dated < _DATES_IN_A_HEAD and layout.section(span[0]).phase is not Phase.PROCEDURES:
            place = 1.5 + 0.5 * is_a_field + 0.5 * (when.year is not None) - 0.3 * dated
            scores = {name: cues.get(name, 0.0) + place for name in NOTE_DATES}
        else:
            scores = _in_the_body(layout, when, span, cues)
        is_likely_a_plan = span[0] > HEAD and cues.get(DISCHARGE) != PLAIN and tense_of(layout, span) is Tense.FUTURE
        if (
            (is_likely_a_plan or layout.section(span[0]).phase is Phase.BACKGROUND)
            and max(scores.values()) < LABEL + HINT
            and BIRTH not in scores
        ):
            scores = {name: score - 3.0 for name, score in scores.items()}
        # "Is to be discharged on 3/9" states the discharge, where "discharged, to return on 3/23" does not.
        is_cued = cues.get(WRITTEN) == LABEL or (PLAIN in cues.values() and not _A_LATER_VISIT.search(lead))
        if not role and not is_cued and is_a_plan(layout, span):
            scores = dict.fromkeys(NOTE_DATES, -LABEL)
        dated += is_a_date and BIRTH not in scores
        announces = frozenset(NOTE_DATES) if is_a_field else _announced(layout, span, lead, cues)
        is_plain = role or ":" in lead[-3:] or max(cues.values(), default=0) >= PLAIN or _IN_HOSPITAL.search(lead)
        mentions.append(Mention(index, when, scores, announces, not is_plain))
    return mentions


def _ends_a_stay(layout: Layout, expressions: Sequence[Expression], index: int, earlier: Sequence[Mention]) -> bool:
    """The second date of "was in the hospital from 6/11 until 7/13"."""
    if not earlier or earlier[-1].index != index - 1 or earlier[-1].scores[ADMISSION] < PLAIN:
        return False
    start, end = expressions[index - 1].span
    is_a_range = layout.folded[end : expressions[index].span[0]].strip() in ("to", "until", "till", "through")
    return is_a_range and layout.words_before(start).endswith("from ") and DISCHARGE not in earlier[-1].announces


def _announced(layout: Layout, span: Span, lead: str, cues: Scores) -> frozenset[str]:
    """Under a section title, only a verb of arriving is hint enough."""
    least = HINT if layout.section(span[0]).phase is Phase.OPENING else PLAIN
    if cues.get(DISCHARGE) == HINT and _ONLY_A_PREPOSITION.search(lead):
        cues = {ADMISSION: HINT} if span[0] < HEAD else {}
    return frozenset(
        role
        for role, strength in cues.items()
        if strength >= least or (role == ADMISSION and strength > 0 and _ARRIVES.search(lead))
    )


def _stands_in_a_title(layout: Layout, span: Span, cues: Scores) -> bool:
    """In a short note, "Cardiology 3/14/2020" is a title, where "Fever 3/14/2020" dates the fever."""
    line = layout.folded[slice(*layout.sentence(span[0]))].strip(f" \n{BREAK}")
    before = layout.words_before(span[0])
    is_an_entry = len(layout.text) < _SHORT_NOTE and re.search("[a-z]", before) and not cues
    if is_an_entry and not _HEADS_A_NOTE.search(line):
        return False
    return len(line) < 90 and not line.endswith(".") and not before.rstrip().endswith(" on")


def _cues(layout: Layout, lead: str, span: Span) -> Scores:
    if lead.strip(f" ,(\n{BREAK}") not in ("", "on", "by"):
        cues = cue_strengths(lead)
        if PLAIN not in cues.values() and _WHEN_ADMITTED.match(layout.words_after(span[1])):
            return {ADMISSION: PLAIN}
        return {WRITTEN: LABEL} if DISCHARGE not in cues and _TODAY_IS.search(lead) else cues
    # "On 3/4 she was admitted"; and a date on a line of its own is a letter's.
    words = layout.words_after(span[1])
    if not words.strip(f" \n{BREAK}"):
        return {WRITTEN: HINT} if not layout.words_before(span[0]).strip(f" \n{BREAK}") else {}
    cues = cue_strengths(_AN_ASIDE.sub("", words)[:45])
    return {role: strength for role, strength in cues.items() if strength == PLAIN and role != WRITTEN}


def _in_the_body(layout: Layout, when: When, span: Span, cues: Scores) -> Scores:
    start, has_year = span[0], when.year is not None
    is_at_the_foot = start > len(layout.text) - _TAIL and has_year
    if is_at_the_foot and ":" in layout.words_before(start):
        scores = {name: cues.get(name, 0.0) + HINT for name in NOTE_DATES}
    else:
        # In running prose, a hint such as "until" or "from" is only a preposition.
        scores = {name: 0.0 if cues.get(name) == HINT else cues.get(name, 0.0) for name in NOTE_DATES}
    is_late = start > len(layout.text) * 0.45 and layout.section(start).phase is not Phase.HISTORY
    # Once the course is under way, writers give the year again only for a date that matters.
    stands_out = is_late and has_year and cues.get(DISCHARGE) != PLAIN and not cues.get(WRITTEN)
    is_early = start > HEAD and not is_late and not _ends_the_course(layout, span, cues)
    scores[DISCHARGE] += HINT * stands_out + (-1.5 if is_early else 0.5)
    scores[ADMISSION] += -1.0 if is_late else 0.5
    scores[WRITTEN] -= 0.0 if is_at_the_foot else 2.0
    return scores


def _ends_the_course(layout: Layout, span: Span, cues: Scores) -> bool:
    """A summary may tell its course first and its lists afterwards, so the discharge can come early in the text."""
    section, following = layout.section(span[0]), layout.section(span[1] + _LAST_LINES)
    return cues.get(DISCHARGE) == PLAIN and section.phase is Phase.COURSE and following is not section


def _of_a_relative_day(when: When, cues: Scores, scores: Scores, is_in_the_history: bool) -> Scores:
    """ "Discharged on POD 5" states the discharge, but no date can be counted from itself."""
    own = when.reference.value if when.reference else None
    can_state = [
        name for name in (ADMISSION, DISCHARGE) if cues.get(name) == PLAIN and own not in (name, Reference.NOW.value)
    ]
    return {name: score - 0.5 - is_in_the_history if name in can_state else -LABEL for name, score in scores.items()}
