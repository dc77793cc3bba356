"""Teach a pruned encoder to give the network what it gave when it was whole. It needs text, and no labels."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from clintime.document.document import Document
from clintime.document.note import Note
from clintime.neural.word_encoder import WordEncoder
from clintime.timelines.joint.features.words import Words

_LEARNING_RATE, _WARM_UP = 1e-3, 0.05
_WINDOWS_AT_ONCE = 4


def distil(pruned: WordEncoder, whole: WordEncoder, projection: nn.Module, notes: Sequence[Note], steps: int) -> None:
    """In place. Vectors are compared after `projection`, so nothing is spent on what the network never reads."""
    pruned.eval().requires_grad_(False)
    weights = [*pruned.network.get_submodule("encoder").requires_grad_().parameters()]
    whole.eval()
    batches = [batch for note in notes for batch in _batches(whole, note)]
    optimiser = torch.optim.Adam(weights, _LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    for number in np.resize(np.random.RandomState(0).permutation(len(batches)), steps):
        with torch.no_grad():
            wanted = projection(whole.network(input_ids=batches[number]).last_hidden_state)
        given = projection(pruned.network(input_ids=batches[number]).last_hidden_state)
        torch.autograd.backward(nn.functional.mse_loss(given, wanted), inputs=weights)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()


def _batches(encoder: WordEncoder, note: Note) -> Sequence[Tensor]:
    words = Words(Document(note))
    pieces = encoder.cutter.cut(words.text, words.spans)
    return torch.split(torch.from_numpy(encoder.cutter.windows(pieces)[0]), _WINDOWS_AT_ONCE) if len(pieces.ids) else ()
