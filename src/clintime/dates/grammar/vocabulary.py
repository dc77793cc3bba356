"""Words that several rules share, and what they mean."""

from clintime.dates.grammar.forms import Reference
from clintime.document.patterns import TILDE, compiled
from clintime.time.amount import Amount, Unit

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
SHORT_WEEKDAY = "(?:mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)"
FULL_YEAR = r"(?:19|2[0-2])\d\d(?!\d)"

LONG_UNIT = "(?:second|minute|hour|day|night|week|fortnight|month|year|decade|sec|min|hr|wk|mth|yr)s?"
UNIT = rf"(?:{LONG_UNIT}|mos?|[hdwy])"
_UNITS = {
    "s": Amount(1, Unit.SECOND),
    "mi": Amount(1, Unit.MINUTE),
    "m": Amount(1, Unit.MONTH),
    "h": Amount(1, Unit.HOUR),
    "dec": Amount(10, Unit.YEAR),
    "d": Amount(1, Unit.DAY),
    "n": Amount(1, Unit.DAY),
    "w": Amount(1, Unit.WEEK),
    "f": Amount(2, Unit.WEEK),
    "y": Amount(1, Unit.YEAR),
}

PART_OF_DAY = r"(?:morning|afternoon|evening|night|[ap]\.m\.|[ap]m)"
DAY_OR_PART = rf"(?:day|{PART_OF_DAY})"
_PARTS = {
    "morning|a\\.?m|early|beginning|start": "START",
    "afternoon|mid": "MIDDLE",
    "eve|ni(?:gh|te)|p\\.?m|late|end": "END",
}

WHICH = (
    r"(?:(?P<which>(?:this|the) (?:past|coming|last)|(?:the )?(?:next|following|previous|preceding|prior)|last"
    r"|this|that) )?"
)
HOUR_WORD = "(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
A_DAY = (
    rf"(?:\d[/.-]\d{{1,4}}|-\d\d|\*\*\]|{MONTH}(?:~\d{{4}})?|{WEEKDAY}|{SHORT_WEEKDAY}|today|yesterday|tomorrow"
    r"|(?:pod|hd|dol)~#?~\d+)"
)
"""How the words for a day end, where a time of day may follow."""

ABOUT = rf"(?:about|approximately|approx\.?|around|roughly|some|{TILDE})"
MEASURE = (
    r"(?:%|percent|mg|mcg|ug|gm?|grams?|kg|lbs?|pounds?|oz|ml|cc|l|liters?|litres?|meq|mmol|mmhg|mm|cm|units?|iu|u"
    r"|ng|pg"
    r"|k?cal(?:ories)?|cgy|gy|tabs?|tablets?|caps?(?:ules?)?|puffs?|drops?|pills?|cells|copies|feet|ft|steps"
    r"|patients|bpm|fr|french)"
)
MEASURED = (
    r"(?:wbc|hg?b|ha?emoglobin|hct|ha?ematocrit|plts?|platelets|inr|a?ptt|k|potassium|na|sodium|mag|magnesium|calcium"
    r"|phos|cr|creat(?:inine)?|bun|urea|lactate|glucose|sugars?|bg|bili(?:rubin)?|trop(?:onin)?|crp|anc|gap|bicarb"
    r"|trough|level|count|peep|fio2|cvp|icp|map|gcs|rass|ciwa|sats?|ph|weight|output|pressure|temp(?:erature)?|tmax"
    r"|hr|pulse|rr|bp|oxygen|o2|ferritin|propofol|levophed|norepi(?:nephrine)?|drip|gtt|infusion)"
)
"""What a bare number is most often the result of."""
DOSE = rf"(?:\d|one|two)~(?:{MEASURE}|sachets?|sprays?)\.?(?: (?:p\.?o\.?|by mouth|orally|iv|sc|subq))?"

_FILLER = (
    r"(?:(?:(?:the )?patient(?:'s)?|the|this|that|his|her|their|our|its|my|an?) )?"
    r"(?:(?:current|present|initial|first|second|third|last"
    r"|index|repeat|original|latest|hospital|planned) )?"
)
_NOUNS = {
    Reference.ADMISSION: r"admission|admit|adm|entry|presentation|presenting|arrival|arriving|hospitali[sz]ation"
    r"|(?:being|s?he was) admitted"
    r"|(?:s?he|they|you) (?:came|arrived|presented|reached us|got here|was brought in)|coming (?:in|to)|visit|stay"
    r"|consultation",
    Reference.DISCHARGE: r"discharge|d/c|dc|release|departure|(?:s?he|they|you) (?:left|leaves|went home|goes home"
    r"|was discharged|is discharged)|going home|leaving|death",
    Reference.OPERATION: r"surgery|(?:re-?)?operation|op|procedure|transplant(?:ation)?|delivery|c-section"
    r"|ca?esarean|bypass|repair|cabg"
    r"|resection|re-?exploration|[a-z]{2,20}(?:ectomy|otomy|ostomy|plasty)",
    Reference.BIRTH: r"birth|life",
    Reference.NOW: r"now|today|dictation|writing",
}
REFERENCE = rf"{_FILLER}(?:{'|'.join(_NOUNS.values())})"
"""A named point of the stay, such as "her second operation"."""
OTHER_EVENT = r"[a-z0-9][a-z0-9'/-]{0,30}(?: [a-z][a-z'/-]{0,30}){0,3}"
BEFORE = "(?:before|prior to|preceding|previous to)"
AFTER = "(?:after|following|post|s/p|status post)"


def direction_of(words: str) -> int | None:
    """-1 for "last", 1 for "next", and None for "this"."""
    if any(word in words for word in ("past", "last", "previous", "preceding", "prior", "before")):
        return -1
    return 1 if any(word in words for word in ("next", "coming", "following", "after")) else None


def narrated_or_now(words: str) -> Reference | None:
    """What the words count from: "last Friday" from now, "the previous Friday" from the day being narrated."""
    if not words:
        return None
    is_narrated = any(
        word in words
        for word in ("that", "same", "following", "previous", "preceding", "prior", "the next", "before", "after")
    )
    return Reference.THEN if is_narrated else Reference.NOW


def one_unit(word: str) -> Amount:
    return next(amount for prefix, amount in _UNITS.items() if word.startswith(prefix))


def month_number(word: str) -> int:
    return MONTHS.index(word[:3]) + 1


def part_mod(words: str) -> str:
    """START, MIDDLE or END for a part of a day or month, else NA."""
    return next(
        (mod for pattern, mod in _PARTS.items() if compiled(rf"(?:\b|(?<=to)|(?<=over))(?:{pattern})").search(words)),
        "NA",
    )


def names_an_operation(words: str) -> bool:
    """Whether an operation is named after other words, as in "liver transplantation"."""
    return bool(compiled(rf"(?:[a-z-]+ ){{1,3}}(?:{_NOUNS[Reference.OPERATION]})(?![a-z])").match(words))


def reference_of(words: str) -> Reference:
    """What the words after "before" or "after" name."""
    for reference, nouns in _NOUNS.items():
        if compiled(rf"{_FILLER}(?:{nouns})(?![a-z])").match(words):
            return reference
    is_pronoun = compiled(r"(?:that|this|then)(?: (?:date|time|day))?(?![a-z])").match(words)
    return Reference.THEN if is_pronoun else Reference.EVENT
