"""Records as another system writes them: only what the scores need must be there."""

from typing import Any

from clintime.document.link_types import LINK_TYPES
from clintime.document.note import Note
from clintime.evaluation.systems.entries import NO_SPAN
from clintime.formats.records import SCHEMA
from clintime.formats.saved_records import checked_record
from clintime.time.timing import COMPONENTS


def loose_record(record: Any) -> Note:
    """Raises ValueError with the faulty field."""
    if not isinstance(record, dict) or record.get("id") is None:
        raise ValueError("a record needs the `id` of its note")
    filled = {"schema": SCHEMA, "text": ""} | {name: value for name, value in record.items() if value is not None}
    filled["id"] = str(filled["id"])
    for key, prefix in (("events", "E"), ("timexes", "T")):
        if not isinstance(mentions := filled.get(key, []), list):
            raise ValueError(f"{key}: not a list")
        filled[key] = [_mention(mention, prefix, number) for number, mention in enumerate(mentions)]
    note = checked_record(filled)
    if unknown := {link.type for link in note.links} - LINK_TYPES.keys():
        raise ValueError(f"links: the type {min(unknown)!r} is not one of {', '.join(LINK_TYPES)}")
    return note


def _mention(mention: Any, prefix: str, number: int) -> Any:
    if not isinstance(mention, dict):
        return mention
    given = {name: value for name, value in mention.items() if value is not None}
    if prefix == "T":
        return {"text": "", "type": "DATE"} | given | {"id": str(given.get("id", f"T{number}"))}
    if "span" not in given and "id" not in given:
        raise ValueError(f"events.{number}: an event needs a `span` or an `id`")
    # No gold id looks like this, so an event that has only a span is never matched by its place in the list.
    name = str(given.get("id", f"#{number}"))
    times = {component: _time(given[component]) for component in COMPONENTS if component in given}
    return {"span": NO_SPAN, "text": ""} | given | times | {"id": name}


def _time(value: Any) -> Any:
    """A bare number is a mode with no bounds, and fractions of a minute are rounded."""
    if not isinstance(value, dict):
        value = {"mode": value}
    parts = {part: value.get(part) for part in ("mode", "lower", "upper")}
    return {part: round(v) if isinstance(v, float) and abs(v) < 2**62 else v for part, v in parts.items()}
