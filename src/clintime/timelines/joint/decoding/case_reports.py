"""Every rule by which a case report overrides the network. `prediction.py` alone uses this module, on one line.

A case report is written in the order of events, has few dates, and is unlike the notes that the network learned from.
So the order of its text gets a share of the probability, and its story does not run backwards.
"""

import numpy as np

from clintime.timelines.joint.decoding.distributions import Floats
from clintime.timelines.joint.decoding.starts import StartDecoder, Starts
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.words import STORY, Ints

_TEXT_ORDER_SHARE = 0.2
"""Chosen on `t2s2`. In clinical records any share does harm."""
_LONG_AGO, _SURELY_HISTORY = 90, 0.95
"""An event that lies this many days before admission with this probability is past history, wherever it is written."""
# Masks over the network's five classes of order.
_LATER, _NOT_EARLIER = np.array([0, 0, 0, 1, 0]), np.array([0, 0, 1, 1, 1])


class CaseReportDecoder(StartDecoder):
    def choose(self, joined: Floats, clock: Floats, order: Floats | None) -> Starts:
        return super().choose(self._toward_text_order(joined), clock, None if order is None else self._forward(order))

    def best_options(self, days: Ints, probabilities: Floats, tolerances: Floats) -> tuple[Ints, Ints]:
        """An event that would go back within the stay, with no date to say so, takes the previous event's option.

        In "On day 5 he had a fever. Gentamicin was added.", the gentamicin cannot be on day 1.
        """
        graph, events = self.graph, self.pairs.events
        rows, columns = super().best_options(days, probabilities, tolerances)
        own_days = days[rows, columns]
        may_follow = (graph.narrative.nearest[events] < 0) & (own_days >= graph.days[0])
        may_follow &= ~np.isin(graph.event_mentions[events], graph.anchor_mentions[graph.own :])
        previous = None
        for event in np.flatnonzero(graph.words.phase[graph.event_words[events, 0]] == STORY).tolist():
            if previous is not None and may_follow[event] and own_days[event] < own_days[rows[previous]]:
                rows[event] = rows[previous]
            previous = event
        return rows, columns[rows]

    def _toward_text_order(self, joined: Floats) -> Floats:
        """Give a share to the date in the event's sentence, or else the last one before it."""
        graph, candidates = self.graph, self.pairs.candidates
        days = graph.days[candidates, None] + scales.SHIFTS
        is_history = (joined * (days < graph.days[0] - _LONG_AGO)).sum(axis=(1, 2)) >= _SURELY_HISTORY
        is_favoured = (candidates == graph.narrative.position[self.pairs.events, None]) & ~is_history[:, None]
        mixed: Floats = joined * (1 - _TEXT_ORDER_SHARE * is_favoured.any(axis=1))[:, None, None]
        mixed[..., scales.NO_SHIFT] += _TEXT_ORDER_SHARE * is_favoured
        return mixed

    def _forward(self, order: Floats) -> Floats:
        """Within a day, an event comes after those of earlier sentences, and not before those of its own."""
        sentences = self.graph.words.sentence[self.graph.event_words[self.pairs.events, 0]]
        return np.where((sentences[:, None] > sentences[self.pairs.earlier])[..., None], _LATER, order * _NOT_EARLIER)
