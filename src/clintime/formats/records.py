"""Notes as JSON lines: what the commands print and the stages pass on. See docs/formats.md."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clintime.document.note import Event, Note, Timex
from clintime.formats.atomic import writing
from clintime.formats.files import parse_json, reading, text_lines
from clintime.problems import InputError, Repairs
from clintime.time.bounded import Bounded
from clintime.time.mode_only import ModeOnly

if TYPE_CHECKING:
    from pydantic import TypeAdapter

SCHEMA = 1
_LONGEST_RECORD = 2**30
_ONLY_WHEN_SET = ("role", "relative", "form", "inferred", "stated", "concept", "codes")
EVENT_FIELDS = frozenset([*(field.name for field in fields(Event)), "start_time", "end_time"])
"""The names that are clintime's in a stored event. Any other is the user's. Parquet adds the two calendar times."""


def to_record(note: Note) -> dict[str, Any]:
    record = {
        "schema": SCHEMA,
        "id": note.id,
        "patient": note.patient,
        "encounter": note.encounter,
        "text": note.text,
        "model": note.model,
        "origin": note.origin,
        "admitted": note.admitted,
        "discharged": note.discharged,
        "written": note.written,
        "admitted_time": note.admitted_time,
        "discharged_time": note.discharged_time,
        "written_time": note.written_time,
        "born": note.born,
        "timexes": [_mention(timex) for timex in note.timexes],
        "events": [_mention(event) for event in note.events],
        "links": [{"from": link.source, "to": link.target, "type": link.type} for link in note.links],
        "warnings": list(note.warnings),
        "error": note.error,
    }
    return record | {"meta": note.meta} if note.meta else record


def _mention(mention: Timex | Event) -> dict[str, Any]:
    record = {name: getattr(mention, name) for name in mention.__dataclass_fields__}
    record["span"] = list(mention.span)
    for name, value in record.items():
        if isinstance(value, Bounded):
            lower, upper = (None, None) if isinstance(value, ModeOnly) else (value.lower, value.upper)
            record[name] = {"mode": value.mode, "lower": lower, "upper": upper}
    record["codes"] = [{"system": code.system, "code": code.code} for code in record.get("codes", ())] or None
    for name in _ONLY_WHEN_SET:
        if record.get(name) is None:
            record.pop(name, None)
    extra: dict[str, Any] = record.pop("extra", {})
    return record | extra


def to_typed_record(note: Note) -> dict[str, Any]:
    """The record for Parquet and Spark. Their columns are fixed, so the user's own fields are JSON in `extra`."""
    record = to_record(note)
    for event, stored in zip(note.events, record["events"], strict=True):
        stored["extra"] = json.dumps(event.extra) if event.extra else None
    return record


def to_line(note: Note) -> str:
    # ASCII only, so that no reader splits a record at U+2028 and a lone surrogate can be written.
    return json.dumps(to_record(note)) + "\n"


@cache
def _validator() -> "TypeAdapter[Note]":
    from pydantic import TypeAdapter  # Slow to import, and writing does not need it.

    return TypeAdapter(Note)


def from_record(record: Any) -> Note:
    """Raises ValueError with the faulty field."""
    from pydantic import ValidationError

    if not isinstance(record, dict) or "schema" not in record:
        raise ValueError("not a clintime record: it has no `schema`")
    if record["schema"] != SCHEMA:
        raise ValueError(f"schema {record['schema']!r} is not {SCHEMA}, the newest that this release reads")
    try:
        links = [
            {"source": link["from"], "target": link["to"], "type": link["type"]} for link in record.get("links", ())
        ]
        if isinstance(events := record.get("events", ()), list):
            events = [_event_fields(event) if isinstance(event, dict) else event for event in events]
        return _validator().validate_python(record | {"links": links, "events": events})
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except (KeyError, TypeError):
        raise ValueError("links: each needs `from`, `to` and `type`") from None


def _event_fields(stored: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `Event`. Whatever is amiss is left for the validator to name."""
    known, extra = dict(stored), {}
    if not EVENT_FIELDS.issuperset(stored):
        extra = {name: known.pop(name) for name in stored if name not in EVENT_FIELDS}
    for name in ("start", "duration", "end"):
        if isinstance(time := known.get(name), dict) and time.get("lower") is None:
            known[name] = _mode_only(time) or time
    packed = stored.get("extra")
    extra = parse_json(packed, "`extra`") if isinstance(packed, str) else extra
    # A user may have added fields of these names to a record from before clintime had them.
    for name, is_ours in (
        ("concept", isinstance(known.get("concept"), str)),
        ("codes", _are_codes(known.get("codes"))),
    ):
        if not is_ours and (value := known.pop(name, None)) is not None and isinstance(extra, dict):
            extra[f"given_{name}"] = value
    return known | {"extra": extra}


def _are_codes(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(code, dict)
        and code.keys() == {"system", "code"}
        and all(isinstance(part, str) for part in code.values())
        for code in value
    )


def _mode_only(value: Any) -> ModeOnly | None:
    """A time whose bounds are both `null` is a mode alone."""
    has_mode = isinstance(value, dict) and isinstance(value.get("mode"), int)
    is_alone = has_mode and value == {"mode": value["mode"], "lower": None, "upper": None}
    return ModeOnly.at(value["mode"]) if is_alone else None


def from_line(line: str, source: object, number: int | None = None) -> Note:
    record = parse_json(line, source, number)
    try:
        return from_record(record)
    except ValueError as error:
        raise InputError(source, str(error), number) from None


def read_records(path: Path) -> Iterator[Note]:
    """One at a time, so that a cohort need not fit in memory."""
    with reading(path) as stream:
        for number, line in enumerate(text_lines(stream, path, Repairs(), _LONGEST_RECORD), 1):
            if line.strip():
                yield from_line(line, path, number)


def write_records(path: Path, notes: Iterable[Note]) -> None:
    with writing(path) as stream:
        stream.writelines(map(to_line, notes))
