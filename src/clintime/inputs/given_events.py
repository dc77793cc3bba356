"""The events that a user brings with a note: checked, kept whole, and put back on the result."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

from clintime.document.note import EVENT_TYPES, MODALITIES, POLARITIES, SUBJECTS, Event, Note, Span
from clintime.formats.brat import Entity
from clintime.formats.csv_table import column_name
from clintime.formats.files import parse_json
from clintime.formats.records import EVENT_FIELDS
from clintime.inputs.columns import is_blank
from clintime.inputs.values import id_text, unpacked

_CHOICES: dict[str, dict[str, Any]] = {
    "type": {value: value for value in EVENT_TYPES},
    "polarity": {value: value for value in POLARITIES} | {"POSITIVE": "POS", "NEGATIVE": "NEG"},
    "modality": {value: value for value in MODALITIES} | {"ACTUAL": "FACTUAL", "HEDGED": "POSSIBLE"},  # i2b2's DTD
    "subject": {value: value for value in SUBJECTS},
    "allergy": dict.fromkeys(("TRUE", "YES", "1"), True) | dict.fromkeys(("FALSE", "NO", "0"), False),
}
"""For each attribute, the value that each spelling stands for."""
_COMPUTED = {"anchor", "start", "duration", "end"}
_BRAT_FLAGS = {
    **dict.fromkeys(("negation", "negated"), ("polarity", "NEG")),
    **dict.fromkeys(("speculation", "speculated"), ("modality", "POSSIBLE")),
}
_BRAT_TIMES = ("TIMEX", "TIMEX3", "SECTIME", "DATE", "TIME", "DURATION", "FREQUENCY")


def read_events(value: Any, text: str, column: str) -> tuple[Event, ...] | None:
    """None where the row brings none. A CSV cell holds them as JSON, and pandas as an array. Raises ValueError."""
    entries = unpacked(value)
    if not isinstance(entries, list | tuple) and is_blank(entries):
        return None
    if isinstance(entries, str):
        entries = parse_json(entries, f"`{column}`")
    if not isinstance(entries, list | tuple):
        raise ValueError(f'`{column}` must be a list like [{{"span": [0, 5]}}]')
    events = tuple(_event(entry, number, text, f"{column}[{number}]") for number, entry in enumerate(entries))
    if len({event.id for event in events}) < len(events):
        raise ValueError("two events have the same `id`")
    return events


def as_given(result: Note, given: Sequence[Event]) -> Note:
    """What the user said of an event comes before what the models made of it."""
    if not given:
        return result
    stated = {
        event.id: {name: value for name in (*_CHOICES, "extra") if (value := getattr(event, name)) is not None}
        for event in given
    }
    return replace(result, events=tuple(replace(event, **stated.get(event.id, {})) for event in result.events))


def labelled_entry(event_id: str, span: Span, attributes: Mapping[str, Any]) -> dict[str, Any]:
    """An entry for an annotation tool's mention. Its scheme is the user's, so a type such as "Drug" is no fault."""
    entry = {}
    for name, value in attributes.items():
        if (key := column_name(name)) not in ("id", "span", "spans", "start", "end", "text"):
            is_foreign = key in _CHOICES and not is_blank(value) and _spelling(value) not in _CHOICES[key]
            entry[f"given_{key}" if is_foreign else name] = value
    return entry | {"id": event_id, "span": span}


def brat_entries(entities: Iterable[Entity]) -> list[dict[str, Any]]:
    """Every entity is an event, but for time expressions."""
    entries = []
    for entity in (entity for entity in entities if entity.label.upper() not in _BRAT_TIMES):
        attributes: dict[str, Any] = {"type": entity.label}
        for name, value in entity.attributes.items():
            attributes.update([_BRAT_FLAGS.get(name.lower(), (name, value)) if value is True else (name, value)])
        entries.append(labelled_entry(entity.id, entity.span, attributes))
    return entries


def _event(entry: Any, number: int, text: str, place: str) -> Event:
    given = dict(entry) if isinstance(entry, Mapping) else {"span": entry}
    # An event from an earlier result brings that run's times, which are computed afresh.
    if given.keys() >= {"span", *_COMPUTED}:
        packed = given.get("extra")
        given = {name: value for name, value in given.items() if _is_the_user_s(name)}
        given |= parse_json(packed, place) if isinstance(packed, str) and packed.startswith("{") else {}
    # Parquet gives every event every field, and null where it had none.
    fields = {_key(name): value for name, each in given.items() if (value := unpacked(each)) is not None}
    span = _span(fields, len(text), place)
    words, quoted = text[span[0] : span[1]], fields.pop("text", "")
    if quoted != "" and str(quoted).casefold().split() != words.casefold().split():
        raise ValueError(f"{place} has a `text` that is not what the note has at {list(span)}")
    attributes = {name: _choice(name, value, place) for name in _CHOICES if not is_blank(value := fields.pop(name, ""))}
    return Event(
        id_text(fields.pop("id", None)) or f"E{number}", span, words, **attributes, extra=_extra(fields, place)
    )


def _is_the_user_s(name: str) -> bool:
    return name not in EVENT_FIELDS or name in ("id", "span", "text", *_CHOICES)


def _key(name: object) -> str:
    """`Type` is `type`, and the user's own names stay as they are."""
    return key if (key := column_name(name)) in EVENT_FIELDS else str(name)


def _span(fields: dict[str, Any], length: int, place: str) -> Span:
    ends = fields.pop("span") if "span" in fields else [fields.pop("start", None), fields.pop("end", None)]
    if not (isinstance(ends, list | tuple) and len(ends) == 2 and all(map(_is_whole, ends))):
        raise ValueError(f"{place} needs a `span` of two whole numbers, or `start` and `end`")
    start, end = map(int, ends)
    if not 0 <= start < end <= length:
        raise ValueError(
            f"{place} has the span {[start, end]}, which is empty or outside the text's {length} characters"
        )
    if [fields.get("start"), fields.get("end")] == [start, end]:
        del fields["start"], fields["end"]
    return start, end


def _is_whole(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and not value % 1


def _spelling(value: object) -> str:
    return column_name(value).upper()


def _choice(name: str, value: object, place: str) -> Any:
    if _spelling(value) not in _CHOICES[name]:
        allowed = "true, false" if name == "allergy" else ", ".join(dict.fromkeys(_CHOICES[name].values()))
        raise ValueError(f"{place} has a `{name}` that is none of {allowed}; keep your own under another name")
    return _CHOICES[name][_spelling(value)]


def _extra(fields: Mapping[str, Any], place: str) -> dict[str, Any]:
    """As JSON values. A field whose name a record uses, such as `duration`, is kept as `given_duration`."""
    renamed = {f"given_{name}" if name in EVENT_FIELDS else name: value for name, value in fields.items()}
    try:
        as_json = json.dumps(renamed, default=lambda value: value.tolist() if hasattr(value, "tolist") else str(value))
        extra: dict[str, Any] = json.loads(as_json, parse_constant=lambda _: None)
    except (TypeError, ValueError, RecursionError):
        raise ValueError(f"{place} has a field that JSON cannot hold") from None
    return extra
