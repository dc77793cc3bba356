"""Tie each event of a sentence to its verbs and dates: "stopped amiodarone on 4/30 and took his last warfarin today".

The items of a list share their verb and date, and a clause with no event of its own speaks of the one before.
"""

import re
from dataclasses import replace
from itertools import pairwise

from clintime.patients.evidence.clauses import ASIDES, Clause, Statement, Subject, preposition_of
from clintime.patients.evidence.cues import Cue
from clintime.patients.evidence.told_times import ToldTime

VERBS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("order_to_start", "start", "continue", "stop"), ("treatment", "illness")),
    **dict.fromkeys(("order_to_restart", "restart", "order_to_stop", "finish", "off", "switch"), ("treatment",)),
    **dict.fromkeys(("onset", "recur", "resolve", "rule_out", "exclude"), ("illness",)),
    "remove": ("treatment", "procedure"),
    "do": ("procedure", "test"),
}
"""The kinds of cue that are verbs, with what each can be said of."""
_AT_ONCE = ("start", "restart", "stop", "remove")
_NOTHING_MORE = re.compile(
    r"(?:[\W\d]|\b(?:on|in|at|again|then|the|since|from|to|until|through|by|both|all|around|about|of|and)\b)*+"
)
_ONE_ITEM = re.compile(r"\W{0,3}(?:[\d.]+ ?[a-z]{0,3} ?)?[/+]\W?")
_TOWARDS = re.compile(r"\b(?:to|with|by|for)\b|->")
_CONDITION = re.compile(r"\b(?:when|once|if|after|pending)\b")
_PRONOUN = re.compile(r"\b(?:it|this|which|them)\b")
_WHEN = re.compile(r"\W{0,3}when\b")
_NEAR = 28
"""How many characters "not", "if" or "new" may stand before their word."""
_ITEM_OPENS = 12
"""An item of a list has its event within so many characters of the comma."""
_LOOK_BACK = 6
"""In clauses."""


def read_statements(folded: str, clauses: list[Clause]) -> None:
    """Fill in the subjects of a sentence's clauses."""
    opening, spoken_of = None, None
    for number, clause in enumerate(clauses):
        for subject in clause.subjects:
            subject.reach, spoken_of = (clause.start, clause.end), subject
        if not clause.subjects and spoken_of:
            spoken_of = None if clause.join == "break" else spoken_of
            if spoken_of:
                spoken_of.reach = (spoken_of.reach[0], clause.end)
        if clause.dates and not number and not clause.subjects:
            opening = clause.dates[-1]  # "On 3/4, she fell."
        elif clause.cues or clause.dates:
            _read_clause(folded, clause, clauses[max(number - _LOOK_BACK, 0) : number])
    if len(clauses) > 1:
        _mark_references(clauses)
        _share_forwards(clauses)
        _share_backwards(folded, clauses)
        _hand_on_dates(folded, clauses, opening)


def _read_clause(folded: str, clause: Clause, earlier: list[Clause]) -> None:
    verbs = [cue for cue in clause.cues if cue.kind in VERBS]
    verbs[1:] = [verb for last, verb in pairwise(verbs) if not _is_part_of(folded, verb, last)]
    unused = clause.dates
    for number, verb in enumerate(verbs):
        following = verbs[number + 1].start if number + 1 < len(verbs) else len(folded)
        own = [date for date in unused if verb.start <= date.start < following]
        own = own or [date for date in unused if date.start < verb.start][-1:]
        before = [cue.kind for cue in clause.cues if verb.start - _NEAR <= cue.end <= verb.start]
        is_uncertain = "maybe" in before or (not own and _waits(folded, verb, clause))
        for subject, kind in _objects(folded, verb, clause, earlier):
            for told in _dated(folded, kind, verb.start, own):
                told.is_denied, told.is_uncertain = "not" in before, is_uncertain
                subject.statements.append(told)
            unused = [date for date in unused if date not in own]
    if clause.subjects and clause.dates:
        for subject in clause.subjects:
            if dates := unused if subject.statements else _nearest(subject, clause):
                subject.statements += _dated(folded, None, subject.start, dates)
    elif unused and (_is_only_dates(folded, clause) or _is_an_end(folded, unused[0]) or _says_when(folded, clause)):
        _date_the_last(folded, unused, [subject for other in earlier for subject in other.subjects][-2:])
        if len(earlier) > 1 and earlier[-1].join == "reason" and earlier[-1].subjects:
            # "Prednisolone for a flare, 4 to 24 October."
            _date_the_last(folded, unused, [one for one in earlier[-2].subjects if one.nature == "treatment"])
    for cue in clause.cues:
        if cue.kind in ("new", "again") and (marked := _marked(cue, clause, earlier)):
            marked.marks.add(cue.kind)


def _is_part_of(folded: str, verb: Cue, last: Cue) -> bool:
    """Both "quit taking" and "on hold starting today" are one verb."""
    if verb.kind == "continue":
        return verb.start <= last.end + 1
    return last.kind in ("order_to_stop", "stop", "off") and folded[verb.start : verb.end] in ("starting", "beginning")


def _waits(folded: str, verb: Cue, clause: Clause) -> bool:
    """An order that is not for today: "restart when her pressure allows", "a planned admission to start"."""
    if not verb.kind.startswith("order"):
        return False
    return folded.endswith(" to ", 0, verb.start) or bool(_CONDITION.search(folded, verb.end, clause.end + 8))


def _is_an_end(folded: str, date: ToldTime) -> bool:
    """As in "..., 40 mg daily through 2/19", but not "... and was well until May 29, when"."""
    return preposition_of(folded, date) == "until" and not _WHEN.match(folded, date.end)


def _says_when(folded: str, clause: Clause) -> bool:
    """As in "one previous DKA, in September 2016 at college"."""
    return not clause.cues and folded[clause.start : clause.dates[0].start] in (", in ", ", on ")


def _date_the_last(folded: str, dates: list[ToldTime], subjects: list[Subject]) -> None:
    """In "Cefazolin was ended early, on 4/14", the date is that of the verb before."""
    for subject in _known(subjects)[-1:]:
        last = subject.statements[-1] if subject.statements else None
        if last and last.verb and not last.date and last.verb != "continue":
            first, *others = _dated(folded, last.verb, last.at, dates)
            last.date, last.preposition = first.date, first.preposition
            subject.statements += others
        else:
            subject.statements += _dated(folded, None, subject.start, dates)


def _known(subjects: list[Subject]) -> list[Subject]:
    """A verb is sooner said of what the vocabulary knows: "gout, left ankle, started on 2 October"."""
    return [subject for subject in subjects if subject.traits.kind] or subjects


def _objects(folded: str, verb: Cue, clause: Clause, earlier: list[Clause]) -> list[tuple[Subject, str]]:
    """The events that a verb speaks of, each with the verb's kind."""
    natures = VERBS[verb.kind]
    fitting = [subject for subject in clause.subjects if subject.nature in natures]
    if verb.kind == "switch":
        return _switched(folded, verb, fitting, earlier)
    is_said_before = any(one.traits.nature in natures for other in earlier for one in other.subjects)
    if fitting and (
        _known(fitting)[0].traits.kind or not is_said_before or not _PRONOUN.search(folded, clause.start, clause.end)
    ):
        # "AF, started on heparin" starts the drug.
        fitting = _known([subject for subject in fitting if subject.nature == "treatment"] or fitting)
        nearest = min(fitting, key=lambda one: max(one.start - verb.end - 4, verb.start - one.end, 0))
        return [(one, verb.kind) for one in fitting if one is nearest or _is_one_item(folded, one, nearest)]
    if verb.kind not in ("stop", "resolve") and any(
        one.traits.kind not in (None, "test", "action") for one in clause.subjects
    ):
        return []
    # "Keppra was tapered, last dose 5/29."
    before = [(one, other.join) for other in earlier for one in other.subjects if one.nature in natures]
    likely = [one for one, join in before if join not in ASIDES] or [one for one, _ in before]
    if verb.kind in ("stop", "remove"):
        likely = [one for one, _ in before if one.nature == "treatment"] or likely
    return [(subject, verb.kind) for subject in _known(likely)[-1:]]


def _is_one_item(folded: str, one: Subject, other: Subject) -> bool:
    """As in "ceftriaxone/Flagyl"."""
    return bool(_ONE_ITEM.fullmatch(folded, min(one.end, other.end), max(one.start, other.start)))


def _switched(folded: str, verb: Cue, fitting: list[Subject], earlier: list[Clause]) -> list[tuple[Subject, str]]:
    towards = _TOWARDS.search(folded, verb.start, fitting[-1].start) if fitting else None
    new = [subject for subject in fitting if towards and subject.start >= towards.end()]
    old = [subject for subject in fitting if subject not in new]
    if not new or {subject.event.concept for subject in old} & {subject.event.concept for subject in new}:
        return [(subject, "continue") for subject in fitting]  # Only the dose or the route has changed.
    if not old and earlier:
        old = [subject for subject in earlier[-1].subjects if subject.nature == "treatment"]
    order = "" if folded[verb.start : verb.end].split()[0].endswith("ed") else "order_to_"
    return [*((subject, f"{order}stop") for subject in old), *((subject, f"{order}start") for subject in new)]


def _dated(folded: str, verb: str | None, at: int, dates: list[ToldTime]) -> list[Statement]:
    """Both "3/1 to 3/8" and "Clexane to 23/8" give an end."""
    statements: list[Statement] = []
    for date in dates:
        preposition = preposition_of(folded, date)
        if preposition == "to":
            preposition = "until" if statements or (not verb and folded.endswith("to ", 0, date.start)) else None
        statements.append(Statement(verb, at, date, preposition))
    return statements or [Statement(verb, at)]


def _is_only_dates(folded: str, clause: Clause) -> bool:
    edges = [clause.start, *(edge for date in clause.dates for edge in (date.start, date.end)), clause.end]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    return all(start >= end or _NOTHING_MORE.fullmatch(folded, start, end) for start, end in gaps)


def _nearest(subject: Subject, clause: Clause) -> list[ToldTime]:
    """The dates between it and the next event; else the clause's last before it, or its first."""
    following = next((other.start for other in clause.subjects if other.start > subject.start), clause.end)
    return (
        [date for date in clause.dates if subject.start <= date.start < following]
        or [date for date in clause.dates if date.start < subject.start][-1:]
        or clause.dates[:1]
    )


def _marked(cue: Cue, clause: Clause, earlier: list[Clause]) -> Subject | None:
    """The event that follows "new" or "again", else the one before: "furosemide (NEW)", "and then again"."""
    following = next((subject for subject in clause.subjects if subject.end > cue.start), None)
    if following and following.start - cue.end <= _NEAR:
        return following
    if any(other.kind == "not" and other.start < cue.start for other in clause.cues):
        return None
    before = [subject for subject in clause.subjects if subject.start < cue.start]
    if cue.kind == "again" and not clause.subjects and earlier:
        before = [subject for subject in earlier[-1].subjects if subject.nature == "illness"]
    return before[-1] if before else None


def _mark_references(clauses: list[Clause]) -> None:
    """The words "h/o HTN, stroke and MI" refer to all three, but the list ends at "presents with" or a verb."""
    is_list = False
    for clause in clauses:
        goes_on = is_list and clause.join == "and"
        if not goes_on and clause.join not in ASIDES:
            is_list = False
            continue
        ends = next((cue.start for cue in clause.cues if cue.kind not in ("not", "again")), clause.end)
        for subject in clause.subjects[:1]:
            if clause.join in ASIDES:
                subject.marks.add(clause.join or "")
            elif subject.start < min(ends, clause.start + _ITEM_OPENS):
                subject.marks.add("reference")
        is_list = clause.join != "reason" and ends == clause.end


def _share_forwards(clauses: list[Clause]) -> None:
    """As in "stop aspirin and Plavix", and "restarted aspirin on 3/4 and Plavix on 3/6"."""
    for earlier, later in pairwise(clauses):
        if later.join != "and" or not earlier.subjects or len(later.subjects) != 1:
            continue
        giver, taker = earlier.subjects[-1], later.subjects[0]
        if not giver.statements or giver.nature != taker.nature or taker.start - later.start > _ITEM_OPENS:
            continue
        leading = [told for told in giver.statements if told.verb and told.at < giver.end]
        if not taker.statements:
            taker.statements = [replace(told) for told in leading]
        elif leading and not any(told.verb for told in taker.statements):
            taker.statements = [
                replace(leading[0], date=one.date, preposition=one.preposition) for one in taker.statements
            ]


def _share_backwards(folded: str, clauses: list[Clause]) -> None:
    """As in "ceftriaxone and Flagyl were stopped today". A comma alone makes no list: "On aspirin, Plavix held"."""
    in_list = False
    for earlier, later in reversed(list(pairwise(clauses))):
        in_list = later.join == "and" and (in_list or folded[later.start] != ",")
        if not in_list or not earlier.subjects or not later.subjects:
            in_list = in_list and not later.subjects
            continue
        giver, taker = later.subjects[0], earlier.subjects[-1]
        in_list = giver.nature == taker.nature and giver.start - later.start <= _ITEM_OPENS
        if in_list and not taker.statements and taker.nature == "treatment":
            taker.statements = [replace(told) for told in giver.statements if told.at >= giver.start]
        for told in taker.statements if in_list else ():
            same = next((other for other in giver.statements if other.at == told.at and other.date), None)
            if same and not told.date:
                told.date, told.preposition = same.date, same.preposition


def _hand_on_dates(folded: str, clauses: list[Clause], opening: ToldTime | None) -> None:
    """In "Flagyl was stopped today and Zosyn begun", the second verb has the first one's date."""
    last = opening
    for number, clause in enumerate(clauses):
        last = None if clause.join == "break" else last
        dates = clauses[number - 1].dates if number else []
        if dates and not clause.dates and _WHEN.match(folded, dates[-1].end):
            last = opening = dates[-1]  # "She was well until May 29, when mania recurred."
        for subject in clause.subjects if clause.join not in ASIDES else ():
            if opening and last is opening and not subject.statements:
                subject.statements.append(Statement(None, subject.start, opening))
            for told in subject.statements:
                if told.date:
                    last = None if told.preposition else told.date
                elif last and (last is opening or (told.verb in _AT_ONCE and subject.nature != "illness")):
                    told.date = None if any(other.date is last for other in subject.statements) else last
