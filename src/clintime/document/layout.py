"""A note's sentences, paragraphs and sections."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

from clintime.document.folding import BREAK, fold
from clintime.document.note import Span


class Phase(Enum):
    """What part of the story a section tells."""

    OPENING = "opening"
    BACKGROUND = "background"
    HISTORY = "history"
    EXAMINATION = "examination"
    PROCEDURES = "procedures"
    COURSE = "course"
    DISCHARGE = "discharge"
    PLAN = "plan"


# The first match decides, so "past surgical history" is background and "discharge plan" a plan.
_TITLES = {
    Phase.PLAN: r"follow[- ]?up|f/u|^a/p$|^outpt|\bplans?\b|instructions|recommend|appointments?|to[- ]?do"
    r"|actions?\b|advice"
    r"|pending|for (?:the )?(?:gp|pcp)|arrangements|aftercare|next steps",
    Phase.COURSE: r"course|summary of (?:hosp|stay|care|treat)|progress|management|(?<!for )\bstay\b"
    r"|by (?:problem|system)"
    r"|in hospital",
    Phase.BACKGROUND: r"\bpast\b|\bp[ms]hx?\b|social|family (?:[a-z]+ )?(?:history|hx)|^family$|allerg|background"
    r"|home med|medications? (?:on|prior|before)"
    r"|(?:surgical|medical|psychiatric) history|habits|immuni[sz]ations",
    Phase.DISCHARGE: r"(?:discharge|d/c|dc) (?:med|cond|exam|lab|status|disp|day|vital|weight)"
    r"|(?:on|at|upon) (?:discharge|d/c)"
    r"|\bdispo|^condition|\bttos?\b|going home",
    Phase.PROCEDURES: r"procedures?\b|operations?\b|surgeries",
    Phase.HISTORY: r"history|\bhpi\b|\bhpc\b|\bhx\b|present(?:ing|ation)|complaint|^cc\b|reason for|subjective"
    r"|review of systems",
    Phase.EXAMINATION: r"\bexam|laborator|\blabs\b|vital|objective|investigations|studies|imaging",
}
_PHASES = {phase: re.compile(pattern) for phase, pattern in _TITLES.items()}
_TITLE = re.compile(
    rf"[ #*]{{0,8}}(?=[a-z /&'-]{{2,52}}+[:{BREAK}\n])(?P<title>[a-z][a-z /&'-]{{1,48}}?) {{0,3}}"
    rf"(?::|(?P<alone>(?=[{BREAK}\n])))"
)
_BEFORE_A_TITLE = re.compile(rf"[{BREAK}\n.](?:(?<!\.)| )")
_SENTENCE_END = re.compile(rf"[.!?{BREAK}](?:(?<={BREAK})|(?<!\..)(?=[\s{BREAK}]))")
_ABBREVIATION = re.compile(
    r"(?:\b(?:dr|mrs?|ms|st|vs|no|approx|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|e\.g|i\.e|q|p\.o|i\.v)"
    r"|^\s*\d{1,2} ?)$"
)
_ENDS_WITH_AN_INITIAL = re.compile(r"\b[a-z]\.[a-z]$|(?<![^\s])[a-z]$")
_PARAGRAPH = re.compile(rf"{BREAK} *{BREAK}")
_TOKEN = re.compile(r"[^\W_]+(?:['./-][^\W_]+)*|\S")
# "Procedure note" and "Length of stay" have a section's words, but name the note or a field.
_NO_SECTION = r"\b(?:dates?|note|length|unit|service|clinic|cent(?:er|re)|program)\b"
_LIST_NUMBER = re.compile(r"\d\. ?$")
_A_DAY = re.compile(r"\b(?:[a-z]{2,6}day|tomorrow|tonight|next|weeks?|months?|daily)\b")
_A_DATE = re.compile(r" *\d{1,4}[/.-]\d")
_NOTE_TITLE_ENDS = 100
"""A heading that starts before this offset is the title of the note, and opens no section."""
_HEADER_ENDS = 300
_LONGEST_SENTENCE = 1200


@dataclass(frozen=True, slots=True)
class Section:
    start: int
    phase: Phase


class Layout:
    """Where a text's sentences, paragraphs and sections lie, looked up by offset."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = fold(text)
        self.sections = _sections(self.folded)
        self._sentence_starts = _sentence_starts(text, self.folded)
        self._sentences = list(zip(self._sentence_starts, [*self._sentence_starts[1:], len(text)], strict=True))
        self._section_starts = [section.start for section in self.sections]
        self._paragraph_starts = [0, *(gap.end() for gap in _PARAGRAPH.finditer(self.folded))]

    @property
    def sentences(self) -> list[Span]:
        return list(self._sentences)

    def sentence_number(self, offset: int) -> int:
        return bisect_right(self._sentence_starts, offset) - 1

    def sentence(self, offset: int) -> Span:
        return self._sentences[bisect_right(self._sentence_starts, offset) - 1]

    def paragraph_number(self, offset: int) -> int:
        return bisect_right(self._paragraph_starts, offset) - 1

    def section(self, offset: int) -> Section:
        return self.sections[bisect_right(self._section_starts, offset) - 1]

    def words_before(self, offset: int) -> str:
        """The folded sentence up to here."""
        return self.folded[self.sentence(offset)[0] : offset]

    def words_after(self, offset: int) -> str:
        return self.folded[offset : self.sentence(max(offset - 1, 0))[1]]

    def tokens(self, sentence: Span) -> list[Span]:
        return [token.span() for token in _TOKEN.finditer(self.text, *sentence)]


def _sections(folded: str) -> list[Section]:
    sections = [Section(0, Phase.OPENING)]
    starts = (0, *(gap.end() for gap in _BEFORE_A_TITLE.finditer(folded)))
    for match in filter(None, (_TITLE.match(folded, start) for start in starts)):
        title = match["title"]
        if len(title.split()) > (6 if match["alone"] is None else 5):
            continue
        if (
            match.start() < _NOTE_TITLE_ENDS
            and len(sections) == 1
            and match["alone"] is not None
            and "history" not in title
        ):
            continue
        if match.start() < _HEADER_ENDS and _A_DATE.match(folded, match.end()):
            continue  # "Hospital stay: 5/24/2019" is a field.
        if match["alone"] is not None and _is_an_order(folded, match, sections[-1].phase):
            continue
        phase = _phase_of(title)
        if phase and phase is not sections[-1].phase:
            sections.append(Section(match.start(), phase))
    return sections


def _is_an_order(folded: str, line: re.Match[str], phase: Phase) -> bool:
    """In a plan, "1. Labs" and "Imaging next week" are things to do, and start no section."""
    is_listed = _LIST_NUMBER.search(folded, max(line.start() - 4, 0), line.start()) or "*" in line[0]
    return phase is Phase.PLAN and bool(is_listed or _A_DAY.search(line["title"]))


@lru_cache(maxsize=2048)
def _phase_of(title: str) -> Phase | None:
    phase = next((phase for phase, pattern in _PHASES.items() if pattern.search(title)), None)
    return None if phase is None or re.search(_NO_SECTION, title) else phase


def _sentence_starts(text: str, folded: str) -> list[int]:
    starts = [0]
    for end in _SENTENCE_END.finditer(folded):
        if end.start() - starts[-1] > _LONGEST_SENTENCE:
            _cut_long_sentence(starts, folded, end.start())
        so_far = folded[starts[-1] : end.start()]
        # A full stop after seven letters ends no abbreviation, which saves looking for one.
        if end[0] == "." and not (len(so_far) > 7 and so_far[-7:].isalpha()):
            following = text[end.end() : end.end() + 8].lstrip()[:2]
            starts_anew = following[:1].isupper() and not following.isupper()
            if _ABBREVIATION.search(so_far[-12:]) or (_ENDS_WITH_AN_INITIAL.search(so_far[-5:]) and not starts_anew):
                continue
        if so_far.strip(f" \n{BREAK}") and end.end() < len(text):
            starts.append(end.end())
    _cut_long_sentence(starts, folded, len(folded))
    return starts


def _cut_long_sentence(starts: list[int], folded: str, end: int) -> None:
    """Rules search whole sentences, so a long text with no full stops is cut up to keep them quick."""
    while end - starts[-1] > _LONGEST_SENTENCE:
        limit = starts[-1] + _LONGEST_SENTENCE
        starts.append(max(folded.rfind(" ", limit - 100, limit), 0) or limit)
