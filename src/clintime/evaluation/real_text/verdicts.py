"""Judge one note's events against the labels of `real`. A second labelling is judged as a prediction is."""

from collections import defaultdict
from collections.abc import Iterator

from clintime.document.gold import DAY_ZERO
from clintime.document.note import NOTE_DATES, Event, Note
from clintime.document.spans import match_spans
from clintime.time.minutes import DAY
from clintime.time.timing import Timing
from clintime.timelines.positions import admission

Verdicts = dict[str, list[bool]]
"""For each measure, a verdict on each mention that it applies to."""


def day_zero(note: Note) -> int:
    """Minutes from the origin. Labels say where it is; in a prediction it is the admission, or what stands in."""
    return int(note.meta[DAY_ZERO]) if DAY_ZERO in note.meta else admission(note).point - note.zero


def matched_events(predicted: Note, gold: Note) -> list[tuple[Event, Event]]:
    spans = ([event.span for event in note.events] for note in (predicted, gold))
    matches = match_spans(next(spans), next(spans), strict=False)
    return [(predicted.events[guess], gold.events[truth]) for truth, guess in sorted(matches.items())]


def timed_facts(predicted: Note, gold: Note) -> Iterator[tuple[Timing, Timing, Event]]:
    """The predicted and the gold times of each gold fact that was found, both in minutes from the gold origin."""
    for guess, truth in matched_events(predicted, gold):
        if truth.is_fact and guess.timing and truth.timing:
            on_calendar = predicted.origin and gold.origin and _has_a_date(truth, gold)
            shift = predicted.zero - gold.zero if on_calendar else day_zero(gold) - day_zero(predicted)
            yield guess.timing.shifted(shift), truth.timing, truth


def _has_a_date(event: Event, gold: Note) -> bool:
    """Whether its label rests on a date in the text, and not on a day 0 whose date the labeller had to guess."""
    mentions = {mention.id: mention for mention in gold.mentions}
    anchor = event.anchor
    while anchor in mentions:
        mention = mentions.pop(anchor)
        if not isinstance(mention, Event) and mention.value:
            return True
        anchor = mention.anchor
    return anchor not in NOTE_DATES or gold.date_of(anchor) is not None


def judge(predicted: Note, gold: Note) -> Verdicts:
    verdicts: Verdicts = defaultdict(list)
    pairs = matched_events(predicted, gold)
    found, true = ({pair[side].id for pair in pairs} for side in (0, 1))
    verdicts["precision"] = [event.id in found for event in predicted.events]
    verdicts["recall"] = [event.id in true for event in gold.events]
    verdicts["recall_of_facts"] = [event.id in true for event in gold.events if event.is_fact]
    verdicts["recall_of_non_facts"] = [event.id in true for event in gold.events if not event.is_fact]
    affirmed = {truth.id for guess, truth in pairs if guess.is_fact}
    verdicts["non_facts_as_facts"] = [event.id in affirmed for event in gold.events if not event.is_fact]
    verdicts["found_facts_kept"] = [guess.is_fact for guess, truth in pairs if truth.is_fact]
    for guess, truth in pairs:
        verdicts["same_type"].append(guess.type == truth.type)
        verdicts["same_assertion"].append(_assertion(guess) == _assertion(truth))
        if guess.polarity == "NEG":
            verdicts["negation_precision"].append(truth.polarity == "NEG")
        if truth.polarity == "NEG":
            verdicts["negation_recall"].append(guess.polarity == "NEG")

    def day(minute: int) -> int:
        return (gold.zero + minute) // DAY

    def is_going_on(timing: Timing) -> bool:
        return day(timing.start.mode) <= day(day_zero(gold)) <= day(timing.end.mode)

    for times, label, event in timed_facts(predicted, gold):
        is_right = day(label.start.lower) <= day(times.start.mode) <= day(label.start.upper)
        verdicts["right_starts"].append(is_right)
        verdicts["right_stated_starts" if event.stated else "right_estimated_starts"].append(is_right)
        verdicts["start_bounds_meet"].append(
            times.start.lower <= label.start.upper and label.start.lower <= times.start.upper
        )
        verdicts["going_on_at_day_zero"].append(is_going_on(times) == is_going_on(label))
        if label.duration.mode < DAY:
            verdicts["short_events_kept_short"].append(times.duration.mode < DAY)
    return verdicts


def _assertion(event: Event) -> tuple[str | None, str | None, str, bool]:
    return event.polarity, event.modality, event.subject or "PATIENT", bool(event.allergy)
