"""An amount of time, which the words around it make a duration, a date or an age."""

from clintime.dates.grammar.compounds import CompoundAmount
from clintime.dates.grammar.forms import Meaning, NotATime, Reference, When
from clintime.dates.grammar.lengths import AMOUNT, WHICH_PERIOD, read_amount, read_offset
from clintime.dates.grammar.numbers import WHOLE, read_whole
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import (
    AFTER,
    BEFORE,
    LONG_UNIT,
    OTHER_EVENT,
    one_unit,
    reference_of,
)
from clintime.document.patterns import TILDE
from clintime.time.amount import Amount, Unit

rules = Rules()

_PREGNANCY = (
    r"gestation(?:al)?|pregnan(?:t|cy)|e?ga|pma|cga|iup|amenorrh?o?ea|g\d|gravida|primi[a-z]+|born|delivered"
    r"|preterm|premature|corrected|ex"
)


@rules.add("jaundiced at [36 hours of life]", AMOUNT, after=r"(?P<own>of (?:life|age))")
def time_of_life(hit: Hit) -> Meaning | None:
    found = read_amount(hit)
    return (
        read_offset(hit, Reference.BIRTH, 1, may_be_duration=True)
        if found and found[0].minutes < Unit.MONTH.value * 3
        else None
    )


rules.block(
    "age",
    "a [56-year-old] man",
    AMOUNT,
    after=r"(?P<own>(?:'s)?-?~old|of (?:life|(?:[a-z]+al )?age)|age\b(?!~[:\d])"
    r"|young|/?o\.?(?![a-z/])|-?~(?:fe)?male|(?:wo)?man)",
)
rules.block(
    "age_after_its_label",
    "at the age of [12 years]",
    AMOUNT,
    before=r"age[ds]?(?: of)?~[:(]?|(?:is|was) now",
    after=r"(?!\s*(?:post|after|out from|s/p|status post)\b)",
)
rules.block(
    "age_after_a_name",
    "Ms J, [63 years], was seen",
    AMOUNT,
    before=r"(?:mrs?|ms|miss)\.? [a-z.]{1,12},",
    after=r"(?<=years),",
)
rules.block(
    "timed_test",
    "prothrombin time was [14 seconds]",
    AMOUNT,
    before=r"(?:(?:[a-z]*thromb[a-z]+|bleeding|clotting) time|cap(?:illary)? refills?(?: time)?|a?ptt|crt)"
    r"~(?:[:=]|(?:is|was|were|of)(?: always)?)?",
)
rules.block("figure_panel", "see Fig. [3D]", r"\d\d?[dh]", before=r"fig(?:ure)?s?\.?|table")
rules.block("schooling", "[40 years] of schooling", AMOUNT, after=r"of (?:education|school(?:ing)?|college)")


@rules.add("born at [34 weeks]", AMOUNT)
def gestational_age(hit: Hit) -> NotATime | None:
    found = read_amount(hit)
    if not found:
        return None
    amount = found[0].parts[0] if isinstance(found[0], CompoundAmount) else found[0]
    if hit.precedes(
        r"'?~(?:of )?(?:gestation(?:al)?|pregnan(?:t|cy)|e?ga|pma|cga|iup|amenorrh?o?ea|corrected"
        r"|by (?:dates|lmp|ultrasound))"
    ):
        return NotATime()
    if amount.unit is Unit.DAY:
        return NotATime() if amount.number < 7 and hit.follows(r"[1-4]\d~(?:weeks|wks?|w)~(?:,|and|\+)?") else None
    if (
        amount.unit is not Unit.WEEK
        or hit["which"]
        or hit.follows("for|x|in|every")
        or hit.precedes("ago|later|after|prior|before|earlier|history|post[a-z-]*")
    ):
        return None
    is_pregnancy = hit.follows(rf"(?:{_PREGNANCY})[^.¶]{{0,50}}") or hit.precedes(
        r"(?:and|,|\+)?~\d~(?:days?|d)|infant|twins?|(?:fe)?male|scan|boy|girl"
    )
    # Hardly anything but a pregnancy is counted as "34 weeks and 2 days".
    is_pregnancy = is_pregnancy or (amount is not found[0] and not hit.follows("after|lasted|took|was|of"))
    return (
        NotATime()
        if amount.number > 6 and (is_pregnancy or (22 <= amount.number <= 43 and hit.follows("at")))
        else None
    )


rules.block(
    "weeks_and_sevenths",
    "at [34 2/7 weeks]",
    r"[1-4]\d(?:~\+~[0-6](?:/7)?|(?: and |-| )[0-6]/7(?:ths)?|w[0-6]d)(?:~-?~(?:weeks?|wks?))?(?!\d)",
)
rules.block("day_unit", "booked as [a day] case", "a day", after="case|hospital|unit|program(?:me)?|care")
rules.block("vital_rate", "80 beats [a minute]", AMOUNT, before=r"beats|breaths|liters|litres|ml|cc|\$|dollars")


rules.block(
    "age_in_two_units",
    "a [5-year] 3-month-old",
    AMOUNT,
    after=r"-?~(?:and )?\d\d?-?~(?:month|week|day)s?-?~old|,?~well(?:-| )child",
)
rules.block(
    "milestone",
    "walked at [13 months]",
    AMOUNT,
    before=r"(?:sat(?: alone| up)?|crawled|walked|talked|rolled over|first words) (?:at|by)",
    after=r"(?<=months)|(?<=months\s)",
)
rules.block("age_difference", "a brother [4 years] older", AMOUNT, after="older|younger|girl|boy|away")


@rules.add("bilirubin at [24 HOL]", r"(?P<hours>\d{1,3})~hol")
def hours_of_life(hit: Hit) -> When:
    return When(reference=Reference.BIRTH, offset=Amount(int(hit["hours"]), Unit.HOUR))


@rules.add("began [three days ago]", AMOUNT, after=r"(?P<own>ago|back(?! (?:pain|to|on)))")
def ago(hit: Hit) -> Meaning | None:
    return read_offset(hit, Reference.NOW, -1)


@rules.add("fever [3 days PTA]", AMOUNT, after=r"(?P<own>pta|pre-?admission)")
def prior_to_admission(hit: Hit) -> Meaning | None:
    return read_offset(hit, Reference.ADMISSION, -1)


@rules.add(
    "seen [six weeks postoperatively]",
    AMOUNT,
    after=r"(?P<own>(?P<side>post|pre)~-?~(?P<cue>op(?:erative(?:ly)?)?|partum|natal(?:ly)?|discharge)|pp)",
)
def postoperatively(hit: Hit) -> Meaning | None:
    reference = Reference.DISCHARGE if hit["cue"] == "discharge" else Reference.OPERATION
    cue = "" if hit["cue"].startswith(("op", "dis")) else "delivery"
    return read_offset(hit, reference, -1 if hit["side"] == "pre" else 1, cue)


@rules.add(
    "and [two days after that]",
    AMOUNT,
    after=r"(?P<own>(?P<side>later|afterwards?|thereafter|earlier|previously|beforehand|prior(?! to)"
    r"|(?:after|before|prior to) (?:that (?:visit|appointment)|(?:that|this)(?: date| time)?)"
    r"(?! (?:admission|hosp|operation|surgery|visit|present))|(?:after|before|on)(?=~(?:[,.;)¶\d]|$|w/|was|showed))"
    r"|on(?= s?he\b)))",
)
def later_or_earlier(hit: Hit) -> Meaning | None:
    return read_offset(hit, Reference.THEN, -1 if hit["side"].startswith(("earl", "pr", "bef")) else 1)


@rules.add(
    "[two days] prior to admission",
    AMOUNT,
    after=rf"(?P<side>{BEFORE}|{AFTER}|ahead of|into|from|out from)(?:-| )(?P<cue>{OTHER_EVENT})",
)
def counted_from_an_event(hit: Hit) -> Meaning | None:
    reference = reference_of(hit["cue"])
    is_loose = reference is Reference.EVENT or hit.follows("within")
    return read_offset(
        hit, reference, -1 if hit["side"].startswith(("bef", "pr", "ahead")) else 1, hit["cue"], is_loose
    )


@rules.add(
    "follow up in [two weeks]",
    AMOUNT,
    before=rf"(?:in|within|f/u|follow-?~up|rtc|review)(?:~{TILDE}| the)?",
    after=r"(?:(?P<own>~'?s?'? time))?",
)
def from_now(hit: Hit) -> Meaning | None:
    if hit.follows(r"(?:once|twice|times|x~\d) in"):
        return None
    # "In two days" may only measure how long something took; "in two days' time" never does.
    return (
        read_offset(hit, Reference.NOW, 1)
        if hit["own"]
        else read_offset(hit, Reference.NOW, 1, "in", may_be_duration=True)
    )


@rules.add(
    "F/u plastics, ortho [2 wks].",
    AMOUNT,
    before=r"(?:clinic|f/u|follow-?~up|opd|opa|review|scan|pcp|ortho|cards|appt|visit|check)(?: [a-z]+)?",
    after=r"[.,;)¶]|$|with|w/|for",
)
def clipped_follow_up(hit: Hit) -> Meaning | None:
    return (
        None
        if hit.follows("for|x|every|after|at|of|lasted")
        else read_offset(hit, Reference.NOW, 1, "in", may_be_duration=True)
    )


def _side_of_now(words: str) -> int:
    return -1 if "past" in words or "last" in words else 1 if "next" in words or "coming" in words else 0


@rules.add("antibiotics for [ten days]", AMOUNT)
def duration(hit: Hit) -> Meaning | None:
    found = read_amount(hit)
    has_lasted = not hit["which"] and hit.precedes(r"(?:history|hx) of")
    return found and Meaning(*found, side_of_now=-1 if has_lasted else _side_of_now(hit["which"]))


@rules.add(
    "seen at [6], 12 and 18 months",
    rf"(?<![\d.:/-])(?P<number>{WHOLE})(?=,\s|\sand\s)",
    before=r"(?:at|after|since)(?: \d\d?,){0,4}",
    after=rf"(?:,~\d\d?){{0,4}},?~and (?P<last>{WHOLE}) (?P<unit>(?:minute|hour|day|week|month|year)s)"
    r"(?! (?:old|ago|of (?:age|life|gestation)|gestation))",
)
def listed_before_its_unit(hit: Hit) -> Amount | None:
    number = read_whole(hit["number"])
    return one_unit(hit["unit"]).times(number) if 0 < number < read_whole(hit["last"]) else None


@rules.add("a [weeklong] course", r"(?P<unit>hour|day|week|month|year)long")
def one_unit_long(hit: Hit) -> Amount:
    return one_unit(hit["unit"])


@rules.add(
    "over [the past week]",
    rf"{WHICH_PERIOD} (?P<unit>{LONG_UNIT})|the (?P<plural>days|weeks|months|years)",
    before="for|over|in|during|within|throughout|x",
)
def stretch_of_one_unit(hit: Hit) -> Meaning | None:
    unit = hit["unit"] or hit["plural"]
    if unit in ("day", "night") and hit.follows("during|throughout|in|for") and _side_of_now(hit.text) >= 0:
        return None
    is_vague = unit.endswith("s")
    return Meaning(
        one_unit(unit).times(3 if is_vague else 1), "APPROX" if is_vague else "NA", side_of_now=_side_of_now(hit.text)
    )


@rules.add("coughing for [weeks]", r"(?:hours|days|weeks|months|years|decades)")
def bare_plural(hit: Hit) -> Meaning | None:
    return Meaning(one_unit(hit.text).times(3), "APPROX") if hit.follows("for|x|within|over|recent") else None


@rules.add(
    "a stroke [years ago]",
    r"(?:some )?(?P<unit>minutes|hours|days|weeks|months|years|decades) (?P<side>ago|later|earlier)",
)
def bare_plural_offset(hit: Hit) -> Meaning:
    several = one_unit(hit["unit"]).times(3 if hit["side"] == "later" else -3)
    return Meaning(When(reference=Reference.NOW if hit["side"] == "ago" else Reference.THEN, offset=several), "APPROX")
