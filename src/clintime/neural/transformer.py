"""A pretrained transformer with its tokenizer, from the Hugging Face hub or a folder."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from logging import ERROR
from pathlib import Path
from typing import Any, Self

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import CONFIG_NAME, logging
from transformers.utils.hub import cached_file

from clintime.params.training import TransformerParams
from clintime.problems import InputError

_COMMIT = re.compile(r"[0-9a-f]{40}")


@dataclass(frozen=True)
class Transformer:
    network: PreTrainedModel
    tokenizer: PreTrainedTokenizerBase
    commit: str | None = None
    """The commit on the hub that was loaded, whether or not one was asked for. A folder has none."""

    @classmethod
    def pretrained(cls, params: TransformerParams) -> Self:
        # For a model with only `.bin` weights, transformers would ask a web service to convert it.
        os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "true"
        # A pinned commit cannot change, so once it is in the cache the hub is not asked again.
        if _COMMIT.fullmatch(params.revision or ""):
            with suppress(InputError):
                return cls._pretrained(params, offline=True)
        return cls._pretrained(params, offline=False)

    @classmethod
    def _pretrained(cls, params: TransformerParams, offline: bool) -> Self:
        name, revision = params.encoder, params.revision
        casing: dict[str, Any] = {} if params.lower_case is None else {"do_lower_case": params.lower_case}
        with _loading(name, f"check the name, the revision ({revision}) and the connection, or name a folder"):
            commit = None if Path(name).is_dir() else _commit_of(name, revision, offline)
            source: dict[str, Any] = {"revision": commit, "local_files_only": offline}
            config = AutoConfig.from_pretrained(name, **source)
            config.num_hidden_layers = min(config.num_hidden_layers, params.layers or config.num_hidden_layers)
            # Left alone, transformers may swap in compiled kernels from the hub, which no revision here pins.
            network = AutoModel.from_pretrained(name, config=config, dtype=torch.float32, use_kernels=False, **source)
            tokenizer = AutoTokenizer.from_pretrained(name, **source, **casing)
            # Where its files are missing, transformers makes a tokenizer that knows no word.
            if len(tokenizer) <= len(tokenizer.all_special_ids):
                raise OSError("it has no tokenizer files")
        network.get_input_embeddings().requires_grad_(not params.freeze_embeddings)
        return cls(network, tokenizer, commit)

    @classmethod
    def from_layout(cls, folder: Path) -> Self:
        """The architecture and tokenizer that `save_layout` wrote. The caller loads the weights."""
        if not folder.is_dir():  # Or the path would be looked up on the hub.
            raise InputError(folder, "the encoder's folder is missing")
        with _loading(folder, "is the folder complete?"):
            network = AutoModel.from_config(AutoConfig.from_pretrained(folder))  # type: ignore[no-untyped-call]
            return cls(network, AutoTokenizer.from_pretrained(folder))

    def save_layout(self, folder: Path) -> None:
        self.network.config.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    @property
    def width(self) -> int:
        return int(self.network.config.hidden_size)

    @property
    def max_length(self) -> int:
        """The most tokens that it reads at once. Some tokenizers state no limit, Bio_ClinicalBERT's among them."""
        return int(min(self.network.config.max_position_embeddings, self.tokenizer.model_max_length))


def _commit_of(name: str, revision: str | None, offline: bool) -> str:
    """The hub's cache keeps each file in a folder that is named for its commit."""
    return Path(str(cached_file(name, CONFIG_NAME, revision=revision, local_files_only=offline))).parent.name


@contextmanager
def _loading(source: object, advice: str) -> Iterator[None]:
    # Otherwise transformers lists every weight of a dropped layer or a pretraining head.
    verbosity = logging.get_verbosity()
    logging.set_verbosity(ERROR)
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(source, f"the encoder cannot be loaded; {advice} ({cause})") from None
    finally:
        logging.set_verbosity(verbosity)
