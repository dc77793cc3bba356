"""Dates in digits, and the scores, doses and identifiers that look like them."""

from dataclasses import replace

from clintime.dates.grammar.forms import NotATime, Reading, When
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import FULL_YEAR, MEASURE, SHORT_WEEKDAY, UNIT, WEEKDAY, part_mod
from clintime.document.folding import BREAK
from clintime.document.layout import Phase
from clintime.document.patterns import TILDE

rules = Rules()

_ALONE = r"(?<!\d[./,:])"
_ENDS = r"(?![./,]?\d)"
TRIPLE = rf"{_ALONE}(?P<a>\d\d?)~(?P<sep>[/.-])~(?P<b>\d\d?)~(?P=sep)~(?P<year>\d{{4}}|\d\d)(?![./]?\d)"
PAIR = rf"{_ALONE}(?P<a>\d\d?)~/~(?P<b>\d\d?)(?!~/~\d|\.?\d)"
_DATE_CUE = (
    rf"on|since|from|until|till|thru|through|dated?|last dose|as of|starting|(?:{WEEKDAY}|{SHORT_WEEKDAY})~,?"
    r"|(?:morning|evening|night|afternoon|week) of"
)
_LABEL = (
    rf"(?:dated?|admission|admit(?:ted)?|adm|discharged?|disch|released|d/c|dc|do[abds]|birth|service)[\s:.{BREAK}]*"
)
_IDENTIFIER = (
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
# "L" and "day" also open the next phrase: "on 3/4 L hip repair", "3/4 day of discharge".
_UNITS_AFTER = rf"(?:-~\d+~)?(?!l [a-z]|day (?:of|\d)|[a-z]/)(?:{MEASURE}|{UNIT})"


def _month_and_day(first: int, second: int, hit: Hit, year: int | None = None) -> Reading:
    """The note's order, unless only the other one makes a date."""
    month, day = (first, second) if hit.style.order == "mdy" else (second, first)
    if month > 12 >= day:
        month, day = day, month
    return Reading(When(year, month, day), swappable=day <= 12 and day != month)


def _could_be_a_day(first: int, second: int) -> bool:
    return 1 <= min(first, second) <= 12 and max(first, second) <= 31


@rules.add(
    "seen [2019-12-28]",
    rf"{_ALONE}(?P<year>{FULL_YEAR})~(?P<sep>[/.-])~(?P<month>\d\d?)~(?P=sep)~(?P<day>\d\d?)"
    r"(?:t(?P<hour>[01]\d|2[0-3]):(?P<minute>[0-5]\d)(?::\d\d)?z?)?(?!\d)",
)
def year_first(hit: Hit) -> When:
    clock = int(hit["hour"]) * 60 + int(hit["minute"]) if hit["hour"] else None
    return When(int(hit["year"]), int(hit["month"]), int(hit["day"]), clock=clock)


@rules.add("MRN: [12-04-77]", TRIPLE, before=_IDENTIFIER)
def identifier(hit: Hit) -> NotATime | None:
    return None if hit["sep"] == "/" and not hit.follows(r"mrn~:?|#|no\.?|number") else NotATime()


@rules.add("on [12/28/2019]", TRIPLE)
def full_numeric_date(hit: Hit) -> Reading | NotATime | None:
    first, second, year = int(hit["a"]), int(hit["b"]), int(hit["year"])
    if hit["sep"] == "." and len(hit.text.split()) > 1:
        return None
    if len(hit["year"]) == 4:
        return _month_and_day(first, second, hit, year) if 1850 <= year < 2300 else NotATime()
    is_series = hit.follows(rf"{_SCORE_BEFORE}|\d-") or hit.precedes(rf"{MEASURE}|-\d\d?(?![/.\d-])")
    if not _could_be_a_day(first, second) or (is_series and not hit.follows(rf"{_DATE_CUE}|{_LABEL}|/\d+~-")):
        return NotATime()
    return _month_and_day(first, second, hit, year)


@rules.add("Admission Date : [19970811]", r"(?<![\d.-])(?:\d{8}|\d{6})(?![.-]?\d)")
def digits_only(hit: Hit) -> Reading | When | None:
    digits = hit.text
    is_cued = hit.follows(rf"{_LABEL}|on|since|until|(?:in|out|dis)~:")
    is_in_the_title = (
        len(digits) == 8 and digits[:2] in ("19", "20") and hit.start < 120 and not hit.follows(_IDENTIFIER)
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
    rf"{_ALONE}(?P<month>1[0-2]|0?[1-9])(?:~/~|-)(?P<year>{FULL_YEAR})"
    rf"|(?P<first>{FULL_YEAR})[/-](?P<last>1[0-2]|0[1-9])(?![\d/-])",
)
def numeric_month(hit: Hit) -> When | None:
    if hit.precedes(MEASURE) or hit.follows(rf"{_IDENTIFIER}|tit(?:er|re)(?: of)?"):
        return None
    return When(int(hit["year"] or hit["first"]), int(hit["month"] or hit["last"]))


rules.block("measurement", "give [1/2] tablet", PAIR, after=_UNITS_AFTER)


@rules.add("pain was [7/10]", PAIR)
def score(hit: Hit) -> NotATime | None:
    if hit.text == "2/2" and hit.precedes("[a-z]") and not hit.follows(_DATE_CUE):
        return NotATime()  # "secondary to"
    is_a_pain = hit["b"] == "10" and not hit["a"].startswith("0") and not hit.follows("on|since|until")
    if (
        is_a_pain
        and int(hit["a"]) <= 10
        and (hit.follows(r"(?:pain|ache|headache)\b[^.;]{0,30}") or hit.precedes("match"))
    ):
        return NotATime()
    if hit.follows(
        r"on|since|until|dated|last dose|(?:cultures?|labs|scan|film) (?:from|of)"
    ) or not _looks_like_a_score(int(hit["a"]), int(hit["b"]), hit):
        return None
    return NotATime() if hit.follows(_SCORE_BEFORE) or hit.precedes(_SCORE_AFTER) else None


def _looks_like_a_score(first: int, second: int, hit: Hit) -> bool:
    return not hit["a"].startswith("0") and (
        (first <= second and (second <= 10 or (second in (12, 15, 30) and hit.follows(_SCORE_BEFORE))))
        or hit.follows(r"(?:bipap|cpap|psv?|peep|vision|acuity|nodes|day|apgars?|pressures?)(?: (?:of|was|at))?")
        or hit.precedes(r"(?:lymph |positive )?(?:nodes|cores)")
        or (first, second) in ((24, 7), (20, 20))
    )


@rules.add("dialysis began on [2/29]", PAIR)
def yearless_numeric_date(hit: Hit) -> Reading | When | None:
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
    reading = _month_and_day(first, second, hit)
    is_sure = hit.follows(rf"{_DATE_CUE}|{_LABEL}") or not _looks_like_a_score(first, second, hit)
    is_other_order = (first > 12) != (hit.style.order == "dmy") and max(first, second) > 12
    doubtful = not is_sure or (is_other_order and not hit.follows(_DATE_CUE))
    return Reading(reading.form, doubtful=doubtful, swappable=reading.swappable)


@rules.add(
    "extubated on [12-30]",
    rf"{_ALONE}(?P<a>\d\d?)(?P<sep>[.-])(?P<b>\d\d?)(?![.-]?\d)",
    before=rf"(?P<cue>{_DATE_CUE}|\[\*\*)|by|of|for|to|and|ending|due|was|beg[au]n|[a-z]+ed",
)
def dashed_yearless_date(hit: Hit) -> Reading | None:
    first, second = int(hit["a"]), int(hit["b"])
    if not _could_be_a_day(first, second) or hit.precedes(rf"{_UNITS_AFTER}|times|occasions|[ap]\.?m|/"):
        return None
    if hit["sep"] == "." and (hit.style.order != "dmy" or not hit.follows("on|since|until")):
        return None
    is_padded = len(hit.text) == 5 and (hit.text[0] == "0" or hit.text[3] == "0" or first > second)
    # "From 10-14" is as likely a range of numbers.
    return replace(_month_and_day(first, second, hit), doubtful=not is_padded and hit["cue"] in ("", "from"))


@rules.add(
    "from 3/4-[6]",
    rf"(?P<day>\d\d?){_ENDS}(?!~[/:-])",
    before=r"(?:on|from) (?P<month>1[0-2]|0?[1-9])/(?P<first>\d\d?)-",
)
def numeric_range_end(hit: Hit) -> When | None:
    is_later = int(hit["first"]) < int(hit["day"]) <= 31 and hit.style.order == "mdy"
    return When(month=int(hit["month"]), day=int(hit["day"])) if is_later else None


_YEAR = rf"(?:(?P<part>early|mid|late)(?:-| ))?{_ALONE}(?P<year>{FULL_YEAR}){_ENDS}"
_YEAR_CUE = (
    r"(?:in|since|during|circa|year|dx|dx'd|diagnosed|born|quit|(?:end|beginning|middle|start|part|half|most) of)"
    rf"(?: (?:about|around|approximately)|~{TILDE})?"
    rf"|(?:in|since|from|between) {FULL_YEAR}~(?:,~(?:and)?|and|or|to|until|-)"
)
_PAST_EVENT = (
    r"[a-z]*(?:ectomy|otomy|ostomy|plasty|scopy|gram|pexy)|cabg|pci|mi|n?stemi|cva|tia|dvt|pe|t[hk][ar]|[am]vr|tah"
    r"|turp|stroke|stents?|repair|replacement"
    r"|surgery|bypass|transplant|fracture|cancer|section|pacemaker|icd|echo|cath|ablation|resection|fusion"
    r"|infarction|appy|chole|svd|bka|aka|bx|tx|rt|c/s|x~\d"
)


@rules.add("diagnosed in [2006]", _YEAR)
def year_alone(hit: Hit) -> Reading | None:
    if hit.precedes(rf"{MEASURE}(?!/p)|hrs|hours|/") or hit.follows(_IDENTIFIER):
        return None
    is_round = int(hit["year"]) % 50 == 0
    if is_round and hit.style.has_military_time and not hit.follows("in|year"):
        return None
    is_listed = (
        hit.follows(rf"(?:{_PAST_EVENT})~[,(-]?")
        or (
            not is_round
            and hit.follows(r"from|until|between|before|after|by|around")
            and int(hit["year"]) % 100 % 5 > 0
        )
        or (hit.follows("from|between") and hit.precedes(rf"(?:to|until|and|-)~{FULL_YEAR}") and not is_round)
        or (hit.follows(rf"\({FULL_YEAR},|(?:s/p|h/o|ultrasound of|scan of)[^.;,]{{0,30}}") and not is_round)
        or (
            hit.follows(r"[a-z\d]~\(")
            and hit.precedes(r"[),]")
            and not hit.follows(r"(?:ferritin|bnp|ck|ldh|lipase|ast|alt|count|level)~\(")
        )
        or (hit.follows(rf"^|[{BREAK}\n]") and hit.precedes("[:-]") and int(hit["year"]) < 2030)
        or (
            hit.layout.section(hit.start).phase is Phase.BACKGROUND
            and not is_round
            and not hit.follows("of|was|is|at|to")
        )
    )
    if hit["part"] or is_listed or hit.follows(_YEAR_CUE):
        return Reading(When(int(hit["year"])), part_mod(hit["part"]))
    return None


@rules.add("CABG ['98]", r"(?<!['\d])'(?:(?<=in\s') )?(?P<year>\d\d)(?![\d'\"])")
def clipped_year(hit: Hit) -> When:
    return When(int(hit["year"]))


@rules.add(
    "admitted [MM/DD/YYYY]",
    r"(?:mm|dd|xx|\*\*|__|##)[/-](?:mm|dd|xx|\*\*|__|##)[/-](?:yyyy|yy|x{4}|xx|\*{2,4}|_{2,4}|#{2,4})|yyyy-mm-dd"
    r"|mm/(?:yyyy|dd)|month dd,? yyyy"
    r"|\[\*\*~(?:date|month|year)[^\]\n]{0,40}\]|[\[<{](?:redacted )?date[\]>}]|\*\*date(?:\[[^\]\n]{0,20}\])?",
)
def masked_date(hit: Hit) -> When:
    return When(is_masked=True)
