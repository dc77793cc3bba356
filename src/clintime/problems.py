"""How bad input is reported: an error that names its place, or a counted repair."""

from collections import Counter
from importlib.util import find_spec


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the place and the cause."""

    def __init__(self, source: object, cause: str, line: int | None = None) -> None:
        super().__init__(f"{source}{'' if line is None else f', line {line}'}: {cause}")
        self.source, self.cause, self.line = str(source), cause, line

    def __reduce__(self) -> tuple[type["InputError"], tuple[str, str, int | None]]:
        return type(self), (self.source, self.cause, self.line)


def require_extra(extra: str, source: object, *modules: str) -> None:
    """Stop with the install line unless the `modules`, which `source` needs and the extra brings, are installed."""
    if missing := [module for module in modules if not find_spec(module)]:
        raise InputError(source, f'needs {", ".join(missing)}; in a clone of clintime, run: pip install ".[{extra}]"')


Repairs = Counter[str]
"""How often a reader mended or dropped something, by kind. Keys never hold note text."""
