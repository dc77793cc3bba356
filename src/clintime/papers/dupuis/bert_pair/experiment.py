"""Tables 9 and 10 of the anchoring paper, and the single anchors that the paper never chose."""

from collections.abc import Sequence

import numpy as np

from clintime.corpora.splits import of_split
from clintime.document.note import Note
from clintime.evaluation.anchors.classifiers import GOLD_INPUT, label_scores
from clintime.evaluation.anchors.single_choice import single_anchor_scores
from clintime.formats.metrics import Metrics
from clintime.papers.dupuis.bert_pair.model import BertPair
from clintime.papers.dupuis.pairs.dataset import PAIR_LABELS, PAIR_SPLITS, Dataset


def evaluate(model: BertPair, notes: Sequence[Note], dataset: Dataset) -> tuple[Metrics, list[Note]]:
    """Also returns the development and test notes, with the predicted anchors."""
    metrics: Metrics = {
        "input": GOLD_INPUT,
        "encoder": {
            "name": model.params.encoder,
            "revision": model.params.revision,
            "layers": model.transformer.network.config.num_hidden_layers,
        },
        "position_marker": model.params.position_marker,
    }
    for split in PAIR_SPLITS[1:]:
        gold = np.array([pair.labels for pair in dataset[split]], bool).reshape(-1, len(PAIR_LABELS))
        metrics[split] = label_scores(PAIR_LABELS, gold, model.classify(notes, dataset[split]))
    held_out = of_split(notes, "dev", "test")
    predicted = [model.predict(note) for note in held_out]
    return metrics | {"single_anchor": single_anchor_scores(predicted, held_out)}, predicted
