"""Which events TLINKs alone bound on the calendar (timeline paper, footnote 4)."""

from collections import defaultdict

from clintime.document.link_types import LINK_TYPES
from clintime.document.note import NOTE_DATES, Note

Endpoint = tuple[str, str]
"""A mention's id, and `s` or `e`."""


def bounded_events(note: Note) -> set[str]:
    """Events with a known date at or before their start, and another at or after their end."""
    later: dict[Endpoint, set[Endpoint]] = defaultdict(set)
    earlier: dict[Endpoint, set[Endpoint]] = defaultdict(set)
    for first, second in _orderings(note):
        later[first].add(second)
        earlier[second].add(first)
    dated = [timex.id for timex in note.timexes if timex.moment] + [role for role in NOTE_DATES if note.date_of(role)]
    known = {(name, side) for name in dated for side in "se"}
    after_a_date, before_a_date = _reachable(known, later), _reachable(known, earlier)
    return {event.id for event in note.events if (event.id, "s") in after_a_date and (event.id, "e") in before_a_date}


def _orderings(note: Note) -> list[tuple[Endpoint, Endpoint]]:
    orderings = [((event.id, "s"), (event.id, "e")) for event in note.events]
    # Merged gold has lost the inclusion types; like the official scorer, take its OVERLAP as equality.
    is_merged = all(link.type == LINK_TYPES[link.type].merged for link in note.links)
    for link in note.links:
        ends = {"s": (link.source, "s"), "e": (link.source, "e"), "S": (link.target, "s"), "E": (link.target, "e")}
        kind = "SIMULTANEOUS" if is_merged and link.type == "OVERLAP" else link.type
        orderings += [(ends[pair[0]], ends[pair[1]]) for pair in LINK_TYPES[kind].order.split()]
    return orderings


def _reachable(sources: set[Endpoint], edges: dict[Endpoint, set[Endpoint]]) -> set[Endpoint]:
    reached, frontier = set(sources), list(sources)
    while frontier:
        fresh = edges[frontier.pop()] - reached
        reached |= fresh
        frontier += fresh
    return reached
