"""The starts and ends that the text states so plainly that no guess may replace them."""

import re
from bisect import bisect_left, bisect_right

import numpy as np
from numpy.typing import NDArray

from clintime.document.note import Note, Span
from clintime.time.minutes import DAY, HOUR
from clintime.timelines.joint.decoding.distributions import Floats
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.anchors import AnchorKind
from clintime.timelines.joint.features.graph import EventAnchorPairs, Graph

_HELPERS = r"(?:(?:was|were|is|are|ha[sd]|have|been|then|also|first|finally|subsequently|later) )*"
_ON = r"(?: (?:on|in|at|as of))?"
_STARTS = re.compile(
    rf"{_HELPERS}(?:(?:re-?)?(?:started|began|begun|initiated|commenced)|performed|obtained|drawn){_ON}"
)
_ENDS = re.compile(rf"{_HELPERS}(?:stopped|discontinued|d/?c'?e?d|withdrawn|ceased|resolved|removed){_ON}")
_STOPPED = re.compile(r"(?<!not )(?<!never )\b(?:stopped|discontinued|quit)(?: taking| his| her| the)* $")
_HAS_HAD = re.compile(r"\b(?:has|have|had) (?:had|been on|been taking) $")
_INTRODUCTION = re.compile(
    r"(?:an? )?(?:[\w.]+[ -](?:year|month|week|day)s?[ -]old(?: [\w-]+(?= ))?)? ?"
    r"(?:(?:fe)?male|(?:wo)?man|boy|girl|gentleman|lady)?(?: patient)?"
)
_PLURAL = re.compile(r"were|are|have")
_AND = re.compile(r",|,? ?and")
_FROM_THE_STORY = re.compile(r"THEN|EVENT|OPERATION|[A-Z]*#")
"""A date of such a form counts from another event, which the network finds better than the resolver does."""
_REACH = 50
"""The most characters between an event and its date."""
_AT_THE_TIME = scales.HOURS + scales.CLOCK_SHIFTS.tolist().index(0)
_SHORT_STEPS = int(np.searchsorted(scales.DURATIONS, 6 * HOUR, "right"))


class StatedTimes:
    """`starts` and `ends` hold the number of each event's stated anchor, or -1."""

    def __init__(self, note: Note, graph: Graph) -> None:
        self._graph, self._event_ends = graph, [event.span[1] for event in graph.events]
        self.starts, self.ends = np.full((2, len(graph.events)), -1)
        for number, event in enumerate(graph.events):
            # No label times a general statement, or the patient's age and sex, so the network has not learned to.
            if event.subject == "GENERAL" or _INTRODUCTION.fullmatch(graph.words.folded, *event.span):
                self.starts[number] = 0
        counted_from = {timex.anchor for timex in note.timexes if timex.moment}
        of_story = {timex.span for timex in note.timexes if _FROM_THE_STORY.match(timex.form or "")}
        for number, anchor in enumerate(graph.anchors):
            if anchor.kind is AnchorKind.OPERATION and anchor.name in counted_from:
                # An operation stays on the day from which the record's postoperative days have their dates.
                self.starts[graph.event_mentions == graph.anchor_mentions[number]] = number
            elif anchor.kind is AnchorKind.DATE and anchor.span and anchor.span not in of_story and not anchor.is_guess:
                begun, ended = self._dated_before(anchor.span)
                self.starts[begun + self._history_after(anchor.span)] = number
                # What stopped at 14:00 may have begun at any time before, which is for the network to guess.
                if anchor.place.width >= DAY - 1:
                    self.ends[ended] = number

    def keep(self, pairs: EventAnchorPairs, joined: Floats, clock: Floats, duration: Floats) -> NDArray[np.bool_]:
        """Change the network's probabilities in place, and say which events may no longer follow a link."""
        graph, run = self._graph, pairs.events
        begins, ends = (pairs.candidates == own[run, None] for own in (self.starts, self.ends))
        for row, column in np.argwhere(ends):
            anchors, first_seen = pairs.candidates[row, :, None], graph.narrative.first_mention[run][row]
            first, last = scales.days_of(graph.places[anchors])
            days = scales.step_days(graph.days[anchors], first, last, np.arange(len(scales.SHIFTS)))[0]
            # It can have begun on its last day only if the note has already put it there.
            is_brief = first_seen >= 0 and graph.days[first_seen] == first[column]
            joined[row] = (joined[row] + 1e-12) * (days < first[column] + is_brief)
            duration[row] = 1e-6 * duration[row] * (np.arange(duration.shape[1]) < _SHORT_STEPS)
            duration[row, len(scales.DURATIONS) + len(anchors) + column] = 1
        for row, column in np.argwhere(begins):
            joined[row] = 0
            joined[row, column, scales.NO_SHIFT] = 1
            if graph.anchors[pairs.candidates[row, column]].place.width < DAY - 1:
                clock[row, column] = np.arange(clock.shape[2]) == _AT_THE_TIME
        is_fixed = np.asarray((begins | ends).any(axis=1))
        joined[is_fixed] /= joined[is_fixed].sum(axis=(1, 2), keepdims=True)
        return is_fixed

    def _dated_before(self, date: Span) -> tuple[list[int], list[int]]:
        """The events ahead of this date that begin on it, and those that end on it."""
        events, text = self._graph.events, self._graph.words.folded
        for number in range(bisect_left(self._event_ends, date[0] - _REACH), bisect_right(self._event_ends, date[0])):
            event = events[number]
            if event.type in ("OCCURRENCE", "EVIDENTIAL"):
                continue
            lead, gap = text[max(event.span[0] - _REACH, 0) : event.span[0]], self._between(event.span, date)
            subjects = self._listed(number) if _PLURAL.match(gap) else [number]
            if _ENDS.fullmatch(gap) or (gap in ("", "on", "in") and _STOPPED.search(lead)):
                return [], subjects
            if _STARTS.fullmatch(gap) or (gap == "since" and _HAS_HAD.search(lead)):
                return subjects, []
        return [], []

    def _history_after(self, length: Span) -> list[int]:
        """The problem of "a 3-day history of"."""
        events, number = self._graph.events, bisect_right(self._event_ends, length[1])
        return [number] if number < len(events) and self._between(length, events[number].span) == "history of" else []

    def _listed(self, number: int) -> list[int]:
        """An event, and those ahead of it in a list."""
        events, first = self._graph.events, number
        while first and events[first - 1].type == events[number].type:
            if not _AND.fullmatch(self._between(events[first - 1].span, events[first].span)):
                break
            first -= 1
        return list(range(first, number + 1))

    def _between(self, left: Span, right: Span) -> str:
        return " ".join(self._graph.words.folded[left[1] : min(right[0], left[1] + _REACH)].split())
