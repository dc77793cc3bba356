"""Find the mentions that state when the patient was admitted, discharged and born, and the note written.

Labels vary without end, so each date is weighed by its wording and its place, and an admission and a
discharge also by how well they enclose the note's other dates.
"""

import re
from collections.abc import Collection, Sequence
from itertools import islice, product

from clintime.dates.grammar.forms import Expression
from clintime.dates.note_dates.cues import HINT, LABEL
from clintime.dates.note_dates.scores import HEAD, Mention, weigh
from clintime.document.layout import Layout
from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, WRITTEN

_TITLED_A_STAY = re.compile(
    r"\b(?:(?:discharge|d/c|dc|release|transfer) (?:summ|note|letter|diagnos)|hospital course|summary|resume\b"
    r"|wrap-up|aftercare|stay\b)"
)
_TITLED_A_DAY = re.compile(
    r"\b(?:clinic\b|outpatients?\b|office|visit|e[dr]\b(?! ?->)|a&e|progress|daily|rounds|pn\b|consult|emergency"
    r"|ed (?:note|provider)|triage"
    r"|(?<!discharge )(?<!d/c )(?<!dc )(?<!transfer )note\b|asked (?:by|to))"
)
_ENDS_A_STAY = re.compile(r"\b(?:discharg|dismiss|d/c|home|released?\b|follow-?up|died|transferred|left\b)")
_BETWEEN_ENDS = re.compile(r"\s*(?:-+>?|>|/|to|through|thru|until|and)\s*")
_A_VISIT = re.compile(r"\b(?:clinic|outpatient|office)")
_TITLE = 160
_MOST_CANDIDATES = 8
_WRITTEN_LATER, _LONGEST_STAY, _YEAR = 7, 200, 365
_ENOUGH = 3.5
"""What a date must score to be given a role."""


def find_note_dates(
    layout: Layout, expressions: Sequence[Expression], given: Collection[str], unrelated: Collection[int] = ()
) -> dict[str, int]:
    """For each of ADMISSION, DISCHARGE, WRITTEN and BIRTH that the note states, the index of its mention."""
    title = layout.folded[:_TITLE]
    weighed = [found for found in weigh(layout, expressions) if found.index not in unrelated]
    has_its_day = any(
        found.scores[WRITTEN] >= LABEL + HINT and expressions[found.index].span[0] < _TITLE for found in weighed
    )
    is_one_day = bool(has_its_day or _TITLED_A_DAY.search(title)) and not _TITLED_A_STAY.search(title)
    is_a_stay = not is_one_day and bool(_TITLED_A_STAY.search(layout.folded) or _ENDS_A_STAY.search(layout.folded))
    births = [found.index for found in weighed if BIRTH in found.scores]
    mentions = [found for found in weighed if BIRTH not in found.scores]
    roles = _stay(mentions, expressions, layout, is_a_stay)
    opens_with_a_stay = [roles.get(ADMISSION), roles.get(DISCHARGE)] == [found.index for found in mentions[:2]]
    if is_one_day and not opens_with_a_stay and (written := _best(mentions, WRITTEN, _ENOUGH - HINT)):
        roles = _one_day(written, mentions, is_a_visit=bool(_A_VISIT.search(layout.folded, 0, HEAD)))
    else:
        rest = [found for found in mentions if found.index not in roles.values()]
        if written := _best(rest, WRITTEN, _ENOUGH if roles or is_a_stay else _ENOUGH - HINT):
            ends = [found for found in mentions if found.index == roles.get(DISCHARGE)]
            is_long_after = ends and _WRITTEN_LATER < (_stay_length(ends[0], written) or 0) < _LONGEST_STAY
            is_a_later_visit = is_long_after and not _TITLED_A_STAY.search(title)
            roles = (
                _one_day(written, mentions, is_a_visit=True) if is_a_later_visit else roles | {WRITTEN: written.index}
            )
    ends = [found for found in mentions if found.index in (roles.get(ADMISSION), roles.get(DISCHARGE))]
    is_of_no_stay = WRITTEN in given or (len(ends) == 1 and not is_a_stay)
    if is_of_no_stay and all(found.is_only_hinted for found in ends):
        roles = {role: index for role, index in roles.items() if role == WRITTEN}
    # Where the user has given a date, only a mention that plainly claims the role is that date's.
    scores = {found.index: found.scores for found in mentions}
    roles = {
        role: index
        for role, index in roles.items()
        if not given or scores[index][role] > _ENOUGH + 1 or (role not in given and scores[index][role] >= _ENOUGH)
    }
    return roles | {BIRTH: births[0]} if births else roles


def _one_day(written: Mention, mentions: Sequence[Mention], is_a_visit: bool) -> dict[str, int]:
    """A note of one day tells of earlier stays, which are not its own, unless a field says so or it is recent."""
    others = [found for found in mentions if found is not written]
    recent = [found for found in others if (_stay_length(found, written) or 0) < 60 and _is_in_order(found, written)]
    admitted = _best(others, ADMISSION, LABEL + HINT) or (
        None if is_a_visit else _best(recent, ADMISSION, _ENOUGH - 0.5)
    )
    found = {WRITTEN: written, ADMISSION: admitted, DISCHARGE: _best(others, DISCHARGE, LABEL + HINT)}
    return {role: mention.index for role, mention in found.items() if mention}


def _best(mentions: Sequence[Mention], role: str, least: float) -> Mention | None:
    return max(
        (found for found in mentions if found.scores[role] >= least and role in found.announces),
        key=lambda found: found.scores[role],
        default=None,
    )


def _stay_length(first: Mention, last: Mention) -> int | None:
    """In days, roughly; None when either is no calendar date."""
    if first.day_of_year is None or last.day_of_year is None:
        return None
    days = last.day_of_year - first.day_of_year
    if first.when.year is None or last.when.year is None:
        return days % _YEAR
    return days + _YEAR * ((last.when.year - first.when.year + 50) % 100 - 50)


def _is_in_order(first: Mention, last: Mention) -> bool:
    days = _stay_length(first, last)
    return days is None or -1 <= days <= _LONGEST_STAY


def _stay(
    mentions: Sequence[Mention], expressions: Sequence[Expression], layout: Layout, is_a_stay: bool
) -> dict[str, int]:
    """The best admission and discharge together. Either may be missing."""

    def likely(role: str) -> list[Mention | None]:
        ranked = sorted((found for found in mentions if found.scores[role] > 0), key=lambda found: -found.scores[role])
        return [None, *ranked[:_MOST_CANDIDATES]]

    def joint_score(pair: tuple[Mention | None, Mention | None]) -> float:
        first, last = pair
        total = sum(
            found.scores[role] - _ENOUGH + 0.4
            for found, role in zip(pair, (ADMISSION, DISCHARGE), strict=True)
            if found
        )
        opens_the_note = first is not None and first is mentions[0] and first.scores[WRITTEN] <= first.scores[ADMISSION]
        total += opens_the_note and is_a_stay
        if not first or not last:
            lone = first or last
            encloses = first is not None and is_a_stay and _side_share(first, mentions, 1) > 0.5
            if first and ADMISSION not in first.announces and not encloses:
                return -LABEL
            if last and (DISCHARGE not in last.announces or not (is_a_stay or last.scores[DISCHARGE] >= LABEL)):
                return -LABEL
            return total + (_side_share(lone, mentions, 1 if first else -1) if lone and is_a_stay else 0.0)
        if last.scores[ADMISSION] > last.scores[DISCHARGE] + 1 and last.index < first.index:
            return -LABEL
        are_labelled = min(first.scores[ADMISSION], last.scores[DISCHARGE]) >= LABEL + HINT
        if (
            first is last
            or last.scores[WRITTEN] > last.scores[DISCHARGE] + 1
            or not (are_labelled or (_is_in_order(first, last) and (last.day_of_year or last.index > first.index)))
        ):
            return -LABEL
        spans = sorted(expressions[found.index].span for found in (first, last))
        are_neighbours = abs(last.index - first.index) == 1 and spans[1][0] - spans[0][1] < 90 and spans[0][0] < HEAD
        is_a_range = are_neighbours and _BETWEEN_ENDS.fullmatch(layout.folded, spans[0][1], spans[1][0])
        return (
            total
            + 1.5 * (are_neighbours and is_a_stay)
            + 1.0 * bool(is_a_range)
            + 1.5 * _enclosed_share(first, last, mentions)
        )

    best = max(product(likely(ADMISSION), likely(DISCHARGE)), key=joint_score)
    return {role: found.index for role, found in zip((ADMISSION, DISCHARGE), best, strict=True) if found}


def _others(mentions: Sequence[Mention], *but: Mention) -> list[Mention]:
    taken = {other.index for other in but}
    return list(islice((found for found in mentions if found.day_of_year and found.index not in taken), 60))


def _enclosed_share(first: Mention, last: Mention, mentions: Sequence[Mention]) -> float:
    length, others = _stay_length(first, last), _others(mentions, first, last)
    if length is None:
        return _side_share(first, mentions, 1) / 1.5
    return sum(0 <= (_stay_length(first, found) or 0) <= length for found in others) / (len(others) + 1)


def _side_share(mention: Mention, mentions: Sequence[Mention], side: int) -> float:
    """The share of the other dates within two months after it, or before it."""
    others = _others(mentions, mention)
    gaps = (_stay_length(mention, found) if side > 0 else _stay_length(found, mention) for found in others)
    return sum(gap is not None and 0 <= gap <= 60 for gap in gaps) / (len(others) + 1)
