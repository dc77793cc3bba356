"""From two paths to a report: read, match, and take every measure that both sides allow."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from clintime.document.note import Event, Note
from clintime.evaluation.measures.matching import NotePairs
from clintime.evaluation.measures.mentions import score_events, score_timexes
from clintime.evaluation.measures.timelines import link_accuracy
from clintime.evaluation.systems.alignment import aligned, match_events, on_gold_text
from clintime.evaluation.systems.bounds import Coarsen, gold_note, predicted_note
from clintime.evaluation.systems.entries import Entry, has_span
from clintime.evaluation.systems.measures import (
    is_placed,
    matched_only,
    score_links,
    score_start_times,
    score_timelines,
)
from clintime.evaluation.systems.sources import Source, joined, read_source
from clintime.formats.metrics import Metrics, comparable
from clintime.problems import InputError, Repairs
from clintime.time.conventions import CONVENTIONS, Convention

SCHEMA = 1
_IDS_NAMED = 5


@dataclass(frozen=True)
class Options:
    convention: Convention | None = None
    coarsen: Coarsen = "auto"
    split: str | None = None
    notes: Path | None = None
    corpus: str | None = None


@dataclass(frozen=True)
class Comparison:
    scores: Metrics
    warnings: list[str]
    errors: list[InputError]
    """Predictions that could not be read, and count as missing."""


def compare(gold_path: Path, predicted_path: Path, options: Options) -> Comparison:
    source, system = _whole(gold_path), read_source(predicted_path)
    if not system.entries:
        raise system.errors[0] if system.errors else InputError(predicted_path, "holds no notes")
    gold = _chosen(source, gold_path, options)
    convention = _convention(gold, options.convention)
    remarks = Repairs()
    found = _counterparts(gold, system.entries, remarks)
    if not any(found):
        ours, theirs = (_some([entry.note.id for entry in side]) for side in (system.entries, gold))
        raise InputError(predicted_path, f"no usable note has a gold note's id: it has {ours}, and gold has {theirs}")

    truths = [gold_note(entry, convention, options.coarsen, source.repairs) for entry in gold]
    guesses = [
        predicted_note(entry, convention, options.coarsen, system.repairs) if entry else (Note(note.id, note.text), "")
        for entry, (note, _) in zip(found, truths, strict=True)
    ]
    pairs = [
        (on_gold_text(guess, truth, remarks), truth) for (guess, _), (truth, _) in zip(guesses, truths, strict=True)
    ]
    matches = [match_events(*pair) for pair in pairs]
    placed = [(aligned(*pair, match, remarks), pair[1]) for pair, match in zip(pairs, matches, strict=True)]
    matching = {"notes": _note_counts(gold, found, system), "events": _event_counts(pairs, matches)}
    sections = _event_times(pairs, placed, convention, matching["events"]) | _mentions(pairs, options.corpus, gold_path)
    if not sections:
        raise InputError(predicted_path, "nothing to score: it shares neither event times nor spans with the gold")

    bounds = {"gold": _treatments(truths), "predicted": _treatments(guesses)} if "timelines" in sections else None
    scores = {"schema": SCHEMA, "convention": convention, "bounds": bounds, "matching": matching} | sections
    warnings = [
        *(f"gold: {kind}: {count:,}" for kind, count in (+source.repairs).items()),
        *(f"predicted: {kind.removesuffix(', not scored')}: {count:,}" for kind, count in (+system.repairs).items()),
        *(f"{kind}: {count:,}" for kind, count in remarks.items()),
        *_gaps(gold, found, pairs, matching, options),
    ]
    return Comparison(comparable(scores), warnings, system.errors)


def _whole(path: Path) -> Source:
    """A score against part of the gold would pass for a score against all of it."""
    source = read_source(path)
    if source.errors or not source.entries:
        raise source.errors[0] if source.errors else InputError(path, "holds no notes")
    return source


def _chosen(source: Source, path: Path, options: Options) -> list[Entry]:
    gold = joined(source.entries, _whole(options.notes).entries) if options.notes else source.entries
    if options.notes and not any(entry.has_label_files and entry.note.text for entry in gold):
        raise InputError(options.notes, "has no note that a gold label file names; A2_103.tsv belongs to note 103")
    for entry in gold:
        if entry.note.error:
            raise InputError(entry.source, f"note {entry.note.id} failed, so it is no gold")
        if len({event.id for event in entry.note.events}) < len(entry.note.events):
            raise InputError(entry.source, f"note {entry.note.id} has two events with the same id")
    kept = [entry for entry in gold if options.split in (None, entry.note.meta.get("split"))]
    if not kept:
        known = f"it has {', '.join(splits)}" if (splits := _splits(gold)) else "it states no splits"
        raise InputError(path, f"no note is in the split {options.split!r}; {known}")
    return kept


def _splits(gold: Sequence[Entry]) -> list[str]:
    return sorted({split for entry in gold if (split := entry.note.meta.get("split"))})


def _convention(gold: Sequence[Entry], asked: Convention | None) -> Convention:
    """The pipeline names each dataset after the convention that coarsened it."""
    for own in CONVENTIONS:
        if datasets := [entry.source for entry in gold if entry.bounds == "coarse" and entry.source.stem == own]:
            if asked not in (None, own):
                raise InputError(datasets[0], f"is already coarsened as `{own}`; use {asked}.jsonl beside it")
            return own
    return asked or "standard"


def _counterparts(gold: Sequence[Entry], predicted: Sequence[Entry], remarks: Repairs) -> list[Entry | None]:
    usable = {entry.note.id: entry for entry in predicted if not entry.note.error}
    if len(gold) == len(predicted) == len(usable) == 1 and gold[0].note.id not in usable:
        one, other = ("".join(side[0].note.text.split()) for side in (gold, predicted))
        if one == other or not one or not other:
            remarks["only note on each side, paired although their ids differ"] += 1
            return [replace(predicted[0], note=replace(predicted[0].note, id=gold[0].note.id))]
    # A note from a subfolder has its path for an id, where gold has the file's stem.
    stems = Counter(name.rpartition("/")[2] for name in usable)
    for name, entry in list(usable.items()):
        if stems[stem := name.rpartition("/")[2]] == 1:
            usable.setdefault(stem, replace(entry, note=replace(entry.note, id=stem)))
    return [usable.get(entry.note.id) for entry in gold]


def _note_counts(gold: Sequence[Entry], found: Sequence[Entry | None], system: Source) -> Metrics:
    names = {entry.note.id for entry in gold}
    matched = {entry.note.id for entry in found if entry}
    extra = {entry.note.id for entry in system.entries if entry.note.id.rpartition("/")[2] not in matched} - names
    return {
        "gold": len(names),
        "matched": len(matched),
        "missing": len(names - matched),
        # A lone note has been matched, whatever its id.
        "extra": len(extra) if len(system.entries) > 1 else 0,
    }


def _event_counts(pairs: NotePairs, matches: Sequence[dict[int, int]]) -> Metrics:
    counts = Counter(dict.fromkeys(("gold", "matched_by_span", "matched_by_id", "missing", "extra", "untimed"), 0))
    for (predicted, gold), match in zip(pairs, matches, strict=True):
        counts.update(gold=len(gold.events), missing=len(gold.events) - len(match))
        counts.update(extra=len(predicted.events) - len(match))
        for truth_at, at in match.items():
            truth, guess = gold.events[truth_at], predicted.events[at]
            counts["matched_by_span" if has_span(truth) and has_span(guess) else "matched_by_id"] += 1
            counts["untimed"] += truth.start is not None and not is_placed(guess)
    return dict(counts)


def _any_event(pairs: NotePairs, side: int, test: Callable[[Event], object]) -> bool:
    return any(test(event) for pair in pairs for event in pair[side].events)


def _event_times(pairs: NotePairs, placed: NotePairs, convention: Convention, counts: Metrics) -> Metrics:
    """Against whatever gold has: whole timelines, else starts, TLINKs or both."""
    if not _any_event(pairs, 0, is_placed):
        return {}

    def sections(notes: NotePairs) -> Metrics:
        if _any_event(placed, 1, lambda event: event.timing):
            return {"timelines": score_timelines(notes, convention)}
        starts = {"starts": score_start_times(notes)} if _any_event(placed, 1, lambda event: event.start) else {}
        return starts | ({"links": links} if (links := score_links(notes))["links"] else {})

    scores = sections(placed)
    if "timelines" in scores and any(predicted.links for predicted, _ in pairs):
        scores["timelines"]["own_links_satisfied"] = link_accuracy((predicted, predicted) for predicted, _ in pairs)
    if scores and (counts["missing"] or counts["untimed"]):
        scores["matched_only"] = sections(matched_only(placed))
    return scores


def _mentions(pairs: NotePairs, corpus: str | None, gold_path: Path) -> Metrics:
    scores = {}
    if _any_event(pairs, 0, has_span) and _any_event(pairs, 1, has_span):
        scores["events"] = score_events(pairs)
    if all(any(pair[side].timexes for pair in pairs) for side in (0, 1)):
        times = Counter(gold.id for _, gold in pairs if {"annotator", "kind"} <= gold.meta.keys())
        if corpus == "mtsamples" and (times.total() != len(pairs) or set(times.values()) != {2}):
            raise InputError(gold_path, "is not mtsamples as the pipeline parses it, with each note labelled twice")
        scores["dates"] = score_timexes(pairs, corpus or "")
    return scores


def _treatments(notes: Sequence[tuple[Note, str]]) -> str:
    return "; ".join(dict.fromkeys(done for note, done in notes if any(map(is_placed, note.events))))


def _gaps(
    gold: Sequence[Entry], found: Sequence[Entry | None], pairs: NotePairs, matching: Metrics, options: Options
) -> list[str]:
    notes, events, warnings = matching["notes"], matching["events"], []
    if notes["missing"]:
        names = _some([entry.note.id for entry, other in zip(gold, found, strict=True) if not other])
        hint = f"; --split takes one of {', '.join(_splits(gold))}" if len(_splits(gold)) > 1 else ""
        warnings.append(
            f"{notes['missing']:,} of {notes['gold']:,} gold notes have no prediction and count as wrong: {names}{hint}"
        )
    if events["missing"] and any(predicted.events for predicted, _ in pairs):
        warnings.append(f"{events['missing']:,} of {events['gold']:,} gold events are unmatched and count as wrong")
    if events["matched_by_id"] and _any_event(pairs, 0, has_span) and not options.notes:
        warnings.append("events are matched by id; if the system numbered its own, give gold its spans with --notes")
    return warnings


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_IDS_NAMED]) + ", ..." * (len(names) > _IDS_NAMED)
