"""An amount of time, which the words around it make a duration, a date or an age."""

from clintime.dates.grammar.forms import NotATime, Reading, Reference, When
from clintime.dates.grammar.numbers import QUANTITY, range_top, read_quantity
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import (
    ABOUT,
    AFTER,
    BEFORE,
    LONG_UNIT,
    OTHER_EVENT,
    REFERENCE,
    UNIT,
    one_unit,
    reference_of,
)
from clintime.document.patterns import TILDE
from clintime.time.amount import Amount, Unit

rules = Rules()

_MORE = r"at least|more than|greater than|longer than|>"
_LESS = r"less than|no more than|up to|almost|nearly|<"
_STRETCH = (
    r"(?:the )?(?:past|last|next|first|previous|preceding|prior|following|ensuing|subsequent|initial|final"
    r"|remaining|coming)"
)
AMOUNT = (
    rf"(?:(?P<about>{ABOUT})~|(?P<more>{_MORE})~|(?P<less>{_LESS})~)?"
    rf"(?:(?P<stretch>{_STRETCH}) |(?:another|an additional|a further) )?"
    rf"(?:(?<!\d[.,/:])(?P<quantity>{QUANTITY})(?:~\+| plus)?(?:~-~|~)"
    rf"(?:(?:more|additional|further|full|consecutive|completed|or more) )?(?P<unit>{UNIT})"
    r"|an? (?:(?:full|further|extra) )?(?P<single>minute|hour|day|week|wk|fortnight|month|year|yr|decade)"
    r"|(?<![\d/.])(?P<count>\d\d?(?:-\d\d?)?)/(?P<parts>7|12|52)(?![\d/]))"
    r"(?![a-z])(?P<half> and a half)?(?P<loose> or (?:so|two))?"
)
_SHORTHAND_UNITS = {"7": Unit.DAY, "52": Unit.WEEK, "12": Unit.MONTH}
_PREGNANCY = (
    r"gestation(?:al)?|pregnan(?:t|cy)|e?ga|pma|cga|iup|amenorrh?o?ea|g\d|gravida|primi[a-z]+|born|delivered"
    r"|preterm|premature|corrected|ex"
)


def _amount(hit: Hit) -> tuple[Amount, str] | None:
    """The amount and its modifier; None where the match is no amount of time after all."""
    if hit["parts"]:
        number, vague = read_quantity(hit["count"])
        is_clear = hit["parts"] == "52" or hit.precedes("history|hx|ago")
        is_cued = (
            not hit.text[0].isdigit()
            or hit.follows("for|in|x|after|within|over|at|a|every|complete")
            or hit.precedes("of|course|post[a-z-]*|later|prior|before|after|time")
        )
        if not (is_clear or (hit.style.is_british and is_cued)) or hit.follows("on|4at") or number > 40:
            return None
        amount = Amount(number, _SHORTHAND_UNITS[hit["parts"]])
    else:
        number, vague = read_quantity(hit["quantity"])
        unit = hit["unit"] or hit["single"]
        if len(unit) == 1 and (
            not hit["quantity"][-1].isdigit() or (hit.precedes(r"/[a-z]\b|\.o|-?echo|\d(?!d\b)") and unit != "w")
        ):
            return None
        if (
            hit.text.endswith(" w")
            or (hit.text == "a minute" and hit.precedes(r"[a-z]+(?:ary|ic|al|ous)|amount|focus|quantity|lesion"))
            or (unit == "w" and hit.precedes("/"))
            or (unit == "second" and hit.precedes("degree|look|opinion"))
        ):
            return None
        # In "Cr 1.4 day of discharge" the number is a result.
        if unit == "day" and number != 1 and "-" not in hit.text and hit.precedes(rf"of {REFERENCE}|\+~\d+"):
            return None
        amount = one_unit(unit).times(number + 0.5 * bool(hit["half"]))
        if amount.unit is Unit.HOUR and amount.number < 1:
            amount = Amount(amount.minutes, Unit.MINUTE)
    mod = (
        "MORE"
        if hit["more"]
        else "LESS"
        if hit["less"]
        else "APPROX"
        if vague or hit["about"] or hit["loose"]
        else "NA"
    )
    return amount, mod


def _offset(hit: Hit, reference: Reference, direction: int, cue: str = "", else_length: bool = False) -> Reading | None:
    found = _amount(hit)
    if not found or hit["stretch"] or (reference is not Reference.NOW and hit.follows("for|x|lasting")):
        return None
    amount, mod = found
    if mod == "NA" and hit["unit"].startswith("night"):
        mod = "END"
    top = range_top(hit["quantity"])
    longest = one_unit(hit["unit"]).times(top) if top else None
    when = When(reference=reference, offset=amount.times(direction), longest=longest, cue=cue)
    return Reading(when, mod, else_length=else_length)


@rules.add("jaundiced at [36 hours of life]", AMOUNT, after=r"(?P<own>of (?:life|age))")
def time_of_life(hit: Hit) -> Reading | None:
    found = _amount(hit)
    return (
        _offset(hit, Reference.BIRTH, 1, else_length=True)
        if found and found[0].minutes < Unit.MONTH.value * 3
        else None
    )


rules.block(
    "age",
    "a [56-year-old] man",
    AMOUNT,
    after=r"(?P<own>-?~old|of age|young|/?o\.?(?![a-z/])|-?~(?:fe)?male|(?:wo)?man)",
)
rules.block(
    "age_after_its_label",
    "at the age of [12 years]",
    AMOUNT,
    before=r"age[ds]?(?: of)?~[:(]?|(?:is|was) now",
    after=r"(?!\s*(?:post|after|out from|s/p|status post)\b)",
)
rules.block("figure_panel", "see Fig. [3D]", r"\d\d?[dh]", before=r"fig(?:ure)?s?\.?|table")
rules.block("schooling", "[40 years] of schooling", AMOUNT, after=r"of (?:education|school(?:ing)?|college)")


@rules.add("born at [34 weeks]", AMOUNT)
def gestational_age(hit: Hit) -> NotATime | None:
    found = _amount(hit)
    if not found:
        return None
    amount = found[0]
    if hit.precedes(
        r"'?~(?:of )?(?:gestation(?:al)?|pregnan(?:t|cy)|e?ga|pma|cga|iup|amenorrh?o?ea|corrected"
        r"|by (?:dates|lmp|ultrasound))"
    ):
        return NotATime()
    if amount.unit is Unit.DAY:
        return NotATime() if amount.number < 7 and hit.follows(r"[1-4]\d~(?:weeks|wks?|w)~(?:,|and|\+)?") else None
    if (
        amount.unit is not Unit.WEEK
        or hit["stretch"]
        or hit.follows("for|x|in|every")
        or hit.precedes("ago|later|after|prior|before|earlier|history|post[a-z-]*")
    ):
        return None
    is_pregnancy = hit.follows(rf"(?:{_PREGNANCY})[^.¶]{{0,50}}") or hit.precedes(
        r"(?:and|,|\+)?~\d~(?:days?|d)|infant|twins?|(?:fe)?male|scan|boy|girl"
    )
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
def ago(hit: Hit) -> Reading | None:
    return _offset(hit, Reference.NOW, -1)


@rules.add("fever [3 days PTA]", AMOUNT, after=r"(?P<own>pta|pre-?admission)")
def prior_to_admission(hit: Hit) -> Reading | None:
    return _offset(hit, Reference.ADMISSION, -1)


@rules.add(
    "seen [six weeks postoperatively]",
    AMOUNT,
    after=r"(?P<own>(?P<side>post|pre)~-?~(?P<cue>op(?:erative(?:ly)?)?|partum|natal(?:ly)?|discharge)|pp)",
)
def postoperatively(hit: Hit) -> Reading | None:
    reference = Reference.DISCHARGE if hit["cue"] == "discharge" else Reference.OPERATION
    cue = "" if hit["cue"].startswith(("op", "dis")) else "delivery"
    return _offset(hit, reference, -1 if hit["side"] == "pre" else 1, cue)


@rules.add(
    "and [two days after that]",
    AMOUNT,
    after=r"(?P<own>(?P<side>later|afterwards?|thereafter|earlier|previously|beforehand|prior(?! to)"
    r"|(?:after|before|prior to) (?:that (?:visit|appointment)|(?:that|this)(?: date| time)?)"
    r"(?! (?:admission|hosp|operation|surgery|visit|present))|(?:after|before|on)(?=~(?:[,.;)¶\d]|$|w/|was|showed))"
    r"|on(?= s?he\b)))",
)
def later_or_earlier(hit: Hit) -> Reading | None:
    return _offset(hit, Reference.THEN, -1 if hit["side"].startswith(("earl", "pr", "bef")) else 1)


@rules.add(
    "[two days] prior to admission",
    AMOUNT,
    after=rf"(?P<side>{BEFORE}|{AFTER}|ahead of|into|from|out from)(?:-| )(?P<cue>{OTHER_EVENT})",
)
def counted_from_an_event(hit: Hit) -> Reading | None:
    reference = reference_of(hit["cue"])
    is_loose = reference is Reference.EVENT or hit.follows("within")
    return _offset(hit, reference, -1 if hit["side"].startswith(("bef", "pr", "ahead")) else 1, hit["cue"], is_loose)


@rules.add(
    "follow up in [two weeks]",
    AMOUNT,
    before=rf"(?:in|within|f/u|follow-?~up|rtc|review)(?:~{TILDE}| the)?",
    after=r"(?:(?P<own>~'?s?'? time))?",
)
def from_now(hit: Hit) -> Reading | None:
    if hit.follows(r"(?:once|twice|times|x~\d) in"):
        return None
    # "In two days" may only measure how long something took; "in two days' time" never does.
    return _offset(hit, Reference.NOW, 1) if hit["own"] else _offset(hit, Reference.NOW, 1, "in", else_length=True)


@rules.add(
    "F/u plastics, ortho [2 wks].",
    AMOUNT,
    before=r"(?:clinic|f/u|follow-?~up|opd|opa|review|scan|pcp|ortho|cards|appt|visit|check)(?: [a-z]+)?",
    after=r"[.,;)¶]|$|with|w/|for",
)
def clipped_follow_up(hit: Hit) -> Reading | None:
    return (
        None
        if hit.follows("for|x|every|after|at|of|lasted")
        else _offset(hit, Reference.NOW, 1, "in", else_length=True)
    )


def _stretch(words: str) -> int:
    return -1 if "past" in words or "last" in words else 1 if "next" in words or "coming" in words else 0


@rules.add("antibiotics for [ten days]", AMOUNT)
def duration(hit: Hit) -> Reading | None:
    found = _amount(hit)
    has_lasted = not hit["stretch"] and hit.precedes(r"(?:history|hx) of")
    return found and Reading(*found, stretch=-1 if has_lasted else _stretch(hit["stretch"]))


@rules.add(
    "over [the past week]",
    rf"{_STRETCH} (?P<unit>{LONG_UNIT})|the (?P<plural>days|weeks|months|years)",
    before="for|over|in|during|within|throughout|x",
)
def stretch_of_one_unit(hit: Hit) -> Reading | None:
    unit = hit["unit"] or hit["plural"]
    if unit in ("day", "night") and hit.follows("during|throughout|in|for") and _stretch(hit.text) >= 0:
        return None
    is_vague = unit.endswith("s")
    return Reading(
        one_unit(unit).times(3 if is_vague else 1), "APPROX" if is_vague else "NA", stretch=_stretch(hit.text)
    )


@rules.add("coughing for [weeks]", r"(?:hours|days|weeks|months|years|decades)")
def bare_plural(hit: Hit) -> Reading | None:
    return Reading(one_unit(hit.text).times(3), "APPROX") if hit.follows("for|x|within|over|recent") else None


@rules.add("a stroke [years ago]", r"(?P<unit>hours|days|weeks|months|years|decades) (?P<side>ago|later|earlier)")
def bare_plural_offset(hit: Hit) -> Reading:
    several = one_unit(hit["unit"]).times(3 if hit["side"] == "later" else -3)
    return Reading(When(reference=Reference.NOW if hit["side"] == "ago" else Reference.THEN, offset=several), "APPROX")
