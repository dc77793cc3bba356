"""Record numbers, telephone numbers and codes, whose digits may look like a date or a time."""

from clintime.dates.grammar.forms import NotATime
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import FULL_YEAR, MEASURE, UNIT
from clintime.document.patterns import compiled

rules = Rules()

# These name a number by themselves.
_ALWAYS = "mrn|ssn|ndc|npi|dea|csn|urn|isbn|issn|doi|pmid|acct|accession|lot|batch|barcode|s/n"
# These may also stand before a date, as in "policy 3/4/2024", but not before part of one.
_USUALLY = "account|policy|claim|invoice|protocol|irb|ref|reference|requisition|licen[cs]e|version|zip|code"
# These need "no.", "#" or "ID".
_WITH_A_SIGN = (
    "mr|record|rec|chart|hospital|hosp|unit|nhs|chi|patient|pt|case|specimen|sample|order|encounter|visit|serial|model"
    "|catalog(?:ue)?|cat|member|subscriber|group|insurance|medicare|medicaid|security|study|subject|trial|job|document"
    "|dictation|report|lab|path(?:ology)?|file|registration|rx|prescription|authori[sz]ation|auth|confirmation|device"
    "|implant|id|identification"
)
_SIGN = r"(?:(?:no|nr|num|number|id)\b\.?|#)"
_CODE = r"(?:[a-z]{1,5}-?)?\d[a-z\d]*+(?:[-/.][a-z]{0,3}\d[a-z\d]*+)*+"
_WHOLE_DATE = r"\d\d?([-/.])\d\d?\1(?:\d\d){1,2}|\d{4}([-/.])\d\d?\2\d\d?|\d\d?/\d\d?|\d\d?-?[a-z]{3}-?\d+"
_TELEPHONE = r"(?:(?:tele)?phone|tel|ph|fax|pager|bleep|beeper|mobile|cell|ext|extension|call)"
_FEWEST_DIGITS = 4


@rules.add(
    "[Account no. 731-04-2018] is on file",
    rf"(?:(?P<always>{_ALWAYS})|(?P<usually>{_USUALLY})|{_WITH_A_SIGN})(?![a-z])\.?~(?P<sign>{_SIGN})?"
    rf"(?: is|~[:=])?~#?~(?P<code>{_CODE})",
)
def labelled_identifier(hit: Hit) -> NotATime | None:
    code = hit["code"]
    if sum(map(str.isdigit, code)) < _FEWEST_DIGITS or hit.follows("a") or hit.precedes(rf"{UNIT}|:\d"):
        return None
    is_slashed_date = "/" in code and compiled(_WHOLE_DATE).fullmatch(code)
    if hit["sign"] or hit["always"]:
        # "Visit #2/14/24" is rare, but "accession 2/14/24" may well say when a specimen was logged.
        return None if is_slashed_date and hit["always"] == "accession" and not hit["sign"] else NotATime()
    is_a_time = compiled(_WHOLE_DATE).fullmatch(code) or (hit["usually"] == "code" and not hit.follows("[a-z\\d-]+"))
    has_letters = hit.text.startswith(("specimen", "case", "sample")) and compiled(r"[a-z]{1,3}-?\d+-").match(code)
    return NotATime() if (hit["usually"] and not is_a_time) or has_letters else None


@rules.add(
    "[Tel 020 7946 0958]",
    rf"(?P<label>{_TELEPHONE})\.?~{_SIGN}?~:?~x?(?P<digits>(?:\+\d\d?\d?~)?\(?\d{{3,5}}\)?(?:[\x20.-]?\d{{2,4}}){{0,3}})"
    r"(?![\d/:])",
)
def telephone_number(hit: Hit) -> NotATime | None:
    # In "phone call 0930" and "pH 7.40 0930" four digits are a time.
    is_short = len(hit["digits"]) <= 4 and hit["label"] not in ("pager", "bleep", "beeper", "ext", "extension")
    return None if is_short or compiled(_WHOLE_DATE).match(hit["digits"]) else NotATime()


rules.block(
    "spaced_telephone_number",
    "ring [0113 496 0123]",
    r"0\d\d\)? \d{4} \d{4}|0\d{3}\)? \d{3} \d{4}|\d{3}\)? \d{3} \d{4}|(?<=x)0\d{3}",
)
rules.block(
    "street_number",
    "lives at [0412] Elm Street",
    r"\d{4}",
    after=r"(?:[a-z]+ ){1,2}(?:street|avenue|ave|road|boulevard|blvd|lane)",
)


@rules.add("filed under [731-04-2018]", r"\d++(?:-\d++)++")
def hyphenated_code(hit: Hit) -> NotATime | None:
    """A run of numbers that no date, or range of dates or times, could be."""
    groups = hit.text.split("-")
    if hit.follows(r"(?!pod|hd|dol|c\d+d)[a-z]{1,4}\d+-(?!\s)") and len(groups) == 2:
        return NotATime()  # The tail of "S21-04-2018".
    if len(groups) < 3 or hit.precedes(rf"{MEASURE}|/\d"):
        return None
    opens_with_a_clock = len(groups[0]) == 4 and not compiled(FULL_YEAR).match(groups[0]) and len(groups[1]) != 4
    return NotATime() if opens_with_a_clock or any(len(group) == 3 or len(group) > 4 for group in groups) else None
