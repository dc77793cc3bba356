"""What de-identification leaves: placeholders such as MM/DD/YYYY, and shifted dates such as [**2141-3-4**]."""

from clintime.dates.grammar.forms import NotATime, When
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import FULL_YEAR, MEASURE, UNIT

rules = Rules()

_OPEN, _CLOSE = r"\[\*\*~", r"~\*\*\]"
_INSIDE = r"(?:(?<=\[\*\*)|(?<=\[\*\*\s))"
_HIDDEN = rf"{_OPEN}(?:date|month|year|day|holiday)[^\]\n]{{0,40}}\]"
_A_QUANTITY = rf"(?!l [a-z]|day (?:of|\d)|[a-z]/)(?:{MEASURE}|{UNIT}|times|pillows?|in (?:severity|intensity))"


@rules.add(
    "admitted [MM/DD/YYYY]",
    r"(?:mm|dd|xx|\*\*|__|##)[/-](?:mm|dd|xx|\*\*|__|##)[/-](?:yyyy|yy|x{4}|xx|\*{2,4}|_{2,4}|#{2,4})|yyyy-mm-dd"
    r"|mm/(?:yyyy|dd)|month dd,? yyyy"
    rf"|{_HIDDEN}|[\[<{{](?:redacted )?date[\]>}}]|\*\*date(?:\[[^\]\n]{{0,20}}\])?",
)
def masked_date(hit: Hit) -> When:
    return When(is_masked=True)


@rules.add(
    "seen in [[**Month (only) 404**] of 2141]",
    rf"{_HIDDEN}(?: \d\d?)?,?(?: of)? (?:{_OPEN})?(?P<year>{FULL_YEAR})(?:{_CLOSE}|(?![\d-]))",
)
def year_of_a_masked_month(hit: Hit) -> When:
    return When(int(hit["year"]))


@rules.add(
    "an infarction in [**[2141]**]",
    rf"{_INSIDE}(?:(?P<month>1[0-2]|0?[1-9])?-?/|(?P<first>1[0-2]|0?[1-9])-(?=\d\d?\D))?(?P<last>{FULL_YEAR}|\d\d?)",
    after=_CLOSE,
)
def shifted_date(hit: Hit) -> When | NotATime | None:
    """These put the month first, whatever the note does. Ranges such as "1-2 tablets" get masked by mistake."""
    last = int(hit["last"])
    if hit.precedes(rf"{_CLOSE}~{_A_QUANTITY}") or hit.follows(rf"(?:pain|strength|grade)(?: (?:is|was|of))?~{_OPEN}"):
        return NotATime()
    if hit["first"]:
        return When(month=int(hit["first"]), day=last) if 1 <= last <= 31 else When(last, int(hit["first"]))
    return When(last, int(hit["month"]) if hit["month"] else None) if len(hit["last"]) == 4 else None


rules.block(
    "masked_name", "call [[**Telephone/Fax (1) 0412**]]", rf"{_OPEN}[a-z][^\]\n]{{0,60}}\*\*\](?<=[\d\s)]\*\*\])"
)
