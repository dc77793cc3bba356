"""`clintime.query`: put probabilistic questions to timelines."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from clintime.document.note import Note
from clintime.inputs.saved_timelines import Timeline, parse_timeline, read_timelines
from clintime.patients.concepts.vocabulary import load_vocabulary
from clintime.patients.patient import Patient
from clintime.problems import InputError
from clintime.queries.answers import COUNT_COLUMNS, FIRST_COLUMNS, GAP_COLUMNS, Answers
from clintime.queries.likeliest_pair import Order
from clintime.queries.pair_questions import GapQuestion, OrderQuestion
from clintime.queries.questions import CountQuestion, FirstQuestion, State, StateQuestion
from clintime.queries.selection import Choice, Selector, parse_included
from clintime.queries.settings import QuerySettings
from clintime.queries.times import Length, Time, Window, parse_length

Source = Timeline | Mapping[str, Any] | str | os.PathLike[str]

_END_OF_TIME = "2999"


def query(
    timelines: Source | Iterable[Source],
    *,
    include: str | Iterable[str] = (),
    coverage: float | None = None,
    synonyms: str | os.PathLike[str] | None = None,
) -> "Query":
    """Prepare to ask about results, patients, records, or the files and folders in which they were saved.

    Only facts about the patient count. `include` adds events that are `negated`, `possible`, `hypothetical` or
    `planned`, those of `others` (a relative, a disease in general), `allergies`, or `all` of these.
    `coverage` is the share of a time's mass between its bounds; by default 0.68 in notes and 0.9 in patients.
    `synonyms` is a CSV of your own terms, which a question may then use.
    """
    sources = [timelines] if isinstance(timelines, Note | Patient | Mapping | str | os.PathLike) else timelines
    vocabulary = load_vocabulary(None if synonyms is None else Path(synonyms))
    return Query(sources, QuerySettings(parse_included(include), coverage, vocabulary))


class Query:
    """Made by `query`. Each question reads the timelines anew, one at a time."""

    def __init__(self, sources: Iterable[Source], settings: QuerySettings) -> None:
        self._sources, self._settings = sources, settings
        self._is_exhausted = False

    def started(self, event: Choice, by: Time, *, since: Time | None = None) -> Answers:
        """The chance that the event had started by a time, and not before `since`."""
        return self._at("started", event, by if since is None else since, by, since is not None)

    def ended(self, event: Choice, by: Time, *, since: Time | None = None) -> Answers:
        """The chance that the event had ended by a time, and not before `since`."""
        return self._at("ended", event, by if since is None else since, by, since is not None)

    def ongoing(self, event: Choice, at: Time, *, since: Time | None = None) -> Answers:
        """The chance that the event was going on at a time, or at some time from `since` to then."""
        return self._at("ongoing", event, at if since is None else since, at, since is not None)

    def before(self, event: Choice, other: Choice, *, within: Length | None = None) -> Answers:
        """The chance that the event started before the other, and at most `within` before it."""
        return self._in_order(event, other, True, within)

    def after(self, event: Choice, other: Choice, *, within: Length | None = None) -> Answers:
        """The chance that the event started after the other, and at most `within` after it."""
        return self._in_order(event, other, False, within)

    def gap(self, event: Choice, other: Choice) -> Answers:
        """The time from the event to the other. Of several mentions, the earliest is taken."""
        one, two = self._selector(event), self._selector(other)
        return Answers(self._timelines, GapQuestion(self._settings, one, two), f"{one.words}, {two.words}", GAP_COLUMNS)

    def first(self, event: Choice) -> Answers:
        """When the first of the event's occurrences started."""
        selector = self._one(event)
        return Answers(self._timelines, FirstQuestion(self._settings, selector), selector.words, FIRST_COLUMNS)

    def count(self, event: Choice, by: Time | None = None, *, since: Time | None = None) -> Answers:
        """The number of separate occurrences: all, or those that had started by a time and not before `since`."""
        selector, period = self._one(event), None
        if by is not None or since is not None:
            last = _END_OF_TIME if by is None else by
            window = Window.parse(last if since is None else since, last)
            period = StateQuestion(self._settings, "started", selector, window, since is not None)
        return Answers(self._timelines, CountQuestion(self._settings, selector, period), selector.words, COUNT_COLUMNS)

    def _selector(self, event: Choice) -> Selector:
        return Selector.parse(event, self._settings.vocabulary)

    def _one(self, event: Choice) -> Selector:
        selector = self._selector(event)
        if selector.at_end:
            raise InputError(selector.words, "`.end` is for comparing two events; ask whether the event had `ended`")
        return selector

    def _at(self, state: State, event: Choice, first: Time, last: Time, has_since: bool) -> Answers:
        selector = self._one(event)
        question = StateQuestion(self._settings, state, selector, Window.parse(first, last), has_since)
        return Answers(self._timelines, question, selector.words)

    def _in_order(self, event: Choice, other: Choice, is_before: bool, within: Length | None) -> Answers:
        one, two = self._selector(event), self._selector(other)
        question = OrderQuestion(
            self._settings, one, two, Order(is_before, None if within is None else parse_length(within))
        )
        return Answers(self._timelines, question, f"{one.words}, {two.words}")

    def _timelines(self) -> Iterator[Timeline | InputError]:
        """Notes that were saved without concepts get them here."""
        for found in self._read():
            yield self._settings.vocabulary.with_concepts(found) if isinstance(found, Note) else found

    def _read(self) -> Iterator[Timeline | InputError]:
        if self._is_exhausted:
            raise InputError("timelines", "a stream can be read once only; pass a list, or save it to a file")
        self._is_exhausted = isinstance(self._sources, Iterator)
        for number, source in enumerate(self._sources, 1):
            if isinstance(source, Note | Patient):
                yield source
            elif isinstance(source, str | os.PathLike):
                if str(source) != "-" and not os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a very long string)
                    raise InputError(str(source)[:200], "no such file or folder of saved timelines")
                yield from read_timelines(Path(source))
            else:
                try:
                    yield parse_timeline(dict(source) if isinstance(source, Mapping) else source)
                except ValueError as error:
                    yield InputError(f"record {number}", str(error))
