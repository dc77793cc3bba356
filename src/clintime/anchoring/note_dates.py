"""Find the mentions that state when the patient was admitted and discharged, and the note written."""

import re
from collections.abc import Iterator, Sequence

from clintime.expressions.forms import Expression, Reference, When
from clintime.expressions.rule import compiled, ends_with
from clintime.notes.folding import BREAK
from clintime.notes.layout import Layout, Phase
from clintime.notes.note import ADMISSION, BIRTH, DISCHARGE, WRITTEN

_GAP = rf"(?:[\s:.=|{BREAK}\[*-]|\(s\)|/~time|and time|&~time|is|was|of){{0,16}}"
_STAY = r"dates? of (?:stay|hospitali[sz]ation|admission)|dates of service|(?:hospital |inpatient )?(?:stay|hospitali[sz]ation|admission)(?: dates| period)?|admitted from|hospitali[sz]ed(?: from)?|inpatient(?: from)?"
_LABELS = {
    ADMISSION: rf"date (?:of )?(?:admission|admit(?:ted)?|arrival|in)|(?:admission|admit|adm|arrival|registration)\.?(?: date| dt)?|admitted|arrived|doa|(?<![a-z]\s)in|admitted (?:from|to)[a-z\s]{{0,30}}(?=:)|{_STAY}",
    DISCHARGE: r"date (?:of )?(?:discharged?|death|out)|(?:discharge|disch?|d/c|dc|release)\.?(?: date| dt)?|discharged|released|dod|(?<![a-z]\s)(?:out|left|home)|expired|died",
    WRITTEN: r"date (?:of )?(?:service|visit|exam(?:ination)?|consult(?:ation)?|note|evaluation|dictation|dictated|seen|letter|report|clinic|attendance)"
    r"|(?:service|visit|clinic|note|exam|encounter|report|consult|today'?s) date|dos|dictated(?: on)?|written|signed|clinic held|seen(?=~:)"
    rf"|(?:^|(?<=[{BREAK}\n])|(?<=\s\s))date|(?:progress|daily|clinic|visit|provider|consult|ed|icu) note|pn",
    BIRTH: r"d\.?o\.?b\.?|date of birth|birth~date|born(?=~:)",
}
_PROSE = {
    ADMISSION: r"admitted(?! (?:to (?:[a-z]+ing|an episode)|that|rather|freely))|accepted|committed|hospitali[sz]ed|came (?:in|to us)|(?:transferred|flown|brought|referred) (?:to (?:us|our|this)|here)|presented|arrived|attended",
    DISCHARGE: rf"(?<!not\s)discharged|(?:went|sent|allowed|returned|going|goes|go) home|released|going out|leaving us|transferred to (?:an? |the )?(?:[a-z]+ ){{0,3}}(?:rehab[a-z]*|nursing|hospice|facility)|left (?:the )?(?:hospital|ward|unit|us|against)|expired|died|pronounced|(?<={BREAK})home",
}
_ANOTHER_STAY = re.compile(
    r"\b(?:previous(?:ly)?|prior(?! to)|last(?! (?:night|week))|earlier|recent(?:ly)?|originally|first|outside|another|other|local|county|community|referring|osh|elsewhere|had been"
    r"|father|mother|husband|wife|brother|sister|if|until|will|planned|likely)\b"
)
_RANGE = compiled(r"~(?:-|to|through|thru|until)~")
_HEAD_OF_NOTE = 200
_PROSE_REACH = 90


def find_note_dates(layout: Layout, expressions: Sequence[Expression]) -> dict[str, int]:
    """For each of ADMISSION, DISCHARGE, WRITTEN and BIRTH that the note states, the index of its mention."""
    days = {
        index: when
        for index, found in enumerate(expressions)
        if (when := found.when) and (when.names_a_day or when.is_masked)
    }
    roles: dict[str, int] = {}
    for role, label in _LABELS.items():
        labelled = [
            index for index in days if _is_labelled(layout, expressions[index], label) and index not in roles.values()
        ]
        if labelled:
            roles[role] = labelled[0]
    for role, verbs in _PROSE.items():
        if role not in roles and (told := list(_told(layout, expressions, days, role, verbs, roles))):
            roles[role] = max(told)[-1]
    first = roles.get(ADMISSION)
    if first is not None and first + 1 in days and DISCHARGE not in roles:
        if _RANGE.fullmatch(layout.folded, expressions[first].span[1], expressions[first + 1].span[0]):
            roles[DISCHARGE] = first + 1
    if WRITTEN not in roles and not (ADMISSION in roles and DISCHARGE in roles):
        roles |= _todays_date(layout, expressions, days, roles)
    if WRITTEN not in roles and not (ADMISSION in roles and DISCHARGE in roles):
        roles |= _dateline(layout, expressions, days, roles)
    return roles


def _is_labelled(layout: Layout, expression: Expression, label: str) -> bool:
    when, start = expression.when, expression.span[0]
    found = ends_with(layout.folded, start, rf"(?:{label}){_GAP}")
    if not when or not found or not (when.day or when.is_masked):
        return False
    lead = layout.words_before(found.start())
    is_a_field = ":" in found[0] or not lead.strip(f" \n{BREAK}") or layout.section(start).phase is Phase.OPENING
    return is_a_field and not _ANOTHER_STAY.search(lead[-24:]) and layout.section(start).phase is not Phase.BACKGROUND


def _told(
    layout: Layout,
    expressions: Sequence[Expression],
    days: dict[int, When],
    role: str,
    verbs: str,
    taken: dict[str, int],
) -> Iterator[tuple[int, tuple[int, int, int], int, int]]:
    """Dates that prose gives the role, each with what ranks it: the verb, the latest date, the place."""
    for verb in compiled(rf"\b(?:{verbs})\b").finditer(layout.folded):
        start, end = layout.sentence(verb.start())
        near = [index for index in days if start <= expressions[index].span[0] < end and index not in taken.values()]
        following = [index for index in near if 0 <= expressions[index].span[0] - verb.end() < _PROSE_REACH]
        # In "discharged today, May 28" the date says more than the word.
        following = following[1:] if len(following) > 1 and days[following[0]].reference is Reference.NOW else following
        preceding = [index for index in near if 0 <= verb.start() - expressions[index].span[1] < _PROSE_REACH // 2]
        for index in [*following[:1], *preceding[-1:]]:
            when, span = days[index], expressions[index].span
            between = layout.folded[min(verb.end(), span[1]) : max(verb.start(), span[0])]
            is_attached = (
                span[0] < verb.start()
                or re.search(r"(?:\bon|\bhome|\bfrom|\bof|\bis|^|,)\s*$", between)
                or when.reference in (Reference.NOW, Reference.THEN)
            )
            is_elsewhere = _ANOTHER_STAY.search(
                layout.folded[max(start, verb.start() - 30) : verb.start()] + " " + between
            )
            if (
                not is_attached
                or is_elsewhere
                or layout.section(span[0]).phase is Phase.BACKGROUND
                or not _can_state(when, role)
            ):
                continue
            if role == DISCHARGE and when.day is None and (
                layout.section(span[0]).phase is Phase.HISTORY or span[0] < _start_of(expressions, taken.get(ADMISSION))
            ):
                continue
            is_plain = verb[0].startswith(
                ("admitted", "hospitali", "transferred", "flown", "discharged", "went", "allowed")
            )
            calendar = (when.year or 0, when.month or 0, when.day or 0) if when.year else (0, 0, 0)
            yield is_plain + 2 * (when.day is not None), calendar, span[0] if role == DISCHARGE else -span[0], index
            break


def _start_of(expressions: Sequence[Expression], index: int | None) -> int:
    return 0 if index is None else expressions[index].span[0]


def _can_state(when: When, role: str) -> bool:
    """A date cannot be counted from itself."""
    return when.reference is None or when.reference.value not in (role, Reference.NOW.value)


def _todays_date(layout: Layout, expressions: Sequence[Expression], days: dict[int, When], roles: dict[str, int]) -> dict[str, int]:
    """"Today, November 6, ...": the day of writing, which ends a stay that is being summed up."""
    for index, when in days.items():
        if when.day and index not in roles.values() and ends_with(layout.folded, expressions[index].span[0], r"today~(?:[,(]|is|,? which is)"):
            return {DISCHARGE if ADMISSION in roles and "discharge" in layout.folded else WRITTEN: index}
    return {}


def _dateline(
    layout: Layout, expressions: Sequence[Expression], days: dict[int, When], roles: dict[str, int]
) -> dict[str, int]:
    """A full date in the title lines that nothing else explains is the note's own."""
    for index, when in days.items():
        start, end = expressions[index].span
        if start > _HEAD_OF_NOTE or layout.section(start).phase is not Phase.OPENING:
            break
        ends_its_line = re.match(rf" *(?:[\n{BREAK}|(-]|  |$)", layout.folded[end : end + 40])
        if (
            when.year is not None
            and index not in roles.values()
            and ends_its_line
            and not ends_with(layout.folded, start, "on|since|(?:born|lmp|edd):?")
        ):
            return {WRITTEN: index}
    return {}
