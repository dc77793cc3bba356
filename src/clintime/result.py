"""A note with its dates and events, as programs get it."""

import re
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

from clintime.document.note import Note
from clintime.formats.records import to_record
from clintime.time.bounded import Bounded
from clintime.time.minutes import to_datetime

if TYPE_CHECKING:
    import pandas as pd

_SHARED = ("note", "kind", "id", "span_start", "span_end", "text", "type", "anchor")
_OF_TIMEXES = ("value", "mod", "relation", "offset", "confidence")
_OF_EVENTS = ("polarity", "modality")
_WHETHER_A_FACT = ("subject", "allergy", "is_fact")
_FOR_MERGING = ("stated", "concept")
_OF_THE_NOTE = ("patient", "encounter")
_BOUNDS = {"": "mode", "_lower": "lower", "_upper": "upper"}
_TIMES = [component + suffix for component in ("start", "duration", "end") for suffix in _BOUNDS]
_SURROGATE = re.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True)
class Result(Note):
    @classmethod
    def of(cls, note: Note) -> Self:
        return cls(**{field.name: getattr(note, field.name) for field in fields(note)})

    def to_record(self) -> dict[str, Any]:
        """The JSON object that the commands print."""
        return to_record(self)

    def to_frame(self) -> "pd.DataFrame":
        """One row per mention, in text order. Starts and ends are calendar times, or minutes if undated."""
        import pandas as pd

        rows: list[dict[str, Any]] = []
        kinds = (
            ("timex", self.timexes, _OF_TIMEXES),
            ("event", self.events, _OF_EVENTS + _WHETHER_A_FACT + _FOR_MERGING),
        )
        for kind, mentions, own in kinds:
            for mention in mentions:
                shared = (self.id, kind, mention.id, *mention.span, mention.text, mention.type, mention.anchor)
                row = dict(zip(_SHARED, shared, strict=True)) | {name: getattr(mention, name) for name in own}
                row |= {name: getattr(self, name) for name in _OF_THE_NOTE}
                for component in ("start", "duration", "end"):
                    row |= self._columns(component, getattr(mention, component, None))
                rows.append({name: _storable(value) for name, value in row.items()})
        rows.sort(key=lambda row: (row["span_start"], row["span_end"]))
        columns = [*_SHARED, *_OF_TIMEXES, *_OF_EVENTS, *_TIMES, *_WHETHER_A_FACT, *_OF_THE_NOTE, *_FOR_MERGING]
        # With pandas' own boolean type, `frame[frame.is_fact]` works although time expressions have no value there.
        return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(("allergy", "is_fact", "stated"), "boolean"))

    def _columns(self, component: str, value: Bounded | None) -> dict[str, Any]:
        minutes = {component + suffix: getattr(value, part) for suffix, part in _BOUNDS.items() if value}
        if component == "duration" or not self.origin:
            return minutes
        return {name: to_datetime(self.zero + minute) for name, minute in minutes.items()}

    def _repr_html_(self) -> str:
        from clintime.web.page import notebook_html

        return notebook_html(self)


def _storable(value: object) -> object:
    """pandas keeps strings as UTF-8, which has no lone surrogates. U+FFFD keeps the length."""
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value
