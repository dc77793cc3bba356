"""Change a note at each showing, so that the network leans on no one word, case or layout."""

import torch

from clintime.neural.checkpoints import Tensors
from clintime.timelines.joint.features.words import (
    CAPITALS,
    FEATURE_SIZES,
    LAST_SHAPE_OF_LETTERS,
    OPENING_COLUMN,
    SHAPE_COLUMN,
)

_ONE_CASE, _ONE_LINE = 0.1, 0.1
"""The shares of notes that are shown all in capitals or all in small letters, and with no line ends."""
_HIDDEN_SPELLINGS, _HIDDEN_PIECES = 0.15, 0.03


def augmented(note: Tensors, unknown_piece: int | None) -> Tensors:
    """It draws from torch's generator, which the trainer seeds at each step."""
    words, (case, layout) = note["words"].clone(), torch.rand(2).tolist()
    if case < _ONE_CASE:
        words[words[:, SHAPE_COLUMN] <= LAST_SHAPE_OF_LETTERS, SHAPE_COLUMN] = CAPITALS if case < _ONE_CASE / 2 else 0
    if layout < _ONE_LINE:
        words[:, OPENING_COLUMN].clamp_(max=1)
    # A word that training never saw has the spelling of a random other one.
    spelling, is_hidden = words[:, len(FEATURE_SIZES)], torch.rand(len(words)) < _HIDDEN_SPELLINGS
    spelling[is_hidden] = torch.randint_like(spelling[is_hidden], int(spelling.max()) + 1)
    changed = {"words": words}
    if "pieces" in note and unknown_piece is not None:
        changed["pieces"] = note["pieces"].masked_fill(torch.rand(len(note["pieces"])) < _HIDDEN_PIECES, unknown_piece)
    return note | changed
