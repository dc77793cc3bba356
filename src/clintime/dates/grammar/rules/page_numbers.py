"""Page numbers, which printing and scanning leave in the middle of a note: "Page 2/4", "- 2/5 -"."""

import re

from clintime.dates.grammar.forms import NotATime
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.rules.numeric_dates import DATE_CUE, PAIR
from clintime.document.folding import BREAK

rules = Rules()

_LINE_START, _LINE_END = rf"(?:^|[{BREAK}\n])", rf"(?:[{BREAK}\n]|$)"
_ORNAMENTS = "-\u2014=*_~|[]()<>{}"
_PAIR_ON_ITS_OWN_LINE = re.compile(r"^[ \t\f]*(\d\d?) ?/ ?(\d\d?)[ \t\f]*$", re.MULTILINE)
_CENTRED = 16
"""A line that is indented by so many spaces is a footer."""
_MOST_PAGES = 12


@rules.add(
    "[Page 2/4]",
    r"(?P<label>pages?|pgs?|pp?|sheet|slide|image|slice|fig(?:ure)?|continued|cont'?d)\.?~(?:no\.?|number|[:#(])?~"
    r"(?P<page>\d\d?)(?:~/~| of |-)(?P<last>\d\d?)(?![/.:-]?\d)",
)
def page_number(hit: Hit) -> NotATime | None:
    is_set_off = hit.text.startswith("p.") or hit.precedes(rf"{_LINE_END}|[|)\]-]")
    # "P" is also the plan and the pulse, and "heparin continued 2/5" has a date.
    if hit["label"] == "p" and (":" in hit.text or hit.follows("/") or not is_set_off):
        return None
    is_a_verb = hit["label"].startswith("cont") and not (
        hit.follows(rf"{_LINE_START}|[(\[-]") and hit.precedes(rf"{_LINE_END}|[)\]-]")
    )
    return None if is_a_verb or int(hit["page"]) > int(hit["last"]) else NotATime()


@rules.add("Drain out.\n- [2/5] -\nWalking.", PAIR, after=rf"[^\w{BREAK}\n]*+(?={_LINE_END})")
def bare_page_number(hit: Hit) -> NotATime | None:
    page, last, text = int(hit["a"]), int(hit["b"]), hit.layout.text
    if not 1 <= page <= last:
        return None
    line_start, line_end = text.rfind("\n", 0, hit.start) + 1, text.find("\n", hit.end)
    line_end = len(text) if line_end < 0 else line_end
    left, right = text[line_start : hit.start], text[hit.end : line_end]
    if right.strip(f"{_ORNAMENTS} \t\f"):
        return None
    if left.strip(f"{_ORNAMENTS} \t\f"):
        # A running footer: "Discharge summary | 2/5".
        is_a_footer = hit.follows(r"(?:summary|letter|note|report|confidential|mrn~:?~\d+)(?:~\||\s{3,})")
        return NotATime() if is_a_footer else None
    if hit.follows(rf"(?:{DATE_CUE}|[a-z]~:)[\s{BREAK}]*") or hit["a"].startswith("0"):
        return None
    above, below = text[max(line_start - 8, 0) : line_start], text[line_end : line_end + 8]
    if "\f" in above + left + right + below:
        return NotATime()
    is_framed = bool(left.strip() and right.strip())
    stands_apart = len(left) >= _CENTRED or not below.strip() or (above.endswith("\n\n") and below.startswith("\n\n"))
    stands_apart = stands_apart or (last <= _MOST_PAGES and above.rstrip().endswith("."))
    return NotATime() if is_framed or _counts_pages(hit, page, last, stands_apart) else None


rules.block("count_of_pages", "[2/4] pages", PAIR, after="pages")


def _counts_pages(hit: Hit, page: int, last: int, stands_apart: bool) -> bool:
    """Lines of "1/3", "2/3" and "3/3" count pages, where lines of "2/4" and "2/5" head the days of a diary."""
    others = {(int(one), int(two)) for one, two in _PAIR_ON_ITS_OWN_LINE.findall(hit.layout.text)} - {(page, last)}
    pages = {one for one, two in others if two == last}
    if pages:
        return hit.style.order == "mdy" or pages | {1, page} == set(range(1, last + 1))
    return stands_apart and not others
