"""Scores of systems that find their own spans: time expressions and events, from raw text."""

import re
from collections import defaultdict
from statistics import fmean

from clintime.document.note import TIMEX_TYPES, Event, Note, Span
from clintime.document.spans import match_spans
from clintime.evaluation.anchors.agreed import score_agreed_anchors
from clintime.evaluation.measures.matching import NotePairs, covering_timexes, day_verdict, matched_timexes, paired
from clintime.evaluation.measures.shares import share, share_true
from clintime.evaluation.measures.spans import score_spans
from clintime.formats.metrics import Metrics

# E3C marks "postoperatively" and gestational ages as time expressions, and i2b2 does not.
_ONLY_IN_E3C = re.compile(
    r"\b(?:(?:pre|post|intra|peri)-?operative(?:ly)?\b|\d+ weeks(?=\W*(?:of )?gestation))", re.IGNORECASE
)
_CONFIDENCE_BANDS = ((0, 50), (50, 70), (70, 90), (90, 101))


def in_e3c_conventions(note: Note) -> list[Span]:
    """The predicted spans, and the words like "postoperatively" that lie outside them."""
    spans = [timex.span for timex in note.timexes]
    words = (found.span() for found in _ONLY_IN_E3C.finditer(note.text))
    return spans + [word for word in words if not any(start < word[1] and word[0] < end for start, end in spans)]


def score_timexes(pairs: NotePairs, corpus: str) -> Metrics:
    if corpus == "e3c":
        return {
            "spans": score_spans((in_e3c_conventions(predicted), _all_spans(gold)) for predicted, gold in pairs),
            "spans_as_printed": score_spans((_all_spans(predicted), _all_spans(gold)) for predicted, gold in pairs),
        }
    if corpus == "mtsamples":
        by_annotator = defaultdict(list)
        for pair in pairs:
            by_annotator[f"annotator{pair[1].meta['annotator']}"].append(pair)
        first, second = ([gold for _, gold in found] for found in by_annotator.values())
        scores = {name: {"spans": _spans(found)} for name, found in by_annotator.items()}
        return scores | {
            "between_annotators": {"spans": _spans(paired(first, second))},
            "agreed_anchors": score_agreed_anchors(pairs),
        }
    return {"spans": _spans(pairs)} | _values(pairs)


def _all_spans(note: Note) -> list[Span]:
    return [timex.span for timex in note.timexes]


def _spans(pairs: NotePairs) -> Metrics:
    def of(note: Note) -> list[Span]:
        return [timex.span for timex in note.timexes if timex.type in TIMEX_TYPES]

    return score_spans((of(predicted), of(gold)) for predicted, gold in pairs)


def _values(pairs: NotePairs) -> Metrics:
    found = [(guess, truth) for pair in pairs for guess, truth in matched_timexes(*pair) if guess]
    # Without RI-timex labels, nobody has said which of i2b2's dates are relative; then all of them count.
    days = [
        (verdict, guess.confidence if guess else None)
        for pair in pairs
        for guess, truth in covering_timexes(*pair)
        if truth.relative is not False and (verdict := day_verdict(guess, truth))
    ]
    verdicts = [verdict for verdict, _ in days]
    return {
        "attributes_of_matched": {
            key: share_true(getattr(a, key) == getattr(b, key) for a, b in found) for key in ("type", "value", "mod")
        },
        "relative_days": {"mentions": len(days)}
        | {name: share(verdicts.count(name), len(days)) for name in ("right", "wrong", "empty")},
        "by_confidence": _by_confidence(
            [(verdict, sure) for verdict, sure in days if sure is not None and verdict != "empty"], len(days)
        ),
        "note_dates": {
            key: share_true(
                getattr(predicted, key) == getattr(gold, key) for predicted, gold in pairs if getattr(gold, key)
            )
            for key in ("admitted", "discharged", "written")
        },
    }


def _by_confidence(answers: list[tuple[str, float]], total: int) -> Metrics:
    """Calibration within each band, and the shares of all mentions if nothing below the band were answered."""
    bands = {}
    for least, limit in _CONFIDENCE_BANDS:
        if inside := [(verdict, sure) for verdict, sure in answers if least <= 100 * sure < limit]:
            kept = [verdict for verdict, sure in answers if 100 * sure >= least]
            bands[f"from_{least}"] = {
                "mentions": len(inside),
                "mean_confidence": fmean(sure for _, sure in inside),
                "accuracy": share_true(verdict == "right" for verdict, _ in inside),
                "as_threshold": {name: share(kept.count(name), total) for name in ("right", "wrong")},
            }
    return bands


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
