"""Find the cue words of `cues.toml`, and the headings that govern a list."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

from clintime.document.note import Span

Heading = Literal["medicines", "home medicines", "stopped", "started", "history", "procedure", "assessment"]

_WORD = re.compile(r"[a-z0-9]+|[,;:&]")
_MEDICINES = r"(?:meds?|medications?|medicines?|drugs?|prescriptions?)"
_HEADINGS: dict[Heading, str] = {
    "stopped": rf"(?:{_MEDICINES} (?:to |on )?)?(?:stop(?:ped)?|discontinued?|held|hold|ceased)\b.*",
    "started": rf"(?:{_MEDICINES} )?start(?:ed)?\b.*|new(?: {_MEDICINES})?",
    "home medicines": rf"(?:home|admission|pre-?admission|pta|prior|outpatient) {_MEDICINES}"
    rf"|{_MEDICINES} (?:on admission|at home|prior to admission|before admission)|dhx?|drug history",
    "medicines": rf"(?:(?:current|discharge|d/?c|active|regular|repeat|transfer) )?{_MEDICINES}"
    r"(?: list| (?:on|at) discharge| reviewed)?|ttos?|current treatment",
    "history": r"p[ms]+hx?|pmh/psh|hx|background|(?:past|previous|prior) [a-z /]+|(?:medical|surgical) (?:history|hx)",
    "procedure": r"(?:procedures?|operations?)(?: performed)?",
    "assessment": r"a|a/p|a&p|imp|impression|assessment(?: and plan|/plan)?|conclusion|dx"
    r"|(?:(?:final|principal|primary|discharge|admitting|admission|post-?op(?:erative)?) )?(?:diagnosis|dx)",
}
_NAMES = list(_HEADINGS)
_KNOWN_HEADING = re.compile("|".join(f"({pattern})" for pattern in _HEADINGS.values()))
_PROCEDURE_NOTE = re.compile(r"\b(?:op|operative|operation|procedure) (?:note|report|record)")
_TITLE = re.compile(r"[ #*]*([a-z][a-z /&-]{0,44}?) *(?::|$)")


class Cue(NamedTuple):
    start: int
    end: int
    kind: str
    """A key of `cues.toml`."""


@cache
def _phrases() -> dict[str, list[tuple[str, str]]]:
    """By first word, the longest first."""
    table = tomllib.loads(files("clintime.patients.evidence").joinpath("cues.toml").read_text(encoding="utf-8"))
    by_word: dict[str, list[tuple[str, str]]] = {}
    pairs = [(phrase, kind) for kind, phrases in table.items() for phrase in phrases]
    for phrase, kind in sorted(pairs, key=lambda pair: -len(pair[0])):
        by_word.setdefault(_WORD.findall(phrase)[0], []).append((phrase, kind))
    return by_word


def find_cues(folded: str, span: Span) -> list[Cue]:
    phrases, cues, reached = _phrases(), [], 0
    for word in _WORD.finditer(folded, *span):
        if word[0] in phrases and (start := word.start()) >= reached:
            for phrase, kind in phrases[word[0]]:
                end = start + len(phrase)
                if folded.startswith(phrase, start) and not (phrase[-1].isalpha() and folded[end : end + 1].isalpha()):
                    cues.append(Cue(start, reached := end, kind))
                    break
    return cues


def find_headings(folded: str, sentences: list[Span]) -> list[Heading | None]:
    """For each sentence, the heading that it stands under.

    "Meds: aspirin." governs its own sentence. Alone on its line, a heading governs up to a blank line or the next.
    """
    headings: list[Heading | None] = []
    block: Heading | None = None
    for start, end in sentences:
        if block and headings[-2:] == [block, block] and folded[start - 2 : start] == "\n\n":
            block = None
        title = _TITLE.match(folded, start, end)
        known = title and _KNOWN_HEADING.fullmatch(title[1])
        heading = _NAMES[known.lastindex - 1] if known and known.lastindex else None
        has_colon = bool(title and title[0].endswith(":"))
        if heading in ("stopped", "started") and not has_colon:
            heading = None  # "Stop aspirin" is an order.
        if heading or has_colon:
            block = heading if title and title.end() == end else None
        headings.append(heading or block)
    if _PROCEDURE_NOTE.search(folded, *sentences[0]) and "procedure" not in headings[:6]:
        headings[1:2] = [heading or "procedure" for heading in headings[1:2]]  # The line under the title names it.
    return headings
