"""How often. As in i2b2, the value is the period between repeats: twice daily is RPT12H."""

import re

from clintime.dates.grammar.forms import Frequency, Meaning
from clintime.dates.grammar.numbers import ORDINAL, QUANTITY, RANGE_WORD, WHOLE, read_quantity, read_whole
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import DOSE, MEASURE, PART_OF_DAY, SHORT_WEEKDAY, UNIT, WEEKDAY, one_unit
from clintime.time.amount import Amount, Unit

rules = Rules()

_DAY, _WEEK = Amount(1, Unit.DAY), Amount(1, Unit.WEEK)
_ADVERBS = {
    "hourly": Amount(1, Unit.HOUR),
    "daily": _DAY,
    "nightly": _DAY,
    "weekly": _WEEK,
    "biweekly": _WEEK.times(2),
    "fortnightly": _WEEK.times(2),
    "monthly": Amount(1, Unit.MONTH),
    "quarterly": Amount(3, Unit.MONTH),
    "biannual": Amount(6, Unit.MONTH),
    "biannually": Amount(6, Unit.MONTH),
    "yearly": Amount(1, Unit.YEAR),
    "annual": Amount(1, Unit.YEAR),
    "annually": Amount(1, Unit.YEAR),
}
_ADVERB = "|".join(sorted(_ADVERBS, key=lambda word: -len(word)))
_DOSES_A_DAY = {
    "qd": 1,
    "od": 1,
    "qam": 1,
    "qpm": 1,
    "qhs": 1,
    "hs": 1,
    "bid": 2,
    "bd": 2,
    "tid": 3,
    "tds": 3,
    "qac": 3,
    "qid": 4,
    "qds": 4,
    "qod": 0.5,
}
_LATIN = "|".join(r"(?:\.~)?".join(letters) for letters in sorted(_DOSES_A_DAY, key=lambda word: -len(word)))
_AS_NEEDED = r"(?:p\.?r\.?n(?:(?<=\.n)\.)?|as (?:needed|required|necessary)|when (?:required|needed))"
_TIMES = rf"(?P<times>(?:once|twice|thrice)(?:{RANGE_WORD}(?:twice|three times))?|{QUANTITY}(?:~-~|~)(?:times?|x))"
_DAYS_OF_WEEK = rf"(?:{WEEKDAY}s?|{SHORT_WEEKDAY})"


def _divided(period: Amount, times: float) -> Amount:
    if times > 1 and period.unit is Unit.DAY:
        period = Amount(period.number * 24, Unit.HOUR)
    return period.times(1 / times)


def _every(period: Amount, vague: bool = False) -> Meaning:
    return Meaning(Frequency(period), "APPROX" if vague else "NA")


@rules.add("metoprolol 25 mg [b.i.d.]", rf"(?:{_LATIN})(?![a-z])(?:(?<=\.[a-z])\.)?")
def latin_abbreviation(hit: Hit) -> Meaning | None:
    letters = re.sub("[^a-z]", "", hit.text)
    # OD is also an overdose and the right eye, BD a base deficit, and HS heart sounds.
    is_ambiguous = letters in ("od", "bd", "hs") and hit.text != "h.s."
    ends_an_order = letters == "bd" and hit.follows("[a-z]{5,}") and hit.precedes(r"[¶\n]|$|for \d|x~\d")
    if (
        is_ambiguous
        and not ends_an_order
        and not (
            hit.follows(rf"{DOSE}|\d|micrograms|po|at|to|q") or (hit.style.is_british and hit.as_written.islower())
        )
    ):
        return None
    return _every(_divided(_DAY, _DOSES_A_DAY[letters]))


@rules.add(
    "[three times a day]",
    rf"{_TIMES}(?:(?:~(?:an?|per|each|every|in an?) |~/~|-a-)(?P<unit>{UNIT})|(?:-|~)(?P<adverb>{_ADVERB}))",
)
def times_per_unit(hit: Hit) -> Meaning | None:
    times, vague = read_quantity(hit["times"])
    return _every(_divided(_ADVERBS.get(hit["adverb"]) or one_unit(hit["unit"]), times), vague) if times else None


@rules.add(
    "morphine [q4-6h]",
    rf"(?:once )?(?:q\.?~|every |each )(?:(?P<other>other|alternate|{ORDINAL}) |(?P<quantity>{QUANTITY})(?:~-~|~))?"
    rf"(?P<unit>hourly|{UNIT})(?![a-z])(?:(?<=\dh)\.|(?<=\sh)\.)?",
)
def every_so_often(hit: Hit) -> Meaning:
    number, vague = (
        (2, False) if hit["other"] in ("other", "alternate") else read_quantity(hit["other"] or hit["quantity"])
    )
    return _every(one_unit(hit["unit"]).times(number), vague)


@rules.add("neuro checks [q2]", r"q\.?(?P<hours>1|2|3|4|6|8|12|24)(?!\.?\d)")
def every_few_hours(hit: Hit) -> Meaning | None:
    return None if hit.precedes(r"(?:of )?\d{4}") else _every(Amount(int(hit["hours"]), Unit.HOUR))


@rules.add("drops [4-hourly]", rf"(?P<quantity>{QUANTITY})(?:~-~|~)(?P<adverb>hourly|hrly|weekly|monthly|yearly)")
def so_many_hourly(hit: Hit) -> Meaning | None:
    number, vague = read_quantity(hit["quantity"])
    return _every(one_unit(hit["adverb"]).times(number), vague) if number <= 12 else None


@rules.add("aspirin [daily]", rf"(?:q\.?~)?(?P<adverb>{_ADVERB})(?: basis)?")
def adverb(hit: Hit) -> Meaning | None:
    return None if hit.precedes("living|li[fv]es?|activities|(?:progress )?note") else _every(_ADVERBS[hit["adverb"]])


@rules.add(
    "trazodone [at bedtime]",
    rf"(?:every|each|q\.?)~(?:{PART_OF_DAY}|noon|bedtime)|everyday(?! (?:activit|li[fv]|task))"
    r"|(?:at |before )?bed~time|at night|nocte|mane"
    r"|most (?:nights|days|mornings)",
)
def once_a_day(hit: Hit) -> Meaning:
    return _every(_DAY)


@rules.add("furosemide 40 mg [in the morning]", rf"in the {PART_OF_DAY}", before=rf"(?:{DOSE}|daily|takes? \d)")
def dosed_at_a_time_of_day(hit: Hit) -> Meaning:
    return _every(_DAY)


@rules.add(
    "insulin [with meals]",
    r"(?:with|w/|before|after)~(?:each meal|meals)",
    before=rf"{DOSE}|insulin|lispro|aspart|scale|\d",
)
def with_meals(hit: Hit) -> Meaning:
    return _every(_divided(_DAY, 3))


@rules.add("steroids on [alternate days]", r"alternate (?:days|nights)")
def alternate_days(hit: Hit) -> Meaning:
    return _every(_DAY.times(2))


@rules.add(
    "dialysis [every Tuesday, Thursday and Saturday]",
    rf"(?:every |each )?{_DAYS_OF_WEEK}(?:(?:~[,/-]~(?:and )?| and ){_DAYS_OF_WEEK}(?![a-z])){{0,6}}|m/?w/?f"
    r"|t/?th?/?sa?",
)
def days_of_the_week(hit: Hit) -> Meaning | None:
    days = len(re.findall(_DAYS_OF_WEEK, hit.text))
    if not days:
        return _every(_divided(_WEEK, 3)) if hit.text[0] == "m" or hit.follows("hd|dialysis|on") else None
    repeats = days > 2 or hit.text.startswith(("every", "each")) or "days" in hit.text
    return _every(_divided(_WEEK, days)) if repeats else None


@rules.add("off it on [the weekends]", r"(?:the )?weekends|(?:every|each) (?P<other>other )?weekend")
def at_weekends(hit: Hit) -> Meaning:
    return _every(_WEEK.times(2 if hit["other"] else 1))


@rules.add(
    "prednisone 1 mg/kg/[day]",
    r"(?P<unit>day|d|week|wk)(?!-|~\d)|(?P<hours>6|8|12|24)~(?:h|hrs?|hours?)",
    before=r"(?:\d~|/~)(?:mg|mcg|µg|ug|g|kg|m~2|m²|iu|units)~(?:/|per)",
)
def dose_per_unit(hit: Hit) -> Meaning:
    return _every(Amount(int(hit["hours"]), Unit.HOUR) if hit["hours"] else one_unit(hit["unit"]))


@rules.add(
    "cefazolin 2 g x [3/day]",
    r"(?P<times>[1-6])(?:~/~| per | a )(?P<unit>day|d|week)|(?P<times_a_day>[2-6]) divided doses",
    before=rf"{DOSE}|[x*]|in",
)
def doses_per_unit(hit: Hit) -> Meaning:
    return _every(_divided(one_unit(hit["unit"] or "day"), int(hit["times"] or hit["times_a_day"])))


@rules.add("two packs [per day]", r"(?:per |an? )(?P<unit>day|night|week|wk|month|year)|per (?P<hours>24) hours?")
def rate(hit: Hit) -> Meaning | None:
    if hit["hours"]:
        return _every(Amount(24, Unit.HOUR))
    if hit.text.startswith("a"):
        is_a_rate = hit.follows(rf"(?:{WHOLE}|half a|few)~(?:-?~[a-z]+(?: of [a-z]+)?)?") and not hit.follows(
            "for|in|of|about|after|within|over|and|to|than|with|least|had|has"
        )
        if not is_a_rate or hit.precedes("ago|later|before|after|prior|earlier"):
            return None
    return _every(one_unit(hit["unit"]))


@rules.add("oxycodone [as needed]", _AS_NEEDED)
def as_needed(hit: Hit) -> Frequency:
    return Frequency()


@rules.add("vomited [twice]", r"twice|thrice|several times|(?:a )?(?:few|couple of) times")
def repeats_in_words(hit: Hit) -> Meaning | None:
    times, vague = read_quantity(hit.text)
    is_a_factor = hit.precedes(r"the|as|that|its|his|her|normal|more|higher|greater|upper")
    return None if is_a_factor else Meaning(Frequency(count=int(times)), "APPROX" if vague else "NA")


@rules.add(
    "vomited [x3]",
    rf"(?:x~|times )(?P<count>{WHOLE})(?![./]\d)|(?P<times>{WHOLE}) (?:(?:more|total|separate) )?(?:times|occasions)",
)
def repeats(hit: Hit) -> Frequency | None:
    is_no_repeat = hit.follows(
        r"oriented|orientated|a~[&/]?~a?ox?|aao|ao|\d(?:~[cm]m)?|cabg|graft(?:ing|s)?|bypass|orientation was|correct"
        r"|extremities|signals|pulses|sounds|reflex|cms"
    ) or hit.precedes(
        rf"(?:(?:-|to)~\d+~)?-?(?:{UNIT}|{MEASURE}|x|more|cms|elevated|higher|control|normal|the|as|upper|/|\^)"
    )
    # A microscope's "x40" is no count.
    is_no_repeat = is_no_repeat or hit["count"] in ("40", "100", "200", "400")
    return None if is_no_repeat else Frequency(count=read_whole(hit["count"] or hit["times"]))
