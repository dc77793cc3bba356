"""A patient's history: the episodes that the notes tell of, each with the mentions that it rests on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from clintime.document.note import Code, Span
from clintime.time.bounded import Bounded
from clintime.time.moment import Moment
from clintime.time.timing import Timing

Role = Literal["start", "ongoing", "end", "history", "copy"]
"""What a mention tells: that the episode began, was going on, ended or lay in the past. A copy tells nothing new."""


@dataclass(frozen=True, slots=True)
class Mention:
    """An event of a note. `span` and `sentence` are offsets in that note's text."""

    note: str
    event: str
    span: Span
    text: str
    sentence: Span
    role: Role


@dataclass(frozen=True, slots=True)
class Episode:
    """One occurrence of a concept. `start` and `end` are minutes from its patient's origin."""

    id: str
    concept: str
    type: str | None
    start: Bounded
    duration: Bounded
    end: Bounded
    mentions: tuple[Mention, ...]
    """In the order in which they were written."""
    stated: bool = False
    """Whether a note gives the start; otherwise that is estimated."""
    open: bool = False
    """Whether it was still going on when last heard of. The end is then a guess."""
    operation: bool = False
    encounter: str | None = None
    """The encounter in which it began."""
    codes: tuple[Code, ...] = ()

    @property
    def text(self) -> str:
        """The words of its first mention."""
        return self.mentions[0].text if self.mentions else ""

    @property
    def timing(self) -> Timing:
        return Timing(self.start, self.duration, self.end)


@dataclass(frozen=True, slots=True)
class Encounter:
    """A stay or a visit. Its times are `YYYY-MM-DD`, with `Thh:mm` where the clock time is known."""

    id: str
    start: str
    end: str
    """The discharge, else the time of its last note."""
    notes: tuple[str, ...]
    admitted: str | None = None
    """Set for a stay, and not for a visit."""
    discharged: str | None = None
    given: bool = True
    """Whether the notes came with this id. Otherwise the id is made of the day of admission."""


@dataclass(frozen=True, slots=True)
class Source:
    """A note that was merged, with the text that mentions point into."""

    id: str
    written: str
    """The note's own time, in an encounter's form: that of writing, else of discharge, else of admission."""
    encounter: str | None
    text: str


@dataclass(frozen=True)
class Patient:
    """Sources, encounters and episodes are each in the order of time."""

    patient: str
    origin: str
    """Midnight of the first encounter's or note's day."""
    sources: tuple[Source, ...] = ()
    encounters: tuple[Encounter, ...] = ()
    episodes: tuple[Episode, ...] = ()
    warnings: tuple[str, ...] = ()
    born: str | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(source.id for source in self.sources)

    @cached_property
    def zero(self) -> int:
        """The origin in epoch minutes."""
        origin = Moment.parse(self.origin)
        if origin is None:
            raise ValueError(f"origin: {self.origin!r} is not a time like 2019-12-28T00:00")
        return origin.interval[0]

    def source_of(self, mention: Mention) -> Source:
        return self._sources[mention.note]

    def sentence_of(self, mention: Mention) -> str:
        """Empty if the text was left out."""
        return self.source_of(mention).text[slice(*mention.sentence)]

    def to_record(self) -> dict[str, Any]:
        """The JSON object that `clintime patients` prints."""
        from clintime.patients.records import to_record

        return to_record(self)

    @cached_property
    def _sources(self) -> dict[str, Source]:
        return {source.id: source for source in self.sources}
