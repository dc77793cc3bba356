"""Points in time as whole minutes since 1900-01-01 00:00 (timeline paper, section III-D)."""

from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

EPOCH = datetime(1900, 1, 1)

HOUR = 60
NOON = 12 * HOUR
DAY = 24 * HOUR
WEEK = 7 * DAY
YEAR = 365 * DAY
MONTH = YEAR // 12
DECADE = 10 * YEAR
CENTURY = 100 * YEAR

_MINUTE = timedelta(minutes=1)


def to_minutes(moment: date) -> int:
    """Minutes since the epoch: negative before it, and midnight for a plain date."""
    if not isinstance(moment, datetime):
        moment = datetime(moment.year, moment.month, moment.day)
    return (moment - EPOCH) // _MINUTE


def to_datetime(minutes: int) -> datetime:
    return EPOCH + timedelta(minutes=minutes)


def midnight(minutes: int) -> int:
    """The first minute of the day that holds this one."""
    return minutes - minutes % DAY


def add_months(minutes: int, months: int) -> int:
    """Move along the calendar, clamping the day: a month after 31 January is in February."""
    if not months:
        return minutes
    return to_minutes(to_datetime(minutes) + relativedelta(months=months))


def format_minutes(minutes: int, separator: str = "T") -> str:
    return to_datetime(minutes).isoformat(separator, "minutes")
