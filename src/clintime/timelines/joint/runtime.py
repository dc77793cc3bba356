"""Run an exported `joint` in ONNX Runtime: the encoder, and one graph for each step of the network."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from clintime.document.note import Span
from clintime.formats.files import read_bytes
from clintime.neural.pieces import PieceCutter
from clintime.params.training import DeviceName
from clintime.problems import InputError
from clintime.timelines.joint.features.inputs import Arrays

ENCODER, TOKENIZER = "encoder", "tokenizer.json"
_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_SLOWER_FUSED = ["SkipLayerNormFusion"]
"""On a CPU the fused operator takes several times as long as the sum and the normalisation that it replaces."""


class Runtime(Protocol):
    def encode(self, text: str, words: Sequence[Span]) -> NDArray[np.float32]:
        """The encoder's vector for each word."""

    def run(self, step: str, inputs: Arrays) -> Arrays:
        """`step` names a method of `layers.network.Network`."""


class OnnxRuntime:
    def __init__(
        self, graphs: Mapping[str, bytes | Path], cutter: PieceCutter, width: int, device: DeviceName = "cpu"
    ) -> None:
        options = onnxruntime.SessionOptions()
        # More threads gain little on one note, and lose much on a busy machine. `--jobs` runs notes side by side.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Each graph's arena would keep all that its longest note needed, which is a third of a worker's memory.
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        self._cutter, self._width, self._providers = cutter, width, _providers(device)
        self._sessions = {
            step: onnxruntime.InferenceSession(graph, options, self._providers, disabled_optimizers=_SLOWER_FUSED)
            for step, graph in graphs.items()
        }
        self._names = {
            step: ([given.name for given in session.get_inputs()], [made.name for made in session.get_outputs()])
            for step, session in self._sessions.items()
        }

    def encode(self, text: str, words: Sequence[Span]) -> NDArray[np.float32]:
        pieces = self._cutter.cut(text, words)
        vectors = np.zeros((pieces.words, self._width), dtype=np.float32)
        if len(pieces.ids):
            rows, places = self._cutter.windows(pieces)
            # The int8 scales are those of a whole call. With one window to a call no text affects another, and on a
            # CPU a batch is no quicker.
            groups = np.split(rows, len(rows)) if self._providers == [_CPU] else [rows]
            states = np.concatenate([self.run(ENCODER, {"ids": group})["states"] for group in groups])
            owners, firsts, counts = np.unique(pieces.owners, return_index=True, return_counts=True)
            states = states.reshape(-1, states.shape[-1])
            sums = states[places[firsts]]
            for further in range(1, counts.max()):
                longer = np.flatnonzero(counts > further)
                sums[longer] += states[places[firsts[longer] + further]]
            vectors[owners] = sums / counts[:, None].astype(np.float32)
        return vectors

    def run(self, step: str, inputs: Arrays) -> Arrays:
        taken, made = self._names[step]
        return dict(zip(made, self._sessions[step].run(made, {name: inputs[name] for name in taken}), strict=True))

    @classmethod
    def load(cls, stored: Mapping[str, Any], folder: Path, device: DeviceName) -> Self:
        graphs = {step: folder / f"{step}.onnx" for step in stored["onnx"]["graphs"]}
        vocabulary = read_bytes(folder / TOKENIZER)
        try:
            cutter = PieceCutter(Tokenizer.from_buffer(vocabulary), stored["onnx"]["window"])
            return cls(graphs, cutter, stored["network"]["encoder_width"], device)
        except InputError:
            raise
        except Exception as error:  # Both libraries raise plain exceptions for a damaged file.
            raise InputError(
                folder, f"a file of the model is missing or is damaged ({str(error).splitlines()[0]})"
            ) from None


def _providers(device: DeviceName) -> list[str]:
    """`auto` is the CPU, for which the int8 graphs are made."""
    if device == "cuda" and _CUDA not in onnxruntime.get_available_providers():
        raise InputError(
            "device", "ONNX Runtime finds no cuda device here; replace onnxruntime with onnxruntime-gpu, or use `cpu`"
        )
    return [_CUDA, _CPU] if device == "cuda" else [_CPU]
