"""Score the TLINK classifier by itself."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from clintime.corpora.splits import of_split
from clintime.document.layout import Layout
from clintime.document.note import Note
from clintime.evaluation.measures.shares import share, share_true
from clintime.evaluation.measures.spans import precision_recall
from clintime.formats.metrics import Metrics
from clintime.papers.leeuwenberg.tl2atl.classifier import LinkClassifier
from clintime.papers.leeuwenberg.tl2atl.pairs import MentionPair, candidates, labelled
from clintime.timelines.training import blind


def score_classifier(classifier: LinkClassifier, notes: Sequence[Note]) -> Metrics:
    """`majority` is the accuracy of always answering the training notes' commonest type."""
    seen = Counter(kind for note in of_split(notes, "train") for kind in _types(note).values())
    commonest = max(seen, key=seen.__getitem__)
    scores = {split: _scores(classifier, of_split(notes, split), commonest) for split in ("dev", "test")}
    return {"input": {"spans": "gold"}, "facts": classifier.embeddings.facts} | scores


def _types(note: Note) -> dict[MentionPair, str]:
    """Read in text order, so that a link's direction gives nothing away."""
    return {pair: label.read_forward for pair, label in labelled(note).items()}


def _scores(classifier: LinkClassifier, notes: Sequence[Note], commonest: str) -> Metrics:
    answers: list[tuple[str, str]] = []
    right = claimed = reachable = 0
    for note in notes:
        gold, given = _types(note), blind(note)
        answers += zip(classifier.types(given, list(gold)), gold.values(), strict=True)
        found = _types(replace(given, links=classifier.links(given)))
        right += len(found.items() & gold.items())
        claimed += len(found)
        reachable += len(gold.keys() & candidates(given, Layout(note.text), classifier.params))
    by_type = {
        kind.lower(): precision_recall(
            answers.count((kind, kind)), *(sum(answer[side] == kind for answer in answers) for side in (0, 1))
        )["f1"]
        for kind in ("BEFORE", "AFTER", "OVERLAP")
    }
    return {
        "links": len(answers),
        "given_pairs": {
            "accuracy": share_true(guess == truth for guess, truth in answers),
            "majority": share_true(truth == commonest for _, truth in answers),
            "f1": by_type,
        },
        "found": precision_recall(right, claimed, len(answers)) | {"among_candidates": share(reachable, len(answers))},
    }
