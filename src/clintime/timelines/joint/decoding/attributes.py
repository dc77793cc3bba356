"""Choose each event's attributes together, since one of them is enough to make it no fact."""

import numpy as np

from clintime.timelines.joint.features.inputs import Arrays
from clintime.timelines.joint.features.tags import ATTRIBUTES

_OF_A_FACT = ("polarity", "modality", "subject", "allergy")
"""A fact has the first class of each."""
_SURE_OF_A_FACT = 0.85
"""A false fact misleads more than a missed one, which a query can still ask for. Chosen on `real`."""


def best_attributes(scores: Arrays) -> Arrays:
    """From log probabilities to classes. An event that is not surely a fact gets the likeliest reason why not.

    An unlikely denial is no such reason, since a query would report it as one. It makes the event possible.
    """
    best = {name: own.argmax(axis=1) for name, own in scores.items()}
    if "subject" not in scores:
        return best
    affirmed = np.stack([scores[name][:, 0] for name in _OF_A_FACT], axis=1)
    is_doubted = (affirmed.sum(axis=1) < np.log(_SURE_OF_A_FACT)) & ~np.any([best[name] for name in _OF_A_FACT], axis=0)
    reasons = affirmed.argmin(axis=1)
    best["modality"][is_doubted & (reasons == 0)] = ATTRIBUTES["modality"].index("POSSIBLE")
    for column, name in enumerate(_OF_A_FACT[1:], 1):
        rows = is_doubted & (reasons == column)
        best[name][rows] = 1 + scores[name][rows, 1:].argmax(axis=1)
    return best
