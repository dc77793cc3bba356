"""A stand-in for Apple's MPS, which has no float64."""

import torch
from torch.overrides import TorchFunctionMode


def _is_float64(value):
    return isinstance(value, torch.Tensor) and value.dtype == torch.float64


class NoFloat64OnDevice(TorchFunctionMode):
    """Every tensor counts as on the device, but for the one that `.cpu()` has just returned and what is made of it."""

    def __init__(self):
        super().__init__()
        self._on_cpu = None

    def __torch_function__(self, function, types, args=(), kwargs=None):
        result = function(*args, **(kwargs or {}))
        if _is_float64(result):
            is_from_cpu = bool(args) and (args[0] is self._on_cpu or any(map(_is_float64, args)))
            if function is torch.Tensor.to or not is_from_cpu:
                raise TypeError(f"{function.__name__} makes a float64 tensor on the device")
        self._on_cpu = result if function is torch.Tensor.cpu else None
        return result
