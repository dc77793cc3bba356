"""Everything that can be read off a note before any anchor is chosen."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cached_property

from clintime.anchoring.note_dates import find_note_dates
from clintime.anchoring.operations import Operation, find_operations
from clintime.anchoring.tense import Tense, tense_of
from clintime.expressions.forms import Expression, When
from clintime.notes.layout import Layout, Phase
from clintime.notes.note import ADMISSION, DISCHARGE, WRITTEN, Span
from clintime.params.dates import DatesParams
from clintime.time.moment import Moment

Anchor = int | Operation | str
"""The index of an expression, an operation, or ADMISSION, DISCHARGE or WRITTEN."""

_SUMMARY = re.compile(
    r"\b(?:(?:discharge|d/c|dc) (?:summary|note|letter|diagnos|med|condition|date)|hospital course|(?:on|at|of|for|upon) discharge|(?:was|being) discharged|went home)"
)
_STORY = re.compile(r"\b(?:was (?:admitted|referred|brought|hospitali[sz]ed)|presented)\b")
_PRESENT = re.compile(r"\b(?:today|presents|comes in|is (?:an? |here|seen))|chief complaint")
_NEWBORN = re.compile(r"\b(?:apgars?|nicu|neonat|newborn|birth ?weight|dol\b|days? of life)")
_MOTHER = re.compile(r"\b(?:post-?partum|postnatal|ppd|lochia)\b")


class Document:
    def __init__(
        self, layout: Layout, expressions: Sequence[Expression], given: Mapping[str, Moment], params: DatesParams
    ) -> None:
        self.layout = layout
        self.expressions = expressions
        self.given = given
        """Dates that the user supplied, which override the text."""
        self.params = params
        self.points: dict[int, When] = {index: found.when for index, found in enumerate(expressions) if found.when}
        self.roles = find_note_dates(layout, expressions)
        self.operations = find_operations(layout)
        self._starts = [expression.span[0] for expression in expressions]
        self._tenses: dict[int, Tense] = {}

    def span(self, node: int | Operation) -> Span:
        return self.expressions[node].span if isinstance(node, int) else node.span

    def phase(self, node: int | Operation) -> Phase:
        return self.layout.section(self.span(node)[0]).phase

    def tense(self, index: int) -> Tense:
        if index not in self._tenses:
            self._tenses[index] = tense_of(self.layout, self.span(index))
        return self._tenses[index]

    def points_between(self, start: int, end: int) -> list[int]:
        return [
            index
            for index in range(bisect_left(self._starts, start), bisect_left(self._starts, end))
            if index in self.points
        ]

    def points_in_sentence(self, offset: int) -> list[int]:
        return self.points_between(*self.layout.sentence(offset))

    def operations_between(self, start: int, end: int) -> list[Operation]:
        first, last = (bisect_left(self.operations, offset, key=lambda found: found.span[0]) for offset in (start, end))
        return self.operations[first:last]

    def states(self, role: str) -> bool:
        return role in self.roles or role in self.given

    @cached_property
    def is_summary(self) -> bool:
        """Whether it tells a whole stay, where other notes tell one day."""
        return self.states(DISCHARGE) or (not self.states(WRITTEN) and bool(_SUMMARY.search(self.layout.folded)))

    @cached_property
    def is_story(self) -> bool:
        """Whether it is told in the past from a first presentation, as case reports are."""
        folded = self.layout.folded
        return not self.states(WRITTEN) and (
            self.states(ADMISSION) or (bool(_STORY.search(folded)) and not _PRESENT.search(folded))
        )

    @cached_property
    def is_newborn(self) -> bool:
        return bool(_NEWBORN.search(self.layout.folded)) and not _MOTHER.search(self.layout.folded)
