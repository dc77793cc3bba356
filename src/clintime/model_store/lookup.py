"""Find the models that a name, a folder or a git URL stands for."""

from pathlib import Path

from clintime.formats.model_files import DESCRIPTION, read_description
from clintime.model_store.cache import cached_model
from clintime.model_store.registry import is_timeline_model
from clintime.model_store.urls import is_model_url
from clintime.problems import InputError
from clintime.weights import SHIPPED

TIMELINE_MODELS = ("joint", "narrative", "nearest-date", "constant")
"""The first is the default."""
RULES = "rules"
_PARTS = {"resolver": "resolver", "tagger": "events"} | dict.fromkeys(TIMELINE_MODELS, "timeline")


def find_models(model: str | Path | None) -> dict[str, Path]:
    """A folder for each part of the job. What the user's choice leaves out is shipped."""
    shipped = {"resolver": SHIPPED / "resolver", "timeline": SHIPPED / "joint", "events": SHIPPED / "joint"}
    if model is None:
        return shipped
    if model == RULES:
        return {part: folder for part, folder in shipped.items() if part != "resolver"}
    if model in ("resolver", *TIMELINE_MODELS):
        return shipped | {_PARTS[str(model)]: SHIPPED / model}
    root = cached_model(str(model), _PARTS) if is_model_url(model) else Path(model)
    # One model, one trained under both conventions, or all of a corpus's as in data/models/<corpus>.
    places = [root, root / "standard", *(root / name / below for name in _PARTS for below in ("", "standard"))]
    # The pipeline keeps one resolver for all corpora, beside their folders.
    places += [root.parent / "resolver"] if any((root / name).is_dir() for name in _PARTS) else []
    found: dict[str, Path] = {}
    for folder in places:
        if (folder / DESCRIPTION).is_file():
            name = read_description(folder).get("model")
            if name not in _PARTS and not is_timeline_model(name):
                raise InputError(folder, f"holds a {name!r} model, which cannot be applied to notes")
            found.setdefault(_PARTS.get(str(name), "timeline"), folder)
    if not found:
        names = ", ".join([RULES, "resolver", *TIMELINE_MODELS])
        raise InputError(model, f"neither a shipped model ({names}) nor a folder with a {DESCRIPTION}")
    return shipped | found
