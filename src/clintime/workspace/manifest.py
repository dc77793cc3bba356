"""Record what clintime put in a workspace, so that a refresh can tell it from what the user has changed since."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from clintime.formats.atomic import write_text
from clintime.formats.files import read_bytes
from clintime.params.section import read_yaml
from clintime.workspace.template import PARAMS, PIPELINE

# Under .dvc, which git tracks even where a workspace with private notes ignores everything that it does not list.
_FOLDER = ".dvc/clintime"
_CHECKSUMS = "checksums.txt"
# Release 0.1.0 wrote no manifest, so the package carries the one that it would have written.
_FIRST_RELEASE = Path(__file__).with_name("manifest-0.1.0")


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def stage_checksum(definition: object) -> str:
    """Of what the stage says, however it is laid out."""
    return checksum(json.dumps(definition, sort_keys=True, default=str).encode())


@dataclass(frozen=True)
class Manifest:
    checksums: Mapping[str, str]
    """Of each file by its path, and of each stage by DVC's address for it, such as `dvc.yaml:joint`."""
    params: str
    """The text of params.yaml."""

    @classmethod
    def of(cls, files: Mapping[str, Path], params: str) -> Self:
        checksums = {name: checksum(read_bytes(file)) for name, file in files.items()}
        stages = read_yaml(files[PIPELINE])["stages"]
        return cls(checksums | {f"{PIPELINE}:{name}": stage_checksum(stage) for name, stage in stages.items()}, params)

    @classmethod
    def load(cls, workspace: Path, profile: str) -> Self:
        folder, params = (workspace / _FOLDER, PARAMS)
        if not (folder / _CHECKSUMS).is_file():
            folder, params = _FIRST_RELEASE, f"{profile}.yaml"
        lines = (line.partition(" ") for line in read_bytes(folder / _CHECKSUMS).decode().splitlines())
        return cls({name: value for value, _, name in lines}, read_bytes(folder / params).decode())

    def save(self, workspace: Path) -> None:
        lines = (f"{value} {name}\n" for name, value in sorted(self.checksums.items()))
        write_text(workspace / _FOLDER / PARAMS, self.params)
        write_text(workspace / _FOLDER / _CHECKSUMS, "".join(lines))

    @property
    def files(self) -> dict[str, str]:
        return {name: value for name, value in self.checksums.items() if not name.startswith(f"{PIPELINE}:")}

    @property
    def stages(self) -> dict[str, str]:
        return {name.partition(":")[2]: self.checksums[name] for name in self.checksums.keys() - self.files.keys()}
