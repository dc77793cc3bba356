"""The figures behind `sample`'s data card: size, variety, likeness to real labels, and agreement."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from clintime.document.gold import has_given_dates
from clintime.document.layout import Layout
from clintime.document.note import Note
from clintime.evaluation.anchors.classes import relative_mentions
from clintime.evaluation.anchors.mention_anchors import with_mention_anchors
from clintime.evaluation.anchors.statistics import anchor_distribution
from clintime.evaluation.labels.quantiles import REAL_QUANTILES, label_quantiles
from clintime.evaluation.measures.closure import bounded_events
from clintime.evaluation.measures.shares import share, share_true
from clintime.evaluation.reports.paper_tables import ANCHOR_SHARES, RELATION_SHARES
from clintime.formats.metrics import Metrics

_LONG_SENTENCE = 6
_PAPER_BOUNDED_SHARE = 0.17


def word_count(text: str) -> int:
    return sum(any(character.isalnum() for character in word) for word in text.split())


def repeated_sentence_share(notes: Sequence[Note]) -> float | None:
    """Of the sentences of six or more words, ignoring case, punctuation and the digits of numbers."""
    sentences: Counter[tuple[str, ...]] = Counter()
    for note in notes:
        layout = Layout(note.text)
        for start, end in layout.sentences:
            words = tuple(re.findall(r"[a-z]+|0", re.sub(r"\d+(?:[./:-]\d+)*", "0", layout.folded[start:end])))
            if len(words) >= _LONG_SENTENCE:
                sentences[words] += 1
    return share(sum(count for count in sentences.values() if count > 1), sentences.total())


def _as_the_paper_links(note: Note) -> Note:
    """Operations give way to their dates; an admission that no mention states is still the admission."""
    linked = with_mention_anchors(note, Counter()).timexes
    return replace(
        note, timexes=tuple(new if new.anchor else old for new, old in zip(linked, note.timexes, strict=True))
    )


def size_of(notes: Sequence[Note]) -> Metrics:
    return {
        "notes": len(notes),
        "undated_notes": sum(not note.origin for note in notes),
        "words": sum(word_count(note.text) for note in notes),
        "events": sum(len(note.events) for note in notes),
        "timexes": sum(len(note.timexes) for note in notes),
        "relative_timexes": sum(len(relative_mentions(note)) for note in notes),
        "links": sum(len(note.links) for note in notes),
    }


def describe(notes: Sequence[Note], second: Sequence[Note]) -> Metrics:
    # Likeness to the papers' labels matters for the notes that their models learn from.
    rendered = [note for note in notes if not has_given_dates(note)]
    shares = anchor_distribution([_as_the_paper_links(note) for note in rendered], "standard")
    dated = [note for note in rendered if note.origin]
    return {
        "size": size_of(notes),
        "variety": {key: dict(sorted(Counter(note.meta[key] for note in notes).items())) for key in ("kind", "voice")},
        "repeated_sentences": repeated_sentence_share(notes),
        "bounded_by_links": {
            "sample": share(sum(len(bounded_events(note)) for note in dated), sum(len(note.events) for note in dated)),
            "real": _PAPER_BOUNDED_SHARE,
        },
        "minutes": {
            "sample": label_quantiles([event.timing for event in note.events if event.timing] for note in rendered),
            "real": REAL_QUANTILES,
        },
        "anchors": {"sample": shares["anchors"]["share"], "real": ANCHOR_SHARES},
        "relations": {"sample": shares["relations"]["share"], "real": RELATION_SHARES},
        "second_labelling": _second_labelling({note.id: note for note in notes}, second),
    }


def _second_labelling(first: dict[str, Note], second: Sequence[Note]) -> Metrics:
    """Agreement on attributes. Times and anchors have stages of their own."""
    events = [pair for note in second for pair in zip(first[note.id].events, note.events, strict=True)]
    timexes = [pair for note in second for pair in zip(first[note.id].timexes, note.timexes, strict=True)]
    return {
        "notes": len(second),
        "events": {
            key: share_true(getattr(a, key) == getattr(b, key) for a, b in events)
            for key in ("type", "polarity", "modality")
        },
        "timexes": {
            key: share_true(getattr(a, key) == getattr(b, key) for a, b in timexes) for key in ("type", "value", "mod")
        },
    }
