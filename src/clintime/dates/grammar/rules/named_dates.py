"""Dates with names in them: months, weekdays, holidays and seasons."""

from clintime.dates.grammar.forms import Reading, Reference, When
from clintime.dates.grammar.holidays import HOLIDAY, holiday_name
from clintime.dates.grammar.numbers import ORDINAL, ORDINAL_SUFFIX, read_quantity, read_whole
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import (
    FULL_YEAR,
    MEASURE,
    MONTH,
    PART_OF_DAY,
    SHORT_WEEKDAY,
    UNIT,
    WEEKDAY,
    WEEKDAYS,
    month_number,
    one_unit,
    part_mod,
)
from clintime.time.amount import Amount, Unit

rules = Rules()

_DAY = rf"(?P<day>{ORDINAL}|\d\d?)(?![a-z\d])"
_NO_QUANTITY = rf"(?!~(?:{MEASURE}|hours|hrs)\b(?! [a-z]+ly))"
_YEAR = rf"(?:(?:~,~| of | )(?P<year>{FULL_YEAR}|'\d\d){_NO_QUANTITY})?"
_WHICH = (
    r"(?:(?P<which>(?:this|the) (?:past|coming|last)|(?:the )?(?:next|following|previous|preceding|prior)|last"
    r"|this|that) )?"
)
_PART = r"(?:(?P<part>early|mid|late|(?:the )?(?:beginning|start|middle|end) of)(?:~-~| in | ))?"
_OF_YEAR = (
    rf"(?:(?:~,~| of | |-)(?:(?P<year>{FULL_YEAR}|'\d\d){_NO_QUANTITY}"
    r"|(?P<named_year>this|last|next|that|the same|the following|the previous) year))?"
)
_THROUGH = r"(?:-|to|through|thru|until|and|or|&)"
_PREPOSITION = r"in|since|from|until|till|through|during|by|of|for|to|around|before|after|on|and|or|due|between"
_SEASONS = {"spring": 4, "summer": 7, "autumn": 10, "fall": 10, "winter": 1}


def _year(hit: Hit) -> int | None:
    return int(hit["year"].lstrip("'")) if hit["year"] else None


def _direction(words: str) -> int | None:
    if any(word in words for word in ("past", "last", "previous", "preceding", "prior", "before")):
        return -1
    return 1 if any(word in words for word in ("next", "coming", "following", "after")) else None


def _reference(words: str) -> Reference | None:
    """ "Last Friday" counts from now, and "the previous Friday" from the day being narrated."""
    if not words:
        return None
    is_narrated = any(
        word in words
        for word in ("that", "same", "following", "previous", "preceding", "prior", "the next", "before", "after")
    )
    return Reference.THEN if is_narrated else Reference.NOW


def _is_a_plain_word(hit: Hit) -> bool:
    """ "2 may be given", "Hgb dec 3 points"."""
    return (
        hit["month"] in ("may", "dec", "mar", "march")
        and not hit["year"]
        and hit.as_written.islower()
        and not hit.follows("on|since|until")
    )


@rules.add(
    "admitted [04-Jul-18]",
    rf"(?P<day>\d\d?)(?P<sep>[/-]?)(?P<month>{MONTH})(?P=sep)(?P<year>{FULL_YEAR}|\d\d(?!\d|:\d))?",
)
def dashed_month_name(hit: Hit) -> When | None:
    if not hit["year"] and hit["sep"]:
        return None
    return When(_year(hit), month_number(hit["month"]), int(hit["day"]))


@rules.add("on [March 4th, 2001]", rf"(?P<month>{MONTH})\.?(?:~-~| the |~){_DAY}(?![:/]\d|\.\d){_YEAR}")
def month_then_day(hit: Hit) -> When | None:
    day = read_whole(hit["day"])
    if _is_a_plain_word(hit) or (not hit["year"] and hit.precedes(rf"(?!l\b|day of)(?:{MEASURE}|{UNIT})(?!/)")):
        return None
    is_a_year = hit["day"].startswith("0") and hit.follows("in")
    if day > 31 or hit["day"] == "00" or is_a_year:
        return When(day, month_number(hit["month"])) if not hit["year"] else None
    if not hit["year"] and hit.precedes("(?:of )?(?:that|the same) year"):
        return When(month=month_number(hit["month"]), day=day, reference=Reference.THEN, offset=Amount(0, Unit.YEAR))
    return When(_year(hit), month_number(hit["month"]), day)


@rules.add(
    "on [the 4th of March 2001]",
    rf"(?<!\d[./:])(?:the )?{_DAY}(?: of |-| )(?P<month>{MONTH})(?:\.(?= \d{{4}}))?{_YEAR}"
    r"(?: (?P<short>\d\d)(?=~[.,;)¶](?!\d)))?",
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
    if hit["short"] and hit["year"]:
        return None
    return When(int(hit["short"]) if hit["short"] else _year(hit), month_number(hit["month"]), day)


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
    _DAY_NUMBER,
    before=rf"(?P<month>{MONTH})\.? (?P<first>\d\d?){ORDINAL_SUFFIX}?~{_THROUGH}",
    after=rf"(?P<own>{_YEAR})",
)
def range_end(hit: Hit) -> When | None:
    if not int(hit["first"]) < int(hit["day"]) <= 31 or hit.precedes(rf"{MEASURE}|{UNIT}|[:/.]\d"):
        return None
    return When(_year(hit), month_number(hit["month"]), int(hit["day"]))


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
            and not hit.precedes("week|day|percentile|centile|floor|hospital|post[a-z-]*")
        )
    )
    return When(day=day) if is_last and is_dated and 1 <= day <= 31 else None


@rules.add("biopsy in [May 2021]", rf"{_PART}{_WHICH}(?P<month>{MONTH})(?:\.(?= \d{{4}}))?{_OF_YEAR}")
def month(hit: Hit) -> Reading | None:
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
    return Reading(_in_year(hit, When(_year(hit), month_number(name))), part_mod(hit["part"]))


def _in_year(hit: Hit, when: When) -> When:
    if hit["year"]:
        return when
    if named := hit["named_year"]:
        years = Amount(_direction(named) or 0, Unit.YEAR)
        return When(month=when.month, is_season=when.is_season, reference=_reference(named), offset=years)
    return When(
        month=when.month,
        is_season=when.is_season,
        direction=_direction(hit["which"]),
        reference=_reference(hit["which"]),
    )


@rules.add("in [the spring of 2019]", rf"(?:the )?{_PART}{_WHICH}(?P<season>{'|'.join(_SEASONS)}){_OF_YEAR}")
def season(hit: Hit) -> Reading | None:
    is_dated = hit["year"] or hit["named_year"] or hit.text.startswith(("last", "next", "this past"))
    is_an_accident = hit["season"] == "fall" and (not is_dated or hit.follows("his|her|the|their"))
    if is_an_accident or not (is_dated or hit["which"] or hit.follows("in|since|during|over|until")):
        return None
    return Reading(_in_year(hit, When(_year(hit), _SEASONS[hit["season"]], is_season=True)), "APPROX")


@rules.add("fell on [Christmas Eve]", rf"{_WHICH}(?P<holiday>{HOLIDAY})(?:(?: of)? (?P<year>{FULL_YEAR}))?")
def holiday(hit: Hit) -> When:
    return When(_year(hit), holiday=holiday_name(hit["holiday"]), direction=_direction(hit["which"]))


@rules.add(
    "clinic [a week on Tuesday]",
    rf"(?P<quantity>a|one|two|three|[1-3]) (?P<unit>weeks?|fortnight) "
    rf"(?P<side>on|from|this|next|ago(?: on| last)?|last) (?P<weekday>{WEEKDAY})"
    rf"|(?P<first>{WEEKDAY}) (?:week|fortnight)(?=~[.,;¶]|$| at)",
)
def weeks_from_a_weekday(hit: Hit) -> When | None:
    # "Twice a week on Tuesday and Friday" is how often, and "for a week from Monday" how long.
    is_dated = hit.precedes(rf",?~(?:(?:the )?\d\d?(?:[/a-z]| {MONTH})|{MONTH})")
    if is_dated or hit.follows("once|twice|times|x|days?|for|per|every") or hit.precedes(rf"(?:,|and)~{WEEKDAY}"):
        return None
    side = -1 if hit["side"].startswith(("ago", "last")) else 1
    weeks = one_unit(hit["unit"] or hit.text.split()[-1]).times(side * read_quantity(hit["quantity"])[0])
    name = hit["weekday"] or hit["first"]
    return When(weekday=WEEKDAYS.index(name[:3]), direction=side, reference=Reference.NOW, offset=weeks)


@rules.add(
    "since [last Thursday]",
    rf"(?:the )?{_WHICH}(?P<weekday>{WEEKDAY}|{SHORT_WEEKDAY})(?![a-z])(?: (?P<side>before|after|prior)(?=~[,.;]))?",
)
def weekday(hit: Hit) -> When | None:
    name = hit["weekday"]
    if len(name) == 3 and name not in ("fri", "thu", "tue"):
        has_date = hit.precedes(rf"[.,]?~(?:\d\d?[/.]\d|\d\d?(?:{ORDINAL_SUFFIX})? {MONTH}|{MONTH}|{PART_OF_DAY})")
        is_cued = (
            hit["which"]
            or hit.follows("on|since|until|till|by|from|for|likely|mtg|appt|due|before|after")
            or name in ("mon", "wed")
            or (hit.as_written.istitle() and hit.precedes("[.,;]"))
        )
        is_saturation = hit.follows(r"o2|oxygen|spo2|ra|iron|a") or (
            name == "sat" and not has_date and hit.precedes(r"(?:of|was|is)?~[>\d]")
        )
        if is_saturation or hit.as_written[-3:].islower() or not (has_date or is_cued):
            return None
    words = hit["which"] or hit["side"]
    return When(weekday=WEEKDAYS.index(name[:3]), direction=_direction(words), reference=_reference(words))
