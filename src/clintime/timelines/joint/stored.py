"""Open a `joint` folder of any format: exported to ONNX, or as training left it."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from clintime.formats.model_files import read_description
from clintime.params.training import DeviceName
from clintime.problems import InputError
from clintime.timelines.joint.parts import ADDED_IN_FORMAT_2
from clintime.timelines.joint.runtime import OnnxRuntime, Runtime

# By name, since it imports torch, which an exported model does without.
_TRAINED = "clintime.timelines.joint.layers.trained:Trained"


def description_of(folder: Path) -> dict[str, Any]:
    """A format-1 model is one that is without the parts that came later, and that calls its penalty `prices`."""
    stored = read_description(folder, "joint")
    try:
        without = [*stored["network"]["without"], *(ADDED_IN_FORMAT_2 if stored["format"] == 1 else ())]
        penalty = stored["prices"] if stored["format"] == 1 else stored.get("penalty", {})
        return stored | {"network": stored["network"] | {"without": without}, "penalty": penalty}
    except (KeyError, TypeError) as error:
        raise InputError(folder, f"the description is incomplete ({error})") from None


def runtime_of(stored: dict[str, Any], folder: Path, encoder: Path | None, device: DeviceName) -> Runtime:
    if "onnx" in stored:
        return OnnxRuntime.load(stored, folder, device)
    runtime: Runtime = resolve_name(_TRAINED).load(stored, folder, encoder, device)
    return runtime
