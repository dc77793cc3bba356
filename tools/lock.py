"""Pin this environment's versions of the project's requirements, and of theirs, in requirements.lock."""

from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from clintime.formats.atomic import write_text

HEADER = "# Written by `make lock`. No local version tags or hashes, so that a GPU machine gets torch's CUDA build.\n"


def pins(name: str, extras: set[str], found: dict[str, str], seen: set[tuple[str, str]]) -> dict[str, str]:
    try:
        package = distribution(name)
    except PackageNotFoundError:
        raise SystemExit(f"{name} is required but not installed") from None
    found[canonicalize_name(name)] = package.version.partition("+")[0]
    for extra in {"", *extras}:
        if (name, extra) not in seen:
            seen.add((name, extra))
            for needed in map(Requirement, package.requires or ()):
                if not needed.marker or needed.marker.evaluate({"extra": extra}):
                    pins(needed.name, needed.extras, found, seen)
    return found


if __name__ == "__main__":
    versions = pins("clintime", {"dev"}, {}, set())
    lines = (f"{name}=={version}\n" for name, version in sorted(versions.items()) if name != "clintime")
    write_text(Path("requirements.lock"), HEADER + "".join(lines))
