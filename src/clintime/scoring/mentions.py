"""Scores of systems that find their own spans: time expressions and events, from raw text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from clintime.formats.metrics import Metrics
from clintime.notes.note import TIMEX_TYPES, Event, Note, Span, Timex
from clintime.scoring.shares import share, share_true
from clintime.scoring.spans import match_spans, score_spans

NotePairs = Sequence[tuple[Note, Note]]
"""(predicted, gold)"""

# E3C marks "postoperatively" and gestational ages as time expressions, and i2b2 does not.
_ONLY_IN_E3C = re.compile(
    r"\b(?:(?:pre|post|intra|peri)-?operative(?:ly)?\b|\d+ weeks(?=\W*(?:of )?gestation))", re.IGNORECASE
)


def paired(predicted: Sequence[Note], gold: Sequence[Note]) -> NotePairs:
    by_id = {note.id: note for note in predicted}
    return [(by_id[note.id], note) for note in gold]


def matched_timexes(predicted: Note, gold: Note) -> Iterator[tuple[Timex | None, Timex]]:
    """Each gold mention with the prediction that overlaps it most, one to one."""
    matches = match_spans(
        [timex.span for timex in predicted.timexes], [timex.span for timex in gold.timexes], strict=False
    )
    for index, timex in enumerate(gold.timexes):
        yield predicted.timexes[matches[index]] if index in matches else None, timex


def covering_timexes(predicted: Note, gold: Note) -> Iterator[tuple[Timex | None, Timex]]:
    """The same, but one prediction may serve every gold mention inside it: "3/4 at 2 pm" is labelled both ways."""
    for found, timex in matched_timexes(predicted, gold):
        around = (other for other in predicted.timexes if other.span[0] <= timex.span[0] and timex.span[1] <= other.span[1])
        yield found or next(around, None), timex


def in_e3c_conventions(note: Note) -> list[Span]:
    """The predicted spans, and the words like "postoperatively" that lie outside them."""
    spans = [timex.span for timex in note.timexes]
    words = (found.span() for found in _ONLY_IN_E3C.finditer(note.text))
    return spans + [word for word in words if not any(start < word[1] and word[0] < end for start, end in spans)]


def score_timexes(pairs: NotePairs, corpus: str) -> Metrics:
    if corpus == "e3c":
        gold = [[timex.span for timex in note.timexes] for _, note in pairs]
        own = score_spans(zip(([timex.span for timex in note.timexes] for note, _ in pairs), gold, strict=True))
        return {
            "spans": score_spans(zip((in_e3c_conventions(note) for note, _ in pairs), gold, strict=True)),
            "spans_in_i2b2_conventions": own,
        }
    if corpus == "mtsamples":
        by_annotator = defaultdict(list)
        for pair in pairs:
            by_annotator[f"annotator{pair[1].meta['annotator']}"].append(pair)
        first, second = ([gold for _, gold in found] for found in by_annotator.values())
        return {name: {"spans": _spans(found)} for name, found in by_annotator.items()} | {
            "between_annotators": {"spans": _spans(paired(first, second))}
        }
    return {"spans": _spans(pairs)} | _values(pairs)


def _spans(pairs: NotePairs) -> Metrics:
    def of(note: Note) -> list[Span]:
        return [timex.span for timex in note.timexes if timex.type in TIMEX_TYPES]

    return score_spans((of(predicted), of(gold)) for predicted, gold in pairs)


def day_verdict(predicted: Timex | None, gold: Timex) -> str | None:
    """`right`, `wrong` or `empty` for a gold mention that has a day; None for any other."""
    truth, guess = gold.moment, predicted.moment if predicted else None
    if not truth or not truth.has_day:
        return None
    if not guess:
        return "empty"
    return "wrong" if guess.order(truth) else "right" if guess.has_day else "empty"


def _values(pairs: NotePairs) -> Metrics:
    matched = [pair for predicted, gold in pairs for pair in matched_timexes(predicted, gold)]
    found = [(predicted, gold) for predicted, gold in matched if predicted]
    covered = [pair for predicted, gold in pairs for pair in covering_timexes(predicted, gold)]
    days = [verdict for predicted, gold in covered if gold.relative and (verdict := day_verdict(predicted, gold))]
    return {
        "attributes_of_matched": {
            key: share_true(getattr(a, key) == getattr(b, key) for a, b in found) for key in ("type", "value", "mod")
        },
        "relative_days": {"mentions": len(days)}
        | {verdict: share(days.count(verdict), len(days)) for verdict in ("right", "wrong", "empty")},
        "note_dates": {
            key: share_true(
                getattr(predicted, key) == getattr(gold, key) for predicted, gold in pairs if getattr(gold, key)
            )
            for key in ("admitted", "discharged", "written")
        },
    }


def score_events(pairs: NotePairs) -> Metrics:
    found: list[tuple[Event, Event]] = []
    spans = [
        ([event.span for event in predicted.events], [event.span for event in gold.events]) for predicted, gold in pairs
    ]
    for (predicted, gold), both in zip(pairs, spans, strict=True):
        found += [
            (predicted.events[guess], gold.events[truth]) for truth, guess in match_spans(*both, strict=False).items()
        ]
    attributes = {
        key: share_true(getattr(a, key) == getattr(b, key) for a, b in found)
        for key in ("type", "polarity", "modality")
    }
    return {"spans": score_spans(spans), "attributes_of_matched": attributes}
