"""The patient's age and birth, and the ages at which things happened.

>>> from clintime.document.note import Note
>>> text = "Appendectomy at age 12. She is now 54 years old."
>>> [(age.text, age.offset) for age in Ages(Note("a", text), text.lower()).as_dates()]
[('at age 12', 'P42Y')]
"""

import re
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from clintime.document.note import ADMISSION, BIRTH, Note, Span, Timex, relation_of
from clintime.time.amount import Amount, Unit
from clintime.time.minutes import DAY, MONTH, YEAR
from clintime.time.moment import Moment
from clintime.timelines.positions import admission

AGE = "AGE"
"""The `form` of the dates that `as_dates` makes. They are anchors for the network, and in no record."""

_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_WORDS = dict(zip([*_SMALL, "seventeen", "eighteen", "nineteen"], range(1, 20), strict=True))
_WORDS |= dict(zip(_TENS, range(20, 100, 10), strict=True))
_UNITS = {"y": Unit.YEAR, "m": Unit.MONTH, "w": Unit.WEEK, "d": Unit.DAY, "h": Unit.HOUR}
_NUMBER = rf"(?P<number>\d{{1,3}}(?:\.\d)?|(?:{'|'.join(_TENS)})[ -][a-z]{{3,5}}|[a-z]{{3,9}})(?:[ -]1/2|-and-a-half)?"
_UNIT = r"(?P<unit>years?|yrs?|y|months?|mos?|weeks?|wks?|days?|hours?)"
_SMALLER_UNIT = r"(?:[ -]{1,2}(?:and[ -])?\d\d?[ -]?(?:month|week|day)s?)?"
# Each pattern finds a rare word, since a search for every number would be slow. The number is read beside it.
_KEY = r"(?:old|aged?|y/?o|y\.o\.?|m/o|[0-9] ?(?:yo)?[mf]|he was|male|woman|boy|girl)\b"
_OLD = r"(?:old|of age|(?<![ks] )(?:(?:fe)?male|woman|boy|girl))"
_BEFORE_KEY = (
    rf"\b{_NUMBER}(?:[ -]{{0,2}}{_UNIT}{_SMALLER_UNIT}\.?[ -]{{1,2}}{_OLD}| ?-?(?:y/?o|y\.o\.?|(?P<months>m/o)))$"
)
_WITH_SEX = r"(?:^|[\n¶:.]|\b(?:an?|is|pt|mrs?|ms)\b)\s*(?P<number>\d\d) ?(?:yo)?[mf]$"
_BABY = r"(?:(?:\bthis|\bis an?|^\W*an?) (?:[a-z-]+,? ){0,3}|^\W*)(?:(?P<newborn>newborn|neonate)|infant)\b"
_OPENING = 300
# A wound or a stent can be two weeks old too, so a child's age needs a word for a person beside it.
_PERSON = (
    r"\b(?:(?:fe)?male|boy|girl|infant|baby|child|neonate|newborn|toddler|patient|pt|adolescent|teen[a-z]*|s?he|[mf])\b"
)
_GOES_ON = r"\s*(?:[,.(\n¶]|$|(?:with|w/|who|here|pres[a-z]*|brought|admitted|ex|former|was|had|has|for)\b)"
_GROWN = 18 * YEAR
_AFTER_KEY = rf":? {{0,2}}(?:of |about |only )?{_NUMBER}(?: ?{_UNIT}\b)?(?: old)?(?![/%\d]|\.\d)\b"
_THEN = (
    r"\b(?:(?:at|since|from|until|by|around) (?:(?:the|an|about|around) ){0,2}|when (?:s|(?:s?he|the patient) was )?)$"
)
_PEOPLE = (
    r"(?:mother|father|mom|mum|dad|parents?|sister|brother|sibling|son|daughter|wife|husband|donor|aunt|uncle|cousin"
    r"|grand[a-z]+|nephew|niece)\b"
)
_OF_ANOTHER_BEFORE = (
    rf"(?:\b{_PEOPLE}[^.;\n¶]{{0,28}}|\b(?:has|have|with|her|his|their|delivered) (?:an? )?"
    r"|\b(?:to|from) an? (?:[a-z]+ )?|\b(?:born|delivered) to )$"
)
_OF_ANOTHER_AFTER = rf" ?{_PEOPLE}(?! of)"
_NOT_AN_AGE = r"(?:gestational|bone|menstrual|mental|corrected|developmental|median|mean|t|temp|tmax|size):? $"
_OLDEST = 110 * YEAR


class _Stated(NamedTuple):
    span: Span
    amount: Amount
    is_past: bool


class Ages:
    """`folded` is the layout's lower-case copy of the note's text."""

    def __init__(self, note: Note, folded: str) -> None:
        self._text, self._day_zero = note.text, admission(note).point
        found = filter(None, (_age_at(folded, key) for key in re.compile(_KEY).finditer(folded)))
        self._stated = list({age.span[1]: age for age in found}.values())
        births = (note.born, *(timex.value for timex in note.timexes if timex.role == BIRTH))
        born = next(filter(None, map(Moment.parse, births)), None) if note.origin else None
        self._born = born if born and born.interval[0] <= self._day_zero else None
        self._present = next((age.amount for age in self._stated if not age.is_past), None)
        if not self._present and (baby := re.search(_BABY, folded[:_OPENING])):
            oldest = Amount(4, Unit.WEEK) if baby["newborn"] else Amount(12, Unit.MONTH)
            self._present, self._stated = oldest.times(0.25), [*self._stated, _Stated((0, 0), oldest, False)]

    def from_day_zero(self, note: Note) -> "Ages":
        """The same ages, once the note's day 0 has been put on the calendar."""
        moved = copy(self)
        moved._day_zero = admission(note).point
        return moved

    @property
    def minutes(self) -> int | None:
        """The patient's age on day 0."""
        if self._born:
            return max(self._day_zero - self._born.point, 0)
        return self._present.minutes if self._present else None

    @property
    def earliest_birth(self) -> int | None:
        """In epoch minutes. A story may go on past the age that it opens with, so the greatest age counts."""
        if self._born:
            return self._born.interval[0]
        if not self._present:
            return None
        return self._day_zero - max(age.amount.minutes + max(int(age.amount.unit.value), DAY) for age in self._stated)

    def as_dates(self) -> list[Timex]:
        """Each "at age 12" as a date that counts from day 0. There are none if the present age is unknown."""
        if (present := self.minutes) is None:
            return []
        dates: list[Timex] = []
        for age in (age for age in self._stated if age.is_past):
            # Beside a birth date, someone of 12 is most likely twelve and a half.
            gap = age.amount.minutes + (age.amount.unit.value / 2 if self._born else 0) - present
            unit = Unit.YEAR if present >= 3 * YEAR else Unit.MONTH if present >= 3 * MONTH else Unit.DAY
            steps = round(gap / unit.value)
            date = Timex(f"{AGE}{len(dates)}", age.span, self._text[slice(*age.span)], "DATE", form=AGE)
            offset = Amount(steps, unit if steps else Unit.DAY).iso
            dates.append(replace(date, anchor=ADMISSION, relation=relation_of(steps), offset=offset))
        return dates


def _age_at(folded: str, key: re.Match[str]) -> _Stated | None:
    """The patient's age, if one is stated around this key word."""
    reach = max(key.end() - 40, 0)
    if found := re.compile(_BEFORE_KEY).search(folded, reach, key.end()):
        start = found.start()
    elif key[0][0].isdigit() and (found := re.compile(_WITH_SEX).search(folded, reach, key.end())):
        start = found.start("number")
    elif (
        key[0] in ("age", "aged", "he was")
        and not folded[max(key.start() - 1, 0) : key.start()].replace("s", "").isalpha()
    ):
        found, start = re.compile(_AFTER_KEY).match(folded, key.end()), key.start()
    if not found or not (amount := _amount(found)):
        return None
    before = folded[max(start - 48, 0) : start]
    then = re.compile(_THEN).search(before)
    is_anothers = re.search(_OF_ANOTHER_BEFORE, before) or re.compile(_OF_ANOTHER_AFTER).match(folded, found.end())
    if is_anothers or re.compile(rf"\b{_NOT_AN_AGE}").search(before) or (key[0] == "he was" and not then):
        return None
    has_person = re.search(_PERSON, folded[max(start - 20, 0) : found.end() + 40])
    is_a_noun = not re.search(r"\b(?:is|was|are|were) $", before) and re.compile(_GOES_ON).match(folded, found.end())
    if amount.minutes < _GROWN and key[0] == "old" and not (then or has_person or is_a_noun):
        return None
    return _Stated((start - len(then[0]) if then else start, found.end()), amount, bool(then))


def _amount(found: re.Match[str]) -> Amount | None:
    parts, words = found.groupdict(), found["number"].replace("-", " ").split()
    if not words[0][0].isdigit() and not all(word in _WORDS for word in words):
        return None
    number = float(words[0]) if words[0][0].isdigit() else sum(_WORDS[word] for word in words)
    amount = Amount(number, _UNITS[(parts.get("unit") or parts.get("months") or "y")[0]])
    return amount if amount.minutes <= _OLDEST else None
