"""Take the note's words out of a record, for `--no-text`, and out of the messages that go to a log."""

import re
from dataclasses import fields, replace
from typing import TypeVar

from clintime.document.note import Event, Note, Timex

Mention = TypeVar("Mention", Timex, Event)

# Fields are kept by name, so that one which is added later stays out until it is known to hold no text.
_FIELDS_WITHOUT_TEXT = frozenset(
    "id span type anchor value mod relation offset confidence role relative form "
    "polarity modality subject allergy stated start duration end inferred".split()
)
_LEFT_OUT = "[text]"
# Messages quote with `repr`: T3 '02/30/2020' is an impossible date. The apostrophe in "note's" opens no quotation.
_QUOTATION = re.compile(r"""(?<!\w)b?(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")""")
# A library's exception may show its input in any way: "n1: ValueError: cannot parse fever".
_EXCEPTION_MESSAGE = re.compile(r"(: \w*(?:Error|Exception)): .*", re.DOTALL)
_WORD = re.compile(r"\w+")


def without_text(note: Note) -> Note:
    """The record with empty texts. Its ids, spans, types, attributes and times stay."""
    return replace(
        note,
        text="",
        timexes=tuple(map(_mention_without_text, note.timexes)),
        events=tuple(map(_mention_without_text, note.events)),
        warnings=tuple(map(without_quotations, note.warnings)),
        error=note.error and without_quotations(note.error),
    )


def _mention_without_text(mention: Mention) -> Mention:
    kept = {field.name: getattr(mention, field.name) for field in fields(mention) if field.name in _FIELDS_WITHOUT_TEXT}
    return type(mention)(text="", **kept)


def with_ids_as_text(note: Note) -> Note:
    """A record with no text gets one made of its mentions' ids, so that the page has something to show and click."""
    if note.text or not note.mentions:
        return note
    text, spans = "The text was left out. In its order, the mentions are:\n", {}
    for mention in sorted(note.mentions, key=lambda mention: mention.span):
        spans[mention] = (len(text), len(text) + len(mention.id))
        text += f"{mention.id} "
    timexes = tuple(replace(timex, span=spans[timex], text=timex.id) for timex in note.timexes)
    events = tuple(replace(event, span=spans[event], text=event.id) for event in note.events)
    return replace(note, text=text, timexes=timexes, events=events)


def without_quotations(message: str) -> str:
    return _QUOTATION.sub(_LEFT_OUT, _EXCEPTION_MESSAGE.sub(r"\1", message))


def without_words_of(text: str, message: str) -> str:
    """Only the quotations that share a word with `text` go, so that an error can still name a column or a flag."""

    def kept(quotation: re.Match[str]) -> str:
        return _LEFT_OUT if any(word in text for word in _WORD.findall(quotation[0])) else quotation[0]

    return _QUOTATION.sub(kept, _EXCEPTION_MESSAGE.sub(r"\1", message))
