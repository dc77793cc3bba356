"""What each TLINK type says about two intervals, in one table."""

from typing import NamedTuple


class LinkType(NamedTuple):
    merged: str
    """The type among BEFORE, AFTER and OVERLAP that i2b2's merged gold has."""
    order: str
    """Endpoints that lie at or before others: `s` and `e` are the source's, `S` and `E` the target's."""


LINK_TYPES = {
    "BEFORE": LinkType("BEFORE", "eS"),
    "BEFORE_OVERLAP": LinkType("BEFORE", "sS Se"),
    "ENDED_BY": LinkType("BEFORE", "Se eE"),
    "AFTER": LinkType("AFTER", "Es"),
    "BEGUN_BY": LinkType("AFTER", "Ss sE"),
    "OVERLAP": LinkType("OVERLAP", "sE Se"),
    "SIMULTANEOUS": LinkType("OVERLAP", "sS Ss eE Ee"),
    "DURING": LinkType("OVERLAP", "Ss eE"),
    # E3C's own types.
    "CONTAINS": LinkType("OVERLAP", "sS Ee"),
    "BEGINS-ON": LinkType("AFTER", "Ss sE"),
    "ENDS-ON": LinkType("BEFORE", "Se eE"),
}
