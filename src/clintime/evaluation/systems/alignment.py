"""Bring another system's note into gold's terms: its offsets, its event ids and its origin."""

from bisect import bisect_left
from dataclasses import replace

from clintime.document.note import Event, Note, Span
from clintime.document.spans import match_spans
from clintime.evaluation.systems.entries import has_span
from clintime.evaluation.transfer import from_admission
from clintime.problems import Repairs
from clintime.timelines.positions import admission


def on_gold_text(predicted: Note, gold: Note, remarks: Repairs) -> Note:
    """Line ends and blanks often change on the way through a system, and would move every later span."""
    if not predicted.text or not gold.text or predicted.text == gold.text:
        return predicted
    if "".join(predicted.text.split()) != "".join(gold.text.split()):
        remarks["note whose text differs from gold's, spans compared as they are"] += 1
        return predicted
    ours, theirs = ([at for at, letter in enumerate(note.text) if not letter.isspace()] for note in (predicted, gold))

    def moved(span: Span) -> Span:
        first, last = bisect_left(ours, span[0]), bisect_left(ours, span[1]) - 1
        return (theirs[first], theirs[last] + 1) if first <= last else (0, 0)

    remarks["note whose white space differs from gold's, spans moved to fit"] += 1
    return replace(
        predicted,
        text=gold.text,
        events=tuple(replace(event, span=moved(event.span)) for event in predicted.events),
        timexes=tuple(replace(timex, span=moved(timex.span)) for timex in predicted.timexes),
    )


def match_events(predicted: Note, gold: Note) -> dict[int, int]:
    """For each matched gold index, its prediction's: by span, and by id only where one of the two has no span."""
    by_name = {event.id: at for at, event in enumerate(predicted.events)}
    matches = {}
    for truth_at, truth in enumerate(gold.events):
        if (at := by_name.get(truth.id)) is not None:
            guess = predicted.events[at]
            if guess.span == truth.span or not has_span(guess) or not has_span(truth):
                matches[truth_at] = at
    free = sorted(set(range(len(predicted.events))) - set(matches.values()))
    wanted = [at for at in range(len(gold.events)) if at not in matches]
    by_span = match_spans([predicted.events[at].span for at in free], [gold.events[at].span for at in wanted], False)
    return matches | {wanted[truth_at]: free[at] for truth_at, at in by_span.items()}


def aligned(predicted: Note, gold: Note, matches: dict[int, int], remarks: Repairs) -> Note:
    """The gold note with the matched predictions as its events, under gold's ids and counted from gold's origin."""
    shift = predicted.zero - gold.zero
    is_placed = any(event.start or event.end for event in predicted.events)
    if is_placed and any(event.start for event in gold.events) and bool(predicted.origin) != bool(gold.origin):
        dated = predicted if predicted.origin else gold
        if dated.text or dated.admitted or dated.zero:
            remarks["note that only one side dates, compared from its admission"] += 1
            predicted, shift = from_admission(predicted), admission(gold).point - gold.zero
        else:
            remarks["undated note beside a label file, which states no admission: its starts and ends miss"] += 1

    def renamed(event: Event, name: str) -> Event:
        start, end = (point and point.shifted(shift) for point in (event.start, event.end))
        return replace(event, id=name, start=start, end=end)

    events = (renamed(predicted.events[matches[at]], gold.events[at].id) for at in sorted(matches))
    return replace(gold, events=tuple(events), links=())
