"""Everything that can be read off a note before any anchor is chosen."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from clintime.dates.counting import Counting
from clintime.dates.genre import Genre
from clintime.dates.grammar.forms import Expression, Reference
from clintime.dates.note_dates.roles import find_note_dates
from clintime.dates.operations import Operation, find_operations
from clintime.dates.tense import Tense, is_surely_ahead, tense_of
from clintime.document.document import Document
from clintime.document.layout import Phase
from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, NOTE_DATES, WRITTEN, Span

Node = int | Operation
"""What needs an anchor: an expression, by its index, or an operation."""
Anchor = Node | str
"""A node, or ADMISSION, DISCHARGE or WRITTEN."""

_SUMMARY = re.compile(
    r"\b(?:(?:discharge|d/c|dc|transfer|death) (?:summary|summ|note|letter|diagnos|date)|hospital course"
    r"|course in hospital"
    r"|day of discharge|hospital day|post-?op\w* day|pod ?#? ?\d)"
)
_TITLED_SUMMARY = re.compile(r"\b(?:(?:discharge|d/c|dc|transfer) (?:summ|diagnos)|hospital course)")
_ENDS_A_STAY = re.compile(r"\b(?:discharged?|d/c|went home|going home|hospital course)")
_WAS_ADMITTED = re.compile(r"\bwas admitted\b.{0,6000}?\b(?:(?:was|being) discharged|went home)", re.DOTALL)
_ONE_ENCOUNTER = re.compile(
    r"\b(?:(?:ed|er|emergency (?:department|room)) course|medical decision making"
    r"|reason for (?:consult|visit|referral))"
)
_NARRATES_AN_ARRIVAL = re.compile(r"\b(?:was (?:admitted|referred|brought|hospitali[sz]ed|transferred)|presented)\b")
_ONE_VISIT = re.compile(
    r"\b(?:today|yesterday|tomorrow|presents|comes in|is (?:here|seen)|chief complaint"
    r"|(?:plan|assessment|impression|recommendations?|axis i) ?:)"
)
_NEWBORN = re.compile(r"\b(?:apgars?|nicu|neonat|newborn|birth ?weight|dol\b|days? of life)")
_MOTHER = re.compile(r"\b(?:post-?partum|postnatal|ppd|lochia)\b")
_ARRIVAL = re.compile(
    r"\b(?:(?:on|at|upon) (?:arrival|admission|examination|presentation)|in (?:the |our )?(?:ed|er|a&e|emergency)"
    r"|on exam|ed:|exam:)"
)
_HEAD_OF_NOTE = 250
SHORT_NOTE = 600
"""Under so many characters, a place in the note says nothing about a place in the story."""
_BEFORE_THE_COURSE = (Phase.OPENING, Phase.HISTORY)


class DateContext:
    def __init__(self, document: Document, genre: Genre, expressions: Sequence[Expression], params: Counting) -> None:
        self.layout, self.genre, self.params = document.layout, genre, params
        self.expressions = genre.reread(expressions)
        self.points = {index: found.when for index, found in enumerate(self.expressions) if found.when}
        """The expressions that are points in time, by their index."""
        self.given = {role: moment for role in NOTE_DATES if (moment := document.note.date_of(role))}
        """Dates that the user supplied, which override the text."""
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
        return roles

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
            is_past = is_past and not is_surely_ahead(self.layout, self.span(index))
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
        return role in self.roles or role in self.given or (role == ADMISSION and self.todays_count is not None)

    @cached_property
    def todays_count(self) -> int | None:
        """A progress note's "HD 5" or "DOL 19", which gives the admission that it does not state."""
        if ADMISSION in self.roles or DISCHARGE in self.roles or not self.states(WRITTEN):
            return None
        for index in self.points_between(0, _HEAD_OF_NOTE):
            when = self.points[index]
            is_a_count = when.ordinal and when.cue != "day" and when.reference in (Reference.ADMISSION, Reference.BIRTH)
            if is_a_count and not re.search(r"\b(?:on|since)\s*$", self.layout.words_before(self.span(index)[0])):
                return index
        return None

    def is_history(self, offset: int) -> bool:
        """Whether the story has not yet reached the hospital here."""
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
        if self.states(DISCHARGE):
            return True
        folded = self.layout.folded
        if self.states(WRITTEN):
            return bool(_TITLED_SUMMARY.search(folded))
        if _ONE_ENCOUNTER.search(folded) and not self.states(ADMISSION):
            return False
        return bool(_SUMMARY.search(folded) and _ENDS_A_STAY.search(folded)) or bool(
            _WAS_ADMITTED.search(folded) and self.starts_at_admission
        )

    @cached_property
    def starts_at_admission(self) -> bool:
        """Whether it is told from the admission or first presentation, as case reports and admission notes are."""
        folded, stated = self.layout.folded, self.roles.get(ADMISSION)
        if self.genre.counts_from_presentation or self.states(WRITTEN):
            return self.genre.counts_from_presentation
        # A consultation tells of an admission in passing, and is written days later.
        is_a_field = stated is not None and self.phase(stated) is Phase.OPENING
        is_told = stated is not None or bool(_NARRATES_AN_ARRIVAL.search(folded))
        return ADMISSION in self.given or is_a_field or (is_told and not _ONE_VISIT.search(folded))

    @cached_property
    def is_newborn(self) -> bool:
        return bool(_NEWBORN.search(self.layout.folded)) and not _MOTHER.search(self.layout.folded)
