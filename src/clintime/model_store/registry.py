"""Load a timeline model by the name in its folder."""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from clintime.formats.model_files import fingerprint, read_description
from clintime.neural.memory import keep_memory_flat
from clintime.problems import InputError
from clintime.timelines.protocol import TimelineModel

if TYPE_CHECKING:
    from clintime.params.training import DeviceName
    from clintime.timelines.placer import Placer

# Only the class asked for is imported: most need torch, and the product runs without `papers/`.
_CLASSES = {
    "joint": "clintime.timelines.joint.model:Joint",
    "nearest-date": "clintime.timelines.baselines.nearest_date:NearestDate",
    "constant": "clintime.timelines.baselines.constant:Constant",
    "atlm": "clintime.papers.leeuwenberg.atlm.model:Atlm",
    "dlstm": "clintime.papers.leeuwenberg.dlstm.model:Dlstm",
    "tl2atl": "clintime.papers.leeuwenberg.tl2atl.model:Tl2atl",
}


def _class_path(name: object) -> str | None:
    """The forms of ATLM, such as `atlm-cnn-glove`, share one class."""
    return _CLASSES.get("atlm" if str(name).startswith("atlm-") else str(name))


def is_timeline_model(name: object) -> bool:
    return _class_path(name) is not None


def load_timeline_model(folder: Path, encoder: Path | None = None, device: "DeviceName" = "auto") -> TimelineModel:
    """`encoder` and `device` matter to `joint` alone."""
    name = read_description(folder).get("model")
    if not (path := _class_path(name)):
        raise InputError(folder, f"holds a {name!r} model, which does not place events")
    model: TimelineModel = resolve_name(path).load(folder, *((encoder, device) if name == "joint" else ()))
    return model


def load_placer(
    folders: Mapping[str, Path], encoder: Path | None, device: "DeviceName", cues: Path | None = None
) -> "Placer":
    """The timeline model in `folders`, with the tagger if that model cannot find events itself."""
    from clintime.timelines.assertions.cues import load_cues
    from clintime.timelines.baselines.tagger import Tagger
    from clintime.timelines.placer import FindsEvents, Placer

    keep_memory_flat()
    model = load_timeline_model(folders["timeline"], encoder, device)
    tagger = None if isinstance(model, FindsEvents) else Tagger.load(folders["tagger"])
    used = (folder for part, folder in folders.items() if part != "tagger" or tagger)
    return Placer(model, tagger, f"{model.name} {fingerprint(*used)}", load_cues(cues))
