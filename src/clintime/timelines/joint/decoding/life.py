"""What cannot be otherwise: nothing of the patient's starts before the birth, or goes on after the death."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clintime.document.note import Event
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, WEEK
from clintime.timelines.joint.decoding.options import DirectOptions, Options
from clintime.timelines.joint.features.graph import Graph
from clintime.timelines.joint.features.words import Ints

_PREGNANCY = 42 * WEEK // DAY
_BEFORE_BIRTH = (
    r"pregnan|(?:pre|ante)-?(?:nat|part)|gestation|utero|intrauterine|fo?et(?:al|us)|trimester|maternal|amnio"
)
_DEATH = r"died|expired|passed away|succumbed|(?:pronounced|declared) (?:dead|deceased)|(?:h(?:is|er)|patient's) death"
_NOT_THE_PATIENT = (
    r"\b(?:baby|infant|newborn|fo?etus|twin|prescription|order|vial|licen[cs]e|insurance|batter(?:y|ies))\b"
)
_NO_FLOOR = np.iinfo(np.int64).min // 2


def earliest_days(graph: Graph, run: slice, direct: DirectOptions, birth: int | None) -> Ints:
    """The birth, or the conception where the sentence tells of the pregnancy. A date that the text states holds."""
    events = graph.events[run]
    if birth is None:
        return np.full(len(events), _NO_FLOOR)
    words, sentences = graph.words, graph.words.sentence[graph.event_words[run, 0]]
    prenatal = words.sentence[words.covering([hit.span() for hit in re.finditer(_BEFORE_BIRTH, words.folded)])[:, 0]]
    floors = birth // DAY - _PREGNANCY * np.isin(sentences, prenatal)
    is_dated = direct.is_unshifted[:, 0] & (direct.anchors[:, 0] >= graph.own) & (direct.options.last[:, 0] < floors)
    is_dated &= direct.options.probabilities[:, 0] > 0.5
    is_patients = np.array([event.subject in (None, "PATIENT") for event in events])
    return np.where(is_patients & ~is_dated, floors, _NO_FLOOR)


def not_before(options: Options, floors: Ints, day_zero: int) -> Options:
    """An infant's history cannot lie years back, so such an option becomes its whole life up to day 0."""
    floors = floors[:, None]
    is_early, present = options.last < floors, np.maximum(floors, day_zero - 1)
    first, last = np.maximum(options.first, floors), np.where(is_early, present, options.last)
    days = np.where(options.days < floors, (first + last) // 2, options.days)
    # It is then as vague as that life is long.
    slack = np.where(options.days < floors, (last - first) // 2, options.slack)
    return Options(days, first, last, slack, options.guessed * (options.days >= floors), options.probabilities)


def ended_by_death(events: Sequence[Event], folded: str) -> list[Event]:
    """What began by the patient's death ends with it."""
    deaths = [
        event.start
        for event in events
        if event.start and event.is_fact and re.fullmatch(_DEATH, folded[slice(*event.span)])
        if not re.search(_NOT_THE_PATIENT, folded[max(event.span[0] - 40, 0) : event.span[0]])
    ]
    if not deaths:
        return list(events)
    death = max(deaths, key=lambda start: start.mode)
    return [_ended(event, death) if event.subject in (None, "PATIENT") else event for event in events]


def _ended(event: Event, death: Bounded) -> Event:
    if not (timing := event.timing) or timing.start.mode > death.upper:
        return event
    # A day is left over, so that what was done on the last day keeps its length.
    length = min(timing.duration.mode, max(death.mode - timing.start.mode, DAY if timing.duration.mode < DAY else 1))
    mode = timing.start.mode + length
    lower = min(timing.end.lower, mode if length == timing.duration.mode else max(death.lower, timing.start.lower))
    end = Bounded(mode, min(lower, mode), max(min(timing.end.upper, death.upper), mode))
    longest = max(min(timing.duration.upper, end.upper - timing.start.lower), length)
    shortest = min(timing.duration.lower, max(end.lower - timing.start.upper, 1), length)
    return replace(event, duration=Bounded(length, shortest, longest), end=end)
