"""Lengths of time in several units: "1 hour and 45 minutes", "2y3m", "1h45"."""

from dataclasses import dataclass
from itertools import pairwise

from clintime.dates.grammar.numbers import WHOLE, WORD, read_whole
from clintime.dates.grammar.rule import Hit
from clintime.dates.grammar.vocabulary import A_DAY, UNIT, one_unit
from clintime.document.patterns import compiled
from clintime.time.amount import Amount, Unit

_UNIT = rf"(?:{UNIT}|m|s)(?![a-z])"
# A full stop ends the sentence, unless it is that of "1 hr. 45 min".
_SMALLER_PART = rf"(?:(?:(?:(?<=[hy]r)|(?<=[hy]rs))\.(?=~\d))?~,?~(?:and |&~|\+~)?|-){WHOLE}(?:~-~|~){_UNIT}"
COMPOUND = (
    rf"(?<!\d[.,/:])(?P<compound>(?:{WHOLE}(?:~-~|~){_UNIT}|an? (?:hour|day|week|month|year)(?= and))"
    rf"(?:(?:{_SMALLER_PART}){{1,2}}|(?:(?<=h)|(?<=hr))[0-5]\d(?!\d)| and a quarter(?! of)))"
)
_PART = rf"(?P<number>\d+|\b{WORD}(?![a-z])|\ban?\b)(?:~-~|~)(?P<unit>{_UNIT})?"
# For two units that go together, how many of the smaller make one of the larger.
_RATIOS = {
    (Unit.YEAR, Unit.MONTH): 12,
    (Unit.MONTH, Unit.WEEK): 4.35,
    (Unit.MONTH, Unit.DAY): 30,
    (Unit.WEEK, Unit.DAY): 7,
    (Unit.DAY, Unit.HOUR): 24,
    (Unit.HOUR, Unit.MINUTE): 60,
    (Unit.MINUTE, Unit.SECOND): 60,
}
TIME_TAKEN = r"(?:(?:bypass|cpb|clamp|ischa?emi[ac]|operati(?:ve|ng)|tourniquet|total|sleep) time|duration|lasted)"
_LENGTH_BEFORE = rf"(?:for|x|lasting|took|after|in|within|over|total|{TIME_TAKEN})(?: (?:was|of))?~:?"
_EARLIEST_BARE_CLOCK = 7


@dataclass(frozen=True, slots=True)
class CompoundAmount(Amount):
    """The total in the smallest unit, which is written and added to a date part by part."""

    parts: tuple[Amount, ...]

    @property
    def iso(self) -> str:
        days = "".join(part.iso.removeprefix("P") for part in self.parts if not part.is_clock)
        clock = "".join(part.iso.removeprefix("PT") for part in self.parts if part.is_clock)
        return f"P{days}T{clock}" if clock else f"P{days}"

    def times(self, factor: float) -> "CompoundAmount":
        return CompoundAmount(self.number * factor, self.unit, tuple(part.times(factor) for part in self.parts))

    def added_to(self, point: int) -> int:
        for part in self.parts:
            point = part.added_to(point)
        return point


def read_compound(hit: Hit) -> Amount | None:
    """None where the parts are two separate lengths, as in "at 3 days and 3 weeks"."""
    words, parts = hit["compound"], _parts(hit["compound"])
    if words.endswith("quarter"):
        is_hours = parts[0].unit is Unit.HOUR
        parts = [parts[0], Amount(15, Unit.MINUTE)] if is_hours else [Amount(parts[0].number + 0.25, parts[0].unit)]
    may_be_a_clock = compiled(r"\d+hr?\d\d(?:min)?").fullmatch(words)
    if _are_separate(hit) or (may_be_a_clock and is_a_clock_with_h(hit, words)):
        return None
    return compound_of(parts)


def compound_of(parts: list[Amount]) -> Amount | None:
    """None unless each part is less than one of the unit before it."""
    total = parts[0].number
    for larger, smaller in pairwise(parts):
        ratio = _RATIOS.get((larger.unit, smaller.unit), 0)
        if smaller.number >= ratio:
            return None
        total = round(total * ratio) + smaller.number
    stated = tuple(part for part in parts if part.number) or (parts[-1],)
    return CompoundAmount(total, parts[-1].unit, stated) if len(stated) > 1 else stated[0]


def is_a_clock_with_h(hit: Hit, words: str) -> bool:
    """Whether it is a time of day, as in "at 14h30", or a length, as in "bypass time 1h45"."""
    if hit.follows(_LENGTH_BEFORE) or hit.precedes("ago|later|earlier|post|of (?!the)"):
        return False
    if hit.precedes("after|before|prior") and not hit.follows(rf"{A_DAY}~,?~(?:at|@)?"):
        return words[0] == "0" or read_whole(words) > 12
    is_cued = hit.follows(rf"at|@|by|until|till|since|from|{A_DAY}~,?")
    return read_whole(words) < 24 and (is_cued or words[0] == "0" or read_whole(words) >= _EARLIEST_BARE_CLOCK)


def _parts(words: str) -> list[Amount]:
    parts: list[Amount] = []
    for part in compiled(_PART).finditer(words):
        number, unit = 1 if part["number"] in ("a", "an") else read_whole(part["number"]), part["unit"]
        # "m" is months in "2y3m", and minutes in "1h 45m" and "9m 30s".
        is_minutes = not unit or (unit == "m" and (parts[-1].is_clock if parts else words.endswith("s")))
        parts.append(one_unit("min" if is_minutes else unit).times(number))
    return parts


def _are_separate(hit: Hit) -> bool:
    """As in "for 6 weeks, 5 days a week" and "cough for 2 weeks and 3 days of fever"."""
    is_a_rate = hit.precedes(rf"(?:an?|per|each|every|/)~{UNIT}|daily|weekly")
    if is_a_rate or hit.follows(r"every|q\.?|once|twice|times|between|cycle|pod|day|#"):
        return True
    has_a_pause = any(pause in hit["compound"] for pause in (",", ".", "and"))
    return has_a_pause and hit.follows("for|x") and hit.precedes("ago|later|earlier|of (?!age)|history")
