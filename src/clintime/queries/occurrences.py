"""Group the events that match a question into separate occurrences, so that none is counted twice.

A note mentions one pneumonia three times. A patient's episodes are separate already, but a question's words may match
two that are one illness under two names: "stroke" and "left MCA infarct".
"""

import re
from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np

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
    families: dict[str, list[int]] = defaultdict(list)
    # Stated dates go first, so that a vague recollection joins an occurrence and cannot tie two together.
    for index in sorted(range(len(events)), key=lambda at: (events[at].stated is False, extents[at].start)):
        concept = events[index].concept
        families[f"{index}" if not concept else "" if are_one_thing else vocabulary.family(concept)].append(index)
    groups = (
        group for family in families.values() for group in _grouped(family, events, extents, vocabulary, are_one_thing)
    )
    return sorted(groups, key=lambda group: (extents[group[0]].start, group[0]))


def _grouped(
    indexes: Sequence[int],
    events: Sequence[Timed],
    extents: Sequence["_Extent"],
    vocabulary: Vocabulary,
    are_one_thing: bool,
) -> list[list[int]]:
    """Each event joins the latest occurrence that it can be part of, or else begins one."""
    groups: list[list[int]] = []
    concepts: list[set[str]] = []
    firsts, lasts = np.zeros((2, len(indexes)), np.int64)
    all_last = np.zeros(len(indexes), bool)
    for index in indexes:
        event, extent, count = events[index], extents[index], len(groups)
        concept = event.concept or ""
        # Diabetes is one illness whenever it is told, and nobody has two appendectomies.
        is_lasting = bool(concept) and vocabulary.course(concept) in ("chronic", "once")
        both_last = all_last[:count] & is_lasting
        overlaps = (extent.earliest <= lasts[:count] + _SAME_DAY) & (firsts[:count] - _SAME_DAY <= extent.latest)
        for at in np.flatnonzero(overlaps | both_last)[::-1].tolist():
            # A colon cancer is not a breast cancer, though both are "cancer".
            if _can_join(event, concepts[at], vocabulary, are_one_thing and not both_last[at]):
                groups[at].append(index)
                concepts[at].add(concept)
                all_last[at] &= is_lasting
                if event.stated is not False:
                    lasts[at] = max(lasts[at], extent.end)
                break
        else:
            groups.append([index])
            concepts.append({concept})
            firsts[count], lasts[count], all_last[count] = extent.start, max(extent.start, extent.end), is_lasting
    return groups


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


def _can_join(event: Timed, concepts: Set[str], vocabulary: Vocabulary, are_one_thing: bool) -> bool:
    concept = event.concept or ""
    if isinstance(event, Episode) and concept in concepts:
        return False  # Merging has kept these two apart, on more evidence than there is here.
    return all(
        _are_related(concept, other, vocabulary) or (are_one_thing and not _differ_in_side(concept, other))
        for other in concepts
    )


def _are_related(one: str, other: str, vocabulary: Vocabulary) -> bool:
    return vocabulary.can_be_same(one, other) or vocabulary.matches(one, other) or vocabulary.matches(other, one)


def _differ_in_side(one: str, other: str) -> bool:
    sides, other_sides = set(_SIDE.findall(one)), set(_SIDE.findall(other))
    return bool(sides and other_sides and sides != other_sides)
