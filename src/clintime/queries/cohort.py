"""`clintime.query`: put probabilistic questions to timelines."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from clintime.document.note import Note
from clintime.formats.saved_records import checked_record, read_saved
from clintime.problems import InputError
from clintime.queries.answers import Answers
from clintime.queries.likeliest_pair import Order
from clintime.queries.questions import GapQuestion, OrderQuestion, State, StateQuestion
from clintime.queries.selection import Choice, Selector, parse_included
from clintime.queries.settings import QuerySettings
from clintime.queries.times import Length, Time, Window, parse_length

Source = Note | Mapping[str, Any] | str | os.PathLike[str]


def query(
    timelines: Source | Iterable[Source], *, include: str | Iterable[str] = (), coverage: float | None = None
) -> "Query":
    """Prepare to ask about results, records, or the files and folders in which they were saved.

    Only facts about the patient count. `include` adds events that are `negated`, `possible`, `hypothetical` or
    `planned`, those of `others` (a relative, a disease in general), `allergies`, or `all` of these.
    `coverage` is the share of a time's mass between its bounds; by default each lies one deviation from the mode.
    """
    sources = [timelines] if isinstance(timelines, Note | Mapping | str | os.PathLike) else timelines
    return Query(sources, QuerySettings(parse_included(include), coverage))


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
        one, two = Selector.parse(event), Selector.parse(other)
        return Answers(self._notes, GapQuestion(self._settings, one, two), f"{one.words}, {two.words}")

    def _at(self, state: State, event: Choice, first: Time, last: Time, has_since: bool) -> Answers:
        selector = Selector.parse(event)
        if selector.at_end:
            raise InputError(selector.words, "`.end` is for comparing two events; ask whether the event had `ended`")
        question = StateQuestion(self._settings, state, selector, Window.parse(first, last), has_since)
        return Answers(self._notes, question, selector.words)

    def _in_order(self, event: Choice, other: Choice, is_before: bool, within: Length | None) -> Answers:
        one, two = Selector.parse(event), Selector.parse(other)
        question = OrderQuestion(
            self._settings, one, two, Order(is_before, None if within is None else parse_length(within))
        )
        return Answers(self._notes, question, f"{one.words}, {two.words}")

    def _notes(self) -> Iterator[Note | InputError]:
        if self._is_exhausted:
            raise InputError("timelines", "a stream can be read once only; pass a list, or save it to a file")
        self._is_exhausted = isinstance(self._sources, Iterator)
        for number, source in enumerate(self._sources, 1):
            if isinstance(source, Note):
                yield source
            elif isinstance(source, str | os.PathLike):
                if str(source) != "-" and not os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a very long string)
                    raise InputError(str(source)[:200], "no such file or folder of saved timelines")
                yield from read_saved(Path(source))
            else:
                try:
                    yield checked_record(dict(source) if isinstance(source, Mapping) else source)
                except ValueError as error:
                    yield InputError(f"record {number}", str(error))
