"""What `bert-pair` reads of a pair: two marked windows of the note."""

from clintime.document.note import Note, Timex
from clintime.papers.dupuis.bert_pair.params import BertPairParams
from clintime.papers.dupuis.choices import SECTION_TIMES
from clintime.papers.dupuis.token_windows import TokenWindows

Segments = tuple[str, str]
# A candidate's position, indexed by how many dates lie between it and the mention. These are words, since the
# encoder would confuse digits with those of the dates.
_EARLIER, _LATER = ("previous", "second", "near", "near", "far"), ("next", "future")


class PairText:
    def __init__(self, note: Note, params: BertPairParams) -> None:
        self._params, self._tokens = params, TokenWindows(note.text)
        self._points = [timex for timex in note.timexes if timex.is_point]
        self._named = {timex.id: timex for timex in note.timexes}
        self._named |= {timex.role: timex for timex in note.timexes if timex.role in SECTION_TIMES}

    def segments(self, mention_id: str, candidate_name: str) -> Segments:
        mention, candidate = self._named[mention_id], self._named[candidate_name]
        # The paper's markers are plain words, not new tokens.
        first = self._window(mention, self._params.mention_window, "re", "te")
        second = self._window(candidate, self._params.candidate_window, "es", "et")
        return first, f"{self._position(mention, candidate)} {second}" if self._params.position_marker else second

    def _window(self, timex: Timex, size: int, opening: str, closing: str) -> str:
        before, after = self._tokens.before(timex.span, size), self._tokens.after(timex.span, size)
        return " ".join(f"{before} {opening} {timex.text} {closing} {after}".split())

    def _position(self, mention: Timex, candidate: Timex) -> str:
        """Such as "absolute previous": an absolute date, and the last before the mention."""
        kind = candidate.role if candidate.role in SECTION_TIMES else "relative" if candidate.relative else "absolute"
        low, high = sorted((mention.span, candidate.span))
        between = sum(low < timex.span < high for timex in self._points)
        places = _EARLIER if candidate.span < mention.span else _LATER
        return f"{kind.lower()} {places[min(between, len(places) - 1)]}"
