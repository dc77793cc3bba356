"""A claim: one thing that one mention says of an event."""

from dataclasses import dataclass
from typing import Literal

from clintime.document.note import Event, Span
from clintime.patients.evidence.traits import Nature, Traits
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY

Says = Literal["began", "present", "ended", "absent", "mentioned", "not found", "ruled out"]
"""`began` and `ended` have their time from the text. The rest hold as of a time, usually the note's own.

`mentioned` is history, or something that happened at some point of a stay.
"""


@dataclass(frozen=True, slots=True, eq=False)
class NoteSetting:
    """When a note was written, with what all the patient's notes say of its stay and the birth. In epoch minutes."""

    id: str
    number: int
    """Its place among the patient's notes, which are in the order of time."""
    encounter: str | None
    zero: int
    today: Bounded
    admitted: Bounded | None
    discharged: Bounded | None
    born: int | None
    since: int
    """The first minute of its stay, or else of its day."""
    until: int
    """The last minute of its day."""
    latest: int
    """The last minute at which it can have been written. That is after `until` if only the admission is known."""
    is_summary: bool
    """Whether it looks back over a stay. What it mentions need not be going on."""


@dataclass(frozen=True, slots=True)
class Count:
    """Postoperative days. Another note may date the operation."""

    after: Bounded
    """Minutes from the midnight that began the operation's day."""
    operation: str | None
    """The id of the note's own mention of it."""


@dataclass(slots=True, eq=False)
class Claim:
    """Its times are in epoch minutes. The other notes may change them, and what it is taken to say."""

    note: NoteSetting
    event: Event
    concept: str
    traits: Traits
    nature: Nature
    is_fact: bool
    sentence: Span
    says: Says
    time: Bounded
    guessed_start: Bounded | None
    """Where the note's model put the start."""
    is_explicit: bool = False
    """Whether a verb or a list says so. "Bleeding on warfarin" is weaker than "continue warfarin"."""
    is_new: bool = False
    """Whether the wording allows for an episode that no earlier note told of."""
    is_again: bool = False
    """Whether the wording says that it is another: "restarted", "second attack"."""
    is_listed: bool = False
    is_reference: bool = False
    """Whether the wording puts it in the past: "history of", "since his"."""
    count: Count | None = None
    is_dated: bool = True
    """False for a count that its own note could not put on the calendar."""
    length: int | None = None
    """How long a course is to last from its start."""
    planned_end: int | None = None
    is_repeated: bool = False
    """Whether its sentence stood in an earlier note."""
    original: "Claim | None" = None
    """The claim that it was copied from, if it adds nothing to that."""

    @property
    def guessed_end(self) -> Bounded | None:
        return self.event.end and self.event.end.shifted(self.note.zero)

    @property
    def lag(self) -> int:
        """How long after its time it was written."""
        return max(self.note.today.lower - self.time.upper, 0)

    @property
    def is_firsthand(self) -> bool:
        """Whether it dates something of the note's own stay, or of the last few days."""
        return not is_vague(self.time) and (self.lag <= 7 * DAY or self.time.upper >= self.note.since)


def is_vague(time: Bounded) -> bool:
    """Whether it is a week, a month or a year, and no day."""
    return time.upper - time.lower > 2 * DAY
