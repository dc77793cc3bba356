"""What the rest of `dates` may ask about a note's genre. This is its only way into the case-report rules.

`analysis.date_context` picks the genre: `clinical_record.ClinicalRecord` or `case_reports.genre.CaseReport`.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from clintime.dates.grammar.forms import Expression
from clintime.document.note import Note, Span

if TYPE_CHECKING:
    from clintime.dates.context import DateContext, Node
    from clintime.dates.resolver.resolution import Choice, Resolution


class Genre(Protocol):
    counts_from_presentation: bool
    """Whether its days chain back to the presentation, with or without a calendar. Only rules anchor those."""

    def reread(self, expressions: Sequence[Expression]) -> Sequence[Expression]:
        """The grammar's expressions as this genre means them."""

    def is_about_the_patient(self, span: Span, is_absolute_date: bool = False) -> bool:
        """False in a citation, a caption or a discussion of other patients."""

    def presentation(self, expressions: Sequence[Expression]) -> int | None:
        """The expression that dates the presentation, perhaps only by its month or year."""

    def note_dates(self, context: "DateContext", found: dict[str, int]) -> dict[str, int]:
        """Which expressions state the note's own dates, given those that `note_dates` found."""

    def choose(self, resolution: "Resolution", node: "Node") -> "Choice | None":
        """The anchor that this genre's rules give."""

    def with_origin(self, resolution: "Resolution", note: Note) -> Note:
        """The resolved note with the day that its timeline counts from."""
