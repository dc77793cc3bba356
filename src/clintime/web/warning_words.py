"""Reword a record's warnings for the page: links to the note's words replace ids, and no option is named."""

import re

from clintime.document.note import Note
from clintime.time.moment import Moment
from clintime.web import wording
from clintime.web.wording import Phrase

_IDS = r"(?P<ids>T\d+(?:, T\d+)*)"
# Applied in order, each to what the ones before it left.
_REWORDINGS = (
    (r"(?<=\d) (?:'[^']*'|\"[^\"]*\"|\[text\])", ""),
    (r" \(see --[^)]*\)|; --[\w-]+ sets it", ""),
    (
        rf"^{_IDS} cannot be known: the note has no date.*",
        r"The stay or visit is undated, so there is no calendar date for \g<ids>",
    ),
    (r"masked, or nothing with a date to count from", "the date is masked, or the note gives no date to count from"),
    (r"the anchor is too uncertain", "it is not clear which day to count from"),
    (rf"^{_IDS} (?:cannot be known|left empty)", r"No date is shown for \g<ids>"),
    (r"the table has both day-first and month-first notes", "some of these notes put the day first and some the month"),
    (
        r"`(\w+)` is a date only in the other order than --date-order \w+",
        r"`\1` has its day and month the other way round",
    ),
    (r"`admitted`", "the admission date supplied with the note"),
    (r"`discharged`", "the discharge date supplied with the note"),
    (r"`written`", "the date of writing supplied with the note"),
    (r"`born`", "the date of birth supplied with the note"),
    (r"`([^`]*)`", r"the field “\1”"),
    (r"the given date was used", "the supplied date was used"),
    (r"^not UTF-8, read as Windows-1252", "the file has an older encoding, so accents and symbols may look wrong"),
    (r"^half a surrogate pair, read as U\+FFFD", "a damaged character is shown as �"),
)
_ISO_DATE = re.compile(r"\b\d{4}-\d\d-\d\d(?:T\d\d:\d\d)?\b")


def reworded(warning: str, note: Note) -> Phrase:
    for pattern, words in _REWORDINGS:
        warning = re.sub(pattern, words, warning)
    warning = with_dates_in_words(warning)
    timexes = {timex.id: timex for timex in note.timexes}
    first, *rest = re.split(r"\b(T\d+)\b", warning.removesuffix(".") + ".")
    parts = [first[:1].upper() + first[1:], *rest]
    return [wording.link(timexes[part]) if part in timexes else part for part in parts if part]


def with_dates_in_words(text: str) -> str:
    return _ISO_DATE.sub(_in_words, text)


def _in_words(date: re.Match[str]) -> str:
    moment = Moment.parse(date[0])
    return wording.calendar(moment) if moment else date[0]
