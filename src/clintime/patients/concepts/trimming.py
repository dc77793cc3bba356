"""Drop the words of a mention that do not change which thing it is."""

from collections.abc import Sequence

from clintime.patients.concepts.lexicon import Segment
from clintime.patients.concepts.phrases import AND, parts_of

_TAKEN = frozenset(("drug", "therapy"))
_HOW_GIVEN = frozenset("treatment medication supplement prophylaxis injection chronic".split())
_WHERE_GIVEN = frozenset("eye ear nose oral rectal vaginal".split())
_SALTS = frozenset("sodium potassium calcium magnesium phosphate chloride".split())
_BEFORE_A_VALUE = frozenset("drug test finding preposition measure form".split())
_REPEATS = {
    "procedure": ("surgery", "procedure", "insertion", "creation", "implant"),
    "device": ("insertion", "implant", "treatment"),
    "test": ("test", "examination", "imaging", "scan"),
    "disease": ("infection", "disease", "positive"),
}
"""For each kind, the last words that add nothing to it: "CABG surgery", "pacemaker insertion", "flu positive"."""


def without_fillers(segments: Sequence[Segment], is_treatment: bool, keeps_detail: bool) -> list[Segment]:
    """Articles, "history of", counts and values. Of two things in one span, the one that the span is about stays."""
    kept: list[Segment] = []
    for segment, following in zip(segments, [*segments[1:], None], strict=True):
        if segment.name in ("status post", "consistent with") and following and kept and kept[-1].is_concept:
            if segment.name == "status post" and not is_treatment:  # The problem in "hip fracture s/p ORIF"
                break
            kept = []
        elif not _is_idle(segment, kept[-1] if kept else None, following, keeps_detail):
            kept.append(segment)
    return kept


def _is_idle(segment: Segment, previous: Segment | None, following: Segment | None, keeps_detail: bool) -> bool:
    match segment.kind:
        case "filler":  # The last letter of "factor A" is no article.
            return following is not None or len(segment.words[0]) > 1
        case "severity":
            return not keeps_detail
        case "count":  # "A second pneumonia", but "the second toe"
            return following is not None and following.kind not in (None, "site", "preposition")
        case "conjunction":
            return not previous or not following or previous.kind == "conjunction"
        case "preposition":  # A span that begins too early: "on warfarin"
            return not previous and segment.name in ("of", "on", "with") and bool(following and following.term)
        case None if segment.name.replace(".", "").isdigit():  # "Creatinine 1.2" and "2 strokes", but "trisomy 21"
            return previous.kind in _BEFORE_A_VALUE if previous else bool(following and following.term)
    return False


def without_forms(segments: Sequence[Segment], is_treatment: bool) -> list[Segment]:
    """A "heparin drip" is heparin and a "hemoglobin level" hemoglobin, but a "lithium level" is not lithium."""
    rest = [segment for segment in segments if not _says_how(segment, segments)]
    if rest and all(segment.kind in _TAKEN or segment.kind == "conjunction" for segment in rest):
        return _combination(rest) if all(segment.kind != "therapy" for segment in rest) else rest
    if len(segments) < 2:
        return list(segments)
    if len(rest) == 1 and (rest[0].kind == "unknown" or (is_treatment and not rest[0].term)):
        # A drug that only the site knows, or nobody.
        return rest if all(each is rest[0] or each.kind == "form" for each in segments) else list(segments)
    first, (before, last) = segments[0], segments[-2:]
    if first.name in ("serum", "plasma", "blood") and first is before and last.kind == "drug":
        return [last, Segment(("level",))]
    if first.kind == "drug" and first is before and last.name in ("trough", "concentration"):
        return [first, Segment(("level",))]
    is_prescribed = segments[1].kind == "form" and (is_treatment or any(each.name == "prn" for each in segments))
    if first.kind == "drug" and is_prescribed and last.kind in (None, "finding"):  # Zofran IV prn nausea
        return [first]
    if first.name in ("serum", "plasma") and segments[1].kind == "test":
        return list(segments[1:])
    if _repeats(before, last):
        return list(segments[:-1])
    # An appendicitis is acute and a hypertension chronic whether or not the note says so.
    if last.term and last.kind == "disease" and before.name == last.term.detail:
        return [*segments[:-2], last]
    return [segment for segment in segments if segment.kind != "form"] if last.kind in _TAKEN else list(segments)


def _repeats(before: Segment, last: Segment) -> bool:
    if before.kind == "test" and last.kind == "measure":
        return True
    if not before.term or not before.is_specific or before.stands_alone:
        return False
    if last.name == "recurrence":  # A DVT's recurrence is another DVT, where a cancer's is not another cancer.
        return before.term.detail == "acute"
    if last.name == "infection":  # "Malaria infection", but a "burn infection" is no burn.
        return "infection" in before.term.classes or before.name.startswith("hepatitis")
    return last.name in _REPEATS.get(before.term.kind, ())


def _says_how(segment: Segment, phrase: Sequence[Segment]) -> bool:
    """Whether, beside a drug or a therapy, it only says how that is given, or in which salt."""
    if segment.kind == "form" or segment.name in _HOW_GIVEN or segment.name in _WHERE_GIVEN:
        return True
    is_occasion = segment.term is not None and segment.term.detail in ("aim", "setting", "urgency")
    is_salt = segment.name in _SALTS and len(parts_of(phrase)) == 1
    return (is_occasion or is_salt) and any(other.kind == "drug" and other.is_specific for other in phrase)


def _combination(segments: Sequence[Segment]) -> list[Segment]:
    """Drugs side by side are a combination, in alphabetical order. A class beside its member adds nothing."""
    drugs = {segment.name: segment for segment in segments if segment.kind == "drug"}
    is_listed = any(segment.kind == "conjunction" for segment in segments)
    named = [name for name, drug in drugs.items() if is_listed or drug.is_specific]
    return [each for name in sorted(named or drugs) for each in (AND, drugs[name])][1:]
