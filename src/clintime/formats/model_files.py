"""A stored model: `model.json` with a format version, and arrays in `arrays.npz`. Never a pickle."""

import hashlib
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clintime.formats.atomic import replacing, write_json
from clintime.formats.files import read_bytes, read_json
from clintime.problems import InputError

MODEL_FORMAT = 2
"""The newest. A model is written in the oldest format that can hold it, and only `joint` needs the second."""
DESCRIPTION, ARRAYS = "model.json", "arrays.npz"
Arrays = dict[str, NDArray[Any]]


def save_model(
    folder: Path, name: str, content: Mapping[str, Any], arrays: Arrays | None = None, version: int = 1
) -> None:
    if arrays:
        with replacing(folder / ARRAYS) as scratch, zipfile.ZipFile(scratch, "w") as archive:
            for key, array in arrays.items():
                # ZipInfo has a fixed date, so equal weights give equal bytes.
                entry = zipfile.ZipInfo(f"{key}.npy")
                entry.compress_type = zipfile.ZIP_DEFLATED
                with archive.open(entry, "w") as stream:
                    np.save(stream, array, allow_pickle=False)
    write_json(folder / DESCRIPTION, {"format": version, "model": name, **content})


def read_description(folder: Path, name: str | None = None) -> dict[str, Any]:
    path = folder / DESCRIPTION
    content = read_json(path)
    if not isinstance(content, dict) or "format" not in content:
        raise InputError(path, "this is not a clintime model: it has no `format`")
    if content["format"] not in range(1, MODEL_FORMAT + 1):
        raise InputError(
            path, f"format {content['format']!r} is not 1 to {MODEL_FORMAT}, the newest that this release reads"
        )
    if name and content.get("model") != name:
        raise InputError(path, f"holds a {content.get('model')!r} model, where {name!r} is needed")
    return content


def read_arrays(folder: Path) -> Arrays:
    try:
        with np.load(folder / ARRAYS, allow_pickle=False) as stored:
            return dict(stored)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(folder / ARRAYS, f"cannot be read: {error}") from None


def fingerprint(*folders: Path) -> str:
    """Seven characters that tell one set of weights from another."""
    digest = hashlib.sha256()
    for folder in folders:
        weights = (*sorted(folder.rglob("*.safetensors")), *sorted(folder.glob("*.onnx")))
        for path in (folder / DESCRIPTION, folder / ARRAYS, *weights):
            digest.update(read_bytes(path) if path.is_file() else b"")
    return digest.hexdigest()[:7]
