"""How anchors and relations are distributed, and how far annotators agree (anchoring paper, Tables 4-6)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from clintime.document.note import Note, Timex
from clintime.evaluation.anchors.classes import (
    ANCHOR_CLASSES,
    RELATIONS,
    anchor_classes,
    anchor_mention,
    relative_mentions,
)
from clintime.evaluation.measures.shares import share, share_true
from clintime.formats.metrics import Metrics
from clintime.time.conventions import Convention


def anchor_distribution(notes: Iterable[Note], convention: Convention) -> Metrics:
    """Tables 5 and 6. A mention can have several anchor classes, so their shares add up to over 1."""
    mentions = [(note, timex) for note in notes for timex in relative_mentions(note)]
    classes = Counter(name for note, timex in mentions for name in anchor_classes(note, timex, convention))
    relations = Counter((timex.relation or "none").lower() for _, timex in mentions)

    def table(counts: Counter[str], names: Sequence[str]) -> Metrics:
        shares = {name: share(counts[name], len(mentions)) for name in names}
        return {
            "count": {name: counts[name] for name in names} | {"sum": counts.total()},
            "share": shares | {"sum": share(counts.total(), len(mentions))},
        }

    return {
        "anchors": table(classes, [*ANCHOR_CLASSES, "other", "none"]),
        "relations": table(relations, [*RELATIONS, "none"]),
    }


def anchor_agreement(notes: Iterable[Note]) -> Metrics:
    """Table 4, by batch: over mentions that both annotators anchored. Relations are ignored, as the authors do."""
    versions: dict[tuple[str, str], list[Note]] = defaultdict(list)
    for note in notes:
        versions[note.meta["batch"], note.id].append(note)
    verdicts: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for (batch, _), labelled in versions.items():
        for first, second in combinations(labelled, 2):
            theirs = {timex.id: anchor_mention(second, timex) for timex in second.timexes}
            pairs = [(anchor_mention(first, timex), theirs.get(timex.id)) for timex in first.timexes]
            verdicts[batch] += [_agree(one, other) for one, other in pairs if one and other]
    return {
        batch: {
            "mentions": len(found),
            "strict": share_true(strict for strict, _ in found),
            "relaxed": share_true(relaxed for _, relaxed in found),
        }
        for batch, found in sorted(verdicts.items())
    }


def _agree(one: Timex, other: Timex) -> tuple[bool, bool]:
    """The same mention; and that, or another with the same value."""
    return one.id == other.id, one.id == other.id or (one.value is not None and one.value == other.value)
