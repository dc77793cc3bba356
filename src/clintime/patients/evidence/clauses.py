"""Cut a sentence into clauses at its commas and conjunctions, each with its own events, cues and dates."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from clintime.document.note import Event, Span
from clintime.patients.evidence.claim import is_vague
from clintime.patients.evidence.cues import Cue
from clintime.patients.evidence.told_times import ToldTime
from clintime.patients.evidence.traits import Nature, Traits
from clintime.time.bounded import Bounded
from clintime.time.minutes import midnight

ASIDES = ("reference", "reason")
"""Clauses joined so, as in "since his bypass" and "for pneumonia", have no part in the sentence's verb."""

_IN_NAMES = ("post", "after", "following")
_PREPOSITION = re.compile(
    r"(?:\b(?:(?P<until>until|till|til|through|thru|up to)|(?P<since>since|from|as of)|(?P<by>by))|(?P<to>\bto|-))"
    r"(?: (?:about|around|approx|the|at least|early|late|mid|day of|morning of|evening of|end of))* ?$"
)
_COPULA = re.compile(r"\b(?:was|were|is)(?: on)? $")
_A_STAY = re.compile(r"hospitali[sz]ed|admitted|in(?: the)? hospital")
_GOVERNED = 20
"""How many characters may lie between "since" or "for" and its event."""


@dataclass(slots=True)
class Statement:
    """One thing that a sentence says of an event."""

    verb: str | None
    """A key of `cues.toml`. None is a date with no verb."""
    at: int
    date: ToldTime | None = None
    preposition: str | None = None
    """`until`, `since` or `by`."""
    is_denied: bool = False
    is_uncertain: bool = False


@dataclass(slots=True, eq=False)
class Subject:
    """An event, and what its sentence says of it. Offsets count the tidy text."""

    start: int
    end: int
    event: Event
    traits: Traits
    nature: Nature
    reach: Span
    """The words that speak of it, in which to look for the length of a course."""
    statements: list[Statement] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    """Any of `new`, `again`, `reference` and `reason`."""


@dataclass(slots=True, eq=False)
class Clause:
    start: int
    end: int
    join: str | None
    """How it is joined to the clause before: `and`, `break`, or one of `ASIDES`."""
    subjects: list[Subject] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    dates: list[ToldTime] = field(default_factory=list)


def cut_clauses(
    folded: str, span: Span, subjects: list[Subject], cues: list[Cue], dates: list[ToldTime]
) -> list[Clause]:
    """All three lists are in the order of the text."""
    clauses = [Clause(*span, None)]
    for cue in cues:
        if cue.kind == "pseudo" or (dates and any(date.start <= cue.start < date.end for date in dates)):
            continue
        if cue.kind in ("and", "break", "colon", *ASIDES):
            if join := _join(folded, cue, clauses[-1], subjects, dates):
                clauses[-1].end = cue.start
                clauses.append(Clause(cue.start, span[1], join))
        elif cue.kind == "out":
            if any(one.traits.kind == "device" and one.start < cue.start <= one.end + 1 for one in subjects):
                clauses[-1].cues.append(cue._replace(kind="remove"))
        elif cue.kind != "last":
            clauses[-1].cues.append(cue)
        elif any(one.traits.kind == "drug" and one.start <= cue.end + 1 < one.end for one in subjects):
            clauses[-1].cues.append(cue._replace(kind="stop"))
    for clause in clauses:
        clause.subjects = [subject for subject in subjects if clause.start <= subject.start < clause.end]
        if dates:
            clause.dates = _one_each(folded, [date for date in dates if clause.start <= date.start < clause.end])
    for main, aside in pairwise(clauses) if dates else ():
        if aside.join == "reason" and main.dates and not aside.dates and _A_STAY.search(folded, main.start, main.end):
            aside.dates = main.dates[:1]  # "Hospitalized 3/18 to 3/20 for DKA."
        elif aside.join not in ASIDES or main.dates or not aside.dates:
            continue
        elif _COPULA.search(folded, aside.start, aside.dates[0].start):
            main.dates, aside.dates = aside.dates, []  # "The last dose before the biopsy was 21/5."
        elif aside.join == "reason":
            main.dates = aside.dates  # "Started amiodarone for AF on 3/4."
    return clauses


def _join(folded: str, cue: Cue, clause: Clause, subjects: list[Subject], dates: list[ToldTime]) -> str | None:
    """How the clause that the cue opens is joined on; None if it opens none."""
    following = next((subject for subject in subjects if subject.end > cue.start), None)
    if following and following.start <= cue.start:
        # "Prior MI" is referred to, but "post-LP headache" and "nausea and vomiting" are whole names.
        if cue.kind == "reference" and folded[cue.start : cue.end] not in _IN_NAMES:
            following.marks.add("reference")
        return None
    if cue.kind == "colon":
        # "Continue: aspirin" is one clause, and "Encephalopathy: lactulose restarted" two.
        return "break" if any(clause.start <= subject.start < cue.start for subject in subjects) else None
    if cue.kind not in ASIDES:
        return cue.kind
    # "Since his bypass" governs an event, and "since 3/4" does not.
    governs = following and following.start - cue.end <= _GOVERNED
    return cue.kind if following and governs and not any(cue.end <= d.start < following.start for d in dates) else None


def _one_each(folded: str, dates: list[ToldTime]) -> list[ToldTime]:
    """Of "at 9 pm on 2/3", "Monday 3/2" and "February or March", each is one time."""
    joined = dates[:1]
    for date in dates[1:]:
        last = joined[-1]
        if not (last.time and date.time) or preposition_of(folded, date) in ("until", "to"):
            joined.append(date)
        elif last.is_clock != date.is_clock and not is_vague(last.time) and not is_vague(date.time):
            clock, day = (last.time, date.time) if last.is_clock else (date.time, last.time)
            time = clock.shifted(midnight(day.mode) - midnight(clock.mode))
            joined[-1] = last._replace(end=date.end, time=time, is_clock=False, postoperative=None)
        elif last.time.lower <= date.time.upper and date.time.lower <= last.time.upper:
            finer = min(
                last, date, key=lambda told: (told.postoperative is not None, told.time.width if told.time else 0)
            )
            joined[-1] = finer._replace(start=last.start, end=date.end)
        elif folded[last.end : date.start].strip() == "or":
            lower, upper = min(last.time.lower, date.time.lower), max(last.time.upper, date.time.upper)
            joined[-1] = last._replace(end=date.end, time=Bounded((lower + upper) // 2, lower, upper))
        else:
            joined.append(date)
    return joined


def preposition_of(folded: str, date: ToldTime) -> str | None:
    """`until`, `since`, `by` or `to`."""
    found = _PREPOSITION.search(folded, max(date.start - 24, 0), date.start)
    return found.lastgroup if found else None
