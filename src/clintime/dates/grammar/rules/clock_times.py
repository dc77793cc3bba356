"""Times of day."""

from clintime.dates.grammar.forms import Reading, When
from clintime.dates.grammar.numbers import WORD, read_whole
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import ABOUT, MEASURE, MONTH, SHORT_WEEKDAY, WEEKDAY
from clintime.document.folding import BREAK
from clintime.time.minutes import DAY, HOUR, NOON

rules = Rules()

_ABOUT = rf"(?P<about>{ABOUT}~)?"
_HOUR = rf"(?<!\d[.:/])(?P<hour>\d\d?|{WORD})"
_HALF_OF_DAY = r"(?P<half>[ap]\.~m\.?|[ap]m(?![a-z])|in the (?:morning|afternoon|evening)|at night|noon|midnight)"
_HOUR_WORD = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_AT = r"at|@|by|until|till|from|since|after|before|between|time~:?"
_AFTER_A_DAY = (
    rf"(?:\d[/.-]\d{{1,4}}|-\d\d|{MONTH}(?: \d{{4}})?|{WEEKDAY}|{SHORT_WEEKDAY}|today|yesterday"
    r"|(?:pod|hd|dol)~#?~\d+)~,?"
)
_BEFORE_A_DAY = r"(?:on|that|this|last|the (?:next|same|following)|next|yesterday|today|tonight)"
_A_QUANTITY = (
    r"was|is|of|to|[<>=+-]|ebl|qbl|uop|output|net|bw|wt|dose|plts?|platelets|ast|alt|cpk|trop|[a-z]*bnp|ldl"
    r"|tg|glucose|d-dimer"
    r"|(?!done)[a-z]+(?:in|ine|ol|ide|an|am|ate|one|ra)"
)
_ON_THE_BODY = r"position|location|radius|axis|(?:in|of|on) the (?:left|right|breast|anus|cervix)|,?~\d+~cm"


def _clock(hit: Hit, shift: int = 0) -> Reading | None:
    hour, minute, half = read_whole(hit["hour"]), int(hit["minute"] or 0), hit["half"]
    if hour > 24 or (hour == 24 and minute):
        return None
    clock = hour * HOUR + minute
    if half and hour <= 12:
        is_morning = (
            half.startswith(("a.", "am", "midnight")) or "morning" in half or (half == "at night" and hour % 12 < 5)
        )
        clock = clock % NOON + (0 if is_morning else NOON)
    return Reading(When(clock=min(max(clock + shift, 0), DAY - 1)), "APPROX" if hit["about"] else "NA")


@rules.add(
    "arrest called at [9:35 PM]",
    rf"{_ABOUT}{_HOUR}(?:~[:.]~(?P<minute>[0-5]\d)(?::\d\d)?)?(?:~o'~clock)?~{_HALF_OF_DAY}",
)
def twelve_hour_clock(hit: Hit) -> Reading | None:
    # "Take 2 in the morning" and "one AM dose" count tablets.
    is_a_count = (
        not hit["minute"] and "clock" not in hit.text and (hit["half"][:3] in ("in ", "at ") or hit["hour"].isalpha())
    )
    if (is_a_count and not (hit["about"] or hit.follows(_AT))) or hit.follows("day|pod|hd|dol|#"):
        return None
    return _clock(hit)


@rules.add(
    "extubated [14:30]",
    rf"{_ABOUT}(?<!\d[.:/])(?P<hour>\d\d?)(?::| : )(?P<minute>[0-5]\d)(?::\d\d)?(?![\d:]\d|\d)"
    r"(?:~(?:hours|hrs?|h)(?![a-z]))?",
)
def twenty_four_hour_clock(hit: Hit) -> Reading | None:
    is_a_ratio = hit.follows(
        r"(?:tit(?:er|re)s?|ratio|dilution|ana|rpr|vdrl|i:e|humalog|novolog|lispro|icr)(?: [a-z]+){0,2}~[:(]?"
    ) or hit.precedes(r"dilution|tit(?:er|re)|ratio|(?<=\d)\.\d(?![\d.)])")
    return None if is_a_ratio else _clock(hit)


@rules.add(
    "given at [0600]",
    rf"{_ABOUT}(?<!\d[.,:/])(?P<hour>[01]\d|2[0-4]|\d(?=\.))(?P<dot>\.)?(?P<minute>[0-5]\d)(?![.,/]?\d)"
    r"(?P<unit>~(?:hours|hrs?|h)(?![a-z]))?",
)
def military_clock(hit: Hit) -> Reading | None:
    digits = hit["hour"] + hit["minute"]
    is_a_level = hit.follows(
        r"(?:peak(?:ed|ing)?|stable|elevated|high|low|rose|fell|increased|decreased|weigh(?:ed|t|ing)|level|count"
        r"|ferritin|bnp|ck|ldh|lipase|wbc"
        r"|hcg|anc|troponin|drained|totall?ed|measured|reached)(?: (?:at|from|by))?|#|no\.?|ext\.?|room|mrn:?|\d-"
    )
    if len(digits) == 3 and not hit.style.is_british:
        return None
    is_in_a_row_of_results = hit["dot"] and hit.follows(r"(?<![\d.])\d+\.\d+") and not hit["unit"]
    if is_a_level or is_in_a_row_of_results or hit.precedes(rf"{MEASURE}|/[a-z\d]|-\d{{4}}-"):
        return None
    is_a_year = digits[:2] in ("19", "20") and not hit["unit"]
    is_cued = (
        hit["unit"]
        or hit.follows(rf"at|@|time~:?|{_AFTER_A_DAY}")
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


@rules.add("woke at [3 o'clock]", rf"{_ABOUT}{_HOUR}~o~'~clock")
def on_the_hour(hit: Hit) -> Reading | None:
    return (
        None
        if hit.precedes(_ON_THE_BODY)
        or hit.follows(r"(?:mass|lesion|tear|fissure|breast|nodule|lump)(?: [a-z]+){0,3}|the")
        else _clock(hit)
    )


@rules.add(
    "checked in at [five forty-five]",
    rf"{_ABOUT}(?P<hour>{_HOUR_WORD}) (?P<spoken>fifteen|twenty|thirty|forty(?:-| )five|forty|fifty)"
    rf"(?:~{_HALF_OF_DAY})?",
    before="at|by|until",
)
def spoken_clock(hit: Hit) -> Reading | None:
    is_a_measure = hit["hour"] in ("one", "two") and not hit["half"]
    return (
        None if is_a_measure or hit.precedes(f"{MEASURE}|over|milligrams") else _clock(hit, read_whole(hit["spoken"]))
    )


@rules.add(
    "at [half past two]", rf"{_ABOUT}(?:a )?(?P<share>half past|quarter past|quarter to) {_HOUR}(?:~{_HALF_OF_DAY})?"
)
def past_the_hour(hit: Hit) -> Reading | None:
    return _clock(hit, 30 if "half" in hit["share"] else 15 if "past" in hit["share"] else -15)


@rules.add(
    "from [2] to 4 p.m.",
    rf"{_ABOUT}{_HOUR}(?::(?P<minute>[0-5]\d))?",
    after=r"(?:-|to|and|or)~(?P<last>\d\d?)(?::\d\d)?~(?P<half>[ap]\.m\.?|[ap]m)",
)
def clock_range_start(hit: Hit) -> Reading | None:
    return _clock(hit) if read_whole(hit["hour"]) % 12 < int(hit["last"]) % 12 and hit.follows(_AT) else None


@rules.add("by [noon]", rf"{_ABOUT}(?:noon(?:time)?|mid-?day|midnight)")
def noon_or_midnight(hit: Hit) -> Reading:
    # The midnight of a day being narrated is its end.
    return Reading(When(clock=DAY - 1 if "night" in hit.text else NOON), "APPROX" if hit["about"] else "NA")
