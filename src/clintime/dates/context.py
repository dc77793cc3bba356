"""Everything that can be read off a note before any anchor is chosen."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from clintime.dates import note_type, todays_counts
from clintime.dates.counting import Counting
from clintime.dates.genre import Genre
from clintime.dates.grammar.forms import Expression, Reference
from clintime.dates.note_dates.clocks import find_note_clocks
from clintime.dates.note_dates.fields import field_role
from clintime.dates.note_dates.roles import find_note_dates
from clintime.dates.operations import Operation, find_operations
from clintime.dates.resolver.arithmetic import ImpossibleDateError, absolute_value
from clintime.dates.tense import Tense, follows_will, tense_of
from clintime.document.document import Document
from clintime.document.layout import Phase
from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, NOTE_DATES, WRITTEN, Note, Span
from clintime.time.minutes import DAY
from clintime.time.moment import Moment, Precision

Node = int | Operation
"""What needs an anchor: an expression, by its index, or an operation."""
Anchor = Node | str
"""A node, or ADMISSION, DISCHARGE, WRITTEN or a given BIRTH."""

_NEWBORN = re.compile(r"\b(?:apgars?|nicu|neonat|newborn|birth ?weight|dol\b|days? of life)")
_MOTHER = re.compile(r"\b(?:post-?partum|postnatal|ppd|lochia)\b")
_ARRIVAL = re.compile(
    r"\b(?:(?:on|at|upon) (?:arrival|admission|examination|presentation)|in (?:the |our )?(?:ed|er|a&e|emergency)"
    r"|on exam|ed:|exam:)"
)
SHORT_NOTE = 600
"""Under so many characters, how far into the note a mention stands says nothing about its date."""
_BEFORE_THE_COURSE = (Phase.OPENING, Phase.HISTORY)


def _given_clocks(note: Note) -> dict[str, int]:
    """Minutes past midnight. Databases store a date that has no time as 00:00, so that is no clock time."""
    moments = {role: moment for role in NOTE_DATES if (moment := note.moment_of(role))}
    return {
        role: moment.point % DAY
        for role, moment in moments.items()
        if moment.precision is Precision.MINUTE and moment.point % DAY
    }


class DateContext:
    def __init__(self, document: Document, genre: Genre, expressions: Sequence[Expression], params: Counting) -> None:
        self.layout, self.genre, self.params = document.layout, genre, params
        self.expressions = genre.reread(expressions)
        self.points = {index: found.when for index, found in enumerate(self.expressions) if found.when}
        """The expressions that are points in time, by their index."""
        self.given = {role: moment for role in NOTE_DATES if (moment := document.note.date_of(role))}
        """Dates that the user supplied, which override the text."""
        self.given_clocks = _given_clocks(document.note)
        self.born = Moment.parse(document.note.born)
        """The date of birth, if the user supplied it."""
        self.own_dates: dict[Operation, int | None] = {}
        """What `operation_days.own_date` has worked out so far."""
        self._tenses: dict[int, Tense] = {}
        self._places: dict[re.Pattern[str], list[Span]] = {}

    @cached_property
    def unrelated(self) -> frozenset[int]:
        """The points that are not the patient's: those of a case report's citations, captions and publication."""
        return frozenset(
            index
            for index, when in self.points.items()
            if not self.genre.is_about_the_patient(self.span(index), when.is_absolute)
        )

    @cached_property
    def operations(self) -> list[Operation]:
        """They serve only as anchors, so a note whose dates need none is spared the search."""
        is_for_itself = (
            when.is_absolute or when.is_vague or (when.reference is Reference.NOW and not when.names_calendar_fields)
            for when in self.points.values()
        )
        if all(is_for_itself):
            return []
        return [found for found in find_operations(self.layout) if self.genre.is_about_the_patient(found.span)]

    @cached_property
    def presentation(self) -> int | None:
        return self.genre.presentation(self.expressions)

    @cached_property
    def roles(self) -> dict[str, int]:
        """For each of ADMISSION, DISCHARGE, WRITTEN and BIRTH that the text states, the index of its expression."""
        roles = self.genre.note_dates(self, find_note_dates(self.layout, self.expressions, self.given, self.unrelated))
        if BIRTH in roles and self.is_newborn and WRITTEN not in roles and not {ADMISSION, WRITTEN} & set(self.given):
            # A baby who never left the hospital was admitted at birth.
            roles.setdefault(ADMISSION, roles[BIRTH])
        return {role: index for role, index in roles.items() if not self._is_of_another_stay(role, index)}

    def _is_of_another_stay(self, role: str, index: int) -> bool:
        """Prose such as "was discharged on 1/9/2019" cannot end a stay that is known to begin later."""
        other, side = {ADMISSION: (DISCHARGE, 1), DISCHARGE: (ADMISSION, -1)}.get(role, ("", 0))
        stated = self._full_date_of(index) if other in self.given and role not in self.given else None
        is_on_the_wrong_side = stated is not None and stated.order(self.given[other]) == side
        return is_on_the_wrong_side and field_role(self.layout, self.span(index)[0]) != role

    @cached_property
    def clock_roles(self) -> dict[str, int]:
        """For each of the note's dates, the clock time that is stated apart from it: "admitted at 23:30"."""
        return find_note_clocks(self.layout, self.expressions, self.roles)

    @cached_property
    def ambiguous(self) -> frozenset[int]:
        """The dates that have no value because nothing says whether their day or month comes first."""
        return frozenset(
            index
            for index, when in self.points.items()
            if when.is_masked and self.expressions[index].meaning.is_order_ambiguous
        )

    @cached_property
    def _point_starts(self) -> tuple[list[int], list[int]]:
        return list(self.points), [self.span(index)[0] for index in self.points]

    @cached_property
    def _operation_starts(self) -> list[int]:
        return [operation.span[0] for operation in self.operations]

    def span(self, node: Node) -> Span:
        return self.expressions[node].span if isinstance(node, int) else node.span

    def phase(self, node: Node) -> Phase:
        return self.layout.section(self.span(node)[0]).phase

    def tense(self, index: int) -> Tense:
        if index not in self._tenses:
            tense = tense_of(self.layout, self.span(index))
            is_past = (
                self.is_summary and self.is_history(self.span(index)[0]) and self.phase(index) is not Phase.OPENING
            )
            is_past = is_past and not follows_will(self.layout, self.span(index))
            self._tenses[index] = Tense.PAST if is_past or self.phase(index) is Phase.BACKGROUND else tense
        return self._tenses[index]

    def points_between(self, start: int, end: int) -> list[int]:
        indices, starts = self._point_starts
        return indices[bisect_left(starts, start) : bisect_left(starts, end)]

    def points_in_sentence(self, offset: int) -> list[int]:
        return self.points_between(*self.layout.sentence(offset))

    def operations_between(self, start: int, end: int) -> list[Operation]:
        return self.operations[bisect_left(self._operation_starts, start) : bisect_left(self._operation_starts, end)]

    def places(self, pattern: re.Pattern[str], start: int, end: int) -> list[Span]:
        """The pattern's matches in this stretch. The note is searched once, however often this is asked."""
        if (spans := self._places.get(pattern)) is None:
            spans = self._places[pattern] = [found.span() for found in pattern.finditer(self.layout.folded)]
        inside = spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]
        return inside[:-1] if inside and inside[-1][1] > end else inside

    def states(self, role: str) -> bool:
        """Whether the user or the text gives this date. "HD 5" on a known day gives the admission."""
        if role in self.roles or role in self.given:
            return True
        return role == ADMISSION and self.states(WRITTEN) and self.todays_count is not None

    @cached_property
    def todays_count(self) -> int | None:
        return todays_counts.hospital_day(self)

    def full_date(self, role: str) -> Moment | None:
        """The given date, or else the stated one if it needs no anchor."""
        return self.given.get(role) or (self._full_date_of(self.roles[role]) if role in self.roles else None)

    def _full_date_of(self, index: int) -> Moment | None:
        latest_year = max((moment.datetime.year + 1 for moment in self.given.values()), default=None)
        with suppress(ImpossibleDateError):
            return absolute_value(self.points[index], latest_year)
        return None

    def is_history(self, offset: int) -> bool:
        """Whether the patient has yet to reach the hospital at this point of the text."""
        phase = self.layout.section(offset).phase
        return phase is Phase.BACKGROUND or (phase in _BEFORE_THE_COURSE and offset < self.course_start)

    @cached_property
    def course_start(self) -> int:
        """Where the stay begins to be told, whether or not a title says so."""
        sections, folded = self.layout.sections, self.layout.folded
        titled = next((section.start for section in sections if section.phase is Phase.COURSE), None)
        if titled is not None:
            return titled
        arrival = _ARRIVAL.search(folded, len(folded) // 10)
        if arrival and arrival.start() < max(len(folded) * 0.7, SHORT_NOTE):
            return arrival.start()
        return max(len(folded) * 2 // 5, SHORT_NOTE)

    @cached_property
    def is_summary(self) -> bool:
        """Whether it tells a whole stay, where other notes tell one day."""
        return note_type.is_summary(self)

    @cached_property
    def starts_at_admission(self) -> bool:
        """Whether it is told from the admission or first presentation, as case reports and admission notes are."""
        return note_type.starts_at_admission(self)

    @cached_property
    def knows_today(self) -> bool:
        """Whether the note's own day is its "today" even if it is a summary, where that is otherwise the discharge."""
        if WRITTEN in self.given:
            return True
        written, discharged = self.full_date(WRITTEN), self.given.get(DISCHARGE)
        return bool(written and discharged and written.order(discharged) <= 0)

    @cached_property
    def todays_postoperative_days(self) -> list[int]:
        return todays_counts.postoperative_days(self)

    @cached_property
    def is_newborn(self) -> bool:
        return bool(_NEWBORN.search(self.layout.folded)) and not _MOTHER.search(self.layout.folded)
