"""Days counted from an operation, an admission, a birth or the start of a treatment."""

from clintime.dates.grammar.forms import Meaning, Reference, When
from clintime.dates.grammar.numbers import ENDS_A_RANGE, ORDINAL, WHOLE, read_whole
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import (
    BEFORE,
    MEASURE,
    MONTH,
    OTHER_EVENT,
    UNIT,
    one_unit,
    part_mod,
    reference_of,
)
from clintime.document.patterns import compiled
from clintime.time.amount import Amount, Unit

rules = Rules()

_NUMBERED = rf"~(?:#|no\.?|number|-|\+)?~(?P<number>{WHOLE})(?![.:]\d)"
_POST = (
    r"(?:post~-?~(?:(?<=-)[a-z]{3,20}(?=\sday)|op(?:erative(?:ly)?)?\.?|surgical|surgery|procedur(?:e|al)|partum"
    r"|natal|transplant|coiling"
    r"|exchange|cath"
    r"|delivery|debridement|[a-z]{2,16}(?:tomy|plasty))|p\.o\.)"
)
_POSTOPERATIVE_DAY = rf"(?:{_POST}~-?(?:days?|date)(?:~\(pod\))?|p\.?o\.?d\.?s?|ppd)"
_HOSPITAL_DAY = r"(?:(?:hospital|hosp\.?|inpatient|admission) days?(?:~\(hd\))?|ho?d)"
_DAY_OF_LIFE = r"(?:days?(?:-| )of(?:-| )life|dol|life day)"
_WHICH_OPERATION = rf"(?:\(?(?:from|after|following|s/p|of|for) (?P<cue>{OTHER_EVENT}))?"
_NOT_A_COUNT = rf"(?!l [a-z]|day)(?:{MEASURE}|{UNIT}|times|x~[/a])(?!/)"
_LAST_WEEK = 19
"""A later "week 24" is most likely of a pregnancy."""
_NTH = rf"(?:(?:the|his|her|their|its) )?(?P<number>{ORDINAL})"


def _counted(hit: Hit, reference: Reference, cue: str = "") -> When | None:
    if hit.precedes(_NOT_A_COUNT) and hit.text.endswith(hit["number"]):
        return None
    days = Amount(read_whole(hit["number"]), Unit.DAY)
    return When(reference=reference, offset=days, ordinal=reference is not Reference.OPERATION, cue=cue)


def _after_operation(hit: Hit, words: str) -> When | None:
    is_delivery = any(word in words for word in ("partum", "natal", "ppd", "delivery"))
    named = compiled(r"post-(?!op|proc|surg)([a-z]+)").search(words)
    if named and named[1] in ("admission", "discharge"):
        when = _counted(hit, Reference.OPERATION)
        return when and When(reference=reference_of(named[1]), offset=when.offset)
    return _counted(hit, Reference.OPERATION, "delivery" if is_delivery else named[1] if named else hit["cue"])


@rules.add("on [POD#2]", _POSTOPERATIVE_DAY + _NUMBERED, after=_WHICH_OPERATION)
def postoperative_day(hit: Hit) -> When | None:
    is_tobacco = hit.text.startswith("ppd") and hit.follows(r"\d|half")
    if hit.precedes(r"/\d\d?(?![\d/])") and not hit["cue"]:
        # "POD 7/3" counts from two operations, the first one first.
        return _counted(hit, Reference.OPERATION, "first operation")
    return None if is_tobacco else _after_operation(hit, hit.text)


@rules.add(
    "on [the second postoperative day]",
    rf"{_NTH} (?:{_POST}~(?P<part>day|morning|evening|night)|pod|day {_POST})",
    after=_WHICH_OPERATION,
)
def nth_postoperative_day(hit: Hit) -> Meaning | None:
    when = _after_operation(hit, hit.text)
    if when and hit["part"] == "night" and when.offset:
        # The first night is that of the operation itself.
        when = When(reference=when.reference, offset=Amount(when.offset.number - 1, Unit.DAY), cue=when.cue)
    return Meaning(when, part_mod(hit["part"])) if when else None


@rules.add("on [hospital day three]", _HOSPITAL_DAY + _NUMBERED)
def hospital_day(hit: Hit) -> When | None:
    return _counted(hit, Reference.ADMISSION)


@rules.add(
    "on [the third hospital day]", rf"{_NTH} (?:hospital|inpatient|hospitali[sz]ation) (?P<part>day|night|morning)"
)
def nth_hospital_day(hit: Hit) -> Meaning | None:
    when = _counted(hit, Reference.ADMISSION)
    return Meaning(when, part_mod(hit["part"])) if when else None


@rules.add(
    "walked on [her last hospital day]",
    r"(?:the|his|her|their) (?:last|final) (?:(?:hospital|inpatient) day|day(?= (?:in (?:the )?hospital|on the ward)))",
)
def last_hospital_day(hit: Hit) -> When | None:
    return When(reference=Reference.DISCHARGE, offset=Amount(0, Unit.DAY))


@rules.add("woke on [ICU day 3]", rf"(?P<cue>[mscnp]?icu|vent(?:ilator)?) day{_NUMBERED}")
def day_in_a_unit(hit: Hit) -> When | None:
    return _counted(hit, Reference.EVENT, hit["cue"])


@rules.add("woke on [the 12th ICU day]", rf"{_NTH} (?P<cue>[mscnp]?icu|vent(?:ilator)?|treatment|illness) day")
def nth_day_in_a_unit(hit: Hit) -> When | None:
    return _counted(hit, Reference.EVENT, hit["cue"])


@rules.add("home after [ten postoperative days]", rf"(?P<number>{WHOLE}) {_POST} days", before="after")
def so_many_postoperative_days(hit: Hit) -> When | None:
    return _after_operation(hit, hit.text)


@rules.add("on [day of life 5]", _DAY_OF_LIFE + _NUMBERED)
def day_of_life(hit: Hit) -> When | None:
    return _counted(hit, Reference.BIRTH)


_NTH_DAY = rf"{_NTH} (?P<part>days?|night|morning|evening)"
_OF_WHAT = (
    rf"(?:(?P<own>{_POST}|post~-?~operation|of (?:extra-?~uterine )?life|of age)"
    rf"|(?P<link>of|after|following|post|s/p|from|since|in|{BEFORE})(?:-| )"
    rf"(?P<cue>{OTHER_EVENT}))?"
)


def _day_of_something(hit: Hit) -> Meaning | None:
    own, cue = hit["own"], hit["cue"]
    if own:
        when = _counted(hit, Reference.BIRTH) if own.startswith("of") else _after_operation(hit, own)
    elif cue.startswith(("hosp", "the hosp")):
        when = _counted(hit, Reference.ADMISSION)
    elif hit["link"] in ("", "in"):
        when = _counted(hit, Reference.ADMISSION, "day")
    elif hit["link"] == "of":
        reference = reference_of(cue)
        when = _counted(hit, Reference.EVENT if reference is Reference.THEN else reference, cue)
    else:
        days = read_whole(hit["number"]) * (-1 if hit["link"].startswith(("bef", "pr")) else 1)
        when = When(reference=reference_of(cue), offset=Amount(days, Unit.DAY), cue=cue)
    return Meaning(when, part_mod(hit["part"])) if when else None


@rules.add("intubated on [day 4] of admission", rf"days?{_NUMBERED}(?:/\d\d?(?![\d/]))?", after=_OF_WHAT)
def numbered_day(hit: Hit) -> Meaning | None:
    if "+" in hit.text or " -" in hit.text:
        return None
    is_a_rate = hit.follows(r"a|per|each|every|/|q\.?|\d+~-?|(?:next|same|that|following|previous)")
    return (
        None
        if is_a_rate or (hit.text.startswith("days") and not hit.follows("on|from|between"))
        else _day_of_something(hit)
    )


@rules.add("engrafted on [D+12]", r"d(?:ay)?~(?P<sign>\+|(?<=\s)-|(?<=d)-)(?P<number>\d\d?\d?)(?![\d.]\d)")
def transplant_day(hit: Hit) -> When | None:
    days = int(hit["number"]) * (1 if hit["sign"] == "+" else -1)
    is_a_vitamin = hit.follows("vitamin|vit|anti-?") or hit.precedes(MEASURE)
    return (
        None if is_a_vitamin else When(reference=Reference.OPERATION, offset=Amount(days, Unit.DAY), cue="transplant")
    )


@rules.add("drain out on [D3]", r"d(?P<number>\d\d?)(?![\d.+/]\d)", after=_OF_WHAT)
def clipped_day(hit: Hit) -> Meaning | None:
    # D3 is also a vitamin, D1 an artery, D2 a part of the duodenum and D5 a drip.
    is_another_d = hit.follows(
        r"vit(?:amin)?\.?|[a-z]*cal[a-z]*|fultium|[a-z]+-|the|of|in|and|,|to|with"
    ) or hit.precedes(rf"{MEASURE}|\d|ns|w|lr|1/2|lymph[a-z]*|gastrectomy|dissection|ulcer|stenosis")
    is_a_day = hit["own"] or (
        not is_another_d
        and (hit.style.is_british or (hit.follows("on|by|since|until|at") and hit["number"] not in ("5", "10", "50")))
    )
    return _day_of_something(hit) if is_a_day and hit.as_written[0] == "D" else None


@rules.add("on [the 5th day] of admission", _NTH_DAY, after=_OF_WHAT)
def nth_day(hit: Hit) -> Meaning | None:
    is_a_period = compiled(r"(?:her |the )?last (?:normal )?(?:menstrual )?(?:period|menses)").match(hit["cue"])
    return None if hit.follows("every|each") or is_a_period else _day_of_something(hit)


@rules.add(
    "on [the 5th] and 8th days", _NTH, after=rf"(?:and|to|or) (?:the )?{ORDINAL} (?P<kind>{_POST}~|hospital )?days?"
)
def first_of_two_days(hit: Hit) -> When | None:
    return _counted(hit, Reference.OPERATION if hit["kind"].startswith("p") else Reference.ADMISSION)


@rules.add(
    "febrile on POD 2 and [3]",
    rf"{ENDS_A_RANGE}(?P<number>{WHOLE})(?![.:/]\d)",
    before=(
        rf"(?:(?P<post>{_POSTOPERATIVE_DAY})|(?P<life>{_DAY_OF_LIFE})|{_HOSPITAL_DAY}|days|on day)~#?~"
        rf"(?P<first>{WHOLE})~(?:,~\d\d?~,?~)?(?:-|to|through|and|or|&)~#?"
    ),
)
def second_of_two_days(hit: Hit) -> When | None:
    if not 0 < read_whole(hit["number"]) - read_whole(hit["first"]) <= 14:
        return None
    return _counted(
        hit, Reference.OPERATION if hit["post"] else Reference.BIRTH if hit["life"] else Reference.ADMISSION
    )


@rules.add(
    "walking by [week 3]", r"week (?P<number>\d\d?)(?![.:/-]\d)", before="at|by|in|on|during|until", after=_OF_WHAT
)
def numbered_week(hit: Hit) -> Meaning | None:
    number, cue = int(hit["number"]), hit["cue"]
    if not 1 <= number <= _LAST_WEEK or compiled("gestation|pregnan").search(cue) or hit.precedes(f"{MEASURE}|{UNIT}"):
        return None
    reference = (
        Reference.BIRTH
        if hit["own"].startswith("of")
        else Reference.OPERATION
        if hit["own"]
        else reference_of(cue or "admission")
    )
    return Meaning(When(reference=reference, offset=Amount(number, Unit.WEEK), cue=cue), "APPROX", may_be_duration=True)


@rules.add(
    "in [the third week]",
    rf"{_NTH} (?:hospital |{_POST} )?(?P<unit>hour|week|month)",
    after=rf"(?!~(?:of )?(?:(?:the|her) )?(?:gestation|pregnancy|amenorrh?o?ea))"
    rf"(?:(?P<own>{_POST}|post~-?~operation)|(?P<link>of|after|following) (?P<cue>{OTHER_EVENT}))?",
)
def nth_period(hit: Hit) -> Meaning | None:
    number, unit, cue = read_whole(hit["number"]), one_unit(hit["unit"]), hit["cue"]
    is_postoperative = "post" in hit.text + hit["own"]
    # "The second week of March" names a part of a month, and a bare "third month" is often of a pregnancy.
    is_unclear = not is_postoperative and not cue and (number > _LAST_WEEK or unit.unit is Unit.HOUR)
    if hit.follows("every|each") or is_unclear or compiled(MONTH).match(cue):
        return None
    # "At the third month" and "by the end of the second week" are when so much time has passed.
    is_complete = hit.follows("at|after|end of") or hit["link"] in ("after", "following")
    if number == 1 and not is_complete:
        return Meaning(unit)
    reference = Reference.OPERATION if is_postoperative else reference_of(cue or "admission")
    when = When(reference=reference, offset=unit.times(number - (not is_complete)), cue=cue)
    return Meaning(when, "APPROX", may_be_duration=reference is Reference.EVENT)
