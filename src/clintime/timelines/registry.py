"""Load a timeline model by the name in its folder. Only the one asked for is imported, since most need torch."""

from pathlib import Path
from typing import TYPE_CHECKING

from clintime.formats.model_files import read_description
from clintime.problems import InputError
from clintime.timelines.protocol import TimelineModel

if TYPE_CHECKING:
    from clintime.params.training import DeviceName


def is_timeline_model(name: object) -> bool:
    return name in ("joint", "nearest-date", "constant", "dlstm", "tl2atl") or str(name).startswith("atlm-")


def load_timeline_model(folder: Path, encoder: Path | None = None, device: "DeviceName" = "auto") -> TimelineModel:
    """`encoder` and `device` matter to `joint` alone."""
    name = read_description(folder).get("model")
    if not is_timeline_model(name):
        raise InputError(folder, f"holds a {name!r} model, which does not place events")
    if name == "joint":
        from clintime.timelines.joint.model import Joint

        return Joint.load(folder, encoder, device)
    if name == "nearest-date":
        from clintime.timelines.nearest_date import NearestDate

        return NearestDate.load(folder)
    if name == "constant":
        from clintime.timelines.constant import Constant

        return Constant.load(folder)
    if name == "dlstm":
        from clintime.timelines.dlstm import Dlstm

        return Dlstm.load(folder)
    if name == "tl2atl":
        from clintime.timelines.tl2atl.model import Tl2atl

        return Tl2atl.load(folder)
    from clintime.timelines.atlm.model import Atlm

    return Atlm.load(folder)
