"""Every section of params.yaml, by its key. Each is declared in a `params.py` beside the code that it sets."""

from importlib import import_module
from pathlib import Path

import clintime
from clintime.params.run import RunParams
from clintime.params.section import Section

_PACKAGE = Path(clintime.__file__).parent
_MODULES = [".".join(file.relative_to(_PACKAGE.parent).with_suffix("").parts) for file in _PACKAGE.rglob("params.py")]

SECTIONS = {RunParams.key: RunParams} | {
    value.key: value
    for module in _MODULES
    for value in vars(import_module(module)).values()
    if isinstance(value, type) and issubclass(value, Section) and hasattr(value, "key")
}
