"""What a time expression says by itself, before any anchor is applied."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal

from clintime.document.note import Span
from clintime.time.amount import Amount, Unit
from clintime.time.minutes import HOUR

DateOrder = Literal["mdy", "dmy"]
TableOrder = Literal["mdy", "dmy", "mixed"]
"""What the notes of one table show of their order, taken together."""


class Reference(Enum):
    """What the wording counts from."""

    ADMISSION = "ADMISSION"
    DISCHARGE = "DISCHARGE"
    OPERATION = "OPERATION"
    BIRTH = "BIRTH"
    NOW = "NOW"
    """The time of speaking: "yesterday", "in two weeks"."""
    THEN = "THEN"
    """The day being narrated: "that evening", "two days later"."""
    EVENT = "EVENT"
    """Whatever the following words name: "two days after the fall"."""


@dataclass(frozen=True, slots=True)
class When:
    """A point in time. Calendar fields that the words leave out are None."""

    year: int | None = None
    """Under 100 when written with two digits."""
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    """0 is Monday. With an offset in weeks and no direction, it is the day of that calendar week."""
    holiday: str | None = None
    is_season: bool = False
    clock: int | None = None
    """Minutes past midnight."""
    direction: int | None = None
    """-1 for "last Friday", 1 for "next Friday"."""
    reference: Reference | None = None
    offset: Amount | None = None
    longest: Amount | None = None
    """The far end of a range, whose middle is the offset."""
    ordinal: bool = False
    """The offset is a day's number ("hospital day 3"), and settings say where counting starts."""
    cue: str = ""
    """The words that name the reference: "the second operation"."""
    is_masked: bool = False
    """De-identification has hidden the date: "MM/DD/YYYY"."""
    cycle: int | None = None
    """The cycle of treatment whose day this is: 2 for "C2D8", and 0 for "day 8 of this cycle"."""
    counted_from: Span | None = None
    """For a day of a cycle, the expression that dates a day of the same cycle. The offset is from that day."""

    @property
    def names_a_day(self) -> bool:
        by_offset = self.offset is not None and self.offset.unit in (Unit.DAY, Unit.WEEK)
        return by_offset or self.day is not None or self.weekday is not None or self.holiday is not None

    @property
    def names_calendar_fields(self) -> bool:
        return not (self.month is None and self.day is None and self.weekday is None and self.holiday is None)

    @property
    def is_vague(self) -> bool:
        """Whether it has a direction and nothing more, as "in the past" has."""
        return self.direction is not None and not self.names_calendar_fields

    @property
    def is_absolute(self) -> bool:
        return self.year is not None or self.is_masked

    def __str__(self) -> str:
        parts = ["MASKED"] if self.is_masked else []
        if self.reference:
            parts.append(self.reference.value)
        if self.offset:
            parts.append(f"#{self.offset.number:g}" if self.ordinal else "+-"[self.offset.number < 0] + self.offset.iso)
        if self.longest:
            parts.append(f" UP TO {self.longest.iso} ")
        if self.direction:
            parts.append(" LAST " if self.direction < 0 else " NEXT ")
        fields = (self.year, self.month, self.day)
        if any(field is not None for field in fields):
            year = "XXXX" if self.year is None else f"{self.year:02}".rjust(4, "X")
            rest = [self.month, self.day] if self.day is not None else [self.month] if self.month is not None else []
            parts.append(" " + "-".join([year, *("XX" if field is None else f"{field:02}" for field in rest)]))
        elif self.holiday:
            parts.append(f" {self.holiday.upper()}")
        elif self.weekday is not None:
            parts.append(f" XXXX-WXX-{self.weekday + 1}")
        if self.clock is not None:
            parts.append(f"T{self.clock // HOUR:02}:{self.clock % HOUR:02}")
        return " ".join("".join(parts).split())


@dataclass(frozen=True, slots=True)
class Frequency:
    period: Amount | None = None
    count: int | None = None

    def __str__(self) -> str:
        return f"R{self.count or ''}{self.period.iso if self.period else ''}"


@dataclass(frozen=True, slots=True)
class NotATime:
    """Words that look like a time and must not be read as one: an age, a score, a dose."""


Form = When | Amount | Frequency | NotATime


@dataclass(frozen=True, slots=True)
class Meaning:
    """What a rule makes of its words: the form, its i2b2 modifier, and what the words leave open."""

    form: Form
    mod: str = "NA"
    may_be_fraction: bool = False
    """A date only if it lands near the stay: "3/5" may be a fraction."""
    may_be_duration: bool = False
    """A duration if nothing can anchor it: "in two days"."""
    is_duration: bool = False
    """A duration that also has an anchor: "after two weeks of therapy"."""
    side_of_now: int = 0
    """-1 for a duration that runs up to now ("the past week"), 1 for one that runs from it."""
    is_order_ambiguous: bool = False
    """Day and month could be read the other way round."""


@dataclass(frozen=True, slots=True)
class Expression:
    """A time expression in a note, with the name of the rule that found it."""

    span: Span
    meaning: Meaning
    rule: str

    @property
    def when(self) -> When | None:
        return self.meaning.form if isinstance(self.meaning.form, When) else None
