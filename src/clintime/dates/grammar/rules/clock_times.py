"""Times of day."""

from clintime.dates.grammar.compounds import TIME_TAKEN, compound_of, is_a_clock_with_h
from clintime.dates.grammar.forms import Meaning, When
from clintime.dates.grammar.numbers import WORD, read_whole
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import A_DAY, ABOUT, HOUR_WORD, MEASURE
from clintime.document.folding import BREAK
from clintime.time.amount import Amount, Unit
from clintime.time.minutes import DAY, HOUR, NOON

rules = Rules()

_ABOUT = rf"(?P<about>{ABOUT}~)?"
_HOUR = rf"(?<!\d[.:/])(?P<hour>\d\d?|{WORD})"
_HALF_OF_DAY = r"(?P<half>[ap]\.~m\.?|[ap]m(?![a-z])|in the (?:morning|afternoon|evening)|at night|noon|midnight)"
_O_CLOCK = r"~o~'?~clock"
_AT = r"at|@|by|until|till|from|since|after|before|between|time~:?"
_BEFORE_A_DAY = r"(?:on|that|this|last|the (?:next|same|following)|next|yesterday|today|tonight)"
_A_QUANTITY = (
    r"was|is|of|to|[<>=+-]|ebl|qbl|uop|output|net|bw|wt|dose|plts?|platelets|ast|alt|cpk|trop|[a-z]*bnp|ldl"
    r"|tg|glucose|d-dimer"
    r"|(?!done)[a-z]+(?:in|ine|ol|ide|an|am|ate|one|ra)"
)
_ON_THE_BODY = r"position|location|radius|axis|(?:in|of|on) the (?:left|right|upper|lower|breast|anus|cervix)|,?~\d+~cm"


def _clock(hit: Hit, shift: int = 0) -> Meaning | None:
    hour, minute, half = read_whole(hit["hour"]), int(hit["minute"] or 0), hit["half"]
    if hour > 24 or (hour == 24 and minute):
        return None
    clock = hour * HOUR + minute
    if half and hour <= 12:
        is_morning = (
            half == "a"
            or half.startswith(("a.", "am", "midnight"))
            or "morning" in half
            or (half == "at night" and hour % 12 < 5)
        )
        clock = clock % NOON + (0 if is_morning else NOON)
    return Meaning(When(clock=min(max(clock + shift, 0), DAY - 1)), "APPROX" if hit["about"] else "NA")


@rules.add(
    "arrest called at [9:35 PM]",
    (
        rf"{_ABOUT}{_HOUR}(?:~[:.h]~(?P<minute>[0-5]\d)(?::\d\d)?)?(?:{_O_CLOCK})?~{_HALF_OF_DAY}",
        rf"{_ABOUT}(?<!\d[.:/])(?P<hour>1[0-2]|0?[1-9])(?P<minute>[0-5]\d)~(?P<half>[ap]\.m\.?|[ap]m)"
        r"(?! (?:labs?|dose))",
        rf"{_ABOUT}(?<!\d[.:/])(?P<hour>1[0-2]|0?[1-9])(?::(?P<minute>[0-5]\d))?(?P<half>[ap])(?![a-z\d/+-])",
    ),
)
def twelve_hour_clock(hit: Hit) -> Meaning | None:
    # "7p" is also an arm of a chromosome, "4a" a ward, and the 140 of "glucose 140 AM" a result.
    if len(hit["half"]) == 1 and not hit["minute"] and not hit.follows(rf"@|{A_DAY},? at"):
        return None
    if hit["hour"] + hit["minute"] in hit.text and hit["minute"] and not hit["about"]:
        return _clock(hit) if hit["hour"][0] == "0" or hit.follows(rf"{_AT}|{A_DAY}~,?") else None
    # "Take 2 in the morning" and "one AM dose" count tablets.
    is_a_count = (
        not hit["minute"] and "clock" not in hit.text and (hit["half"][:3] in ("in ", "at ") or hit["hour"].isalpha())
    )
    if (is_a_count and not (hit["about"] or hit.follows(_AT))) or hit.follows("day|pod|hd|dol|#"):
        return None
    return _clock(hit)


@rules.add(
    "tourniquet time [1:45]",
    r"(?P<hour>\d):(?P<minute>[0-5]\d)(?![\d:])(?:~(?:hours|hrs?|h)(?![a-z]))?",
    before=rf"{TIME_TAKEN}(?: (?:was|of))?~:?",
    after=r"(?!-|\s*(?:to|[ap]\.?m)\b)",
)
def length_written_as_a_clock(hit: Hit) -> Amount | None:
    return compound_of([Amount(int(hit["hour"]), Unit.HOUR), Amount(int(hit["minute"]), Unit.MINUTE)])


@rules.add(
    "extubated [14:30]",
    rf"{_ABOUT}(?:(?<!\d[.:/])|(?<=[a-z]\d{{4}}:))(?P<hour>\d\d?)(?::| : )(?P<minute>[0-5]\d)(?::\d\d)?(?![\d:]\d|\d)"
    r"(?:~(?:hours|hrs?|h)(?![a-z]))?",
)
def twenty_four_hour_clock(hit: Hit) -> Meaning | None:
    is_a_ratio = hit.follows(
        r"(?:tit(?:er|re)s?|ratio|dilution|ana|rpr|vdrl|ig[agm]|i:e|humalog|novolog|lispro|icr)"
        r"(?: [a-z]+){0,2}~[:(]?|[<>]"
    ) or hit.precedes(r"dilution|tit(?:er|re)|ratio|(?<=\d)\.\d(?![\d.)])")
    return None if is_a_ratio else _clock(hit)


@rules.add(
    "given at [0600]",
    rf"{_ABOUT}(?<!\d[.,:/])(?P<hour>[01]\d|2[0-4]|\d(?=\.))(?P<dot>\.)?(?P<minute>[0-5]\d)(?![.,/]?\d)"
    r"(?P<unit>~(?:hours|hrs?|h)(?![a-z]))?",
)
def military_clock(hit: Hit) -> Meaning | None:
    """Four digits may be a result, a dose or a year, so they are a time only where something beside them says so."""
    digits = hit["hour"] + hit["minute"]
    is_a_level = hit.follows(
        r"(?:peak(?:ed|ing)?|stable|elevated|high|low|rose|fell|increased|decreased|weigh(?:ed|t|ing)|level|count"
        r"|ferritin|bnp|ck|ldh|lipase|wbc"
        r"|[a-z]+(?:cytes|phils)|hcg|anc|troponin|drained|totall?ed|measured|reached)(?: (?:at|from|by))?"
        r"|\d:\d+-\d+,|#|no\.?|ext\.?|room|mrn:?|\d-"
    )
    if len(digits) == 3 and not hit.style.is_british:
        return None
    is_in_a_row_of_results = hit["dot"] and hit.follows(r"(?<![\d.])\d+\.\d+") and not hit["unit"]
    if is_a_level or is_in_a_row_of_results or hit.precedes(rf"{MEASURE}|/[a-z\d]|-\d{{4}}-"):
        return None
    is_a_year = digits[:2] in ("19", "20") and not hit["unit"]
    is_cued = (
        hit["unit"]
        or hit.follows(rf"at|@|time~:?|{A_DAY}~,?")
        or (not hit["dot"] and digits[0] == "0")
        or (
            not hit["dot"]
            and not is_a_year
            and hit.follows(rf"[{BREAK}\n]|triaged?|arrival")
            and hit.precedes("[a-z]{3,}|:")
        )
        or (
            hit.style.has_military_time
            and not hit["dot"]
            and not is_a_year
            and int(hit["minute"]) % 5 == 0
            and not hit.follows(_A_QUANTITY)
        )
        or (not is_a_year and hit.precedes(_BEFORE_A_DAY) and not hit.follows("was|of|to|is"))
        or (
            not is_a_year
            and not hit["dot"]
            and (hit.follows(r"by|until|till|since|[a-z]{3,}ed|given|off") or hit["about"])
        )
    )
    return _clock(hit) if is_cued else None


@rules.add(
    "extubated at [14h30]",
    rf"{_ABOUT}(?<!\d[.,:/])(?P<clock>(?P<hour>[01]?\d|2[0-3])~h(?:rs?)?(?:~(?P<minute>[0-5]\d)(?![.,/]?\d))?)(?:min)?",
)
def clock_with_h(hit: Hit) -> Meaning | None:
    if not hit["minute"]:
        # "At 6h" is more often six hours in.
        is_a_clock = (hit["hour"][0] == "0" and len(hit["hour"]) == 2) or hit.follows(rf"{A_DAY},?~(?:at|@)")
        return _clock(hit) if is_a_clock else None
    is_two_numbers = " " in hit["clock"] and (not hit.follows(_AT) or hit.precedes(rf"{MEASURE}|min(?:ute)?s?|m"))
    return _clock(hit) if is_a_clock_with_h(hit, hit["clock"]) and not is_two_numbers else None


@rules.add("woke at [3 o'clock]", rf"{_ABOUT}{_HOUR}{_O_CLOCK}")
def on_the_hour(hit: Hit) -> Meaning | None:
    return (
        None
        if hit.precedes(_ON_THE_BODY)
        or hit.follows(r"(?:mass|lesion|tear|fissure|breast|nodule|lump)(?: [a-z]+){0,3}|the")
        else _clock(hit)
    )


@rules.add(
    "checked in at [five forty-five]",
    rf"{_ABOUT}(?P<hour>{HOUR_WORD}) (?P<spoken>fifteen|twenty|thirty|forty(?:-| )five|forty|fifty)"
    rf"(?:~{_HALF_OF_DAY})?",
    before="at|by|until",
)
def spoken_clock(hit: Hit) -> Meaning | None:
    is_a_measure = hit["hour"] in ("one", "two") and not hit["half"]
    return (
        None if is_a_measure or hit.precedes(f"{MEASURE}|over|milligrams") else _clock(hit, read_whole(hit["spoken"]))
    )


@rules.add(
    "at [half past two]", rf"{_ABOUT}(?:a )?(?P<share>half past|quarter past|quarter to) {_HOUR}(?:~{_HALF_OF_DAY})?"
)
def past_the_hour(hit: Hit) -> Meaning | None:
    return _clock(hit, 30 if "half" in hit["share"] else 15 if "past" in hit["share"] else -15)


@rules.add(
    "at [ten past eight]",
    rf"{_ABOUT}(?P<minutes>twenty(?:-| )five|twenty|ten|five|5|10|20|25)(?: minutes)? (?P<side>past|to) {_HOUR}"
    rf"(?:{_O_CLOCK})?(?:~{_HALF_OF_DAY})?",
    before="at|by|until|since",
)
def minutes_from_the_hour(hit: Hit) -> Meaning | None:
    # "At 5 to 10 mg" and "at five to six weeks" are ranges.
    is_a_range = hit["side"] == "to" and (
        not (hit["minutes"][0].isalpha() and (hit["half"] or hit.precedes(_BEFORE_A_DAY)))
        or read_whole(hit["minutes"]) < read_whole(hit["hour"])
    )
    if is_a_range or not 1 <= read_whole(hit["hour"]) <= 12:
        return None
    return _clock(hit, read_whole(hit["minutes"]) * (1 if hit["side"] == "past" else -1))


@rules.add(
    "from [2] to 4 p.m.",
    rf"{_ABOUT}{_HOUR}(?::(?P<minute>[0-5]\d))?",
    after=r"(?:-|to|and|or)~(?P<last>\d\d?)(?::\d\d)?~(?P<half>[ap]\.m\.?|[ap]m)",
)
def clock_range_start(hit: Hit) -> Meaning | None:
    return _clock(hit) if read_whole(hit["hour"]) % 12 < int(hit["last"]) % 12 and hit.follows(_AT) else None


@rules.add("by [noon]", rf"{_ABOUT}(?:noon(?:time)?|mid-?day|midnight)")
def noon_or_midnight(hit: Hit) -> Meaning:
    # The midnight of a day being narrated is its end.
    return Meaning(When(clock=DAY - 1 if "night" in hit.text else NOON), "APPROX" if hit["about"] else "NA")
