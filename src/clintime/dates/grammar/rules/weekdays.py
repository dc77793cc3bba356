"""Days of the week: "last Thursday", "Wednesday of next week", "a week on Tuesday"."""

from clintime.dates.grammar.forms import Meaning, Reference, When
from clintime.dates.grammar.numbers import ORDINAL_SUFFIX, read_quantity
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import (
    MONTH,
    PART_OF_DAY,
    SHORT_WEEKDAY,
    WEEKDAY,
    WEEKDAYS,
    WHICH,
    direction_of,
    narrated_or_now,
    one_unit,
    part_mod,
)
from clintime.time.amount import Amount, Unit

rules = Rules()

_NAME = rf"(?:{WEEKDAY}|{SHORT_WEEKDAY})(?![a-z])"
_DAY = rf"(?:the )?(?P<weekday>{_NAME})(?: (?P<part>{PART_OF_DAY}))?"
_FEW = r"(?P<quantity>a|one|two|three|four|five|six|eight|[1-8])"
_WEEKS = rf"{_FEW} (?P<unit>weeks?|wks?|fortnight)"
_WEEK = (
    r"(?P<week>(?:the )?(?:week|wk) (?:after next|before last)"
    r"|(?:(?:earlier|later) )?(?:this (?:past|coming|last)|this|last|next|that(?: same)?"
    r"|the (?:following|previous|preceding|prior|same|next|coming|past)) (?:week|wk))(?![a-z]| of)"
)
_OF = r"(?: (?:of|in) |\.?,? )"
_ON = r"(?:,? on |~[,(:-]~| )"
_AND = r"~(?:and|or|to|through|thru|&|/|-)~(?:on )?"
_DATE = rf"[,.]?~(?:(?:the )?\d\d?(?:/\d|{ORDINAL_SUFFIX}|~{MONTH})|{MONTH})"


def _number(hit: Hit) -> int:
    return WEEKDAYS.index(hit["weekday"][:3])


def _in_week(hit: Hit, weeks: float, reference: Reference | None) -> Meaning | None:
    is_a_word = hit["weekday"] in ("sat", "sun") and (
        hit["weekday"] in hit.as_written or hit.follows("o2|oxygen") or hit.precedes(r"(?:of|was)?~\d\d(?![:.\d])")
    )
    if is_a_word or hit.follows("every|each"):
        return None
    when = When(weekday=_number(hit), reference=reference, offset=Amount(weeks, Unit.WEEK))
    return Meaning(when, part_mod(hit["part"]))


def _in_named_week(hit: Hit) -> Meaning | None:
    week = hit["week"]
    if week.endswith(("next", "last")):
        return _in_week(hit, 2 if week.endswith("next") else -2, Reference.NOW)
    return _in_week(hit, direction_of(week) or 0, narrated_or_now(week))


@rules.add("MRI on [Wednesday of next week]", (rf"{_DAY}{_OF}{_WEEK}", rf"{_WEEK}{_ON}{_DAY}(?!{_DATE})"))
def weekday_of_a_week(hit: Hit) -> Meaning | None:
    return _in_named_week(hit)


@rules.add("on [Monday] or Tuesday of next week", _DAY, after=rf"{_AND}{_NAME}{_OF}{_WEEK}")
def first_of_two_weekdays(hit: Hit) -> Meaning | None:
    return _in_named_week(hit)


@rules.add("next week on Monday or [Tuesday]", _DAY, before=rf"{_WEEK}{_ON}{_NAME}{_AND}")
def second_of_two_weekdays(hit: Hit) -> Meaning | None:
    return _in_named_week(hit)


@rules.add(
    "clinic on [Friday in two weeks]",
    rf"{_DAY},? (?:in {_WEEKS}(?:'?s?'? time)?|(?P<past>a|one|two|three|[1-8]) weeks? ago)",
)
def weekday_weeks_away(hit: Hit) -> Meaning | None:
    weeks = -read_quantity(hit["past"])[0] if hit["past"] else _weeks(hit).number
    return _in_week(hit, weeks, Reference.NOW)


def _weeks(hit: Hit) -> Amount:
    return one_unit(hit["unit"]).times(read_quantity(hit["quantity"])[0])


@rules.add(
    "clinic [a week on Tuesday]",
    (
        rf"{_WEEKS} (?P<side>on|from(?: this(?: coming)?| next)?|this|next|ago(?: on| last| this past)?|last) "
        rf"(?P<weekday>{WEEKDAY})",
        rf"(?P<weekday>{WEEKDAY}) (?P<unit>week|fortnight)(?=~[.,;)¶]|~$| (?:at|for|with|to|in|and|if|when)\b)",
    ),
)
def weeks_from_a_weekday(hit: Hit) -> When | None:
    # "Twice a week on Tuesday and Friday" is how often, and "for a week from Monday" how long.
    if hit.follows("once|twice|times|x|days?|for|per|every") or hit.precedes(rf"{_DATE}|(?:,|and)~{WEEKDAY}"):
        return None
    if hit["side"] == "on" and hit.follows("in"):
        return When(weekday=_number(hit), reference=Reference.NOW, offset=_weeks(hit))
    side = -1 if hit["side"].startswith(("ago", "last")) else 1
    return When(weekday=_number(hit), direction=side, reference=Reference.NOW, offset=_weeks(hit).times(side))


@rules.add(
    "clinic [the Friday after next]",
    (
        rf"(?:the )?(?P<weekday>{_NAME}) (?P<side>after next|before last)(?! (?:week|month|year|night|dose|visit))",
        rf"(?P<quantity>two|three|four|[2-4]) (?P<weekday>{WEEKDAY})s (?P<side>ago|from now)",
    ),
)
def weekday_but_one(hit: Hit) -> When:
    side = 1 if hit["side"] in ("after next", "from now") else -1
    skipped = read_quantity(hit["quantity"])[0] - 1 if hit["quantity"] else 1
    return When(weekday=_number(hit), direction=side, reference=Reference.NOW, offset=Amount(side * skipped, Unit.WEEK))


@rules.add(
    "clinic [a week tomorrow]", rf"{_WEEKS} (?P<ago>ago )?(?P<day>today|tomorrow|yesterday)(?!'s| (?:s?he|we|they|i)\b)"
)
def weeks_from_today(hit: Hit) -> When | None:
    # "Cough for a week today" and "she is 6 weeks today" say how long it has been.
    if hit.follows("once|twice|times|x|days?|for|per|every|is|was|now") or not (hit["ago"] or hit["quantity"] == "a"):
        return None
    weeks = _weeks(hit).number * (-1 if hit["ago"] or hit["day"] == "yesterday" else 1)
    days = 7 * weeks + ("yesterday", "today", "tomorrow").index(hit["day"]) - 1
    return When(reference=Reference.NOW, offset=Amount(days, Unit.DAY))


rules.block(
    "weekday_of_a_dated_period",
    "on the first [Monday] of each cycle",
    rf"(?:the )?{WEEKDAY}",
    after=rf"(?:of|in) (?:{MONTH}(?!\.? \d\d?\b)|the week of|(?:next|last|each|every) (?:month|cycle))",
)


@rules.add("clinic [the week after next]", r"(?:the )?(?:week|wk) (?:after next|before last)(?! (?:week|dose|visit))")
def week_but_one(hit: Hit) -> When:
    return When(reference=Reference.NOW, offset=Amount(2 if "next" in hit.text else -2, Unit.WEEK))


@rules.add(
    "since [last Thursday]",
    rf"(?:the )?{WHICH}(?P<weekday>{_NAME})(?: (?P<side>before|after|prior|last|next)(?=~[,.;]))?",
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
    return When(weekday=WEEKDAYS.index(name[:3]), direction=direction_of(words), reference=narrated_or_now(words))
