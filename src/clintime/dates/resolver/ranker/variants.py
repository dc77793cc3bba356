"""Variants of training notes, for shapes that real input has and the corpus seldom does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from clintime.document.gold import DATES_GIVEN
from clintime.document.layout import Layout
from clintime.document.note import DISCHARGE, NOTE_DATES, Note

_TITLE = re.compile(r"[^:\n]{0,60}:?")
_PARAGRAPH = re.compile(r"\S(?:.|\n(?!\s*\n))*")


def variants(notes: Sequence[Note]) -> Iterator[Note]:
    yield from filter(None, map(without_discharge_date, notes[::2]))
    yield from (bare for note in notes[1::2] if (bare := without_titles(note)).text != note.text)
    for note in notes[::2]:
        yield from excerpts(note)


def excerpts(gold: Note) -> Iterator[Note]:
    """Each paragraph as a note of its own. What counts from outside it loses its label."""
    for paragraph in _PARAGRAPH.finditer(gold.text) if gold.admitted or gold.written else ():
        start, end = paragraph.span()
        timexes = [timex for timex in gold.timexes if start <= timex.span[0] and timex.span[1] <= end]
        events = [event for event in gold.events if start <= event.span[0] and event.span[1] <= end]
        inside = {None, *NOTE_DATES, *(mention.id for mention in timexes), *(event.id for event in events)}
        if timexes and all(timex.anchor in inside or timex.offset is None for timex in timexes):
            yield replace(
                gold,
                text=paragraph[0],
                timexes=tuple(replace(timex, span=(timex.span[0] - start, timex.span[1] - start)) for timex in timexes),
                events=tuple(replace(event, span=(event.span[0] - start, event.span[1] - start)) for event in events),
                meta=gold.meta | DATES_GIVEN,
            )


def without_titles(gold: Note) -> Note:
    """The note with its section titles blanked, as in letters and in notes whose titles are unfamiliar."""
    text = gold.text
    for section in Layout(text).sections[1:]:
        title = _TITLE.match(text, section.start)
        if title:
            text = text[: title.start()] + re.sub(r"[^\n]", " ", title[0]) + text[title.end() :]
    return replace(gold, text=text)


def without_discharge_date(gold: Note) -> Note | None:
    """The note with its stated discharge date blanked, since real notes often lack one and training notes seldom do."""
    stated = next(
        (timex for timex in gold.timexes if timex.role == DISCHARGE and timex.value and not timex.relative), None
    )
    if stated is None or not gold.admitted:
        return None
    start, end = stated.span
    unknown = {DISCHARGE, stated.id}
    for timex in gold.timexes:
        if timex.anchor in unknown and timex.offset is not None:
            unknown.add(timex.id)
    timexes = (
        replace(timex, value=None) if timex.id in unknown else timex for timex in gold.timexes if timex is not stated
    )
    return replace(
        gold, text=gold.text[:start] + " " * (end - start) + gold.text[end:], timexes=tuple(timexes), discharged=None
    )
