"""A profile is an overlay on params.yaml, merged when a workspace is made."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from clintime.params.section import read_yaml

PROFILES = ("default", "open", "paper", "own")


def profile_params(template: Path, profile: str) -> dict[str, Any]:
    """Each key that a profile's section names is replaced whole."""
    params = read_yaml(template / "params.yaml")
    overlay = {} if profile == "default" else read_yaml(template / "profiles" / f"{profile}.yaml")
    for section, values in overlay.items():
        params[section] = params.get(section, {}) | dict(values) if isinstance(values, Mapping) else values
    return params
