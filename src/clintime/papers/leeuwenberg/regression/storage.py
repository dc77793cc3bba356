"""The folder of an ATLM or a `dlstm`: its settings, its weights and a copy of its embeddings."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import torch
from pydantic import ValidationError

from clintime.formats.atomic import write_json
from clintime.formats.files import read_json
from clintime.formats.model_files import DESCRIPTION, read_description, save_model
from clintime.neural.checkpoints import read_tensors, write_tensors
from clintime.neural.device import choose_device
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.papers.leeuwenberg.regression.params import RegressionParams
from clintime.params.training import DeviceName
from clintime.problems import InputError

Params = TypeVar("Params", bound=RegressionParams)
_EMBEDDINGS, _VOCABULARY, _WEIGHTS = "embeddings", "vocabulary.json", "weights.safetensors"


def save(
    folder: Path,
    name: str,
    params: RegressionParams,
    embeddings: Embeddings,
    vocabulary: Sequence[str],
    network: torch.nn.Module,
) -> None:
    embeddings.save(folder / _EMBEDDINGS)
    write_json(folder / _VOCABULARY, vocabulary)
    write_tensors(folder / _WEIGHTS, network.state_dict())
    facts = embeddings.facts | {"scaling": params.scaling}
    save_model(folder, name, {"facts": facts, "params": params.model_dump(mode="json")})


def load_parts(folder: Path, kind: type[Params], device: DeviceName) -> tuple[Params, Embeddings, list[str]]:
    try:
        params = kind.model_validate(read_description(folder).get("params", {}) | {"device": device})
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(folder / DESCRIPTION, f"params.{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    return params, Embeddings(folder / _EMBEDDINGS, device=device), read_json(folder / _VOCABULARY)


def load_weights(folder: Path, network: torch.nn.Module, device: DeviceName) -> None:
    try:
        network.load_state_dict(read_tensors(folder / _WEIGHTS)[0])
    except RuntimeError:
        raise InputError(folder / _WEIGHTS, f"does not fit the network that {DESCRIPTION} describes") from None
    network.to(choose_device(device))
