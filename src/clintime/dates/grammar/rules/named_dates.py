"""Dates with names in them: months, holidays and seasons."""

from dataclasses import replace

from clintime.dates.grammar.forms import Meaning, When
from clintime.dates.grammar.holidays import HOLIDAY, holiday_name
from clintime.dates.grammar.numbers import ENDS_A_RANGE, ORDINAL, ORDINAL_SUFFIX, read_whole
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import (
    FULL_YEAR,
    MEASURE,
    MONTH,
    PART_OF_DAY,
    SHORT_WEEKDAY,
    UNIT,
    WEEKDAY,
    WHICH,
    direction_of,
    month_number,
    narrated_or_now,
    part_mod,
)
from clintime.document.patterns import compiled
from clintime.time.amount import Amount, Unit

rules = Rules()

_DAY = rf"(?P<day>{ORDINAL}|\d\d?)(?![a-z\d])"
_NO_QUANTITY = rf"(?!~(?:{MEASURE}|hours|hrs)\b(?! [a-z]+ly))"
# A wrapped line may be indented further than words are ever spaced.
_SPACE = r"(?: |\n\s{12,60})"
_YEAR_DIGITS = rf"(?:\[\*\*)?(?P<year>{FULL_YEAR}|'\d\d)(?:\*\*\]|(?![/-]\d\d?[/*-])){_NO_QUANTITY}"
_NAMED_YEAR = r"(?P<named_year>this|last|next|that|the same|the following|the previous) year"
_YEAR = rf"(?:(?:\.?~,{_SPACE}?| of | in |\.?{_SPACE}|(?='))(?P<bracket>\()?{_YEAR_DIGITS}(?(bracket)\)))?"
_PART = r"(?:(?P<part>early|mid|late|(?:the )?(?:beginning|start|middle|end) of)(?:~-~| in | ))?"
_OF_YEAR = rf"(?:(?:~,~| of |{_SPACE}|[-/]|(?=[\d']))(?:{_YEAR_DIGITS}|{_NAMED_YEAR}))?"
_OF_NAMED_YEAR = rf"(?(year)|(?:(?:,| of)? {_NAMED_YEAR})?)"
_AFTER_A_SHORT_YEAR = (
    rf"(?=~[.,;)¶](?!\d)|~$| (?:by|at|with|for|and|when|in|under|after)\b(?! \d\d?\b(?!:)| (?:the )?{PART_OF_DAY}))"
)
_THROUGH = r"(?:-|to|through|thru|until|and|or|&)"
_PREPOSITION = r"in|since|from|until|till|through|during|by|of|for|to|around|before|after|on|and|or|due|between"
_LATEST_YEAR = 2059
_SEASONS = {"spring": 4, "summer": 7, "autumn": 10, "fall": 10, "winter": 1}


def _year(hit: Hit) -> int | None:
    return int(hit["year"].lstrip("'")) if hit["year"] else None


def _is_a_plain_word(hit: Hit) -> bool:
    """Whether the month's name is another word, as in "2 may be given" and "Hgb dec 3 points"."""
    return (
        hit["month"] in ("may", "dec", "mar", "march")
        and not hit["year"]
        and hit.as_written.islower()
        and not hit.follows("on|since|until")
    )


@rules.add(
    "admitted [04-Jul-18]",
    (
        rf"(?P<day>\d\d?)(?P<sep>[/-]?)(?P<month>{MONTH})(?:(?P=sep)(?P<year>{FULL_YEAR}|\d\d(?!\d|:\d)))?",
        rf"(?<!\d[./:])(?P<day>\d\d?){ORDINAL_SUFFIX}?~[/.-]?~(?P<month>{MONTH})~[/.,-]?~{_YEAR_DIGITS}",
        rf"(?P<day>\d\d?)(?P<sep>[/.-])~(?P<month>{MONTH})(?P=sep)~(?P<year>\d\d)(?![:.]?\d)",
        rf"(?P<month>{MONTH})(?P<sep>[/.-])(?P<day>\d\d?)(?P=sep)~(?P<year>{FULL_YEAR}|\d\d(?![:.]?\d|,~\d{{4}}))",
        rf"(?P<day>\d\d?)(?P<month>{MONTH}) (?P<year>\d\d){_AFTER_A_SHORT_YEAR}",
        rf"(?P<year>{FULL_YEAR})(?P<sep>[/.-]?)(?P<month>{MONTH})(?P=sep)(?P<day>\d\d?)",
    ),
)
def dashed_month_name(hit: Hit) -> When | None:
    # Spaces alone are for `day_then_month`, and "1. March 2015" or "grade 2 - March 2015" hold no day.
    is_spaced = compiled(r"\d+[a-z]{0,2} [a-z]+[.,]? ").match(hit.text) is not None
    is_set_off = compiled(r"\d+(?:\. | - )[a-z]+[.,]? \d").match(hit.text) and not hit.follows("on|since|until|dated")
    if is_spaced or is_set_off or (not hit["year"] and hit["sep"]) or _is_a_clock(hit):
        return None
    return When(_year(hit), month_number(hit["month"]), int(hit["day"]))


def _is_a_clock(hit: Hit) -> bool:
    """Whether the year of "4Mar 2130" is half past nine. De-identified notes do have such years."""
    year = hit["year"]
    is_unlikely = year.isdigit() and int(year) > _LATEST_YEAR and int(year[2:]) < 60
    if not is_unlikely or not compiled(rf"[^,]* {year}").fullmatch(hit.text):
        return False
    return hit.style.has_military_time or compiled(rf"\d+{MONTH}").match(hit.text) is not None


@rules.add("operated on [2015 Apr 14]", rf"(?P<year>{FULL_YEAR}),? (?P<month>{MONTH})\.? {_DAY}(?![:/.]\d|,?~\d{{4}})")
def year_then_month_name(hit: Hit) -> When | None:
    is_dated = hit.follows(r"on|since|until|dated?~:?|^|[¶\n]") and not hit.precedes(rf"{MEASURE}|{UNIT}")
    return When(_year(hit), month_number(hit["month"]), read_whole(hit["day"])) if is_dated else None


@rules.add(
    "on [March 4th, 2001]", rf"(?P<month>{MONTH})\.?(?:~-~| the |{_SPACE}?){_DAY}(?![:/]\d|\.\d){_YEAR}{_OF_NAMED_YEAR}"
)
def month_then_day(hit: Hit) -> When | None:
    day = read_whole(hit["day"])
    if _is_a_plain_word(hit) or (not hit["year"] and hit.precedes(rf"(?!l\b|day of)(?:{MEASURE}|{UNIT})(?!/)")):
        return None
    # In "on 4 March 11" the day has been given already.
    if not hit["year"] and hit.follows(rf"(?:on|since|until|dated)(?: the)? \d\d?{ORDINAL_SUFFIX}?(?: of)?"):
        return None
    is_a_year = hit["day"].startswith("0") and hit.follows("in")
    if day > 31 or hit["day"] == "00" or is_a_year:
        return When(day, month_number(hit["month"])) if not hit["year"] else None
    return _in_year(hit, When(_year(hit), month_number(hit["month"]), day))


@rules.add(
    "on [the 4th of March 2001]",
    rf"(?<!\d[./:])(?:the )?{_DAY}(?: (?:day )?of |-~|{_SPACE})(?P<month>{MONTH}){_YEAR}{_OF_NAMED_YEAR}"
    rf"(?(year)|(?: (?P<short>\d\d){_AFTER_A_SHORT_YEAR})?)",
)
def day_then_month(hit: Hit) -> When | None:
    day = read_whole(hit["day"])
    if (
        _is_a_plain_word(hit)
        or day > 31
        or hit.follows(r"day|pod|hd|#|cycle|age")
        or (hit["month"] == "may" and hit.precedes("be|have|not"))
    ):
        return None
    return _in_year(hit, When(int(hit["short"]) if hit["short"] else _year(hit), month_number(hit["month"]), day))


_DAY_NUMBER = rf"(?<!\d[./:])(?:the )?(?P<day>\d\d?)(?P<suffix>{ORDINAL_SUFFIX})?(?![a-z\d])"


@rules.add(
    "radiation ran [4]-8 September 2023",
    _DAY_NUMBER,
    after=rf"{_THROUGH}~(?:the )?(?P<last>\d\d?){ORDINAL_SUFFIX}?(?: of)? (?P<month>{MONTH}){_YEAR}",
)
def range_start(hit: Hit) -> When | None:
    day = int(hit["day"])
    if not 1 <= day <= 31 or hit.follows(rf"{MONTH}\.?|day|pod|#"):
        return None
    if day < int(hit["last"]):
        return When(_year(hit), month_number(hit["month"]), day)
    return When(day=day) if hit["suffix"] or hit.follows("from") else None


@rules.add(
    "March 4-[8, 2023]",
    ENDS_A_RANGE + _DAY_NUMBER,
    before=rf"(?P<month>{MONTH})\.? (?P<first>\d\d?){ORDINAL_SUFFIX}?~{_THROUGH}",
    after=rf"(?P<own>{_YEAR})",
)
def range_end(hit: Hit) -> When | None:
    if not int(hit["first"]) < int(hit["day"]) <= 31 or hit.precedes(rf"{MEASURE}|{UNIT}|[:/.]\d"):
        return None
    return When(_year(hit), month_number(hit["month"]), int(hit["day"]))


@rules.add(
    "biopsy on [the 15th of next month]",
    rf"(?:the )?(?P<day>{ORDINAL}) (?:of )?(?P<which>this|last|next|the (?:following|previous|next)) month",
)
def day_of_another_month(hit: Hit) -> When | None:
    day, months = read_whole(hit["day"]), Amount(direction_of(hit["which"]) or 0, Unit.MONTH)
    is_a_day = 1 <= day <= 31 and (" of " in hit.text or hit.follows("on"))
    return When(day=day, reference=narrated_or_now(hit["which"]), offset=months) if is_a_day else None


@rules.add(
    "extubated on [the 21st]",
    rf"(?:the )?(?P<day>{ORDINAL})",
    before=rf"on|by|since|until|till|from|of|to|for|and|(?:{WEEKDAY}|{SHORT_WEEKDAY})~,?",
)
def day_of_month(hit: Hit) -> When | None:
    # An ordinal before a noun counts something else: "the 4th and 5th ribs".
    is_last = hit.precedes(
        r"[,.;:)¶]|$|(?:and|to)(?! (?:the )?\d+[a-z]{2} [a-z])|s?he|they|it|we|the|an?|his|her|was|with|at|for|when"
        r"|after|but|in|on|by|of (?:the|that) month|[a-z]+ed"
    )
    is_dated = hit.text.startswith("the") or hit.follows(rf"on|{WEEKDAY}|{SHORT_WEEKDAY}")
    day, in_words = read_whole(hit["day"]), hit["day"][0].isalpha()
    if in_words and (day <= 2 or not hit.follows("on|by|until|since")):
        return None
    is_last = (
        is_last
        or hit.follows(WEEKDAY)
        or (
            day > 12
            and hit.follows("on")
            and not hit.precedes("hour|week|day|month|percentile|centile|floor|hospital|post[a-z-]*")
        )
    )
    return When(day=day) if is_last and is_dated and 1 <= day <= 31 else None


@rules.add("biopsy in [May 2021]", rf"{_PART}{WHICH}(?P<month>{MONTH})(?:\.(?= \d{{4}}))?{_OF_YEAR}")
def month(hit: Hit) -> Meaning | None:
    name, is_alone = hit["month"], not (hit["year"] or hit["named_year"] or hit["part"])
    is_ambiguous = name in ("may", "march") or (len(name) <= 4 and name not in ("june", "july"))
    if is_alone and is_ambiguous:
        is_verb = name == "may" and (
            hit.as_written.endswith("may")
            or hit.precedes(r"be|have|not|also|need|resume|return|take|use|shower|require")
        )
        is_cued = hit["which"] in ("last", "next", "this past") or (
            not hit.as_written.islower() and (hit["which"] or hit.follows(_PREPOSITION))
        )
        if is_verb or not is_cued or hit.as_written == "MAR":
            return None
    if hit.text == name and is_alone and hit.follows(r"(?:mrs?|ms|miss|dr)\.?|daughter|wife|sister"):
        return None
    return Meaning(_in_year(hit, When(_year(hit), month_number(name))), part_mod(hit["part"]))


def _in_year(hit: Hit, when: When) -> When:
    if when.year is not None:
        return when
    if named := hit["named_year"]:
        return replace(when, reference=narrated_or_now(named), offset=Amount(direction_of(named) or 0, Unit.YEAR))
    return replace(when, direction=direction_of(hit["which"]), reference=narrated_or_now(hit["which"]))


@rules.add("in [the spring of 2019]", rf"(?:the )?{_PART}{WHICH}(?P<season>{'|'.join(_SEASONS)}){_OF_YEAR}")
def season(hit: Hit) -> Meaning | None:
    is_dated = hit["year"] or hit["named_year"] or hit.text.startswith(("last", "next", "this past"))
    is_an_accident = hit["season"] == "fall" and (not is_dated or hit.follows("his|her|the|their"))
    if is_an_accident or not (is_dated or hit["which"] or hit.follows("in|since|during|over|until")):
        return None
    return Meaning(_in_year(hit, When(_year(hit), _SEASONS[hit["season"]], is_season=True)), "APPROX")


@rules.add("fell on [Christmas Eve]", rf"{WHICH}(?P<holiday>{HOLIDAY})(?:(?: of| in|,)? {_YEAR_DIGITS})?")
def holiday(hit: Hit) -> When:
    return When(_year(hit), holiday=holiday_name(hit["holiday"]), direction=direction_of(hit["which"]))
