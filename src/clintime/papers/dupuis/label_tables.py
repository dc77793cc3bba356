"""The anchoring paper's tables about the labels themselves: 1, 2, 4, 5 and 6."""

from collections.abc import Sequence

from clintime.document.note import Note
from clintime.evaluation.anchors.classes import ANCHOR_CLASSES, RELATIONS, relative_mentions
from clintime.evaluation.anchors.statistics import anchor_agreement, anchor_distribution
from clintime.formats.metrics import Metrics
from clintime.formats.ri2015 import AnchorRow
from clintime.papers.dupuis.choices import NO_LABELS
from clintime.papers.dupuis.label_sets import NO_2015_TABLE, LabelledMention, labels_2015
from clintime.time.conventions import Convention


def label_tables(
    notes: Sequence[Note], rows: Sequence[AnchorRow], doubly_labelled: Sequence[Note], convention: Convention
) -> Metrics:
    mentions = labels_2015(notes, rows, convention)
    splits = {split: [mention for mention in mentions if mention.split == split] for split in ("train", "test")}
    counts = {split: _counts(found) for split, found in (splits | {"total": mentions}).items()}
    has_links = any(map(relative_mentions, notes))
    return {
        "2015": counts if rows else {"missing": NO_2015_TABLE},
        "2020": anchor_distribution(notes, convention) if has_links else {"missing": NO_LABELS},
        "agreement": anchor_agreement(doubly_labelled) or {"missing": "two annotators' MAE files"},
    }


def _counts(mentions: Sequence[LabelledMention]) -> Metrics:
    anchors, relations = (
        {name: sum(mention.labels[name] for mention in mentions) for name in names}
        for names in ((*ANCHOR_CLASSES, "other"), RELATIONS)
    )
    return {
        "anchors": anchors | {"sum": sum(anchors.values())},
        "relations": relations | {"none": len(mentions) - sum(relations.values()), "sum": len(mentions)},
    }
