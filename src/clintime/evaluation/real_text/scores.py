"""Pool the verdicts over notes, each share with its 95% interval."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from clintime.document.note import Note
from clintime.evaluation.measures.bootstrap import share_with_interval
from clintime.evaluation.measures.matching import NotePairs, covering_timexes, day_verdict
from clintime.evaluation.measures.starts import is_right, score_starts
from clintime.evaluation.real_text.verdicts import Verdicts, day_zero, judge, matched_events, timed_facts
from clintime.formats.metrics import Metrics


def score_labelled(pairs: NotePairs) -> Metrics:
    """Against the labels of `real`: for all the notes, and for each source."""
    sources = sorted({gold.meta["source"] for _, gold in pairs})
    parts = {"all": pairs} | {name: [pair for pair in pairs if pair[1].meta["source"] == name] for name in sources}
    return {name: _score_part(part) for name, part in parts.items()}


def _score_part(pairs: NotePairs) -> Metrics:
    ratios = [times.start.width / max(label.start.width, 1) for pair in pairs for times, label, _ in timed_facts(*pair)]
    return (
        {"notes": len(pairs)}
        | _pooled([judge(*pair) | _judge_dates(*pair) for pair in pairs])
        | {"median_start_width_ratio": median(ratios) if ratios else None}
    )


def _judge_dates(predicted: Note, gold: Note) -> Verdicts:
    days = [day_verdict(guess, truth) for guess, truth in covering_timexes(predicted, gold) if truth.relative]
    return {f"relative_dates_{name}": [day == name for day in days if day] for name in ("right", "wrong")}


def score_start_hours(pairs: NotePairs) -> Metrics:
    """Against `t2s2`, which has a start in hours from admission for some phrases, and nothing else."""
    found = [_found_starts(*pair) for pair in pairs]
    verdicts = []
    for (predicted, gold), (_, whole) in zip(found, pairs, strict=True):
        starts = [
            (a.start, b.start.mode) for a, b in zip(predicted.events, gold.events, strict=True) if a.start and b.start
        ]
        verdicts.append(
            {
                "found": [number < len(starts) for number in range(len(whole.events))],
                "right_starts": [is_right(guess.mode, truth) for guess, truth in starts],
                "gold_inside_bounds": [guess.lower <= truth <= guess.upper for guess, truth in starts],
            }
        )
    ordered = score_starts(found)
    kept = ("notes", "concordance", "text_order_concordance", "median_width_minutes")
    return {name: ordered[name] for name in kept} | _pooled(verdicts)


def _found_starts(predicted: Note, gold: Note) -> tuple[Note, Note]:
    """The gold phrases that an event was found in, and under the same ids those events' starts from day 0."""
    pairs = [(guess, truth) for guess, truth in matched_events(predicted, gold) if guess.start]
    shift = -day_zero(predicted)
    guesses = (replace(truth, start=guess.start and guess.start.shifted(shift)) for guess, truth in pairs)
    return replace(gold, events=tuple(guesses)), replace(gold, events=tuple(truth for _, truth in pairs))


def _pooled(notes: Sequence[Verdicts]) -> Metrics:
    scores: Metrics = {}
    for name in sorted({name for note in notes for name in note}):
        verdicts = [note.get(name, []) for note in notes]
        scores[name] = share_with_interval(verdicts) | {"count": sum(map(len, verdicts))}
    return scores
