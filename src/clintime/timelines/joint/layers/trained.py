"""The encoder and the network as training leaves them: stored, loaded and run in torch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray

from clintime.document.note import Span
from clintime.formats.model_files import read_arrays, save_model
from clintime.neural.checkpoints import Tensors
from clintime.neural.device import choose_device, moved
from clintime.params.training import DeviceName
from clintime.problems import InputError
from clintime.timelines.joint.features.inputs import Arrays
from clintime.timelines.joint.layers.encoder import JointEncoder
from clintime.timelines.joint.layers.network import Network


def as_tensors(arrays: Arrays) -> Tensors:
    return {name: torch.from_numpy(np.ascontiguousarray(array)) for name, array in arrays.items()}


@dataclass(frozen=True)
class Trained:
    encoder: JointEncoder
    network: Network

    def encode(self, text: str, words: Sequence[Span]) -> NDArray[np.float32]:
        return self.encoder.module.encode(text, words).numpy()

    @torch.inference_mode()
    def run(self, step: str, inputs: Arrays) -> Arrays:
        made = getattr(self.network, step)(moved(as_tensors(inputs), self.network.orders.weight.device))
        return {name: tensor.cpu().numpy() for name, tensor in made.items()}

    def save(self, folder: Path, facts: Mapping[str, Any]) -> None:
        content = {"encoder": self.encoder.save(folder), "network": self.network.layout, "facts": facts}
        arrays = {name: weight.cpu().half().numpy() for name, weight in self.network.state_dict().items()}
        save_model(folder, "joint", content, arrays, version=2)

    @classmethod
    def load(
        cls, stored: Mapping[str, Any], folder: Path, encoder: Path | None = None, device: DeviceName = "auto"
    ) -> Self:
        """`encoder` is a local copy of the encoder that the model names."""
        place = choose_device(device)
        try:
            network, described = Network(**stored["network"]), stored["encoder"]
            network.load_state_dict({name: torch.from_numpy(array) for name, array in read_arrays(folder).items()})
        except (KeyError, TypeError, RuntimeError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                folder, f"the description and the weights are incomplete or do not match ({cause})"
            ) from None
        return cls(JointEncoder.load(described, folder, encoder, place), network.to(place).eval())
