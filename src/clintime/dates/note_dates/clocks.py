"""Find the clock time of the admission, the discharge or the note, where it stands apart from its date."""

import re
from collections.abc import Mapping, Sequence

from clintime.dates.grammar.forms import Expression, When
from clintime.document.layout import Layout, Phase
from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN
from clintime.document.patterns import compiled, ends_with

_LABELS = {
    ADMISSION: r"time (?:of )?(?:admission|admitted)|(?:admission|admit|adm\.?) time",
    DISCHARGE: r"time (?:of )?discharged?|(?:discharge|d/c) time",
    WRITTEN: r"time of (?:note|service|writing|dictation)|(?:note|service) time|time (?:written|dictated)",
}
_VERBS = {ADMISSION: "admitted", DISCHARGE: "discharged", WRITTEN: "(?:note )?(?:written|dictated)"}
# "Admitted to the ward on 3/4 at 23:30", but not "admitted and given heparin at 23:45".
_UP_TO_THE_CLOCK = r"(?: (?:home|(?:to|from|under|via) (?:the |our )?[a-z]+(?: (?:ward|unit|service))?))?"
_ELSEWHERE = re.compile(r"\b(?:will|be|previously|last|outside|another|osh|not|icu|mother|father|wife|husband)\b")
_AFTER_ITS_DATE = r"[\s¶,|]*(?:time~:?|at|@)~"


def find_note_clocks(layout: Layout, expressions: Sequence[Expression], roles: Mapping[str, int]) -> dict[str, int]:
    """For each role, the index of the first bare clock time that is said to be its own."""
    found: dict[str, int] = {}
    for index, expression in enumerate(expressions):
        when = expression.when
        if when is None or when.clock is None or when != When(clock=when.clock):
            continue
        for role in _LABELS:
            if role not in found and _is_the_clock_of(role, layout, expressions, index, roles.get(role)):
                found[role] = index
    return found


def _is_the_clock_of(
    role: str, layout: Layout, expressions: Sequence[Expression], index: int, date: int | None
) -> bool:
    folded, start = layout.folded, expressions[index].span[0]
    if ends_with(folded, start, rf"(?:{_LABELS[role]})[\s:=¶]*(?:was |is )?"):
        return True
    # "Admission date: 3/4/2024   Time: 23:30"
    if date == index - 1 and compiled(_AFTER_ITS_DATE).fullmatch(folded, expressions[index - 1].span[1], start):
        return True
    if _ELSEWHERE.search(layout.words_before(start)) or layout.section(start).phase is Phase.BACKGROUND:
        return False
    opening, end = layout.sentence(start)
    others = [at for at in range(max(index - 2, 0), min(index + 2, len(expressions))) if at not in (index, date)]
    if any(
        (when := expressions[at].when) and when.names_a_day and opening <= expressions[at].span[0] < end
        for at in others
    ):
        return False
    follows_its_date = date == index - 1 and expressions[index - 1].span[0] >= opening
    if follows_its_date and compiled(rf"{_UP_TO_THE_CLOCK} at~").fullmatch(
        folded, expressions[index - 1].span[1], start
    ):
        return True
    return bool(ends_with(folded, start, rf"{_VERBS[role]}{_UP_TO_THE_CLOCK}(?: at|~@|~:)"))
