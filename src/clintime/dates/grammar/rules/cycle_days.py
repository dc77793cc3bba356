"""Days of a cycle of chemotherapy: "C1D10", "cycle 2, day 8", "day 8 of the second cycle"."""

import re

from clintime.dates.grammar.forms import Reference, When
from clintime.dates.grammar.numbers import ORDINAL, WHOLE, read_whole
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import MEASURE
from clintime.time.amount import Amount, Unit

rules = Rules()

CURRENT_CYCLE = 0
"""The number of a cycle that the words do not number."""
_SIGN = r"~(?:#|no\.?|number)?~"
CYCLE = (
    rf"(?:(?:(?:cycle|cyc\.?){_SIGN}|c#?(?=\d))(?P<cycle>{WHOLE})"
    rf"|(?P<nth>{ORDINAL}) (?:chemo(?:therapy)? |treatment )?cycle)"
)
_DAY = rf"(?:days?|d){_SIGN}\+?(?P<day>{WHOLE})(?![.:]\d)"
_NTH_DAY = rf"(?:the )?(?P<nth_day>{ORDINAL}) day"
_WHOSE = r"(?:(?:the|his|her|their|this|that) )?"
_SPINE = r"vertebra[el]?|dis[ck]|level|spin(?:e|al)|fusion|fracture|laminectomy|junction|cord|roots?"


def cycle_number(match: re.Match[str] | Hit) -> int:
    words = match["cycle"] or match["nth"]
    return read_whole(words) if words else CURRENT_CYCLE


def _cycle_day(hit: Hit) -> When | None:
    if hit.precedes(rf"(?!l [a-z]){MEASURE}"):
        return None
    day = Amount(read_whole(hit["day"] or hit["nth_day"]), Unit.DAY)
    return When(reference=Reference.EVENT, offset=day, ordinal=True, cue="cycle", cycle=cycle_number(hit))


@rules.add("fever on [C1D10]", rf"(?:{CYCLE}(?:~/~\d\d?| of \d\d?)?~[,/:(.-]?~|cycle (?=day)){_DAY}")
def day_after_its_cycle(hit: Hit) -> When | None:
    # Where the thoracic spine is called dorsal, C7-D1 is a level of it.
    is_spinal = hit.text[1].isdigit() and not hit.text.isalnum() and "day" not in hit.text
    is_spinal = is_spinal and (
        hit.text[:3] in ("c7-", "c7/") or hit.precedes(_SPINE) or hit.follows(rf"(?:{_SPINE})(?: [a-z]+)?")
    )
    return None if is_spinal else _cycle_day(hit)


@rules.add(
    "fever on [day 8 of cycle 2]",
    rf"(?:{_DAY}|{_NTH_DAY})(?: (?:of|in) {_WHOSE}|~[,/(]?~(?=c))"
    rf"(?:{CYCLE}(?!~[,/:(.-]?~d(?:ay)?~#?~\d)|(?<=\s)(?:current |chemo(?:therapy)? )?cycle(?!{_SIGN}{WHOLE}))",
)
def day_before_its_cycle(hit: Hit) -> When | None:
    return _cycle_day(hit)
