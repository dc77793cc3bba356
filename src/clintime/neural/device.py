"""Where a model runs, and in what precision. No float64 tensor may go to a device, since Apple's MPS has none."""

from collections.abc import Mapping

import torch

from clintime.params.training import DeviceName
from clintime.problems import InputError

Batch = Mapping[str, torch.Tensor]


def choose_device(name: DeviceName = "auto") -> torch.device:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        return torch.device(next(kind for kind, found in present.items() if found))
    if not present[name]:
        raise InputError("device", f"torch finds no {name} device here; use `auto` or `cpu`")
    return torch.device(name)


def half_precision(device: torch.device, wanted: bool) -> torch.dtype | None:
    """The type to autocast to, or None for float32 throughout."""
    if not wanted or device.type != "cuda":
        return None
    return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16


def autocast(dtype: torch.dtype | None) -> torch.autocast:
    return torch.autocast("cuda", dtype) if dtype else torch.autocast("cpu", enabled=False)


class Float32Lstm(torch.nn.LSTM):
    """An LSTM that stays out of autocast.

    cuDNN's LSTMs autocast to float16 even when bfloat16 is asked for. Under bfloat16 the loss is not scaled,
    so their small gradients would round to zero.
    """

    def states(self, inputs: torch.Tensor) -> torch.Tensor:
        """The output at each step."""
        with torch.autocast(inputs.device.type, enabled=False):
            outputs: torch.Tensor = self(inputs.float())[0]
        return outputs


def moved(batch: Batch, device: torch.device) -> Batch:
    return {name: tensor.to(device) for name, tensor in batch.items()}
