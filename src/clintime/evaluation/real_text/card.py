"""The figures behind `real`'s data card: size, variety, sources and agreement."""

from collections import Counter
from collections.abc import Sequence

from clintime.corpora.real import SOURCES
from clintime.corpora.splits import SPLITS, of_split
from clintime.document.note import Note
from clintime.evaluation.labels.corpus_card import repeated_sentence_share, size_of
from clintime.evaluation.labels.quantiles import REAL_QUANTILES, label_quantiles
from clintime.evaluation.measures.matching import paired
from clintime.evaluation.measures.shares import share_true
from clintime.evaluation.real_text.scores import score_labelled
from clintime.evaluation.real_text.verdicts import matched_events
from clintime.formats.metrics import Metrics


def describe_real(notes: Sequence[Note], second: Sequence[Note]) -> Metrics:
    """`second` holds the blind second labels of some of the notes."""
    events = [event for note in notes for event in note.events]
    again = {note.id for note in second}
    twice = paired(second, [note for note in notes if note.id in again])
    return {
        "labels": "model-labelled",
        "size": size_of(notes),
        "splits": {split: size_of(of_split(notes, split)) for split in SPLITS},
        "sources": {
            name: {"credit": source.credit, "licence": source.licence}
            | size_of([note for note in notes if note.meta["source"] == name])
            for name, source in SOURCES.items()
        },
        "variety": {key: dict(sorted(Counter(note.meta[key] for note in notes).items())) for key in ("kind", "voice")},
        "repeated_sentences": repeated_sentence_share(notes),
        "events": {
            "facts": share_true(event.is_fact for event in events),
            "stated_starts_of_facts": share_true(bool(event.stated) for event in events if event.is_fact),
            "allergens": sum(bool(event.allergy) for event in events),
        }
        | {
            key: dict(sorted(Counter(getattr(event, key) for event in events).items()))
            for key in ("type", "polarity", "modality", "subject")
        },
        "minutes": {
            "real": label_quantiles([event.timing for event in note.events if event.timing] for note in notes),
            "timeline-annotations": REAL_QUANTILES,
        },
        "second_labelling": {
            "notes": len(twice),
            "same_stated": share_true(a.stated == b.stated for pair in twice for a, b in matched_events(*pair)),
            "as_a_prediction": score_labelled(twice),
        },
    }
