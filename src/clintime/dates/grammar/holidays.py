"""Holidays that notes use as dates. Those that differ by country have their United States date."""

from datetime import date

from dateutil.easter import easter
from dateutil.relativedelta import MO, SU, TH, relativedelta

from clintime.document.patterns import compiled

# name: (pattern, distance from 1 January, or from Easter when no month is given)
_HOLIDAYS = {
    "new-years-eve": (r"new year~'?s eve|hogmanay|nye", relativedelta(month=12, day=31)),
    "new-year": (r"new year~'?s(?: day)?|(?:the )?new year", relativedelta(month=1, day=1)),
    "christmas-eve": (r"(?:christmas|xmas) eve", relativedelta(month=12, day=24)),
    "christmas": (r"(?:christmas|xmas)(?: day)?(?! (?:disease|factor|tree))", relativedelta(month=12, day=25)),
    "boxing-day": (r"boxing day", relativedelta(month=12, day=26)),
    "valentines-day": (r"valentine~'?s day", relativedelta(month=2, day=14)),
    "st-patricks-day": (r"st\.? patrick~'?s day", relativedelta(month=3, day=17)),
    "independence-day": (r"independence day", relativedelta(month=7, day=4)),
    "halloween": (r"hallowe'?en", relativedelta(month=10, day=31)),
    "bonfire-night": (r"(?:bonfire|guy fawkes) night", relativedelta(month=11, day=5)),
    "veterans-day": (r"veteran'?s'? day", relativedelta(month=11, day=11)),
    "mlk-day": (r"(?:mlk|martin luther king) day", relativedelta(month=1, day=1, weekday=MO(3))),
    "presidents-day": (r"president'?s'? day", relativedelta(month=2, day=1, weekday=MO(3))),
    "mothers-day": (r"mother~'?s day", relativedelta(month=5, day=1, weekday=SU(2))),
    "memorial-day": (r"memorial day", relativedelta(month=5, day=31, weekday=MO(-1))),
    "fathers-day": (r"father~'?s day", relativedelta(month=6, day=1, weekday=SU(3))),
    "labor-day": (r"labou?r day", relativedelta(month=9, day=1, weekday=MO(1))),
    "columbus-day": (r"columbus day", relativedelta(month=10, day=1, weekday=MO(2))),
    "thanksgiving": (r"thanksgiving(?: day)?", relativedelta(month=11, day=1, weekday=TH(4))),
    "good-friday": (r"good friday", relativedelta(days=-2)),
    "easter-monday": (r"easter monday", relativedelta(days=1)),
    "easter": (r"easter(?: sunday| day)?", relativedelta()),
}
HOLIDAY = "(?:" + "|".join(pattern for pattern, _ in _HOLIDAYS.values()) + ")"


def holiday_name(words: str) -> str:
    return next(name for name, (pattern, _) in _HOLIDAYS.items() if compiled(pattern).match(words))


def holiday_date(name: str, year: int) -> date:
    distance = _HOLIDAYS[name][1]
    return (date(year, 1, 1) if distance.month else easter(year)) + distance
