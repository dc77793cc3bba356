"""A training run's state in one safetensors file, named for all that the run depends on."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from clintime.formats.atomic import replacing
from clintime.problems import InputError

Tensors = dict[str, torch.Tensor]


def write_tensors(path: Path, tensors: Mapping[str, torch.Tensor], facts: Mapping[str, Any] | None = None) -> None:
    # Copies, because safetensors refuses tensors that share memory.
    copies = {name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in tensors.items()}
    with replacing(path) as scratch:
        save_file(copies, scratch, {"facts": json.dumps(facts or {})})


def read_tensors(path: Path) -> tuple[Tensors, dict[str, Any]]:
    try:
        with safe_open(path, "pt") as stored:
            names = stored.keys()
            facts = json.loads((stored.metadata() or {}).get("facts", "{}"))
            return {name: stored.get_tensor(name).clone() for name in names}, facts
    except (OSError, SafetensorError, ValueError) as error:
        raise InputError(path, f"cannot be read: {error}") from None


def checkpoint_path(folder: Path, model: torch.nn.Module, code: Iterable[Path], *inputs: object) -> Path:
    """The name is a hash of the untrained weights, the code and `inputs`, so that a changed run never resumes."""
    digest = hashlib.sha256(torch.__version__.encode())
    for path in (*sorted(Path(__file__).parent.glob("*.py")), *code):
        digest.update(path.read_bytes())
    for tensor in model.state_dict().values():
        digest.update(tensor.cpu().reshape(-1).view(torch.uint8).numpy().tobytes())
    for part in inputs:
        digest.update(repr(part).encode())
    return folder / f"{digest.hexdigest()[:16]}.safetensors"


def prefixed(prefix: str, tensors: Mapping[str, torch.Tensor]) -> Tensors:
    return {f"{prefix}/{name}": tensor for name, tensor in tensors.items()}


def under(prefix: str, tensors: Mapping[str, torch.Tensor]) -> Tensors:
    return {name.partition("/")[2]: tensor for name, tensor in tensors.items() if name.startswith(f"{prefix}/")}
