"""Find the mentions that state when the patient was admitted, discharged and born, and the note written.

Labels vary without end, so each date is weighed by its wording and its place, and an admission and a
discharge also by how well they enclose the note's other dates.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from clintime.anchoring.note_date_cues import HINT, LABEL, PLAIN, cue_strengths, labelled_role, lead_of
from clintime.expressions.forms import Expression, Reference, When
from clintime.notes.folding import BREAK
from clintime.notes.layout import Layout, Phase
from clintime.notes.note import ADMISSION, BIRTH, DISCHARGE, WRITTEN

_TITLED_A_STAY = re.compile(
    r"\b(?:(?:discharge|d/c|dc|release|transfer) (?:summ|note|letter|diagnos)|hospital course|summary|resume\b"
    r"|wrap-up|aftercare|stay\b)"
)
_TITLED_A_DAY = re.compile(
    r"\b(?:clinic\b|outpatients?\b|office|progress|daily|rounds|pn\b|consult|emergency|ed (?:note|provider)|triage"
    r"|(?<!discharge )(?<!d/c )(?<!dc )(?<!transfer )note\b|asked (?:by|to))"
)
_ENDS_A_STAY = re.compile(r"\b(?:discharg|dismiss|d/c|home|released?\b|follow-?up|died|transferred|left\b)")
_BETWEEN_ENDS = re.compile(r"\s*(?:-+>?|>|/|to|through|thru|until|and)\s*")
_HEAD, _TAIL = 450, 250
_MOST_CANDIDATES = 8
_LONGEST_STAY, _YEAR = 200, 365
_ENOUGH = 3.5
"""What a date must score to be given a role."""


@dataclass(frozen=True)
class _Mention:
    index: int
    when: When
    scores: dict[str, float]

    @property
    def day_of_year(self) -> int | None:
        return (
            None
            if self.when.month is None or self.when.day is None
            else round((self.when.month - 1) * 30.4) + self.when.day
        )


def find_note_dates(layout: Layout, expressions: Sequence[Expression]) -> dict[str, int]:
    """For each of ADMISSION, DISCHARGE, WRITTEN and BIRTH that the note states, the index of its mention."""
    title = layout.folded[:_HEAD]
    is_one_day = bool(_TITLED_A_DAY.search(title[:160])) and not _TITLED_A_STAY.search(title[:160])
    is_a_stay = not is_one_day and bool(_TITLED_A_STAY.search(layout.folded) or _ENDS_A_STAY.search(layout.folded))
    mentions = _weigh(layout, expressions)
    roles = {BIRTH: found.index for found in reversed(mentions) if BIRTH in found.scores}
    mentions = [found for found in mentions if BIRTH not in found.scores]
    stay = _stay(mentions, expressions, layout, is_a_stay)
    ends = [found for found in mentions[:4] if found.index in stay.values() and found.when.day]
    has_both_ends = (
        len(ends) == 2 and min(max(found.scores[role] for found in ends) for role in (ADMISSION, DISCHARGE)) > _ENOUGH
    )
    if is_one_day and not has_both_ends and (written := _best(mentions, WRITTEN, _ENOUGH - HINT)):
        # A note of one day tells of earlier stays, which are not its own; only a recent admission is.
        roles[WRITTEN] = written.index
        recent = [
            found
            for found in mentions
            if found is not written and (_stay_length(found, written) or 0) < 60 and _is_in_order(found, written)
        ]
        is_a_visit = re.search(r"\b(?:clinic|outpatient|office)", title)
        if not is_a_visit and (admitted := _best(recent, ADMISSION, _ENOUGH - 0.5)):
            roles[ADMISSION] = admitted.index
        return roles | {
            DISCHARGE: found.index
            for found in mentions[:4]
            if found.scores[DISCHARGE] >= LABEL and found.index not in roles.values()
        }
    roles |= stay
    rest = [found for found in mentions if found.index not in roles.values()]
    if written := _best(
        rest, WRITTEN, _ENOUGH if roles.keys() & {ADMISSION, DISCHARGE} or is_a_stay else _ENOUGH - HINT
    ):
        roles[WRITTEN] = written.index
    return roles


def _weigh(layout: Layout, expressions: Sequence[Expression]) -> list[_Mention]:
    mentions, dated, previous_end = [], 0, 0
    for index, expression in enumerate(expressions):
        when, (start, end) = expression.when, expression.span
        if not when or not (when.names_a_day or when.is_masked):
            continue
        is_a_date = when.day is not None or when.is_masked
        lead = lead_of(layout, start, previous_end)
        # In "discharged today, May 28" the date says more than the word.
        previous_end = previous_end if when.reference is Reference.NOW else end
        cues = cue_strengths(lead) if lead.strip(" ,(") not in ("", "on", "by") else _by_what_follows(layout, end)
        role = labelled_role(layout, start) if is_a_date else None
        if is_a_date and DISCHARGE not in cues and re.search(r"\btoday\s*(?:[,(]|is|, which is)$", lead):
            cues = {WRITTEN: LABEL}
        phase = layout.section(start).phase
        is_at_the_head = is_a_date and start < _HEAD and dated < 4 and phase is not Phase.PROCEDURES
        is_a_field = ":" in lead[-3:] or len(layout.folded[slice(*layout.sentence(start))].strip()) < 50
        place = (
            (1.5 + 0.5 * is_a_field + 0.5 * (when.year is not None) - 0.3 * dated)
            if is_at_the_head
            else 0.5 * is_a_date - 0.5
        )
        scores = {
            name: cues.get(name, 0.0) + place - 3.0 * (phase is Phase.BACKGROUND)
            for name in (ADMISSION, DISCHARGE, WRITTEN)
        }
        if not is_at_the_head:
            is_a_closing_field = (
                start > len(layout.text) - _TAIL and when.year is not None and ":" in layout.words_before(start)
            )
            if not is_a_closing_field:
                # In running prose, a hint such as "until" or "from" is only a preposition.
                scores = {name: score - HINT * (cues.get(name) == HINT) for name, score in scores.items()}
            is_late = start > len(layout.text) * 0.45 and phase is not Phase.HISTORY
            # Once a story is under way, writers give the year again only for a date that matters.
            scores[DISCHARGE] += HINT * (
                is_late and when.year is not None and cues.get(DISCHARGE) != PLAIN and not cues.get(WRITTEN)
            )
            scores[DISCHARGE] += 0.5 if is_late else -1.5 if start > _HEAD else 0.5
            scores[ADMISSION] += -1.0 if is_late else 0.5
            scores[WRITTEN] -= 0.0 if start > len(layout.text) - _TAIL and when.year is not None else 2.0
            if is_a_closing_field:
                scores = {name: score + 2.0 for name, score in scores.items()}
        if not is_a_date:
            # "Discharged on POD 5" states the discharge, but no date can be counted from itself.
            own = when.reference.value if when.reference else None
            scores = {
                name: score - (start > _HEAD and start < len(layout.text) / 2)
                if cues.get(name) == PLAIN and name != WRITTEN and own not in (name, "NOW")
                else -LABEL
                for name, score in scores.items()
            }
        if role:
            scores = dict.fromkeys(scores, -LABEL) | {role: LABEL + PLAIN - 0.01 * dated}
        dated += is_a_date and role != BIRTH
        mentions.append(_Mention(index, when, scores))
    return mentions


def _by_what_follows(layout: Layout, end: int) -> dict[str, float]:
    """ "On 3/4 she was admitted"; and a date on a line of its own is a letter's."""
    words = layout.words_after(end)
    if not words.strip(f" \n{BREAK}"):
        return {WRITTEN: HINT}
    return {
        role: strength for role, strength in cue_strengths(words[:45]).items() if strength == PLAIN and role != WRITTEN
    }


def _best(mentions: Sequence[_Mention], role: str, least: float) -> _Mention | None:
    return max(
        (found for found in mentions if found.scores[role] >= least), key=lambda found: found.scores[role], default=None
    )


def _stay_length(first: _Mention, last: _Mention) -> int | None:
    """In days, roughly; None when either is no calendar date."""
    if first.day_of_year is None or last.day_of_year is None:
        return None
    days = last.day_of_year - first.day_of_year
    if first.when.year is None or last.when.year is None:
        return days % _YEAR
    return days + _YEAR * ((last.when.year - first.when.year + 50) % 100 - 50)


def _is_in_order(first: _Mention, last: _Mention) -> bool:
    days = _stay_length(first, last)
    return days is None or -1 <= days <= _LONGEST_STAY


def _stay(
    mentions: Sequence[_Mention], expressions: Sequence[Expression], layout: Layout, is_a_stay: bool
) -> dict[str, int]:
    """The best admission and discharge together. Either may be missing."""

    def likely(role: str) -> list[_Mention | None]:
        ranked = sorted((found for found in mentions if found.scores[role] > 0), key=lambda found: -found.scores[role])
        return [None, *ranked[:_MOST_CANDIDATES]]

    def worth(pair: tuple[_Mention | None, _Mention | None]) -> float:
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
        are_neighbours = abs(last.index - first.index) == 1 and spans[1][0] - spans[0][1] < 90 and spans[0][0] < _HEAD
        is_a_range = are_neighbours and _BETWEEN_ENDS.fullmatch(layout.folded, spans[0][1], spans[1][0])
        return (
            total
            + 1.5 * (are_neighbours and is_a_stay)
            + 1.0 * bool(is_a_range)
            + 1.5 * _enclosed_share(first, last, mentions)
        )

    best = max(product(likely(ADMISSION), likely(DISCHARGE)), key=worth)
    return {role: found.index for role, found in zip((ADMISSION, DISCHARGE), best, strict=True) if found}


def _others(mentions: Sequence[_Mention], *but: _Mention) -> list[_Mention]:
    return [found for found in mentions if found.day_of_year and all(found is not other for other in but)][:60]


def _enclosed_share(first: _Mention, last: _Mention, mentions: Sequence[_Mention]) -> float:
    length, others = _stay_length(first, last), _others(mentions, first, last)
    if length is None:
        return _side_share(first, mentions, 1) / 1.5
    return sum(0 <= (_stay_length(first, found) or 0) <= length for found in others) / (len(others) + 1)


def _side_share(mention: _Mention, mentions: Sequence[_Mention], side: int) -> float:
    """The share of the other dates within two months after it, or before it."""
    others = _others(mentions, mention)
    gaps = (_stay_length(mention, found) if side > 0 else _stay_length(found, mention) for found in others)
    return sum(gap is not None and 0 <= gap <= 60 for gap in gaps) / (len(others) + 1)
