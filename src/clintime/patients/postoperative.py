"""Date "POD#3" by the operation, in whichever note that has its day."""

from bisect import bisect_right
from collections.abc import Iterable

from clintime.patients.boundaries import find_boundaries
from clintime.patients.claims import Claim
from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.reading import names_an_operation
from clintime.time.minutes import DAY, YEAR, midnight

_CANDIDATES = 8
"""How many of the latest operations a count is tried on."""


def date_postoperative_days(families: Iterable[list[Claim]], vocabulary: Vocabulary) -> None:
    """Move each claim that counts from an operation, unless its own note already has the right day."""
    counting, operations = [], []
    named: dict[tuple[int, str], str] = {}
    for claims in families:
        counting += [claim for claim in claims if claim.count]
        own = [claim for claim in claims if claim.nature == "procedure" and claim.event.is_fact]
        named |= {(claim.writing.number, claim.event.id): claim.concept for claim in own}
        dated = [claim for claim in own if claim.says == "began" and not claim.count and not claim.original]
        operations += [one.claims[0] for one in find_boundaries(dated, vocabulary) if one.time.width < 2 * DAY]
    operations.sort(key=lambda claim: claim.time.mode)
    surgery = [claim for claim in operations if names_an_operation(claim.concept)]
    for claim in counting:
        assert claim.count
        concept = named.get((claim.writing.number, claim.count.operation or ""))
        same = [one for one in _before(claim, operations) if concept and vocabulary.can_be_same(concept, one.concept)]
        if operation := _counted_from(claim, same or _before(claim, surgery)):
            claim.time = claim.count.after.shifted(midnight(operation.time.mode))
        elif not claim.is_dated:
            claim.says = "mentioned"


def _before(claim: Claim, operations: list[Claim]) -> list[Claim]:
    place = bisect_right(operations, claim.writing.latest, key=lambda operation: operation.time.mode)
    return [
        one for one in operations[max(place - _CANDIDATES, 0) : place] if one.time.mode > claim.writing.since - YEAR
    ]


def _counted_from(claim: Claim, operations: list[Claim]) -> Claim | None:
    """The one that the note's own reading agrees with, else the first of its stay, else the latest."""
    assert claim.count
    after, writing = claim.count.after.mode, claim.writing
    fitting = [one for one in operations if midnight(one.time.mode) + after <= writing.latest + DAY]
    agreeing = (
        one for one in fitting if midnight(one.time.mode) == midnight(claim.time.mode - after) and claim.is_dated
    )
    of_the_stay = (one for one in fitting if one.time.mode >= writing.since and writing.setting.admitted)
    return next(agreeing, None) or next(of_the_stay, None) or (fitting[-1] if fitting else None)
