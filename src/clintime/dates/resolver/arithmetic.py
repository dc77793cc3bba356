"""The value of a symbolic form, given the date of its anchor."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from clintime.dates.counting import Counting
from clintime.dates.grammar.forms import Reference, When
from clintime.dates.grammar.holidays import holiday_date
from clintime.dates.operations import Operation
from clintime.dates.tense import Tense
from clintime.time.amount import SAME_DAY, Amount, Unit
from clintime.time.minutes import DAY, NOON, midnight, to_minutes
from clintime.time.moment import Moment, Precision

CALENDAR = range(to_minutes(date.min), to_minutes(date.max) + DAY)
_CENTURY_PIVOT = 50
# How much a day before, and a day after, the anchor counts against a candidate.
_COSTS = {Tense.PAST: (1.0, 20.0), Tense.NEUTRAL: (1.0, 1.5), Tense.FUTURE: (12.0, 1.0)}


class ImpossibleDateError(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class Setting:
    """What, besides its anchor, decides between the dates that incomplete words allow."""

    tense: Tense = Tense.NEUTRAL
    until: Moment | None = None
    """Any date from the anchor up to this one, the end of the stay, is as good as the anchor's."""
    after: bool = False
    """The narrative moves on from the anchor, so a weekday is not the anchor's own day."""
    is_today: bool = False
    """The count only says what the anchor's day is: a progress note's "POD 4"."""
    day_shift: int = 0
    """1 where midnight lies between the anchor and a later clock time, and -1 for an earlier one."""
    is_strict: bool = False
    """The tense is certain, so the other side of the anchor is ruled out and not merely less likely."""


def order(one: Moment, other: Moment) -> int:
    """`Moment.order`, without writing out two days to compare them."""
    if one.precision < Precision.DAY or other.precision < Precision.DAY:
        return one.order(other)
    gap = one.point // DAY - other.point // DAY
    return (gap > 0) - (gap < 0)


def full_year(year: int, latest: int | None) -> int:
    """Give two digits the century that keeps them at or before `latest`. The clock is never read."""
    if year >= 100:
        return year
    return latest - (latest - year) % 100 if latest else year + (2000 if year < _CENTURY_PIVOT else 1900)


def absolute_value(when: When, latest_year: int | None) -> Moment | None:
    if when.year is None:
        return None
    year = full_year(when.year, latest_year)
    try:
        moment = _in_year(when, year)
    except ValueError:
        raise ImpossibleDateError from None
    return moment if when.clock is None else moment.at(when.clock)


def _in_year(when: When, year: int) -> Moment:
    if when.holiday:
        day = holiday_date(when.holiday, year)
        return Moment.of(day.year, day.month, day.day)
    moment = Moment.of(year, when.month, when.day)
    return Moment(moment.point, Precision.YEAR) if when.is_season else moment


def offset_of(when: When, params: Counting, setting: Setting, anchor: object) -> Amount | None:
    """How far from its anchor the form lies; None where it names calendar fields instead."""
    if when.names_calendar_fields or when.is_absolute or when.is_vague:
        return None
    if setting.is_today:
        return SAME_DAY
    offset = when.offset or SAME_DAY
    # A bare "day 3" that counts from an operation is a postoperative day, and those start at 0.
    if when.ordinal and not (when.cue == "day" and isinstance(anchor, Operation) and anchor.kind != "delivery"):
        first = {Reference.ADMISSION: params.first_hospital_day, Reference.BIRTH: params.first_day_of_life}
        offset = Amount(max(offset.number - first.get(when.reference or Reference.EVENT, 1), 0), Unit.DAY)
    return Amount(offset.number + setting.day_shift, Unit.DAY) if setting.day_shift else offset


@lru_cache(maxsize=4096)
def _shifted(anchor: Moment, offset: Amount) -> Moment:
    """Most of a mention's candidate anchors lie on the same few days."""
    return anchor.shifted(offset)


def relative_value(when: When, anchor: Moment, params: Counting, setting: Setting, source: object) -> Moment | None:
    """`source` is what the anchor is. None when that is too coarse: the day after "March 2016" is not known."""
    offset = offset_of(when, params, setting, source)
    try:
        if offset is None:
            moment = None if when.is_vague else _completed(when, anchor, setting)
        elif (
            anchor.has_day
            or offset.unit is Unit.YEAR
            or (offset.unit is Unit.MONTH and anchor.precision is Precision.MONTH)
        ):
            moment = _shifted(anchor, offset)
        else:
            # "In March 2016 ... at that time" is still March 2016.
            moment = anchor if not offset.number and when.clock is None else None
    except (OverflowError, ValueError):
        raise ImpossibleDateError from None
    if moment and moment.point not in CALENDAR:
        raise ImpossibleDateError
    return moment.at(when.clock) if moment and when.clock is not None else moment


def _completed(when: When, anchor: Moment, setting: Setting) -> Moment | None:
    if when.offset and when.month:
        return _in_year(when, anchor.datetime.year + int(when.offset.number))
    if anchor.precision is Precision.YEAR and when.month:
        return _in_year(when, anchor.datetime.year)
    if (
        not anchor.has_day
        and not when.month
        and not when.holiday
        and (when.day is None or anchor.precision is Precision.YEAR)
    ):
        return None
    if when.weekday is not None and when.offset and not when.direction:
        # "Wednesday of next week": weeks run from Monday to Sunday.
        return anchor.day.shifted(Amount(7 * when.offset.number + when.weekday - anchor.datetime.weekday(), Unit.DAY))
    if when.day and not when.month and when.offset and when.offset.unit is Unit.MONTH:
        # "The 15th of next month."
        month = anchor.shifted(when.offset).datetime
        return Moment.of(month.year, month.month, when.day)
    candidates = _candidates(when, anchor)
    if not candidates:
        raise ImpossibleDateError
    if when.month is None and when.day is not None:
        # "Thursday the 17th" names its month. A shifted date may fit none, and then the weekday is ignored.
        candidates = [moment for moment in candidates if moment.datetime.weekday() == when.weekday] or candidates
    if when.direction:
        beyond = [moment for moment in candidates if _side(moment, anchor, when) == when.direction]
        nearest = min(beyond, key=lambda moment: abs(moment.point - anchor.point), default=None)
        # "A week on Tuesday" goes on from the Tuesday.
        return nearest.shifted(when.offset) if nearest and when.offset else nearest
    if setting.is_strict:
        wrong_side = 1 if setting.tense is Tense.PAST else -1
        candidates = [moment for moment in candidates if _side(moment, anchor, when) != wrong_side] or candidates
    return _nearest(candidates, anchor, when, setting)


def _side(moment: Moment, anchor: Moment, when: When) -> int:
    if when.is_season:
        gap = moment.point - anchor.point
        return 0 if abs(gap) < 45 * DAY else 1 if gap > 0 else -1
    return order(moment, anchor)


def _candidates(when: When, anchor: Moment) -> Sequence[Moment]:
    if when.month is not None or when.holiday is not None:
        return _in_nearby_years(when.month, when.day, when.holiday, when.is_season, anchor.datetime.year)
    if when.day is not None:
        today = anchor.datetime
        return _in_nearby_months(when.day, 12 * today.year + today.month - 1)
    weekday, noon = anchor.datetime.weekday(), midnight(anchor.point) + NOON
    points = [noon + shift * DAY for shift in range(-7, 8) if (weekday + shift) % 7 == when.weekday]
    return [Moment(point, Precision.DAY) for point in points if point in CALENDAR]


@lru_cache(maxsize=1024)
def _in_nearby_years(
    month: int | None, day: int | None, holiday: str | None, is_season: bool, year: int
) -> Sequence[Moment]:
    found = []
    for step in (-1, 0, 1):
        with suppress(ValueError):
            found.append(_in_year(When(month=month, day=day, holiday=holiday, is_season=is_season), year + step))
    return found


@lru_cache(maxsize=1024)
def _in_nearby_months(day: int, months_since_year_0: int) -> Sequence[Moment]:
    found = []
    for step in (-1, 0, 1):
        year, month = divmod(months_since_year_0 + step, 12)
        with suppress(ValueError):
            found.append(Moment.of(year, month + 1, day))
    return found


def _nearest(candidates: Sequence[Moment], anchor: Moment, when: When, setting: Setting) -> Moment:
    opens, closes = _whole_days(anchor.point, anchor.precision)
    closes = max(closes, _whole_days(setting.until.point, setting.until.precision)[1] if setting.until else 0)
    early, late = _COSTS[setting.tense]
    is_only_a_weekday = when.month is None and when.day is None and when.holiday is None
    # Nobody calls today "Tuesday", so the anchor's own day costs more than the Tuesday a week away.
    is_another_day = is_only_a_weekday and (setting.after or (setting.tense is not Tense.NEUTRAL and not setting.until))

    def cost(moment: Moment) -> tuple[float, int]:
        first, last = _whole_days(moment.point, max(moment.precision, Precision.MONTH))
        if is_another_day and first == opens:
            return 8.0 * DAY, moment.point
        # Of two days that both lie in the stay, the earlier one wins.
        return early * max(opens - last, 0) + late * max(first - closes, 0), moment.point

    return min(candidates, key=cost)


@lru_cache(maxsize=1024)
def _whole_days(point: int, precision: Precision) -> tuple[int, int]:
    return Moment(point, precision).day.interval
