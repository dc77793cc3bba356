"""A record's fields as Arrow types, for Spark and Parquet. See docs/formats.md."""

import pyarrow as pa

_TEXT, _WHOLE = pa.string(), pa.int64()
_BOUNDED = pa.struct([("mode", _WHOLE), ("lower", _WHOLE), ("upper", _WHOLE)])
CODES = pa.list_(pa.struct([("system", _TEXT), ("code", _TEXT)]))
_MENTION = [("id", _TEXT), ("span", pa.list_(_WHOLE)), ("text", _TEXT), ("type", _TEXT)]
_TIMEX = pa.struct(
    [
        *_MENTION,
        *((name, _TEXT) for name in ("value", "mod", "anchor", "relation", "offset")),
        ("confidence", pa.float64()),
        ("role", _TEXT),
        ("relative", pa.bool_()),
        ("form", _TEXT),
    ]
)
_EVENT = pa.struct(
    [
        *_MENTION,
        *((name, _TEXT) for name in ("polarity", "modality", "anchor")),
        *((name, _BOUNDED) for name in ("start", "duration", "end")),
        ("subject", _TEXT),
        ("allergy", pa.bool_()),
        ("stated", pa.bool_()),
        ("concept", _TEXT),
        ("codes", CODES),
        ("extra", _TEXT),  # The user's own fields, as a JSON object.
    ]
)

RECORD_SCHEMA = pa.schema(
    [
        ("schema", _WHOLE),
        *((name, _TEXT) for name in ("id", "patient", "encounter", "text", "model", "origin")),
        *((name, _TEXT) for name in ("admitted", "discharged", "written")),
        *((name, _TEXT) for name in ("admitted_time", "discharged_time", "written_time", "born")),
        ("timexes", pa.list_(_TIMEX)),
        ("events", pa.list_(_EVENT)),
        ("links", pa.list_(pa.struct([("from", _TEXT), ("to", _TEXT), ("type", _TEXT)]))),
        ("warnings", pa.list_(_TEXT)),
        ("error", _TEXT),
    ]
)
