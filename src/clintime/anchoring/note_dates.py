"""Find the mentions that state when the patient was admitted, discharged and born, and the note written."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from clintime.expressions.forms import Expression, Reference, When
from clintime.expressions.rule import compiled, ends_with
from clintime.notes.folding import BREAK
from clintime.notes.layout import Layout, Phase
from clintime.notes.note import ADMISSION, BIRTH, DISCHARGE, WRITTEN

_GAP = rf"(?:[\s:.,=|{BREAK}\[*-]|\(s\)|/~time|and time|&~time|is|was|of|on){{0,16}}"
_FIELD = r"(?:(?<=[^a-z\s])|(?<=[^a-z]\s)|(?<=\n)|^)"
"""Only a field's start makes a label of an everyday word."""
_LABELS = {
    ADMISSION: r"date (?:of )?(?:admission|admit(?:ted)?|arrival|entry|in)"
    r"|(?:admission|admit|adm|arrival|registration|entry)\.?(?: date| dt)?"
    rf"|admitted|arrived|entered|doa|{_FIELD}in|admitted (?:from|to)[a-z\s]{{0,30}}(?=:)|dates of service"
    r"|hospitali[sz]ed(?: from)?"
    r"|(?:dates? of )?(?:stay|hospitali[sz]ation)(?: dates| period)?|admitted from",
    DISCHARGE: r"date (?:of )?(?:discharged?|death|release|transfer|out)|"
    r"(?:discharge|disch?|d/c|dc|release|transfer(?=\sdate))\.?(?: date| dt)?"
    rf"|discharged|released|dod|expired|died|{_FIELD}(?:out|left|home|transferred)",
    WRITTEN: r"date (?:of )?(?:service|visit|exam(?:ination)?|consult(?:ation)?|note|evaluation|dictation|dictated"
    r"|seen|letter|report|clinic|attendance)"
    r"|(?:service|visit|clinic|note|exam|encounter|report|consult|today'?s) date|dos|dictated|written|signed"
    r"|clinic held|seen(?=~:)"
    rf"|{_FIELD}date|note|pn",
    BIRTH: r"d\.?o\.?b\.?|date of birth|birth~date|born(?=~:)",
}
_VERBS = {
    ADMISSION: r"(?P<plain>admitted(?! (?:to (?:[a-z]+ing|an episode)|that|rather|freely))|accepted|committed"
    r"|hospitali[sz]ed"
    r"|(?:transferred|flown|brought|referred) (?:to (?:us|our|this)|here)|came (?:under|into) our|joined us|adm(?:it)?)"
    r"|came (?:in|to us)|presented|arrived|attended|entered",
    DISCHARGE: r"(?P<plain>(?<!not\s)discharged|date of discharge|(?:went|sent|allowed|returned|going|goes|go) home"
    r"|released"
    r"|(?:left|leaves|leaving) (?:the |our )?(?:hospital|ward|unit|us|care|against)|going out"
    r"|transferred (?:back )?to (?:an? |the )?(?:[a-z]+ ){0,3}(?:rehab[a-z]*|nursing|hospice|facility))"
    rf"|expired|died|pronounced|dictated|(?<={BREAK})home",
}
_ANOTHER_STAY = re.compile(
    r"\b(?:previous(?:ly)?|prior(?! to)|last(?! (?:night|week))|earlier|recent(?:ly)?|originally|first|outside"
    r"|another|other|local|county"
    r"|community|referring(?! unit:)|osh|elsewhere|had been|father|mother|husband|wife|brother|sister|if|until|will"
    r"|planned|likely)\b"
)
_ATTACHED = re.compile(r"(?:\b(?:on|home|from|of|is|her|him)|^|,)\s*$")
_RANGE = compiled(r"~(?:-+>?|to|through|thru|until)~")
_IS_A_SUMMARY = re.compile(
    r"\b(?:discharge|d/c|dc|release|transfer) (?:summ|note|letter|diagnos)|\b(?:hospital course|summary)"
)
_IS_A_VISIT = re.compile(r"\b(?:clinic|outpatient|office visit|follow-?up visit)")
_HEAD_OF_NOTE = 250
_PROSE_REACH = 90


def find_note_dates(layout: Layout, expressions: Sequence[Expression]) -> dict[str, int]:
    """For each of ADMISSION, DISCHARGE, WRITTEN and BIRTH that the note states, the index of its mention."""
    return _Finder(layout, expressions).find()


class _Finder:
    def __init__(self, layout: Layout, expressions: Sequence[Expression]) -> None:
        self._layout = layout
        self._spans = [expression.span for expression in expressions]
        self._days: dict[int, When] = {
            index: when
            for index, found in enumerate(expressions)
            if (when := found.when) and (when.names_a_day or when.is_masked)
        }
        self._roles: dict[str, int] = {}

    def find(self) -> dict[str, int]:
        """Labelled fields come first, then the title lines, then prose."""
        roles = self._roles
        for role, label in _LABELS.items():
            self._take(role, (index for index in self._free() if self._is_labelled(index, label)))
        self._end_of_range()
        self._title_lines()
        folded = self._layout.folded
        # A clinic letter tells of earlier stays, which are not the note's own.
        if WRITTEN not in roles or _IS_A_SUMMARY.search(folded) or not _IS_A_VISIT.search(folded, 0, 2 * _HEAD_OF_NOTE):
            for role in (ADMISSION, DISCHARGE):
                self._take(role, (told[-1] for told in sorted(self._told(role), reverse=True)))
                self._end_of_range()
        if DISCHARGE not in roles:
            today = (
                index
                for index in self._free()
                if self._days[index].day and self._follows(index, r"today~(?:[,(]|is|,? which is)")
            )
            self._take(DISCHARGE if ADMISSION in roles and "discharg" in folded else WRITTEN, today)
        return roles

    def _free(self) -> list[int]:
        return [index for index in self._days if index not in self._roles.values()]

    def _take(self, role: str, indices: Iterator[int]) -> None:
        if role not in self._roles and (index := next(indices, None)) is not None:
            self._roles[role] = index

    def _follows(self, index: int, pattern: str) -> re.Match[str] | None:
        return ends_with(self._layout.folded, self._spans[index][0], pattern)

    def _phase(self, index: int) -> Phase:
        return self._layout.section(self._spans[index][0]).phase

    def _is_labelled(self, index: int, label: str) -> bool:
        when = self._days[index]
        found = (when.day or when.is_masked) and self._follows(index, rf"(?:{label}){_GAP}")
        if not found or self._phase(index) is Phase.BACKGROUND:
            return False
        lead = self._layout.words_before(found.start())
        is_in_the_title = self._phase(index) is Phase.OPENING and found.start() < _HEAD_OF_NOTE
        is_a_field = ":" in found[0] or found[0].startswith("date") or is_in_the_title or not lead.strip(f" \n{BREAK}")
        return is_a_field and not _ANOTHER_STAY.search(lead[-24:])

    def _is_a_range(self, first: int) -> bool:
        return first + 1 in self._days and bool(
            _RANGE.fullmatch(self._layout.folded, self._spans[first][1], self._spans[first + 1][0])
        )

    def _end_of_range(self) -> None:
        first = self._roles.get(ADMISSION)
        if first is not None and self._is_a_range(first):
            self._take(DISCHARGE, iter([first + 1]))

    def _title_lines(self) -> None:
        """Full dates at the head of a note that no known label explains: a stay, its end, or the note's day."""
        folded = self._layout.folded
        dates = [
            index
            for index in self._free()
            if self._days[index].day
            and self._spans[index][0] < _HEAD_OF_NOTE
            and self._phase(index) is Phase.OPENING
            and not self._follows(index, r"(?:born|lmp|edd|edc|injury|surgery|operation|procedure|since)~:?")
        ]
        for index in dates:
            if (
                self._is_a_range(index)
                and self._days[index + 1].year is not None
                and not self._roles.keys() & {ADMISSION, DISCHARGE}
            ):
                self._roles |= {ADMISSION: index, DISCHARGE: index + 1}
        for index in dates:
            end = self._spans[index][1]
            ends_its_field = re.match(rf" *(?:[\n{BREAK}|(,/-]|  |$)", folded[end : end + 40]) and not self._follows(
                index, "on"
            )
            if ends_its_field and self._days[index].year is not None and index not in self._roles.values():
                follows_admission = self._roles.get(ADMISSION) == index - 1 and _IS_A_SUMMARY.search(folded)
                if follows_admission or DISCHARGE not in self._roles:
                    self._take(DISCHARGE if follows_admission else WRITTEN, iter([index]))

    def _told(self, role: str) -> Iterator[tuple[int, tuple[int, ...], int, int]]:
        """Dates that prose gives the role, each after what ranks it: its wording, the latest date, its place."""
        layout = self._layout
        for verb in compiled(rf"\b(?:{_VERBS[role]})\b").finditer(layout.folded):
            for index in self._beside(verb):
                when, (start, end) = self._days[index], self._spans[index]
                between = layout.folded[min(verb.end(), end) : max(verb.start(), start)]
                lead = layout.folded[max(layout.sentence(start)[0], verb.start() - 30) : verb.start()]
                is_attached = start < verb.start() or _ATTACHED.search(between) or when.reference is Reference.THEN
                if is_attached and not _ANOTHER_STAY.search(f"{lead} {between}") and self._can_state(index, role):
                    calendar = (when.year or 0, when.month or 0, when.day or 0) if when.year else ()
                    yield (
                        bool(verb["plain"]) + 2 * (when.day is not None),
                        calendar,
                        start if role == DISCHARGE else -start,
                        index,
                    )
                    break

    def _beside(self, verb: re.Match[str]) -> list[int]:
        """The next date in the verb's sentence, then the one before it."""
        start, end = self._layout.sentence(verb.start())
        near = [
            index
            for index in range(bisect_left(self._spans, (start,)), bisect_left(self._spans, (end,)))
            if index in self._days and index not in self._roles.values()
        ]
        # In "discharged today, May 28" the date says more than the word.
        near = [index for index in near if self._days[index].reference is not Reference.NOW]
        following = [index for index in near if 0 <= self._spans[index][0] - verb.end() < _PROSE_REACH]
        preceding = [index for index in near if 0 <= verb.start() - self._spans[index][1] < _PROSE_REACH // 2]
        return [*following[:1], *preceding[-1:]]

    def _can_state(self, index: int, role: str) -> bool:
        when, admission = self._days[index], self._roles.get(ADMISSION)
        if self._phase(index) is Phase.BACKGROUND or (when.reference and when.reference.value == role):
            return False
        if role == ADMISSION:
            return True
        # A stay ends beside its admission or late in the story; in between, the history tells of other stays.
        start = self._spans[index][0]
        if admission is not None and self._layout.sentence_number(start) - self._layout.sentence_number(
            self._spans[admission][0]
        ) in (0, 1):
            return index > admission
        is_late = start > len(self._layout.text) * 0.45 and self._phase(index) is not Phase.HISTORY
        return is_late or (
            when.day is not None and self._layout.paragraph_number(start) <= 1 and self._phase(index) is Phase.OPENING
        )
