"""The transformer under `joint`: where it comes from, and its vector for each word."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch

from clintime.neural.checkpoints import read_tensors, write_tensors
from clintime.neural.transformer import Transformer
from clintime.neural.word_encoder import WordEncoder
from clintime.params.training import TransformerParams
from clintime.problems import InputError
from clintime.timelines.joint.features.words import WORDS_AT_ONCE, Words

ENCODER_VARIABLE = "CLINTIME_ENCODER"
_OWN_FOLDER, _OWN_WEIGHTS = "encoder", "weights.safetensors"
_PROBED_ROWS, _PROBE_TOLERANCE = 2000, 1e-4


@dataclass(frozen=True)
class JointEncoder:
    source: TransformerParams
    module: WordEncoder
    is_tuned: bool = False
    stored: Callable[[str], torch.Tensor | None] | None = None
    """Looks up vectors that were computed earlier for a text."""

    @classmethod
    def pretrained(cls, params: TransformerParams, is_tuned: bool = False) -> Self:
        source = TransformerParams(**{name: getattr(params, name) for name in TransformerParams.model_fields})
        transformer = Transformer.pretrained(source)
        # A branch can move, so the model names the commit that it was trained on.
        return cls(source.model_copy(update={"revision": transformer.commit}), WordEncoder(transformer), is_tuned)

    def vectors(self, words: Words) -> torch.Tensor:
        stored = self.stored(words.text) if self.stored else None
        if stored is not None:
            return stored
        parts = [self.module.encode(words.text, words.spans[part]) for part in words.parts(WORDS_AT_ONCE)]
        return torch.cat(parts) if parts else torch.zeros(0, self.module.width)

    def save(self, folder: Path) -> dict[str, Any]:
        """A frozen encoder is only named. A fine-tuned one is stored whole."""
        if self.is_tuned:
            self.module.transformer.save_layout(folder / _OWN_FOLDER)
            write_tensors(folder / _OWN_FOLDER / _OWN_WEIGHTS, self.module.state_dict())
        return {"source": self.source.model_dump(), "is_tuned": self.is_tuned, "probe": self._probe()}

    @classmethod
    def load(cls, described: Mapping[str, Any], folder: Path, copy: Path | None, device: torch.device) -> Self:
        source = TransformerParams(**described["source"])
        if described["is_tuned"]:
            module = WordEncoder(Transformer.from_layout(folder / _OWN_FOLDER))
            module.load_state_dict(read_tensors(folder / _OWN_FOLDER / _OWN_WEIGHTS)[0])
            return cls(source, module.to(device).eval(), is_tuned=True)
        copy = copy or (Path(named) if (named := os.environ.get(ENCODER_VARIABLE)) else None)
        encoder = cls(source, WordEncoder(_supplied(source, copy)).to(device).eval())
        # Any encoder of the same width would run, and give nonsense.
        if abs(encoder._probe() - described["probe"]) > _PROBE_TOLERANCE * described["probe"]:
            raise InputError(
                copy or source.encoder, f"is not the encoder that {folder} was trained on, {_named(source)}"
            )
        return encoder

    def _probe(self) -> float:
        """A number that tells one encoder's weights from another's, whatever their file format."""
        table = next(self.module.network.get_input_embeddings().parameters())
        return round(table.detach()[:_PROBED_ROWS].cpu().double().abs().sum().item(), 3)


def _supplied(source: TransformerParams, copy: Path | None) -> Transformer:
    if copy and not copy.is_dir():
        raise InputError(copy, f"the encoder's folder is missing. {_how_to_supply(source)}")
    try:
        return Transformer.pretrained(
            source.model_copy(update={"encoder": str(copy), "revision": None}) if copy else source
        )
    except InputError:
        cause = (
            "this folder does not hold the encoder"
            if copy
            else "the encoder is not on this machine, and could not be fetched"
        )
        raise InputError(copy or source.encoder, f"{cause}. {_how_to_supply(source)}") from None


def _named(source: TransformerParams) -> str:
    return source.encoder + (f" --revision {source.revision}" if source.revision else "")


def _how_to_supply(source: TransformerParams) -> str:
    return (
        f"On a machine with a network, run `hf download {_named(source)} --local-dir FOLDER`; copy the folder here; "
        f"and pass `--encoder FOLDER`, or set {ENCODER_VARIABLE}. `--model nearest-date` needs no encoder"
    )
