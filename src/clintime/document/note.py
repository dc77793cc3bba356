"""The one type that gold and predicted notes share."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from clintime.time.amount import Amount
from clintime.time.bounded import Bounded
from clintime.time.minutes import NOON
from clintime.time.moment import Moment
from clintime.time.timing import BoundedPeriod, Component, TimeLabel, Timing

Span = tuple[int, int]
"""Code points in the text exactly as decoded; the end is exclusive."""

ADMISSION = "ADMISSION"
DISCHARGE = "DISCHARGE"
WRITTEN = "WRITTEN"
NOTE_DATES = (ADMISSION, DISCHARGE, WRITTEN)
BIRTH = "BIRTH"
OPERATION = "OPERATION"
"""The anchor in gold labels that say "the operation" without marking one."""

Relation = Literal["BEFORE", "EQUAL", "AFTER"]
EVENT_TYPES = ("PROBLEM", "TEST", "TREATMENT", "CLINICAL_DEPT", "EVIDENTIAL", "OCCURRENCE")
POLARITIES = ("POS", "NEG")
MODALITIES = ("FACTUAL", "POSSIBLE", "CONDITIONAL", "HYPOTHETICAL", "PROPOSED")
SUBJECTS = ("PATIENT", "OTHER", "GENERAL")
TIMEX_TYPES = ("DATE", "TIME", "DURATION", "FREQUENCY")


def relation_of(direction: float) -> Relation:
    return "BEFORE" if direction < 0 else "AFTER" if direction > 0 else "EQUAL"


@dataclass(frozen=True, slots=True)
class Timex:
    """A time expression. `offset` has no sign: `relation` says which way it runs."""

    id: str
    span: Span
    text: str
    type: str | None
    value: str | None = None
    mod: str = "NA"
    anchor: str | None = None
    relation: Relation | None = None
    offset: str | None = None
    confidence: float | None = None
    role: str | None = None
    """ADMISSION, DISCHARGE, WRITTEN or BIRTH, when this mention states that date (i2b2's SECTIME)."""
    relative: bool | None = None
    """Whether it is relative or incomplete; None where nobody has said."""
    form: str | None = None
    """What the words say before any anchor is applied, such as `OPERATION+P2D`."""

    @property
    def is_point(self) -> bool:
        return self.type in ("DATE", "TIME")

    @property
    def moment(self) -> Moment | None:
        return Moment.parse(self.value) if self.is_point else None

    @property
    def signed_offset(self) -> Amount | None:
        offset = Amount.parse(self.offset)
        return offset.times(-1) if offset and self.relation == "BEFORE" else offset


@dataclass(frozen=True, slots=True, order=True)
class Code:
    """A concept's code in a terminology. `system` is the terminology's URI in FHIR, or a site's own name for it."""

    system: str
    code: str


@dataclass(frozen=True, slots=True)
class Event:
    """An event mention. `start` and `end` are minutes from its note's origin."""

    id: str
    span: Span
    text: str
    type: str | None = None
    polarity: str | None = None
    modality: str | None = None
    anchor: str | None = None
    start: Bounded | None = None
    duration: Bounded | None = None
    end: Bounded | None = None
    inferred: Component | None = None
    """In gold labels, the component that was derived from the other two."""
    subject: str | None = None
    """Whose it is: PATIENT, OTHER (a relative, a donor) or GENERAL (a disease that the text only talks about)."""
    allergy: bool | None = None
    """Whether it is the thing that the patient is allergic to."""
    stated: bool | None = None
    """Whether the text gives its start; otherwise that is estimated."""
    concept: str | None = None
    """One lower-case name for all the ways to write it: "A-fib" and "AF" are `atrial fibrillation`."""
    codes: tuple[Code, ...] = ()
    """Those of `concept`, where the vocabulary or the site's synonyms have any."""
    extra: dict[str, Any] = field(default_factory=dict, hash=False)
    """The other fields that a user gave with the event, as JSON values. No model reads them."""

    @property
    def is_fact(self) -> bool:
        """Whether the note affirms it of the patient. An attribute that was never set counts as affirming."""
        is_affirmed = self.polarity in (None, "POS") and self.modality in (None, "FACTUAL")
        return is_affirmed and self.subject in (None, "PATIENT") and not self.allergy

    @property
    def timing(self) -> Timing | None:
        if self.start and self.duration and self.end:
            return Timing(self.start, self.duration, self.end)
        return None

    def timed(self, timing: Timing | None, inferred: Component | None = None) -> "Event":
        if timing is None:
            return replace(self, start=None, duration=None, end=None, inferred=None)
        return replace(self, start=timing.start, duration=timing.duration, end=timing.end, inferred=inferred)

    def label(self, zero: int) -> TimeLabel:
        """The two components that were given, on a calendar where the origin is minute `zero`."""
        if not self.timing:
            return TimeLabel()
        timing, inferred = self.timing.shifted(zero), self.inferred or "end"
        return TimeLabel(
            start=None if inferred == "start" else timing.start,
            duration=None if inferred == "duration" else BoundedPeriod.of(timing.duration),
            end=None if inferred == "end" else timing.end,
        )


@dataclass(frozen=True, slots=True)
class Link:
    """A TLINK, read as "source TYPE target"."""

    source: str
    target: str
    type: str


@dataclass(frozen=True)
class Note:
    id: str
    text: str
    model: str | None = None
    origin: str | None = None
    admitted: str | None = None
    discharged: str | None = None
    written: str | None = None
    timexes: tuple[Timex, ...] = ()
    events: tuple[Event, ...] = ()
    links: tuple[Link, ...] = ()
    warnings: tuple[str, ...] = ()
    error: str | None = None
    meta: dict[str, str] = field(default_factory=dict)
    """Facts about the note that no model reads, such as its split."""
    patient: str | None = None
    encounter: str | None = None
    born: str | None = None
    """The date of birth, if it was given beside the text."""
    admitted_time: str | None = None
    """The clock time of `admitted` as `hh:mm`, where it is known; likewise the next two."""
    discharged_time: str | None = None
    written_time: str | None = None

    @property
    def mentions(self) -> tuple[Timex | Event, ...]:
        return (*self.timexes, *self.events)

    @property
    def zero(self) -> int:
        """The origin in epoch minutes.

        An undated note has none. Its minute 0 is the admission, which is taken to be at noon
        so that the note's days still begin at midnight.
        """
        origin = Moment.parse(self.origin)
        return origin.interval[0] if origin else NOON

    def date_of(self, role: str) -> Moment | None:
        dates = {ADMISSION: self.admitted, DISCHARGE: self.discharged, WRITTEN: self.written}
        return Moment.parse(dates[role])

    def moment_of(self, role: str) -> Moment | None:
        """`date_of`, to the minute where the clock time is known."""
        clock = {ADMISSION: self.admitted_time, DISCHARGE: self.discharged_time, WRITTEN: self.written_time}[role]
        day = self.date_of(role)
        return (day and clock and Moment.parse(f"{day.value}T{clock}")) or day

    def with_origin(self) -> "Note":
        """Set the origin: midnight of the admission, else the note's date, else its first full date."""
        candidates = [
            self.date_of(ADMISSION),
            self.date_of(WRITTEN),
            *(timex.moment for timex in self.timexes if timex.role != BIRTH),
        ]
        candidates.append(self.date_of(DISCHARGE))
        first = next((moment for moment in candidates if moment and moment.has_day), None)
        return replace(self, origin=first.at(0).value if first else None)
