"""Put day 0 on the calendar, for a note that has calendar dates but does not state its own."""

from typing import NamedTuple

import numpy as np

from clintime.document.note import Note
from clintime.timelines.joint.decoding.distributions import BoxMixture, Floats, most_probable
from clintime.timelines.joint.decoding.options import stepped
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.day_zero import CalendarDates
from clintime.timelines.joint.features.graph import Graph
from clintime.timelines.joint.features.words import Ints

_OPTIONS, _PENALTY = 24, 0.08


class DayZero(NamedTuple):
    """A day since the epoch, and how many days earlier (negative) and later it may be."""

    day: int
    earlier: int
    later: int

    @classmethod
    def of(cls, dates: CalendarDates, probabilities: Floats) -> "DayZero":
        best = most_probable(probabilities.reshape(1, -1), _OPTIONS)
        numbers, steps = np.divmod(best, len(scales.SHIFTS))
        usual, first, last = np.moveaxis(dates.days[numbers], -1, 0)
        options = stepped(usual, first, last, steps, probabilities.ravel()[best].astype(np.float64))
        day = options.best_days()
        begins, ends, chosen = (days.astype(float) for days in (options.first, options.last + 1, day))
        lower, upper = BoxMixture(options.probabilities, begins, ends, (chosen, chosen + 1)).bounds(_PENALTY)
        return cls(int(day[0]), int(lower[0] - day[0]), int(upper[0] - 1 - day[0]))

    def widening(self, graph: Graph, note: Note, is_dated: bool) -> Ints:
        """(anchors, 2). On the calendar, the doubt is about all that counts from day 0; from day 0, about the dates."""
        with_value = {timex.span for timex in note.timexes if timex.moment}
        on_calendar = np.array([anchor.span in with_value for anchor in graph.anchors])[:, None]
        days: Ints = (
            ~on_calendar * (self.earlier, self.later) if is_dated else on_calendar * (-self.later, -self.earlier)
        )
        return days
