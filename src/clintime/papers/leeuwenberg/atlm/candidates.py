"""An event's candidate anchors, and the words that lead to each (timeline paper, VI-C)."""

from bisect import bisect_right
from dataclasses import dataclass

from clintime.document.note import ADMISSION, Event, Note
from clintime.papers.leeuwenberg.embeddings.tokens import TokenizedText
from clintime.timelines.positions import positions

_MARGIN = 1


@dataclass(frozen=True, slots=True)
class NearbyDate:
    anchor: str
    minute: int
    """From the note's origin."""
    context: tuple[int, ...]
    """Words from the event to the expression, so backwards when the expression comes first."""


class NearbyDates:
    def __init__(self, note: Note, words: TokenizedText, max_context: int | None) -> None:
        self._words, self._max_context = words, max_context
        self._places = positions(note)
        dates = (timex for timex in note.timexes if timex.is_point and timex.id in self._places)
        self._dates = sorted(dates, key=lambda timex: timex.span)

    def of(self, event: Event) -> list[NearbyDate]:
        """The nearest date on the left and on the right, as far as they exist. With neither, the admission."""
        own = self._words.covering(event.span)
        following = bisect_right(self._dates, event.span[0], key=lambda timex: timex.span[0])
        found = []
        for timex in self._dates[max(following - 1, 0) : following + 1]:
            other = self._words.covering(timex.span)
            both = self._words.around(range(min(own.start, other.start), max(own.stop, other.stop)), _MARGIN)
            found.append(self._candidate(timex.id, both[::-1] if timex.span[0] <= event.span[0] else both))
        return found or [self._candidate(ADMISSION, self._words.around(own, _MARGIN))]

    def _candidate(self, anchor: str, context: range) -> NearbyDate:
        limit = self._max_context
        # A long context loses its middle, since the words near the event and near the expression say most.
        kept = (
            (*context[: limit - limit // 2], *context[-(limit // 2) :]) if limit and len(context) > limit else context
        )
        return NearbyDate(anchor, self._places[anchor].mode, tuple(kept))
