"""From each word's probabilities of its tags to the spans of events."""

import numpy as np
from numpy.typing import NDArray

from clintime.timelines.joint.features.words import Ints

_SURE_OF_AN_EVENT = 0.5


def tagged_runs(probabilities: NDArray[np.float32], sentence: Ints) -> list[tuple[int, int]]:
    """The first and last word of each event. Types are summed over, so doubt about one loses no event."""
    begins, continues = probabilities[:, 1::2].sum(axis=1), probabilities[:, 2::2].sum(axis=1)
    inside = begins + continues > _SURE_OF_AN_EVENT
    joins = inside & (continues > begins) & np.roll(inside, 1) & (np.diff(sentence, prepend=-1) == 0)
    firsts, lasts = np.flatnonzero(inside & ~joins), np.flatnonzero(inside & ~np.roll(joins, -1))
    return list(zip(firsts.tolist(), lasts.tolist(), strict=True))
