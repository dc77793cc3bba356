"""Dates in digits, and the scores, doses and identifiers that look like them."""

from dataclasses import replace

from clintime.dates.grammar.forms import Meaning, NotATime, When
from clintime.dates.grammar.numbers import ENDS_A_RANGE
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import FULL_YEAR, MEASURE, SHORT_WEEKDAY, UNIT, WEEKDAY
from clintime.document.folding import BREAK

rules = Rules()

NUMBER_START = r"(?<!\d[./,:])"
NUMBER_END = r"(?![./,]?\d)"
TRIPLE = rf"{NUMBER_START}(?P<a>\d\d?)~(?P<sep>[/.-])~(?P<b>\d\d?)~(?P=sep)~(?P<year>\d{{4}}|\d\d)(?![./]?\d)"
PAIR = rf"{NUMBER_START}(?P<a>\d\d?)~/~(?P<b>\d\d?)(?!~/~\d|\.?\d)"
DATE_CUE = (
    rf"on|since|from|until|till|thru|through|dated?|last dose|as of|starting|(?:{WEEKDAY}|{SHORT_WEEKDAY})~,?"
    r"|(?:morning|evening|night|afternoon|week) of"
)
_LABEL = (
    rf"(?:dated?|admission|admit(?:ted)?|adm|discharged?|disch|released|d/c|dc|do[abds]|birth|service)[\s:.{BREAK}]*"
)
NUMBER_LABEL = (
    r"(?:mrn?|chart|record~(?=[:#n])|account|acct|id|number|no|lot|phone|tel|fax|pager|ext|room|rm|bed|version|ref"
    r"|code)\.?~(?:no\.?)?~[:#]?~#?|#"
)
_SCORE_BEFORE = (
    r"(?:pain|strength|power|motor|grade[ds]?|murmur|scores?|scored|apgars?|gcs|mmse|moca|vision|acuity|pulses?"
    r"|reflexes|dtrs?"
    r"|bp|pressures?|rate[ds]?|rating|scale|ratio|nodes|cultures?|bipap|cpap|psv?|peep|settings|recall(?:ed|s)?"
    r"|cycle|dose|day|4at|ice|[lct]\d)"
    r"(?: (?:is|was|were|are|of|at|now|about|to|a|an|still|only|down|from|improved|score|level|controlled)){0,3}~[:=(]?"
    r"|\d~/~(?:5|6|10)~(?:to|-+>?|and|,)"
)
_SCORE_AFTER = (
    r"(?:(?:chest|abdominal|back|substernal|sharp|dull|crushing|severe|motor|muscle|blood|lymph|positive|holo"
    r"|systolic|diastolic|ejection)~){0,3}"
    r"(?:pain|cp|strength|power|murmur|sem|hsm|systolic|diastolic|holosystolic|bottles?|sets|cultures|nodes|cores"
    r"|pulses|reflexes|headache"
    r"|in (?:intensity|severity|all|both)|on (?:the|a) (?:pain )?scale|throughout|bilat(?:erally)?|ns|normal saline"
    r"|packs?|ppd|inch(?:es)?"
    r"|of (?:the|a|an)|way|objects|recall|items|words|assist|care|supervision)"
)
# By its top, what a scale measures.
_SCALES = {
    "5": r"strength|power|weakness|muscles?|(?:hand)?grip|extremit(?:y|ies)|limbs?",
    "6": r"murmur|systolic|diastolic",
    "10": r"severity|intensity|severe|acuity|eyes?",
}
_IS = "is|was|are|were|at|about|approximately|a|has|and"
# "L" and "day" also open the next phrase: "on 3/4 L hip repair", "3/4 day of discharge".
_UNITS_AFTER = rf"(?:-~\d+~)?(?!l [a-z]|day (?:of|\d)|[a-z]/)(?:{MEASURE}|{UNIT})"


def _month_and_day(first: int, second: int, hit: Hit, year: int | None = None) -> Meaning:
    """The note's order, unless only the other one makes a date."""
    month, day = (first, second) if hit.style.order == "mdy" else (second, first)
    if month > 12 >= day:
        month, day = day, month
    return Meaning(When(year, month, day), is_order_ambiguous=day <= 12 and day != month)


def _could_be_a_day(first: int, second: int) -> bool:
    return 1 <= min(first, second) <= 12 and max(first, second) <= 31


@rules.add(
    "seen [2019-12-28]",
    rf"{NUMBER_START}(?P<year>{FULL_YEAR})~(?P<sep>[/.-])~(?P<month>\d\d?)~(?P=sep)~(?P<day>\d\d?)"
    r"(?:t(?P<hour>[01]\d|2[0-3]):(?P<minute>[0-5]\d)(?::\d\d)?z?)?(?!\d|-(?:19|20)\d\d(?!-))",
)
def year_first(hit: Hit) -> When:
    clock = int(hit["hour"]) * 60 + int(hit["minute"]) if hit["hour"] else None
    return When(int(hit["year"]), int(hit["month"]), int(hit["day"]), clock=clock)


@rules.add("MRN: [12-04-77]", TRIPLE, before=NUMBER_LABEL)
def identifier(hit: Hit) -> NotATime | None:
    return None if hit["sep"] == "/" and not hit.follows(r"mrn~:?|#|no\.?|number") else NotATime()


@rules.add("on [12/28/2019]", (TRIPLE, rf"{NUMBER_START}(?P<a>\d\d?)/(?P<b>\d\d?)/\[\*\*(?P<year>\d{{4}})\*\*\]"))
def full_numeric_date(hit: Hit) -> Meaning | NotATime | None:
    first, second, year = int(hit["a"]), int(hit["b"]), int(hit["year"])
    if hit["sep"] == "." and len(hit.text.split()) > 1:
        return None
    if len(hit["year"]) == 4:
        return _month_and_day(first, second, hit, year) if 1850 <= year < 2300 else NotATime()
    is_series = hit.follows(rf"{_SCORE_BEFORE}|\d-") or hit.precedes(rf"{MEASURE}|-\d\d?(?![/.\d-])")
    if not _could_be_a_day(first, second) or (is_series and not hit.follows(rf"{DATE_CUE}|{_LABEL}|/\d+~-")):
        return NotATime()
    return _month_and_day(first, second, hit, year)


@rules.add(
    "operated on [4/14 2015]",
    rf"{NUMBER_START}(?P<a>\d\d?)(?P<sep>[/.-]|\x20)(?P<b>\d\d?)(?P<comma>[,.]| of)? "
    r"(?P<year>(?:19|20)\d\d)(?![./:-]?\d)",
)
def year_set_apart(hit: Hit) -> Meaning | None:
    """In a note that gives times such as 0830, "3/4 2015" is a quarter past eight."""
    first, second, year = int(hit["a"]), int(hit["b"]), int(hit["year"])
    is_a_clock = year % 100 < 60 and not hit["comma"] and (hit.style.has_military_time or not 2000 < year < 2030)
    is_a_clock = is_a_clock and not hit.precedes(r"(?:at|@)~\d\d?:?\d\d|\d\d?:\d\d")
    is_cued = hit.follows(rf"{DATE_CUE}|{_LABEL}") or (
        hit["sep"] == "/" and not _looks_like_a_score(first, second, hit)
    )
    is_a_new_sentence = hit["comma"] == "." and hit["sep"] != "."
    if is_a_clock or is_a_new_sentence or hit.precedes(rf"{MEASURE}|hours|hrs?|h") or not is_cued:
        return None
    return _month_and_day(first, second, hit, year) if _could_be_a_day(first, second) else None


@rules.add("Admission Date : [19970811]", r"(?<![\d.-])(?:\d{8}|\d{6})(?![.-]?\d)")
def digits_only(hit: Hit) -> Meaning | When | None:
    """Six or eight digits are a date only after a label, or at the very top of the note."""
    digits = hit.text
    is_cued = hit.follows(rf"{_LABEL}|on|since|until|(?:in|out|dis)~:")
    is_in_the_title = (
        len(digits) == 8 and digits[:2] in ("19", "20") and hit.start < 120 and not hit.follows(NUMBER_LABEL)
    )
    if hit.precedes(MEASURE) or not (is_cued or is_in_the_title):
        return None
    year_leads = When(int(digits[:-4]), int(digits[-4:-2]), int(digits[-2:]))
    leads_well = 1 <= int(digits[-4:-2]) <= 12 and 1 <= int(digits[-2:]) <= 31
    if len(digits) == 8 and leads_well and 1900 <= int(digits[:4]) < 2300:
        return year_leads
    first, second, year = int(digits[:2]), int(digits[2:4]), int(digits[4:])
    if _could_be_a_day(first, second) and (len(digits) == 6 or 1900 <= year < 2300):
        return _month_and_day(first, second, hit, year)
    return year_leads if len(digits) == 6 and leads_well else None


@rules.add(
    "last flare [8/2017]",
    rf"{NUMBER_START}(?P<month>1[0-2]|0?[1-9])(?:~/~|-)(?P<year>{FULL_YEAR})"
    rf"|(?P<first>{FULL_YEAR})[/-](?P<last>1[0-2]|0[1-9])(?![\d/-])",
)
def numeric_month(hit: Hit) -> When | None:
    if hit.precedes(MEASURE) or hit.follows(rf"{NUMBER_LABEL}|tit(?:er|re)(?: of)?"):
        return None
    return When(int(hit["year"] or hit["first"]), int(hit["month"] or hit["last"]))


rules.block("measurement", "give [1/2] tablet", PAIR, after=_UNITS_AFTER)


@rules.add("pain was [7/10]", PAIR)
def score(hit: Hit) -> NotATime | None:
    if hit.text == "2/2" and hit.precedes("[a-z]") and not hit.follows(DATE_CUE):
        return NotATime()  # "2/2" is shorthand for "secondary to".
    is_a_pain = hit["b"] == "10" and not hit["a"].startswith("0") and not hit.follows("on|since|until")
    if (
        is_a_pain
        and int(hit["a"]) <= 10
        and (hit.follows(r"(?:pain|ache|headache)\b[^.;]{0,30}") or hit.precedes("match"))
    ):
        return NotATime()
    if _is_on_a_scale(hit):
        return NotATime()
    if hit.follows(
        r"on|since|until|dated|last dose|(?:cultures?|labs|scan|film) (?:from|of)"
    ) or not _looks_like_a_score(int(hit["a"]), int(hit["b"]), hit):
        return None
    return NotATime() if hit.follows(_SCORE_BEFORE) or hit.precedes(_SCORE_AFTER) else None


def _is_on_a_scale(hit: Hit) -> bool:
    """As in "handgrip is about 4/5 on the left" and "a 2/6 vibratory murmur", where the cue stands further off."""
    if hit["a"].startswith("0") or int(hit["a"]) > int(hit["b"]) or hit.follows(rf"{DATE_CUE}|{_LABEL}|^|[{BREAK}\n]"):
        return False
    if hit.follows(r"(?:score|gcs|acuity|bcva)\)? (?:of|was|is)|segments?") or hit.precedes("-?~years?-?~old"):
        return True
    subject = _SCALES.get(hit["b"])
    if not subject or hit.follows(r"ct|mri|cxr|echo|scan|x-?ray|[a-z]+(?:tomy|plasty)|(?!rated|graded)[a-z]{3,}ed"):
        return False
    is_a_grade = hit.follows(r"\+|(?<![\d/])\d-") or hit.follows(rf"(?:{subject})\b[^.;{BREAK}]{{0,40}} (?:{_IS})~\(?")
    return is_a_grade or hit.precedes(rf"(?:(?!showed|with|for)[a-z]+ ){{0,4}}(?:{subject})")


def _looks_like_a_score(first: int, second: int, hit: Hit) -> bool:
    return not hit["a"].startswith("0") and (
        (first <= second and (second <= 10 or (second in (12, 15, 30) and hit.follows(_SCORE_BEFORE))))
        or hit.follows(r"(?:bipap|cpap|psv?|peep|vision|acuity|nodes|day|apgars?|pressures?)(?: (?:of|was|at))?")
        or hit.precedes(r"(?:lymph |positive )?(?:nodes|cores)")
        or (first, second) in ((24, 7), (20, 20))
    )


@rules.add("dialysis began on [2/29]", PAIR)
def yearless_numeric_date(hit: Hit) -> Meaning | When | None:
    first, second = int(hit["a"]), int(hit["b"])
    if 1 <= first <= 12 and len(hit["b"]) == 2 and hit.follows("in") and not hit["b"].startswith(("10", "52")):
        return When(second, first)
    if not _could_be_a_day(first, second):
        is_month = (
            1 <= first <= 12
            and len(hit["b"]) == 2
            and hit.follows(r"since|from|until|dx|diagnosed|back to|dates to|dated")
        )
        return When(second, first) if is_month else None
    meaning = _month_and_day(first, second, hit)
    is_sure = hit.follows(rf"{DATE_CUE}|{_LABEL}") or not _looks_like_a_score(first, second, hit)
    is_other_order = (first > 12) != (hit.style.order == "dmy") and max(first, second) > 12
    doubtful = not is_sure or (is_other_order and not hit.follows(DATE_CUE))
    return Meaning(meaning.form, may_be_fraction=doubtful, is_order_ambiguous=meaning.is_order_ambiguous)


@rules.add(
    "extubated on [12-30]",
    rf"{NUMBER_START}(?P<a>\d\d?)(?P<sep>[.-])(?P<b>\d\d?)(?![.-]?\d)",
    before=rf"(?P<cue>{DATE_CUE})|by|of|for|to|and|ending|due|was|beg[au]n|[a-z]+ed",
)
def dashed_yearless_date(hit: Hit) -> Meaning | None:
    first, second = int(hit["a"]), int(hit["b"])
    if not _could_be_a_day(first, second) or hit.precedes(rf"{_UNITS_AFTER}|times|occasions|[ap]\.?m|/"):
        return None
    if hit["sep"] == "." and (hit.style.order != "dmy" or not hit.follows("on|since|until")):
        return None
    is_padded = len(hit.text) == 5 and (hit.text[0] == "0" or hit.text[3] == "0" or first > second)
    # "From 10-14" is as likely a range of numbers.
    return replace(_month_and_day(first, second, hit), may_be_fraction=not is_padded and hit["cue"] in ("", "from"))


@rules.add(
    "from 3/4-[6]",
    rf"{ENDS_A_RANGE}(?P<day>\d\d?){NUMBER_END}(?!~[/:-])",
    before=r"(?:on|from) (?P<month>1[0-2]|0?[1-9])/(?P<first>\d\d?)-",
)
def numeric_range_end(hit: Hit) -> When | None:
    is_later = int(hit["first"]) < int(hit["day"]) <= 31 and hit.style.order == "mdy"
    return When(month=int(hit["month"]), day=int(hit["day"])) if is_later else None
