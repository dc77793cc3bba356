"""How often a model's one choice is the very anchor and relation that the gold labels link."""

from collections import Counter
from collections.abc import Sequence

from clintime.document.note import ADMISSION, Note
from clintime.evaluation.anchors.classes import named_anchor, relative_mentions
from clintime.evaluation.measures.shares import share, share_true
from clintime.formats.metrics import Metrics


def single_anchor_scores(predicted: Sequence[Note], gold: Sequence[Note]) -> Metrics:
    """By split, over the mentions that have a gold anchor. The two lists are in the same order."""
    pairs = list(zip(predicted, gold, strict=True))
    return {split: _scores([pair for pair in pairs if pair[1].meta.get("split") == split]) for split in ("dev", "test")}


def _scores(pairs: Sequence[tuple[Note, Note]]) -> Metrics:
    anchors, relations = [], []
    for predicted, gold in pairs:
        guesses = {timex.id: timex for timex in predicted.timexes}
        for timex in relative_mentions(gold):
            if timex.anchor:
                anchors.append((named_anchor(gold, guesses[timex.id].anchor), named_anchor(gold, timex.anchor)))
            if timex.anchor and timex.relation:
                relations.append((guesses[timex.id].relation, timex.relation))
    commonest_relation = max(Counter(answer for _, answer in relations).values(), default=0)
    return {
        "mentions": len(anchors),
        "anchor": share_true(guess == answer for guess, answer in anchors),
        "relation": share_true(guess == answer for guess, answer in relations),
        "always_admission": share_true(answer == ADMISSION for _, answer in anchors),
        "always_commonest_relation": share(commonest_relation, len(relations)),
    }
