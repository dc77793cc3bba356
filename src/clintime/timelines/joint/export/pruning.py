"""Drop the least used attention heads and feed-forward neurons of a BERT."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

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
def prune(encoder: WordEncoder, heads_kept: float, neurons_kept: float, notes: Sequence[Note]) -> None:
    """In place. What is kept is refitted, by least squares on these notes, to give what all of it gave."""
    layers: Any = getattr(getattr(encoder.network, "encoder", None), "layer", ())
    if not layers or not hasattr(layers[0], "intermediate") or not hasattr(layers[0].attention, "self"):
        raise InputError("joint_export", "only an encoder that is laid out like BERT can be pruned")
    outputs = [block.output.dense for layer in layers for block in (layer.attention, layer)]
    moments = _moments(encoder, outputs, notes[:: -(-len(notes) // _NOTES)])
    for layer in layers:
        if heads_kept < 1:
            _prune_heads(layer.attention, heads_kept, moments[layer.attention.output.dense])
        if neurons_kept < 1:
            out = layer.output.dense
            count = max(round(out.in_features * neurons_kept / _MULTIPLE), 1) * _MULTIPLE
            kept, layer.output.dense = _with_fewer_inputs(out, moments[out], count, group=1)
            layer.intermediate.dense = _with_outputs(layer.intermediate.dense, kept)


def _prune_heads(attention: Any, share: float, moments: Tensor) -> None:
    heads, size = attention.self, attention.self.attention_head_size
    count = max(round(heads.num_attention_heads * share), 1)
    kept, attention.output.dense = _with_fewer_inputs(attention.output.dense, moments, count, group=size)
    heads.query, heads.key, heads.value = (_with_outputs(part, kept) for part in (heads.query, heads.key, heads.value))
    heads.num_attention_heads, heads.all_head_size = count, count * size


def _with_fewer_inputs(linear: nn.Linear, moments: Tensor, count: int, group: int) -> tuple[Tensor, nn.Linear]:
    """The inputs that stay, which are `count` groups of neighbours, and the layer refitted to them."""
    # The last input is the constant 1, whose weights are the bias.
    weights = torch.cat([linear.weight, linear.bias[:, None]], dim=1).double()
    moments = moments + _RIDGE * moments.diagonal().mean() * torch.eye(len(moments))
    kept, refitted, groups = torch.arange(len(moments)), weights, linear.in_features // group
    for size in torch.linspace(groups, min(count, groups), _ROUNDS + 1).long()[1:].tolist():
        # What the output loses without a group, once the others have made up for it (Optimal Brain Surgeon).
        places = torch.arange(len(kept) - 1).reshape(-1, group)
        inverse = torch.linalg.inv(moments[kept][:, kept])[places[:, :, None], places[:, None, :]]
        own = refitted.T[places]
        losses = (own * torch.linalg.solve(inverse, own)).sum(dim=(1, 2))
        kept = torch.cat([kept[places[losses.topk(size).indices.sort().values].flatten()], kept[-1:]])
        refitted = torch.linalg.solve(moments[kept][:, kept], moments[kept] @ weights.T).T
    return kept[:-1], _linear(refitted[:, :-1], refitted[:, -1])


def _with_outputs(linear: nn.Linear, kept: Tensor) -> nn.Linear:
    return _linear(linear.weight[kept], linear.bias[kept])


def _moments(encoder: WordEncoder, linears: Sequence[nn.Module], notes: Sequence[Note]) -> dict[nn.Module, Tensor]:
    """For each layer, the sum over all word pieces of the product of each pair of its inputs."""
    sums = {linear: torch.zeros(()).double() for linear in linears}

    def add(linear: nn.Module, given: tuple[Tensor]) -> None:
        inputs = nn.functional.pad(given[0].flatten(0, 1), (0, 1), value=1.0)
        sums[linear] = sums[linear] + (inputs.T @ inputs).double()

    hooks = [linear.register_forward_pre_hook(add) for linear in sums]
    for words in (Words(Document(note)) for note in notes):
        encoder.encode(words.text, words.spans)
    for hook in hooks:
        hook.remove()
    return sums


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], weight.shape[0])
    linear.load_state_dict({"weight": weight.float(), "bias": bias.float()})
    return linear
