"""Trace the encoder and each step of the network into an ONNX graph that takes inputs of any size."""

import io
import warnings
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np
import onnx
import torch
from numpy.typing import NDArray

from clintime.document.document import Document
from clintime.document.note import Event, Note, Span, Timex
from clintime.neural.checkpoints import Tensors
from clintime.neural.device import Batch
from clintime.timelines.joint.features.inputs import Arrays
from clintime.timelines.joint.layers.trained import Trained, as_tensors
from clintime.timelines.joint.model import Joint

_OPSET = 17
# A note that takes every step: it has calendar dates but none of its own, and an amount.
_PROBE = Note(
    "probe",
    "Fever in 2019, and cough for 3 days in 2020.",
    timexes=(
        Timex("T0", (9, 13), "2019", "DATE", "2019"),
        Timex("T1", (29, 35), "3 days", "DURATION", "P3D"),
        Timex("T2", (39, 43), "2020", "DATE", "2020"),
    ),
    events=(Event("E0", (0, 5), "Fever"), Event("E1", (19, 24), "cough")),
)


@dataclass(frozen=True)
class _Recording:
    trained: Trained
    inputs: dict[str, Arrays] = field(default_factory=dict)

    def encode(self, text: str, words: Sequence[Span]) -> NDArray[np.float32]:
        return self.trained.encode(text, words)

    def run(self, step: str, inputs: Arrays) -> Arrays:
        self.inputs[step] = inputs
        return self.trained.run(step, inputs)


class _Step(torch.nn.Module):
    """The exporter takes and gives tuples."""

    def __init__(self, owner: torch.nn.Module, step: Callable[[Batch], Tensors], names: Sequence[str]) -> None:
        super().__init__()
        self.owner, self._step, self._names = owner, step, names

    def forward(self, *tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(self._step(dict(zip(self._names, tensors, strict=True))).values())


class _Int8Embedding(torch.nn.Module):
    """The table of word pieces is most of the encoder's size. Each row has its own scale."""

    def __init__(self, table: torch.Tensor) -> None:
        super().__init__()
        self.scales = torch.nn.Buffer(table.abs().amax(dim=1, keepdim=True).clamp(min=1e-8) / 127)
        self.table = torch.nn.Buffer((table / self.scales).round().to(torch.int8))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.table[ids].float() * self.scales[ids]


def network_graphs(trained: Trained) -> dict[str, onnx.ModelProto]:
    recording, network = _Recording(trained), trained.network
    Joint(recording, network.without).decode(_PROBE, Document(_PROBE))
    return {step: _traced(network, getattr(network, step), inputs) for step, inputs in recording.inputs.items()}


def encoder_graph(trained: Trained, has_int8_table: bool) -> onnx.ModelProto:
    encoder = deepcopy(trained.encoder.module.network)
    encoder.set_attn_implementation("eager")
    if has_int8_table:
        encoder.set_input_embeddings(_Int8Embedding(next(encoder.get_input_embeddings().parameters()).detach()))

    def encode(inputs: Batch) -> Tensors:
        return {"states": encoder(input_ids=inputs["ids"]).last_hidden_state}

    return _traced(encoder, encode, {"ids": np.ones((2, 9), dtype=np.int64)})


@torch.no_grad()
def _traced(owner: torch.nn.Module, step: Callable[[Batch], Tensors], inputs: Arrays) -> onnx.ModelProto:
    tensors, stream = as_tensors(inputs), io.BytesIO()
    made = step(tensors)
    axes = {name: {axis: f"{name}_{axis}" for axis in range(tensor.dim())} for name, tensor in (tensors | made).items()}
    with warnings.catch_warnings(action="ignore"):
        # The newer exporter cannot keep an LSTM's length open.
        torch.onnx.export(
            _Step(owner, step, list(tensors)).eval(),
            tuple(tensors.values()),
            stream,  # type: ignore[arg-type]
            input_names=list(tensors),
            output_names=list(made),
            dynamic_axes=axes,
            opset_version=_OPSET,
            dynamo=False,
        )
    return onnx.load_from_string(stream.getvalue())
