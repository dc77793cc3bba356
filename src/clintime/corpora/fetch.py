"""Download the open corpora at pinned commits, or copy them from a mirror, checking every file."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pooch
import requests
from rich.console import Console
from rich.progress import track

from clintime.problems import InputError

MIRROR_VARIABLE = "CLINTIME_MIRROR"
_TIMEOUT_SECONDS = 60


class Source(NamedTuple):
    repository: str
    commit: str

    @property
    def url(self) -> str:
        return f"https://raw.githubusercontent.com/{self.repository}/{self.commit}/"


SOURCES = {
    "timeline-annotations": Source("tuur/AbsClinTimelinesTASL", "8a4800fbab95a0f5a509696f6e97d239d96b3da6"),
    "mtsamples-timex": Source("medesto/timeline-reconstruction", "ffe67577bbc3daa0bb86ee8438ec04480fb1f440"),
    "e3c": Source("hltfbk/E3C-Corpus", "8196181eacd5d65828d324dcc63970c503aff5e9"),
    "t2s2": Source("Shahriarnz14/T2S2", "ce791f362399626f9e08d062fc64cc40bca446e4"),
    "aci-bench": Source("wyim/aci-bench", "b909b2bb9cf1d19de08df15cddde7bd0179665e4"),
    "primock57": Source("babylonhealth/primock57", "cd2ac707ad03cb4d2531f4ec6b90c659bf4357c5"),
}


def checksums(name: str) -> dict[str, str]:
    """The SHA-256 of each file, by its path in the upstream repository."""
    lines = (Path(__file__).parent / "checksums" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split() for line in lines)


def fetch(name: str, target: Path) -> None:
    if mirror := os.environ.get(MIRROR_VARIABLE):
        copy_files(Path(mirror, name), checksums(name), target)
    else:
        download_files(SOURCES[name].url, checksums(name), target)


def copy_files(folder: Path, files: dict[str, str], target: Path) -> None:
    def copy(name: str) -> None:
        source = folder / name
        if not source.is_file():
            raise InputError(source, f"missing from the mirror; unset {MIRROR_VARIABLE} to download instead")
        if pooch.file_hash(str(source)) != files[name]:
            raise InputError(source, "its checksum is not that of the pinned commit")
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target / name)

    _each(files, f"Copying {target.name}", copy)


def download_files(base_url: str, files: dict[str, str], target: Path, retries: int = 4) -> None:
    store = pooch.create(path=target, base_url=base_url, registry=files, retry_if_failed=retries)
    pooch.get_logger().setLevel("WARNING")

    def download(name: str) -> None:
        try:
            store.fetch(name, downloader=pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS))
        except requests.RequestException as error:
            advice = f"with no network, set {MIRROR_VARIABLE} to a folder that holds the files"
            raise InputError(base_url + name, f"failed {retries + 1} times ({error}); {advice}") from None
        except ValueError:
            raise InputError(base_url + name, "its checksum is not that of the pinned commit") from None

    _each(files, f"Downloading {target.name}", download)


def _each(files: dict[str, str], description: str, action: Callable[[str], None]) -> None:
    for name in track(files, description, console=Console(stderr=True)):
        action(name)
