"""Hours that only the words beside them make a time of day: "at 8 this morning", "today at 14h"."""

from clintime.dates.grammar.forms import Meaning, When
from clintime.dates.grammar.numbers import read_whole
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import A_DAY, HOUR_WORD, MEASURE, MEASURED, PART_OF_DAY, WEEKDAY
from clintime.time.minutes import HOUR

rules = Rules()

_HOUR = (
    rf"(?<!\d[.,:/])(?:(?P<hour>1[0-2]|[1-9])(?:\.?(?P<minute>(?<=\.)[0-5]\d|00|15|30|45))?(?![.,:/]?\d)"
    rf"|(?P<half>half )?(?P<word>{HOUR_WORD}))(?P<ish>-?ish)?"
)
_PART_OF_A_DAY = (
    rf"(?:(?:(?:on )?{WEEKDAY}|this|that|last|yesterday|tomorrow|(?:on )?the (?:next|following|same|previous))"
    rf" {PART_OF_DAY}|tonight|(?:on )?the (?:morning|afternoon|evening|night) (?:of|before|after|prior))"
)
_ABOUT = r"(?:about|around|approx(?:imately|\.)?|roughly|\x7e)"
_AT = (
    rf"(?P<lead>(?P<range>(?:at|between|from|{_ABOUT}) \d\d?~(?:and|or|to|-))"
    rf"|at|@|since|until|till|by|from|before|after|onset~:?|began|woke)?~(?P<about>{_ABOUT})?"
)
_CHANGE = (
    r"stable|steady|unchanged|normal|high(?:er)?|low(?:er)?|(?<!woke\s)(?<!got\s)up|(?<!fell\s)(?<!lay\s)down|better"
    r"|peak(?:ed|ing)?|nadir|elevated|set|improv[a-z]+|[di][en]creas[a-z]+|dropp[a-z]+|rose|risen|remain[a-z]*|holding"
    r"|running|rat(?:es|ed)(?: [a-z]+){0,2}|measured|still|now|trend[a-z]*|plateaued"
)
_A_LEVEL = (
    rf"{_CHANGE}|(?:{MEASURED})(?: (?:level|count))?(?: (?:is|was|are|were|fell))?|(?:pain|score|drip|rate) (?:is|was)"
)
_CLAUSE_END = r"[.,;)¶]|$|and|but|when|while|with|after|s?he|they|we|it|the|by|for|in|on|without|[a-z]+ed"


def _is_a_level(hit: Hit, between: str = "") -> bool:
    """As in "WBC is stable at 8 this morning" and "Hgb this morning at 9"."""
    return hit.follows(
        rf"(?:{_A_LEVEL}) {between}(?:at|@|by|from|between|{_ABOUT})(?: {_ABOUT}| \d\d?~(?:and|or|to|-))?"
    )


def _time(hit: Hit) -> Meaning:
    clock = read_whole(hit["hour"] or hit["word"]) * HOUR + int(hit["minute"] or 0) + 30 * bool(hit["half"])
    return Meaning(When(clock=clock), "APPROX" if hit["about"] or hit["ish"] or hit["range"] else "NA")


@rules.add("began at [8] this morning", _HOUR, after=_PART_OF_A_DAY, before=rf"(?=[a-z@\x7e]){_AT}")
def hour_before_its_day(hit: Hit) -> Meaning | None:
    # "It was about 8 this morning" is a reading more often than a time.
    is_vague_level = not hit["lead"] and hit.follows(rf"(?:is|was|of|to) {_ABOUT}")
    return None if not (hit["lead"] or hit["about"]) or is_vague_level or _is_a_level(hit) else _time(hit)


# The look behind, for the end of "at" or "around", spares this rule most numbers.
@rules.add(
    "began last night at [9].",
    rf"(?:(?<=[@\x7e])|(?<=[tdyx.@\x7e\s]\s)){_HOUR}",
    after=_CLAUSE_END,
    before=rf"{_PART_OF_A_DAY},?~{_AT}",
)
def hour_after_its_day(hit: Hit) -> Meaning | None:
    is_cued = hit["lead"] in ("at", "@") or (hit["about"] and not hit["lead"])
    return _time(hit) if is_cued and not _is_a_level(hit, rf"{_PART_OF_A_DAY},? ") else None


@rules.add(
    "extubated today at [9.30]",
    r"(?<!\d[.,:/])(?P<hour>\d)\.(?P<minute>[0-5]\d)(?![.,/]?\d)",
    before=rf"{A_DAY},?~(?:at|@)",
)
def dotted_clock(hit: Hit) -> Meaning | None:
    is_a_level = _is_a_level(hit, rf"(?:on )?\S{{0,10}}{A_DAY},? ") or hit.precedes(rf"{MEASURE}|/")
    return None if is_a_level else _time(hit)
