"""Pin this environment's versions of the project's requirements, and of theirs.

Every stage depends on requirements.lock, so it holds only what the package and its `train` extra need. The other
extras and the development tools go in requirements-dev.lock, where a new version retrains nothing.
"""

from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from clintime.formats.atomic import write_text

RUNTIME_HEADER = """\
# What the stages run with. Written by `make lock`.
# No local version tags or hashes, so that a GPU machine gets torch's CUDA build.
"""
DEVELOPMENT_HEADER = "# The other extras and development tools, on top of requirements.lock. Written by `make lock`.\n"


def required_by(requirement: str) -> set[str]:
    """The names of the packages that installing `requirement` brings with it."""
    seen: set[tuple[str, str]] = set()
    waiting = [Requirement(requirement)]
    while waiting:
        wanted = waiting.pop()
        for name, extra in {(canonicalize_name(wanted.name), extra) for extra in ("", *wanted.extras)} - seen:
            seen.add((name, extra))
            needed = map(Requirement, distribution(name).requires or ())
            waiting += [one for one in needed if not one.marker or one.marker.evaluate({"extra": extra})]
    return {name for name, _ in seen} - {"clintime"}


def pins(names: set[str]) -> str:
    return "".join(f"{name}=={distribution(name).version.partition('+')[0]}\n" for name in sorted(names))


if __name__ == "__main__":
    runtime = required_by("clintime[train]")
    write_text(Path("requirements.lock"), RUNTIME_HEADER + pins(runtime))
    write_text(Path("requirements-dev.lock"), DEVELOPMENT_HEADER + pins(required_by("clintime[dev]") - runtime))
