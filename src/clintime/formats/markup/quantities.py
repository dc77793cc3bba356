"""The markup's words for lengths of time: `3d`, `3d!`, `3d(1d..2w)`, `hours`."""

import re

from clintime.formats.markup.syntax import LabelError
from clintime.time.amount import Amount, Unit
from clintime.time.bounded import MIN_DURATION, Bounded

_UNITS = {"mo": Unit.MONTH, "m": Unit.MINUTE, "h": Unit.HOUR, "d": Unit.DAY, "w": Unit.WEEK, "y": Unit.YEAR}
AMOUNT = rf"\d+(?:\.\d+)?(?:{'|'.join(_UNITS)})"
_DURATION = re.compile(rf"({AMOUNT})(?:(!)|\(({AMOUNT})\.\.({AMOUNT})\))?")

NAMED_DURATIONS = {
    "moment": "1m(1m..5m)",
    "minutes": "15m(5m..1h)",
    "hour": "1h(20m..3h)",
    "hours": "4h(1h..12h)",
    "day": "1d(8h..2d)",
    "days": "3d(1d..7d)",
    "weeks": "3w(1w..8w)",
    "months": "4mo(1mo..12mo)",
    "years": "5y(1y..20y)",
    "decades": "25y(8y..50y)",
}


def read_amount(word: str) -> Amount:
    """Read a word that matches AMOUNT, with an optional sign."""
    number = word.rstrip("mohdwy")
    return Amount(float(number), _UNITS[word[len(number) :]])


def read_duration(word: str) -> Bounded:
    match = _DURATION.fullmatch(NAMED_DURATIONS.get(word, word))
    if not match:
        raise LabelError(f"{word!r} is no duration: write 3d, 3d!, 3d(1d..2w) or one of {', '.join(NAMED_DURATIONS)}")
    mode = read_amount(match[1]).minutes
    if match[3]:
        duration = Bounded(mode, read_amount(match[3]).minutes, read_amount(match[4]).minutes)
    elif match[2]:
        duration = Bounded(mode, round(mode * 0.8), round(mode * 1.2))
    else:
        duration = Bounded(mode, mode // 2, mode * 2)
    if not duration.is_ordered:
        raise LabelError(f"inconsistent bounds: {word} lies outside its own range")
    return duration.at_least(MIN_DURATION)
