"""Group the events that match a question into separate occurrences, so that none is counted twice.

A note mentions one pneumonia three times. A patient's episodes are separate already, but a question's words may match
two that are one illness under two names: "stroke" and "left MCA infarct".
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from clintime.inputs.saved_timelines import Timed
from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.patient import Episode
from clintime.queries.settings import point_of
from clintime.time.minutes import DAY

_SIDE = re.compile(r"\b(?:left|right)\b")
_SAME_DAY = DAY // 2
"""Times of one day are rarely further than this from its noon, where a date with no clock time lies."""


def occurrences(events: Sequence[Timed], vocabulary: Vocabulary, are_one_thing: bool) -> list[list[int]]:
    """The indexes of each occurrence's events, the best dated first, and the occurrences in the order of time.

    `are_one_thing` says that the question's words name them all, as "anticoagulant" does heparin and warfarin.
    """
    extents = [_extent(event) for event in events]
    groups: list[_Occurrence] = []
    # Stated dates go first, so that a vague recollection joins an occurrence and cannot tie two together.
    for index in sorted(range(len(events)), key=lambda at: (events[at].stated is False, extents[at].start)):
        event, extent = events[index], extents[index]
        group = next((each for each in reversed(groups) if each.admits(event, extent, vocabulary, are_one_thing)), None)
        if group is None:
            groups.append(group := _Occurrence(extent.start, extent.start, extent.end))
        group.add(index, event, extent)
    return [group.indexes for group in sorted(groups, key=lambda group: group.start)]


@dataclass(frozen=True, slots=True)
class _Extent:
    """The likeliest start and end, and the first and last minute at which the event may have been going on."""

    start: int
    end: int
    earliest: int
    latest: int


def _extent(event: Timed) -> _Extent:
    start, end = point_of(event, "start"), point_of(event, "end")
    first, last = start or end, end or start
    if first is None or last is None:
        return _Extent(0, 0, 0, 0)
    if event.stated is False:
        return _Extent(first.mode, last.mode, first.lower, max(first.upper, last.mode))
    return _Extent(first.mode, last.mode, first.mode, max(first.mode, last.mode))


@dataclass
class _Occurrence:
    start: int
    first: int
    last: int
    indexes: list[int] = field(default_factory=list)
    concepts: set[str] = field(default_factory=set)

    def add(self, index: int, event: Timed, extent: _Extent) -> None:
        self.indexes.append(index)
        self.concepts.add(event.concept or "")
        if event.stated is not False:
            self.first, self.last = min(self.first, extent.start), max(self.last, extent.end)

    def admits(self, event: Timed, extent: _Extent, vocabulary: Vocabulary, are_one_thing: bool) -> bool:
        concept = event.concept or ""
        if isinstance(event, Episode) and concept in self.concepts:
            return False  # Merging has kept these two apart, on more evidence than there is here.
        overlaps = extent.earliest <= self.last + _SAME_DAY and self.first - _SAME_DAY <= extent.latest
        if not concept:
            return False
        if vocabulary.course(concept) in ("chronic", "once"):
            # Diabetes is one illness whenever it is told, but a colon cancer is not a breast cancer.
            return all(_are_related(concept, other, vocabulary) for other in self.concepts)
        return overlaps and all(
            _are_related(concept, other, vocabulary) or (are_one_thing and not _differ_in_side(concept, other))
            for other in self.concepts
        )


def _are_related(one: str, other: str, vocabulary: Vocabulary) -> bool:
    if not other:
        return False
    return vocabulary.can_be_same(one, other) or vocabulary.matches(one, other) or vocabulary.matches(other, one)


def _differ_in_side(one: str, other: str) -> bool:
    sides, other_sides = set(_SIDE.findall(one)), set(_SIDE.findall(other))
    return bool(sides and other_sides and sides != other_sides)
