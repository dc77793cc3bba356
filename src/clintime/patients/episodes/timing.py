"""Give a chain its start and its end, in epoch minutes."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from clintime.patients.episodes.boundaries import Conflict
from clintime.patients.episodes.chain import Chain
from clintime.patients.episodes.ends import end_of_a_procedure, estimated_end, stated_end
from clintime.patients.episodes.starts import estimated_start, stated_start
from clintime.time.bounded import Bounded
from clintime.time.minutes import to_minutes

_FIRST, _LAST = to_minutes(datetime.min), to_minutes(datetime.max)


class TimedChain(NamedTuple):
    chain: Chain
    start: Bounded
    end: Bounded
    is_stated: bool
    is_open: bool
    conflicts: list[Conflict]

    def until(self, death: Bounded) -> "TimedChain":
        """No illness or treatment outlasts a death."""
        if self.end.upper <= death.upper or self.start.mode >= death.mode:
            return self
        end = Bounded(min(self.end.mode, death.mode), min(self.end.lower, death.lower), death.upper)
        return self._replace(end=death if self.is_open else end, is_open=False)


def time_chain(chain: Chain, omissions: Sequence[int], last_note: int) -> TimedChain:
    """`omissions` are the times of the lists of medicines that lack it, and `last_note` the end of what is known."""
    claims = [claim for claim in chain.claims if not claim.original]
    conflicts: list[Conflict] = []
    stated = stated_start(chain, conflicts)
    start, is_open = stated or estimated_start(chain, claims, omissions), False
    if chain.ends:
        end = stated_end(chain, conflicts)
    elif chain.nature in ("procedure", "test"):
        end = end_of_a_procedure(claims, start)
    else:
        end, is_open = estimated_end(chain, claims, start, omissions, last_note)
    start = Bounded(start.mode, min(start.lower, start.mode), max(start.upper, start.mode))
    mode = max(end.mode, start.mode + 1)
    end = Bounded(mode, min(max(end.lower, start.lower), mode), max(end.upper, mode))
    if start.lower < _FIRST or max(start.upper, end.upper) > _LAST:
        start, end = _on_the_calendar(start), _on_the_calendar(end)
    return TimedChain(chain, start, end, stated is not None, is_open, conflicts)


def _on_the_calendar(time: Bounded) -> Bounded:
    """Tables use the years 1 and 9999 for "unknown", and an open end would run past them."""
    return Bounded(*(min(max(minute, _FIRST), _LAST) for minute in (time.mode, time.lower, time.upper)))
