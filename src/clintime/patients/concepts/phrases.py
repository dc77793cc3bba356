"""The grammar of a term: its head comes last, its side first, and "and" may join two terms."""

from collections.abc import Sequence

from clintime.patients.concepts.lexicon import PLACES, QUALIFIERS, Segment, Term

AND = Segment(("and",), Term("and", "conjunction"))
_OF_PLACE = frozenset(("of", "in", "on", "to", "at", "over", "from", "involving"))
_INJURIES = {
    **dict.fromkeys(("broke", "broken", "fractured"), "fracture"),
    **dict.fromkeys(("torn", "tore"), "tear"),
    **dict.fromkeys(("painful", "sore"), "pain"),
    **{"dislocated": "dislocation", "sprained": "sprain", "ruptured": "rupture", "perforated": "perforation"},
    **{"injured": "injury", "infected": "infection", "swollen": "swelling"},
}
"""Before a site these name what is wrong with it: "broke her left hip"."""
_OF_OBJECT = frozenset(("for", "to", "in", "against"))


def parts_of(segments: Sequence[Segment]) -> list[list[Segment]]:
    """The terms of "nausea and vomiting". "Head and neck pain" has one, since "head" is no concept."""
    parts: list[list[Segment]] = [[]]
    for segment in segments:
        if segment.name == "and":
            parts.append([])
        else:
            parts[-1].append(segment)
    return parts if all(part and part[-1].is_concept for part in parts) else [list(segments)]


def has_head(segments: Sequence[Segment]) -> bool:
    """Whether the phrase is a kind of its last term. "Near syncope" and "ST depression" are not."""
    *before, last = segments
    if last.stands_alone:
        return all(segment.kind in ("qualifier", "side", "filler", "severity", "count") for segment in before)
    return all(segment.kind != "negation" for segment in before)


def arranged(segments: Sequence[Segment], keeps_detail: bool = False) -> list[Segment]:
    """In the order of a name: "fracture of hip on left" becomes "left hip fracture"."""
    at = next((at for at, segment in enumerate(segments) if at and segment.kind == "preposition"), None)
    if at is None:
        return _with_head_last(segments)
    main, complement = _with_head_last(segments[:at]), arranged(segments[at + 1 :], keeps_detail)
    return _with_side_first(_with_complement(main, segments[at], complement, keeps_detail) if complement else main)


def _with_complement(main: list[Segment], link: Segment, rest: list[Segment], keeps_detail: bool) -> list[Segment]:
    head, word = main[-1], link.name
    is_specific, is_place = head.is_specific, word in _OF_PLACE and _are(rest, PLACES)
    if (
        head.kind == "encounter"
        and word not in ("of", "in")
        and not keeps_detail
        and not (is_place and head.stands_alone)
    ):
        return main  # admitted to the cardiac unit
    if is_place or (word == "due to" and _are(rest, QUALIFIERS)):
        return [*rest, *main]
    if word == "of":  # "Signs of infection" turns round, and "range of movement" does not.
        return [*rest, *main] if head.term or rest[-1].term else [*main, link, *rest]
    if word == "against" and head.kind == "drug":  # vaccinated against rubella
        return [*rest, *main]
    if word == "with" and rest[-1].kind == "drug" and head.kind in ("drug", "therapy") and not is_specific:
        return rest  # anticoagulation with warfarin
    if word == "with" and head.kind == rest[-1].kind and head.kind in ("procedure", "drug"):
        return [*main, AND, *rest]  # colectomy with ileostomy
    is_inverted = word in _OF_OBJECT and rest[-1].is_concept  # allergy to penicillin
    if word == "in" and rest[-1].kind == "test":  # a fall in hemoglobin
        return [*rest, *main]
    if not keeps_detail and (
        is_specific
        or head.kind == "drug"
        or (head.kind == "site" and word != "to")
        or (head.is_concept and len(main) > 1)
    ):
        return main  # warfarin for atrial fibrillation
    return [*rest, *main] if is_inverted and not is_specific else [*main, link, *rest]


def _with_head_last(segments: Sequence[Segment]) -> list[Segment]:
    """What trails a concept goes before it: "CT head", "diabetes, type 2"."""
    end = len(segments)
    while end and (segments[end - 1].kind in QUALIFIERS or segments[end - 1].name == "and"):
        end -= 1
    if not 0 < end < len(segments):
        return _with_side_first(segments)
    head, has_site = segments[end - 1], any(segment.kind == "site" for segment in segments[end:])
    if has_site and segments[-1].kind == "site" and head.words[0] in _INJURIES:
        return _with_side_first([*segments[: end - 1], *segments[end:], Segment((_INJURIES[head.words[0]],))])
    # "Cold feet" are no common cold.
    if (head.stands_alone and has_site) or not (head.is_concept or _are(segments[end:], frozenset({"side"}))):
        return _with_side_first(segments)
    trailing = segments[end + (segments[end].name == "and") :]
    return _with_side_first([*trailing, *segments[:end]])


def _with_side_first(segments: Sequence[Segment]) -> list[Segment]:
    sides = [segment for segment in segments if segment.kind == "side"]
    if len(sides) != 1 or len(parts_of(segments)) > 1 or any(segment.kind == "preposition" for segment in segments):
        return list(segments)
    return [*sides, *(segment for segment in segments if segment.kind != "side")]


def _are(segments: Sequence[Segment], kinds: frozenset[str]) -> bool:
    return all(segment.kind in kinds or segment.name == "and" for segment in segments)
