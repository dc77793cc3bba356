"""Tie each event of a sentence to its verbs and dates: "stopped amiodarone on 4/30 and took his last warfarin today".

The sentence is cut into clauses at commas and conjunctions. The items of a list then share their verb and date, and a
clause with no event of its own speaks of the one before.
"""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from clintime.document.note import Event, Span
from clintime.patients.cues import Cue
from clintime.patients.told_times import ToldTime
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, midnight

Nature = Literal["treatment", "illness", "procedure", "test"]
"""A treatment lasts until it is stopped. A procedure, or any other happening, is soon over."""

_TREATMENT, _ILLNESS = frozenset(["treatment"]), frozenset(["illness"])
_APPLIES_TO: dict[str, frozenset[str]] = {
    **dict.fromkeys(("order_to_start", "start", "continue"), _TREATMENT | _ILLNESS),
    **dict.fromkeys(("order_to_restart", "restart", "order_to_stop", "finish", "off", "switch"), _TREATMENT),
    **dict.fromkeys(("onset", "recur", "resolve", "rule_out"), _ILLNESS),
    "stop": _TREATMENT | _ILLNESS,
    "do": frozenset(["procedure", "test"]),
}
_AT_ONCE = ("start", "restart", "stop")
_JOINS = ("and", "break", "reference", "reason")
_PREPOSITION = re.compile(
    r"(?:\b(?:(?P<until>until|till|til|through|thru|up to)|(?P<since>since|from|as of)|(?P<by>by))|(?P<to>\bto|-))"
    r"(?: (?:about|around|approx|the|at least|early|late|mid|day of|morning of|evening of|end of))* ?$"
)
_NOTHING_MORE = re.compile(
    r"(?:[\W\d]|\b(?:on|in|at|again|then|the|since|from|until|through|by|both|all|around|about|of|and)\b)*+"
)
_ONE_ITEM = re.compile(r"\W{0,3}(?:[\d.]+ ?[a-z]{0,3} ?)?[/+]\W?")
_TOWARDS = re.compile(r"\b(?:to|with|by|for)\b|->")
_IN_NAMES = ("post", "after", "following")
_CONDITION = re.compile(r"\b(?:when|once|if|after|pending)\b")
_COPULA = re.compile(r"\b(?:was|were|is)(?: on)? $")
_WHEN = re.compile(r"\W{0,3}when\b")
_REACH = 28
"""How many characters "not" or "if" may stand before its verb."""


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
    """An event, and what its sentence says of it."""

    event: Event
    nature: Nature
    is_known: bool
    """Whether the vocabulary has it. A verb is sooner said of such a one."""
    statements: list[Statement] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    """`new`, `again`, `reference` and `reason`."""
    reach: Span = (0, 0)
    """The words that speak of it, in which to look for the length of a course."""


@dataclass(slots=True)
class _Clause:
    start: int
    end: int
    join: str | None
    """How it is joined to the clause before."""
    subjects: list[Subject] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    dates: list[ToldTime] = field(default_factory=list)


def read_sentence(folded: str, span: Span, subjects: list[Subject], cues: list[Cue], dates: list[ToldTime]) -> None:
    """Fill in the subjects. All three lists are in the order of the text."""
    clauses = _clauses(folded, span, subjects, cues, dates)
    opening: ToldTime | None = None
    for number, clause in enumerate(clauses):
        for subject in clause.subjects:
            subject.reach = (clause.start, clause.end)
        if clause.dates and not number and not clause.subjects:
            opening = clause.dates[-1]  # "On 3/4, she fell."
        elif clause.cues or clause.dates:
            _read_clause(folded, clause, clauses[:number])
        if not clause.subjects and (last := next((c for c in reversed(clauses[:number]) if c.subjects), None)):
            if all(between.join != "break" for between in clauses[clauses.index(last) + 1 : number + 1]):
                last.subjects[-1].reach = (last.subjects[-1].reach[0], clause.end)
    _mark_references(clauses)
    _share_in_lists(folded, clauses)
    _hand_on_dates(folded, clauses, opening)


def _clauses(folded: str, span: Span, subjects: list[Subject], cues: list[Cue], dates: list[ToldTime]) -> list[_Clause]:
    clauses = [_Clause(*span, None)]
    for cue in cues:
        if cue.kind == "pseudo" or any(date.start <= cue.start < date.end for date in dates):
            continue
        if cue.kind in _JOINS:
            within = next((s for s in subjects if s.event.span[0] <= cue.start < s.event.span[1]), None)
            if within:
                # "Prior MI" is referred to, but "post-LP headache" and "nausea and vomiting" are whole names.
                is_a_reference = cue.kind == "reference" and folded[cue.start : cue.end] not in _IN_NAMES
                within.marks.update(["reference"] * is_a_reference)
            elif cue.kind in ("and", "break") or _governs_an_event(cue, subjects, dates):
                clauses[-1].end = cue.start
                clauses.append(_Clause(cue.start, span[1], cue.kind))
            continue
        clauses[-1].cues.append(cue)
    for clause in clauses:
        clause.subjects = [subject for subject in subjects if clause.start <= subject.event.span[0] < clause.end]
        clause.dates = _one_day_each(folded, [date for date in dates if clause.start <= date.start < clause.end])
    for main, aside in pairwise(clauses):
        # "The last dose before the biopsy was 21/5."
        if aside.join in ("reference", "reason") and aside.dates and not main.dates:
            if _COPULA.search(folded, aside.start, aside.dates[0].start):
                main.dates, aside.dates = aside.dates, []
    return clauses


def _one_day_each(folded: str, dates: list[ToldTime]) -> list[ToldTime]:
    """ "At 9 pm on 2/3", "Monday 3/2" and "February or March" are one time each."""
    joined: list[ToldTime] = []
    for date in dates:
        last = joined[-1] if joined else None
        if not (last and last.time and date.time) or _preposition(folded, date) in ("until", "to"):
            joined.append(date)
        elif last.is_clock != date.is_clock and max(last.time.width, date.time.width) < DAY:
            clock, day = (last.time, date.time) if last.is_clock else (date.time, last.time)
            time = clock.shifted(midnight(day.mode) - midnight(clock.mode))
            joined[-1] = last._replace(end=date.end, time=time, is_clock=False, count=None)
        elif last.time.lower <= date.time.upper and date.time.lower <= last.time.upper:
            finer = min(last, date, key=lambda told: (told.count is not None, told.time.width if told.time else 0))
            joined[-1] = finer._replace(start=last.start, end=date.end)
        elif folded[last.end : date.start].strip() == "or":
            lower, upper = min(last.time.lower, date.time.lower), max(last.time.upper, date.time.upper)
            joined[-1] = last._replace(end=date.end, time=Bounded((lower + upper) // 2, lower, upper))
        else:
            joined.append(date)
    return joined


def _governs_an_event(cue: Cue, subjects: list[Subject], dates: list[ToldTime]) -> bool:
    """ "Since his bypass" and "for pneumonia" do, but "since 3/4" does not."""
    following = next((subject.event.span[0] for subject in subjects if subject.event.span[0] >= cue.end), None)
    if following is None or any(cue.end <= date.start < following for date in dates):
        return False
    return following - cue.end <= 20


def _read_clause(folded: str, clause: _Clause, earlier: list[_Clause]) -> None:
    verbs = [cue for cue in clause.cues if cue.kind in _APPLIES_TO]
    unused = list(clause.dates)
    for number, verb in enumerate(verbs):
        following = verbs[number + 1].start if number + 1 < len(verbs) else clause.end
        own = [date for date in unused if verb.start <= date.start < following] or [
            date for date in unused if date.start < verb.start
        ][-1:]
        before = [cue.kind for cue in clause.cues if verb.start - _REACH <= cue.end <= verb.start]
        # "Please restart when her pressure allows."
        waits = verb.kind.startswith("order") and not own and _CONDITION.search(folded, verb.end, clause.end + 8)
        for subject, kind in _objects(folded, verb, clause, earlier):
            for told in _dated(folded, kind, verb.start, own):
                told.is_denied, told.is_uncertain = "not" in before, "maybe" in before or bool(waits)
                subject.statements.append(told)
            unused = [date for date in unused if date not in own]
    subjects = clause.subjects
    if not subjects and unused and (_is_only_dates(folded, clause) or _is_an_end(folded, unused[0])):
        subjects = next((other.subjects[-1:] for other in reversed(earlier) if other.subjects), [])
    for subject in subjects:
        has_verb = any(statement.verb for statement in subject.statements)
        dates = unused if has_verb or not clause.subjects else _nearest(subject, clause)
        subject.statements += _dated(folded, None, subject.event.span[0], dates) if dates else []
    for cue in clause.cues:
        if cue.kind in ("new", "again") and (marked := _marked(cue, clause, earlier)):
            marked.marks.add(cue.kind)


def _is_an_end(folded: str, date: ToldTime) -> bool:
    """As in "..., 40 mg daily through 2/19", but not "... and was well until May 29, when"."""
    return _preposition(folded, date) == "until" and not _WHEN.match(folded, date.end)


def _objects(folded: str, verb: Cue, clause: _Clause, earlier: list[_Clause]) -> list[tuple[Subject, str]]:
    """The events that a verb speaks of, each with the verb's kind."""
    natures = _APPLIES_TO[verb.kind]
    fitting = [subject for subject in clause.subjects if subject.nature in natures]
    if verb.kind == "switch":
        return _switched(folded, verb, fitting, earlier)
    if not fitting:
        if any(subject.nature != "test" for subject in clause.subjects) and verb.kind not in ("stop", "resolve"):
            return []
        # "Keppra was tapered, last dose 5/29."
        before = [s for other in earlier for s in other.subjects if s.nature in natures]
        main = [
            s for other in earlier if other.join not in ("reason", "reference") for s in other.subjects if s in before
        ]
        if verb.kind == "stop":
            main = [subject for subject in main or before if subject.nature == "treatment"] or main
        likely = [subject for subject in main or before if subject.is_known] or main or before
        return [(subject, verb.kind) for subject in likely[-1:]]
    if verb.kind in ("stop", "order_to_start", "start", "continue"):
        # "Started on heparin" is of the drug even in "AF started on heparin".
        fitting = [subject for subject in fitting if subject.nature == "treatment"] or fitting
    fitting = [subject for subject in fitting if subject.is_known] or fitting
    nearest = min(fitting, key=lambda s: max(s.event.span[0] - verb.end - 4, verb.start - s.event.span[1], 0))
    return [(subject, verb.kind) for subject in fitting if subject is nearest or _is_one_item(folded, subject, nearest)]


def _is_one_item(folded: str, one: Subject, other: Subject) -> bool:
    """As in "ceftriaxone/Flagyl"."""
    first, second = sorted((one.event.span, other.event.span))
    return bool(_ONE_ITEM.fullmatch(folded, first[1], second[0]))


def _switched(folded: str, verb: Cue, fitting: list[Subject], earlier: list[_Clause]) -> list[tuple[Subject, str]]:
    towards = _TOWARDS.search(folded, verb.start, fitting[-1].event.span[0]) if fitting else None
    new = [subject for subject in fitting if towards and subject.event.span[0] >= towards.end()]
    old = [subject for subject in fitting if subject not in new]
    if not new or {subject.event.concept for subject in old} & {subject.event.concept for subject in new}:
        return [(subject, "continue") for subject in fitting]  # Only the dose or the route has changed.
    if not old and earlier:
        old = [subject for subject in earlier[-1].subjects if subject.nature == "treatment"]
    order = "" if folded[verb.start : verb.end].split()[0].endswith("ed") else "order_to_"
    return [*((subject, f"{order}stop") for subject in old), *((subject, f"{order}start") for subject in new)]


def _dated(folded: str, verb: str | None, at: int, dates: list[ToldTime]) -> list[Statement]:
    """ "3/1 to 3/8" is a start and an end, and so is "Clexane to 23/8" an end."""
    statements: list[Statement] = []
    for date in dates:
        preposition = _preposition(folded, date)
        if preposition == "to":
            preposition = "until" if statements or (not verb and folded[date.start - 2] == "o") else None
        statements.append(Statement(verb, at, date, preposition))
    return statements or [Statement(verb, at)]


def _preposition(folded: str, date: ToldTime) -> str | None:
    found = _PREPOSITION.search(folded, max(date.start - 24, 0), date.start)
    return found.lastgroup if found else None


def _is_only_dates(folded: str, clause: _Clause) -> bool:
    edges = [clause.start, *(edge for date in clause.dates for edge in date[:2]), clause.end]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    return all(start >= end or _NOTHING_MORE.fullmatch(folded, start, end) for start, end in gaps)


def _nearest(subject: Subject, clause: _Clause) -> list[ToldTime]:
    """The dates between it and the next event; else the clause's last before it, or first after it."""
    start = subject.event.span[0]
    following = next((s.event.span[0] for s in clause.subjects if s.event.span[0] > start), clause.end)
    return (
        [date for date in clause.dates if start <= date.start < following]
        or [date for date in clause.dates if date.start < start][-1:]
        or clause.dates[:1]
    )


def _marked(cue: Cue, clause: _Clause, earlier: list[_Clause]) -> Subject | None:
    """The event that follows "new" or "again", else the one before: "furosemide (NEW)", "and then it recurred"."""
    following = next((subject for subject in clause.subjects if subject.event.span[1] > cue.start), None)
    if following and following.event.span[0] - cue.end <= _REACH:
        return following
    if any(other.kind == "not" and other.start < cue.start for other in clause.cues):
        return None
    before = [subject for subject in clause.subjects if subject.event.span[0] < cue.start]
    if not before and cue.kind == "again" and not clause.subjects and earlier:
        before = [subject for subject in earlier[-1].subjects if subject.nature == "illness"]
    return before[-1] if before else None


def _mark_references(clauses: list[_Clause]) -> None:
    """ "H/o HTN, stroke and MI" refers to all three, but the list ends at "presents with" or a verb."""
    is_list = False
    for clause in clauses:
        goes_on = is_list and clause.join == "and"
        is_list = clause.join == "reference" or goes_on
        ends = min((cue.start for cue in clause.cues if cue.kind not in ("not", "again")), default=clause.end)
        for number, subject in enumerate(clause.subjects):
            if clause.join in ("reference", "reason") and not number:
                subject.marks.add(clause.join)
            elif goes_on and subject.event.span[0] < ends and subject.event.span[0] - clause.start <= 8:
                subject.marks.add("reference")
        is_list = is_list and ends == clause.end


def _share_in_lists(folded: str, clauses: list[_Clause]) -> None:
    """ "Stop aspirin and Plavix" shares forwards, and "ceftriaxone and Flagyl were stopped" backwards."""

    def is_bare(clause: _Clause) -> bool:
        return len(clause.subjects) == 1 and not any(statement.verb for statement in clause.subjects[0].statements)

    for earlier, later in pairwise(clauses):
        if later.join == "and" and earlier.subjects and is_bare(later):
            giver, taker = earlier.subjects[-1], later.subjects[0]
            if giver.nature == taker.nature and taker.event.span[0] - later.start <= 12:
                leading = [told for told in giver.statements if told.verb and told.at < giver.event.span[1]]
                dated = [told for told in taker.statements if told.date]
                if leading and dated:
                    taker.statements = [replace(leading[0], date=t.date, preposition=t.preposition) for t in dated]
                else:
                    taker.statements += map(replace, leading)
    in_list = False
    for earlier, later in reversed(list(pairwise(clauses))):
        # A comma alone makes no list: "On aspirin, Plavix was stopped."
        in_list = later.join == "and" and (in_list or folded[later.start] != ",")
        if not (in_list and earlier.subjects and later.subjects):
            in_list = in_list and not later.subjects
            continue
        giver, taker = later.subjects[0], earlier.subjects[-1]
        in_list = giver.nature == taker.nature and giver.event.span[0] - later.start <= 12
        if in_list and not taker.statements and taker.nature == "treatment":
            taker.statements += [
                replace(told) for told in giver.statements if told.at >= giver.event.span[0] or not told.verb
            ]
        elif in_list:
            for told in taker.statements:
                same = next((other for other in giver.statements if other.at == told.at and other.date), None)
                if same and not told.date:
                    told.date, told.preposition = same.date, same.preposition


def _hand_on_dates(folded: str, clauses: list[_Clause], opening: ToldTime | None) -> None:
    """In "Flagyl was stopped today and Zosyn begun", the second verb has the first one's date."""
    last = opening
    for number, clause in enumerate(clauses):
        last = None if clause.join == "break" else last
        dates = clauses[number - 1].dates if number else []
        if dates and not clause.dates and _WHEN.match(folded, dates[-1].end):
            last = opening = dates[-1]  # "She was well until May 29, when mania recurred."
        for subject in clause.subjects if clause.join not in ("reference", "reason") else ():
            if opening and last is opening and not subject.statements:
                subject.statements.append(Statement(None, subject.event.span[0], opening))
            for told in subject.statements:
                if told.date:
                    last = None if told.preposition else told.date
                elif told.verb and (last is opening or (told.verb in _AT_ONCE and subject.nature == "treatment")):
                    has_it = any(other.date is last for other in subject.statements)
                    told.date = None if has_it else last
