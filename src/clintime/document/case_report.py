"""Recognise a case report, and tell its patient's story from the literature around it."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

from clintime.document.layout import Layout
from clintime.document.note import Span
from clintime.document.patterns import compiled

_OPENS = (
    r"case(?: (?:presentations?|reports?|descriptions?|summary|history|details|study|#?~\d\d?))?|clinical case"
    r"|(?:presentation|report|description) of (?:the |a )?case|patient (?:and observation|presentation)"
)
_CLOSES = (
    r"discussions?(?: and conclusions?)?|conclusions?|introduction|references|bibliography|acknowledge?ments?"
    r"|learning points|literature review|funding|conflicts? of interests?|competing interests"
)
_ALSO = r"(?:(?:~/~| and |~[(-]~)[a-z]+(?: [a-z]+){0,2}\)?)?"
_HEADING = (
    rf"[¶\n][\s#*]{{0,8}}(?:\d[\d.]{{0,3}}~)?(?:(?P<opens>(?:{_OPENS}){_ALSO})|{_CLOSES})"
    r"[\s*]{0,4}?(?::|\.?~(?=[¶\n]))"
)
# "Case 2:" also starts a part in the middle of a line, where an export has run the paragraphs together.
_NUMBERED_CASE = (
    r"(?:(?:case|observation|patient)(?: (?:report|presentation))?~(?:#|n~[o°º]\.?|number)?~[2-9]"
    r"|(?:second|third|fourth|2~nd|3~rd) (?:case|observation)(?: (?:report|presentation))?)\b"
)
_NEXT_CASE = rf"[.¶\n][\s¶#*]{{0,8}}(?P<title>{_NUMBERED_CASE})(?P<colon>~:)?~"
_AUTHORS = (
    r"fig(?<=[(\[]fig)(?:ure)?s?\.?~\d",
    r"we(?<!\w..) (?:here(?:in|by)? )?(?:report|present|describe|are (?:reporting|presenting))\b",
    r"authors (?:report|present|describe)\b",
    r"this (?:paper|article) (?:report|present|describe)",
    r"case(?:(?<=this\scase)|(?<=present\scase)) report",
    r"et(?<!\w..) al\b",
    r"follow-up and outcomes?",
)
_RECORD = (
    r"\b(?:(?:discharge|d/c|dc|transfer|death|progress|clinic|consult[a-z]*) (?:summ|note|letter|diagnos)|dear|mrn|dob"
    r"|date of (?:admission|service|visit|birth)|admi(?:t|ssion) date)"
)
_OPENING = r"[\s¶]*(?:(?:in|on) [^,]{4,24}, )?"
_PATIENT = (
    r"\ban? (?:[a-z,]+ ){0,3}(?:[a-z\d-]+(?:-| )(?:year|month|week|day|yr)s?(?:-| )old"
    r"|(?:(?:wo)?man|(?:fe)?male|boy|girl|patient),? "
    r"(?:aged|in h(?:is|er) (?:(?:early|mid|late)(?:-| ))?(?:\d0|[a-z]+ie)s))"
)
_WAS_SEEN = r"\b(?:was (?:(?:re-?)?admitted|referred|brought|hospitali[sz]ed|diagnosed)|presented|attended|consulted)\b"
# Any wording of a patient's age: "33 years old", "a 25-year female", "aged 20 months", "a newborn".
_AN_AGE = r"(?:year|month|week|day)s?(?:'s)?[\s-]{0,3}(?:old|(?:fe)?male)|\d~years?\b|\baged \d|\b(?:newborn|neonate)"
_OUR_HOSPITAL = (
    r"\bour (?:[a-z]+ ){0,2}(?:department|hospital|institution|unit|cent(?:er|re)|patient|case)\b"
    r"|\bcase of\b|\bin our\b|\[\d\d?\]|\bthe evolution\b|informed consent"
    r"|^\W*(?:case|observation|(?:first|1~st) case)\b"
)
_TO_A_COLLEAGUE = (
    r"\b(?=[dfhiptwy])(?:(?:today|yesterday|tomorrow|tonight|please|you|i (?:have|am|will|saw|think)"
    r"|pt (?:is|has|c/o)|dr|hd~#"
    r"|will (?:follow|see|return|need)|follow[-\s]up with (?:his|her))\b|plan~:)"
)
_ONE_VISIT = r"\b(?:today|yesterday|tomorrow|presents|comes in|is (?:here|seen|an?)|will|pod|hd)\b|[a-z]~:"
_FROM_TODAY = r"\b(?:yesterday|tomorrow|tonight|last night|this (?:morning|afternoon|evening)|return to clinic|plan~:)"
_FIGURE = r"(?:supplementary )?(?:fig(?:ure|\.)?|table|image|picture|photo(?:graph)?|video)~s?\d\d?[a-f]?"
# A caption takes in the lines below it that describe a panel: "(B) Day 28".
_PANEL = r"[¶\n]{1,2}~(?:\(?[a-h][).:]~[^¶\n]*|(?:day|week|month) \d{1,3}\.?(?=[¶\n]|$))"
_CAPTION = (
    rf"[¶\n.]~{_FIGURE}(?:[.:]?\s{{1,3}}(?![a-z]+(?:s|ed) (?:the|an?|that)\b)[^¶\n]*|[.:]?(?=[¶\n]))(?:{_PANEL})*"
)
_IN_BRACKETS = rf"\({_FIGURE}~[,:;-][^()¶]{{0,80}}\)"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b\.?"
# A date that names its day, or the mask that stands for one. Records have them, and case reports seldom do.
_DAY = (
    r"\b(?:\d\d?|\d{4})~(?P<mark>[/.-])~\d\d?~(?P=mark)~\d{2,4}\b"
    r"|\b(?:on|of|since|from|dated?:?) (?!\d/10\b(?<=of\s\d/10))[0-3]?\d/[0-3]?\d\b"
    rf"|\b{_MONTH}~\d\d?(?:st|nd|rd|th)?\b|\b\d\d?(?:st|nd|rd|th)?(?: of |-|~){_MONTH}"
    r"|\b(?:mm|dd|xx)[/-](?:mm|dd|xx|yyyy)\b|month dd|\[\*\*|[\[<{]date[\]>}]"
)
_HEAD, _SHORTEST_PART, _SHORTEST_ARTICLE = 400, 150, 700


@dataclass(frozen=True)
class Outline:
    parts: list[Span]
    """Where a patient's story is told. Each part starts it afresh."""
    captions: list[Span]
    second_case: int | None = None
    """Where a report of several patients leaves the first."""

    def part(self, offset: int) -> Span | None:
        return _around(self.parts, offset)

    def tells(self, offset: int) -> bool:
        """Whether this place is in the running story."""
        return self.part(offset) is not None and _around(self.captions, offset) is None


def _around(spans: list[Span], offset: int) -> Span | None:
    at = bisect_right(spans, offset, key=lambda span: span[0])
    return spans[at - 1] if at and offset < spans[at - 1][1] else None


def outline_of(layout: Layout, is_given_dates: bool) -> Outline | None:
    """Where a case report tells of its patient; None for a clinical record."""
    folded = layout.folded
    if compiled(_RECORD).search(folded, 0, _HEAD):
        return None
    headings = list(compiled(_HEADING).finditer(f"\n{folded}\n"))
    ends = [*(heading.start() for heading in headings), len(folded)][1:]
    parts = [(heading.start(), end) for heading, end in zip(headings, ends, strict=True) if heading["opens"]]
    titles = "".join(heading[0] for heading in headings)
    is_an_article = "introduction" in titles and "discussion" in titles
    if not parts and not is_an_article and not _reads_as_a_case(layout, is_given_dates):
        return None
    if not any(end - start > _SHORTEST_PART or end == len(folded) for start, end in parts):
        patient = compiled(_PATIENT).search(folded) if headings else None
        start = layout.sentence(patient.start())[0] if patient else 0
        if patient or not parts:
            parts = [(start, next((found.start() for found in headings if found.start() > start), len(folded)))]
    cases = [place for place in _later_cases(layout) if parts and place > parts[0][0] + _SHORTEST_PART]
    return Outline(_cut_at(parts, cases), _captions(layout), min(cases, default=None))


def _later_cases(layout: Layout) -> list[int]:
    """A title is capitalised and stands apart, where "Case 2 was discharged" is a sentence."""
    text = layout.text
    return [
        found.start()
        for found in compiled(_NEXT_CASE).finditer(layout.folded)
        if not text[found.start("title")].islower() and (found["colon"] or not text[found.end() :][:1].islower())
    ]


def _cut_at(parts: list[Span], places: list[int]) -> list[Span]:
    cuts = ([start, *(at for at in places if start + _SHORTEST_PART < at < end - 8), end] for start, end in parts)
    return [span for ends in cuts for span in pairwise(ends)]


def _captions(layout: Layout) -> list[Span]:
    folded = layout.folded
    lines = [(at.start() + 1, at.end()) for at in compiled(_CAPTION).finditer(folded) if _is_a_caption(layout, at)]
    brackets = [found.span() for found in compiled(_IN_BRACKETS).finditer(folded) if not _around(lines, found.start())]
    return sorted(lines + brackets)


def _is_a_caption(layout: Layout, found: re.Match[str]) -> bool:
    """A wrapped line can also open with "figure 2"."""
    return layout.text[found.start() + 1 : found.end()].lstrip()[:1].isupper()


def _reads_as_a_case(layout: Layout, is_given_dates: bool) -> bool:
    folded = layout.folded
    is_titled = any(folded[section.start - 1] in "¶\n" for section in layout.sections[1:])
    if not is_titled and _is_journal_prose(folded, is_given_dates):
        return True
    if len(layout.sections) > 1:
        return _has_authors(folded) and bool(compiled(_PATIENT).search(folded))
    if "case" in folded[:_HEAD] and _has_authors(folded[:_HEAD]):
        return True
    patient = compiled(_PATIENT).search(folded)
    if patient and _has_authors(folded):
        return True
    # A record says "he is a 50-year-old man", where a report opens with "A 50-year-old man".
    if patient and patient.start() < 3 * _HEAD and compiled(_OPENING).fullmatch(layout.words_before(patient.start())):
        is_headed = compiled(_DAY).search(folded, 0, layout.sentence(patient.start())[0])
        is_of_today = compiled(r"\b(?:today|presents|comes in)\b").search(folded) or (
            is_given_dates and compiled(_FROM_TODAY).search(folded)
        )
        return not is_headed and not is_of_today
    return bool(compiled(_WAS_SEEN).search(folded)) and not (
        is_given_dates or compiled(_DAY).search(folded) or compiled(_ONE_VISIT).search(folded)
    )


def _is_journal_prose(folded: str, is_given_dates: bool) -> bool:
    """A long story that opens with a patient's age, and says nothing that a note says to its reader."""
    if len(folded) < _SHORTEST_ARTICLE or not compiled(_AN_AGE).search(folded, 0, _HEAD):
        return False
    if _has_authors(folded):
        return True
    if is_given_dates or compiled(_TO_A_COLLEAGUE).search(folded):
        return False
    is_narrated = folded.count(" was ") > 2 * folded.count(" is ")
    return bool(compiled(_OUR_HOSPITAL).search(folded)) or (is_narrated and not compiled(_DAY).search(folded))


def _has_authors(folded: str) -> bool:
    return any(compiled(words).search(folded) for words in _AUTHORS)
