"""All that the timeline page shows of one note: the shared view, with its story, its reasons and its warnings."""

from dataclasses import replace

from clintime.document.note import Event, Note, Timex
from clintime.patients.concepts.vocabulary import load_vocabulary
from clintime.time.bounded import Bounded
from clintime.web.other_names import other_names
from clintime.web.reasons import Reasons
from clintime.web.sentences import Sentences
from clintime.web.stated import StatedTimes
from clintime.web.stops import find_stops
from clintime.web.story import Story
from clintime.web.view import View, note_view
from clintime.web.warning_words import reworded


def page_view(note: Note) -> View:
    """A stop or removal is one more event, whose `stop` says which it is."""
    extra: View = {"patient": note.patient, "warnings": [reworded(warning, note) for warning in note.warnings]}
    if note.error:
        return note_view(note) | extra
    note = load_vocabulary().with_concepts(note)
    extra["otherNames"] = other_names(event.concept for event in note.events)
    sentences = Sentences(note)
    stops = list(find_stops(sentences))
    stated = StatedTimes(sentences, stops)
    story = Story(sentences, stated, stops)

    # Stops come first, so that a click on "the drain" in "the drain was removed" leads to the removal.
    spans = {event.id: event.span for event in note.events}
    stop_events = [replace(stop.event, span=spans[stop.of.id]) for stop in stops]
    shown = replace(note, events=(*stop_events, *map(_consistent, note.events)))
    view, reasons = note_view(shown), Reasons(shown, sentences, stated)
    secondary, words = story.secondary(), {stop.event.id: stop.word for stop in stops}
    for found, event in zip(view["events"], shown.events, strict=True):
        found["reason"], found["source"] = reasons.of_event(event)
        found |= {"secondary": event.id in secondary, "stop": words.get(event.id), "concept": event.concept}
        found["when"] = reasons.when(event.id) if event.start else ""
    for found, timex in zip(view["timexes"], shown.timexes, strict=True):
        found["reason"], found["source"] = reasons.of_timex(timex, found["value"])
    tidy = {mention.id: mention for mention in (*sentences.note.mentions, *(stop.event for stop in stops))}
    for found in (*view["events"], *view["timexes"]):
        found["stated"] = stated.is_stated(found["id"]) if found["start"] else None
        found["sentence"] = _place_in_sentence(tidy[found["id"]], sentences) if sentences.has_text else None
    texts = [sentences.note.text[start:end] for start, end in sentences.layout.sentences]
    return view | extra | {"groups": story.groups(), "sentences": texts}


def _place_in_sentence(mention: Event | Timex, sentences: Sentences) -> tuple[int, int, int]:
    """The sentence's number, and the mention's span within it."""
    start = sentences.layout.sentence(mention.span[0])[0]
    return sentences.number(mention), mention.span[0] - start, mention.span[1] - start


def _consistent(event: Event) -> Event:
    """Models bound the start, the length and the end apart. Here each keeps only what the other two allow."""
    start, duration, end = event.start, event.duration, event.end
    if not (start and duration and end):
        return event
    end = _within(end.mode, end, start.lower + duration.lower, start.upper + duration.upper)
    length = max(end.mode - start.mode, 0)
    return replace(event, end=end, duration=_within(length, duration, end.lower - start.upper, end.upper - start.lower))


def _within(mode: int, bounds: Bounded, least: int, most: int) -> Bounded:
    return Bounded(mode, min(max(bounds.lower, least), mode), max(min(bounds.upper, most), mode))
