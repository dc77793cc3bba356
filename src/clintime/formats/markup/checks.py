"""Catch slips by comparing a label with the words it marks. This shares nothing with the grammar."""

import re

from clintime.document.note import Timex
from clintime.formats.markup.syntax import LabelError

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = "january february march april may june july august september october november december".split()
_NUMERIC_DATE = re.compile(r"(?<![\d.:/-])\d{1,4}[/-]\d{1,2}(?:[/-]\d{1,4})?(?![\d:])")


def check_against_text(timex: Timex) -> None:
    moment = timex.moment
    if not moment:
        return
    day, words = moment.datetime, re.findall(r"[a-z]{3,}", timex.text.lower())
    weekdays = {index for index, name in enumerate(_WEEKDAYS) for word in words if name.startswith(word)}
    if len(weekdays) == 1 and moment.has_day and day.weekday() not in weekdays:
        raise LabelError(f"wrong weekday: {moment.value} is a {_WEEKDAYS[day.weekday()].title()}")
    if timex.offset is not None:
        return
    months = {index for index, name in enumerate(_MONTHS, 1) for word in words if name.startswith(word)}
    if months and len(moment.value) > 4 and day.month not in months:
        raise LabelError(f"the text names another month than {moment.value}")
    if numeric := _NUMERIC_DATE.search(timex.text):
        stated = {int(number) for number in re.findall(r"\d+", numeric[0])}
        if not months and not stated <= {day.year, day.year % 100, day.month, day.day}:
            raise LabelError(f"the text's numbers do not fit {moment.value}")
    if not timex.relative and f"{day.year % 100:02}" not in timex.text:
        raise LabelError("the text gives no year, so it is incomplete: write `VALUE from NAME`")
