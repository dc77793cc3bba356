"""Drop the least used neurons of a BERT's feed-forward layers, which take half of its time."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from clintime.document.document import Document
from clintime.document.note import Note
from clintime.neural.word_encoder import WordEncoder
from clintime.problems import InputError
from clintime.timelines.joint.features.words import Words

_RIDGE = 1e-4
_NOTES, _ROUNDS = 80, 6
_MULTIPLE = 32
"""Matrix products are quickest when the number of neurons is a multiple of this."""


@torch.no_grad()
def prune(encoder: WordEncoder, share_kept: float, notes: Sequence[Note]) -> None:
    """In place. The kept neurons are refitted, by least squares on these notes, to give what all of them gave."""
    layers: Any = getattr(getattr(encoder.network, "encoder", None), "layer", ())
    if not layers or not hasattr(layers[0], "intermediate"):
        raise InputError("joint_export.neurons_kept", "only an encoder that is laid out like BERT can be pruned")
    for layer, moments in zip(layers, _moments(encoder, layers, notes[:: -(-len(notes) // _NOTES)]), strict=True):
        into, out = layer.intermediate.dense, layer.output.dense
        # The last neuron is the constant 1, whose weights are the bias.
        weights = torch.cat([out.weight, out.bias[:, None]], dim=1).double()
        moments += _RIDGE * moments.diagonal().mean() * torch.eye(len(moments))
        count = max(round(into.out_features * share_kept / _MULTIPLE), 1) * _MULTIPLE
        kept, refitted = torch.arange(len(moments)), weights
        for size in torch.linspace(into.out_features, min(count, into.out_features), _ROUNDS + 1).long()[1:].tolist():
            # What the output loses without a neuron, once the others have made up for it (Optimal Brain Surgeon).
            losses = refitted.square().sum(dim=0) / torch.linalg.inv(moments[kept][:, kept]).diagonal()
            kept = torch.cat([kept[losses[:-1].topk(size).indices.sort().values], kept[-1:]])
            refitted = torch.linalg.solve(moments[kept][:, kept], moments[kept] @ weights.T).T
        layer.intermediate.dense = _linear(into.weight[kept[:-1]], into.bias[kept[:-1]])
        layer.output.dense = _linear(refitted[:, :-1], refitted[:, -1])


def _moments(encoder: WordEncoder, layers: Any, notes: Sequence[Note]) -> list[torch.Tensor]:
    """For each layer, the sum over all word pieces of each pair of neurons' product."""
    sums = {layer.intermediate: torch.zeros(()).double() for layer in layers}

    def add(module: nn.Module, _: object, output: torch.Tensor) -> None:
        neurons = nn.functional.pad(output.flatten(0, 1), (0, 1), value=1.0)
        sums[module] = sums[module] + (neurons.T @ neurons).double()

    hooks = [module.register_forward_hook(add) for module in sums]
    for words in (Words(Document(note)) for note in notes):
        encoder.encode(words.text, words.spans)
    for hook in hooks:
        hook.remove()
    return list(sums.values())


def _linear(weight: torch.Tensor, bias: torch.Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], weight.shape[0])
    linear.load_state_dict({"weight": weight.float(), "bias": bias.float()})
    return linear
