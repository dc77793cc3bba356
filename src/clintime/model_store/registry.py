"""Load a timeline model by the name in its folder."""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from clintime.formats.model_files import fingerprint, read_description
from clintime.neural.memory import keep_memory_flat
from clintime.problems import InputError, require_extra
from clintime.timelines.protocol import TimelineModel

if TYPE_CHECKING:
    from clintime.params.training import DeviceName
    from clintime.timelines.placer import Placer

# Only the class asked for is imported: most need torch, and the product runs without `papers/`.
_CLASSES = {
    "joint": "clintime.timelines.joint.model:Joint",
    "narrative": "clintime.timelines.baselines.narrative:Narrative",
    "nearest-date": "clintime.timelines.baselines.nearest_date:NearestDate",
    "constant": "clintime.timelines.baselines.constant:Constant",
    "atlm": "clintime.papers.leeuwenberg.atlm.model:Atlm",
    "dlstm": "clintime.papers.leeuwenberg.dlstm.model:Dlstm",
    "tl2atl": "clintime.papers.leeuwenberg.tl2atl.model:Tl2atl",
}
_TAGGER = "clintime.timelines.baselines.tagger:Tagger"


def _class_path(name: object) -> str | None:
    """The forms of ATLM, such as `atlm-cnn-glove`, share one class."""
    return _CLASSES.get("atlm" if str(name).startswith("atlm-") else str(name))


def is_timeline_model(name: object) -> bool:
    return _class_path(name) is not None


def needs_torch(folder: Path) -> bool:
    """The papers' models do, and so does a `joint` that was not exported to ONNX."""
    stored = read_description(folder)
    name = stored.get("model")
    return "onnx" not in stored if name == "joint" else ".papers." in (_class_path(name) or "")


def load_timeline_model(folder: Path, encoder: Path | None = None, device: "DeviceName" = "auto") -> TimelineModel:
    """`encoder` and `device` matter to `joint` alone."""
    name = read_description(folder).get("model")
    if not (path := _class_path(name)):
        raise InputError(folder, f"holds a {name!r} model, which does not place events")
    if needs_torch(folder):
        modules = ("torch", "transformers", *(() if name == "joint" else ("h5py",)))
        require_extra("train", f"{folder} (a model that was not exported to ONNX)", *modules)
        keep_memory_flat()
    model: TimelineModel = resolve_name(path).load(folder, *((encoder, device) if name == "joint" else ()))
    return model


def load_placer(
    folders: Mapping[str, Path], encoder: Path | None, device: "DeviceName", cues: Path | None = None
) -> "Placer":
    """The timeline model in `folders`, with the one that finds its events if it cannot do so itself."""
    from clintime.timelines.assertions.cues import load_cues
    from clintime.timelines.placer import EventFinder, FindsAndPlaces, Placer

    model = load_timeline_model(folders["timeline"], encoder, device)
    finder: EventFinder | None = None
    if not isinstance(model, FindsAndPlaces):
        is_tagger = read_description(folders["events"])["model"] == "tagger"
        finder = resolve_name(_TAGGER if is_tagger else _CLASSES["joint"]).load(folders["events"])
    used = (folder for part, folder in folders.items() if part != "events" or finder)
    return Placer(model, finder, f"{model.name} {fingerprint(*used)}", load_cues(cues))
