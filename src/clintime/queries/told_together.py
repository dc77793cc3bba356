"""Use what one note tells of two episodes' order, which their separate bounds do not hold.

"A colectomy in March 2019, with atrial fibrillation on POD 2" leaves each a month wide, and still two days apart.
"On 5/24 she had a lung biopsy, and a pneumothorax" gives both one day, and still an order.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from clintime.patients.patient import Episode, Mention, Patient
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, NOON

_STEP_WITHIN_A_DAY = 3 * HOUR
"""It makes the order in which a day is told about 60% likely: more than not, and far from sure."""
_WIDEST_CLOCK_TIME = 6 * HOUR
_MOST_MISMATCH = 0.1
"""Bounds that hang on one vague date differ by at most this share of their width."""
# "Pneumothorax after biopsy" and "chest tube for pneumothorax" tell the later one first.
_TELLS_BACKWARDS = re.compile(r"\b(?:after|following|s/p|post|since|for|due to|secondary to|2/2|from)\b", re.IGNORECASE)


def told_together(patient: Patient, events: Sequence[Episode], others: Sequence[Episode]) -> dict[str, Bounded]:
    """New starts, by the episodes' ids. They hold for the time between the two, and not for the calendar."""
    by_note: dict[str, list[tuple[Episode, Mention]]] = defaultdict(list)
    for other in others:
        for mention in _telling(other):
            by_note[mention.note].append((other, mention))
    starts: dict[str, Bounded] = {}
    for event in events:
        pairs = ((own, other, its) for own in _telling(event) for other, its in by_note[own.note] if other is not event)
        for own, other, its in pairs:
            if _share_a_vague_date(event, other):
                starts |= {each.id: _as_a_day(each.start) for each in (event, other)}
                break
            if _share_a_day(event.start, other.start):
                step = _STEP_WITHIN_A_DAY if _is_told_as_later(own, its, patient) else -_STEP_WITHIN_A_DAY
                if other.id not in starts:  # If both are on both sides of the question, one step is enough.
                    starts[event.id] = event.start.shifted(other.start.mode + step - event.start.mode)
                break
    return starts


def _telling(episode: Episode) -> list[Mention]:
    return [mention for mention in episode.mentions if mention.role not in ("end", "copy")]


def _share_a_vague_date(one: Episode, other: Episode) -> bool:
    first, second = one.start, other.start
    mismatch = abs(first.left - second.left) + abs(first.right - second.right)
    is_near = DAY // 2 <= abs(first.mode - second.mode) < first.width / 2
    return one.stated and other.stated and is_near and mismatch <= _MOST_MISMATCH * first.width


def _as_a_day(start: Bounded) -> Bounded:
    return Bounded(start.mode, start.mode - DAY // 2, start.mode + DAY // 2)


def _share_a_day(one: Bounded, other: Bounded) -> bool:
    """With no clock times to order them by. The noon of a plain date is none. A patient's origin is a midnight."""
    if one.mode // DAY != other.mode // DAY or not _WIDEST_CLOCK_TIME < max(one.width, other.width) < 14 * DAY:
        return False
    return NOON in (one.mode % DAY, other.mode % DAY) or abs(one.mode - other.mode) < _STEP_WITHIN_A_DAY


def _is_told_as_later(one: Mention, other: Mention, patient: Patient) -> bool:
    first, second = sorted((one.span, other.span))
    between = patient.source_of(one).text[first[1] : second[0]]
    return (one.span > other.span) != bool(one.sentence == other.sentence and _TELLS_BACKWARDS.search(between))
