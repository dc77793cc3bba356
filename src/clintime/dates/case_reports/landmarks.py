"""Where a case report's patient arrives and leaves."""

from collections.abc import Collection, Sequence
from itertools import chain, islice
from typing import cast

from clintime.dates.context import DateContext
from clintime.dates.grammar.forms import Expression, Reference
from clintime.document.case_report import Outline
from clintime.document.layout import Layout
from clintime.document.note import Span
from clintime.document.patterns import compiled, ends_with

_A_PLACE_OF_CARE = (
    r"(?:us|our|(?:the |an? )?(?:[a-z-]+ ){0,3}"
    r"(?:emergency|department|hospital|clinic|out-?patient|unit|cent(?:er|re)))"
)
_ARRIVES = (
    r"\b(?=[a-chioprstuvw])(?<!prior\sto\s)(?<!before\s)(?<!had\s)(?<!had\sbeen\s)(?<!previously\s)(?<!never\s)"
    r"(?<!not\s)(?:(?:re)?admitted(?! to [a-z]+ing)|(?:transferred|taken) to our|was seen(?= (?:in|at|by|for|with)\b)"
    r"|sought(?= (?:[a-z]+ )?(?:care|help|advice|attention|treatment|consult))|present(?:ed|s|ing(?= (?:with|to)))"
    r"|referred|brought|hospitali[sz]ed|consult(?:ed|s)|attended|came(?= (?:to|as|in|for|with)\b)"
    rf"|(?:(?:reported|went|applied) to|visited|(?:received|assessed) (?:in|at))(?= {_A_PLACE_OF_CARE}\b)"
    r"|(?:on|at|upon) (?:(?:his|her|the) )?(?:admission|arrival|presentation))\b"
)
# A move to "our intensive care unit" may be within the hospital.
_TO_THE_AUTHORS = r"[a-z]+(?: [a-z]+){0,2}? (?:us|our(?! (?:[a-z]+ )?(?:intensive|[a-z]?icu|surg|operat|ward)))\b"
_LEAVES = (
    r"\b(?:discharged|discharge(?= on)|went home|sent home"
    r"|(?:s?he|patient|child|and) (?:[a-z]+ly )?(?:died|expired|passed away|succumbed))\b"
)
_TO_A_LOCAL_DOCTOR = (
    r"(?:presented|consulted|attended|was seen|sought)(?: [a-z']+){0,5}? "
    r"(?:gp|pcp|practitioner|physician|doctor|pa?ediatrician|dentist"
    r"|primary care|urgent care|(?:local|outside) clinic)\b"
)
_NEAR, _MOST_VISITS = 70, 4
_PUBLICATION = (
    r"(?:received|accepted|revised|published|online|epub|accessed|cited|retrieved|copyright|©|in press|first decision"
    r"|review started|et al|publication)(?: date)?[\s:.,;(]{0,5}(?:on|in)?"
)


class Landmarks:
    def __init__(self, layout: Layout, outline: Outline) -> None:
        self.layout, self.outline = layout, outline
        self.arrivals = _arrivals(layout, outline)
        """For each part of the outline, the offset at which its patient arrives."""

    def presentation(self, expressions: Sequence[Expression]) -> int | None:
        """The month or year that the arrival's own sentence gives: "In March 2019, a man was admitted"."""
        return self.date_of_arrival(expressions, min(self.arrivals.values())) if self.arrivals else None

    def date_of_arrival(self, expressions: Sequence[Expression], arrival: int) -> int | None:
        folded = self.layout.folded
        start, end = self.layout.sentence(arrival)
        for index, found in enumerate(expressions):
            if found.when and found.when.year and start <= found.span[0] < end:
                opens = folded[start : found.span[0]].strip(" \n¶") in ("in", "on")
                gap = folded[arrival : found.span[0]]
                if opens or (
                    0 < len(gap) < _NEAR and not compiled(r"\b(?:with|for|of [a-z]+ing|after|since)\b").search(gap)
                ):
                    return index
        return None

    def is_of_a_later_case(self, offset: int) -> bool:
        """The note's admission and discharge are the first patient's."""
        return self.outline.second_case is not None and offset >= self.outline.second_case

    def is_about_the_patient(self, span: Span, is_absolute_date: bool = False) -> bool:
        """Not in a caption or the discussion, nor the journal's own date: "Published online 9 July 2021"."""
        is_published = is_absolute_date and ends_with(self.layout.folded, span[0], _PUBLICATION)
        return self.outline.tells(span[0]) and not is_published


def landmarks_of(context: DateContext) -> Landmarks:
    """For the rules of this folder, which only a `CaseReport` calls."""
    return cast(Landmarks, context.genre)


def _arrivals(layout: Layout, outline: Outline) -> dict[Span, int]:
    """In each part, the arrival at the authors' hospital, else the first that is not at a local doctor's."""
    places, folded = {}, layout.folded
    for part in outline.parts:
        found = [arrival.start() for arrival in islice(compiled(_ARRIVES).finditer(folded, *part), _MOST_VISITS)]
        if found:
            first_half = [place for place in found if place < (part[0] + part[1]) / 2]
            ours = (place for place in first_half if compiled(_TO_THE_AUTHORS).match(folded, place))
            own = (place for place in found if not compiled(_TO_A_LOCAL_DOCTOR).match(folded, place))
            places[part] = next(chain(ours, own), found[0])
    return places


def departure(layout: Layout, expressions: Sequence[Expression], unrelated: Collection[int]) -> int | None:
    """The last expression that says when the patient left: "discharged after 16 days"."""
    for index in reversed(range(len(expressions))):
        when, start = expressions[index].when, expressions[index].span[0]
        if index in unrelated or not when or not when.offset or when.offset.number <= 0:
            continue
        since = max(layout.sentence(start)[0], start - _NEAR, expressions[index - 1].span[1] if index else 0)
        left = compiled(_LEAVES).search(layout.folded, since, start)
        is_its_own = left and not compiled(r"\b(?:and|but|follow|until|for)\b|[;,]").search(
            layout.folded, left.end(), start
        )
        if is_its_own and when.reference not in (Reference.DISCHARGE, Reference.NOW):
            return index
    return None
