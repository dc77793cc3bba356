"""Put the events of one day in the order that the narrative gives them."""

import numpy as np
from numpy.typing import NDArray

from clintime.time.minutes import DAY
from clintime.timelines.joint.decoding.options import Floats
from clintime.timelines.joint.features.words import Ints

_EARLIER, _TOGETHER, _LATER = range(3)


def ordered_clocks(days: Ints, clocks: Ints, is_stated: NDArray[np.bool_], order: Floats) -> Ints:
    """An event starts with, before or after the last one told of its day, unless its own time is stated.

    `order` holds each event's chances against those before it. Further back, it can only be made to follow.
    """
    verdicts, minutes = order[..., 1:-1].argmax(axis=-1).tolist(), clocks.tolist()
    last_of: dict[int, int] = {}
    for event, day in enumerate(days.tolist()):
        other, last_of[day] = last_of.get(day), event
        if other is None or is_stated[event]:
            continue
        is_near = event - other <= order.shape[1]
        verdict = verdicts[event][event - other - 1 if is_near else -1]
        if verdict == _LATER:
            minutes[event] = min(max(minutes[event], minutes[other] + 1), DAY - 1)
        elif is_near:
            minutes[event] = minutes[other] if verdict == _TOGETHER else max(min(minutes[event], minutes[other] - 1), 0)
    return np.array(minutes, dtype=np.int64)
