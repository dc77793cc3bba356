"""Frozen word vectors of any kind, stored in a folder that is all a new note needs."""

import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import torch

from clintime.formats.atomic import replacing
from clintime.formats.model_files import DESCRIPTION, read_description, save_model
from clintime.neural.checkpoints import read_tensors, write_tensors
from clintime.neural.device import choose_device
from clintime.neural.seeding import seed_torch
from clintime.neural.vector_cache import Encode, cached
from clintime.papers.leeuwenberg.embeddings.elmo import Elmo
from clintime.papers.leeuwenberg.embeddings.glove import Glove, read_glove, spellings
from clintime.papers.leeuwenberg.embeddings.glove_fitting import fit_glove
from clintime.papers.leeuwenberg.embeddings.params import ContextualParams, GloveParams
from clintime.papers.leeuwenberg.embeddings.tokens import TokenizedText
from clintime.params.training import DeviceName
from clintime.problems import InputError

_NAME = "embeddings"
_OPTIONS, _ELMO_WEIGHTS, _LAYOUT, _WEIGHTS = "options.json", "weights.hdf5", "encoder", "weights.safetensors"


class Embeddings:
    """With a `cache`, the encoder is not loaded until a note is missing from it."""

    def __init__(self, folder: Path, cache: Path | None = None, device: DeviceName = "auto") -> None:
        stored = read_description(folder, _NAME)
        self.folder, self._device = folder, device
        self.kind: str = stored["kind"]
        self.width: int = stored["width"]
        self.facts: dict[str, Any] = {"embeddings": self.kind, "embeddings_source": stored["source"]}
        if stored.get("revision"):
            self.facts["embeddings_revision"] = stored["revision"]
        self._encode = cached(cache, lambda text: self._encoder(text)) if cache else self._encoder

    @classmethod
    def glove(cls, folder: Path, training_texts: Sequence[str], params: GloveParams) -> Self:
        """Read or fit the vectors, and store them in `folder`."""
        texts = [TokenizedText(text).spelled for text in training_texts]
        if params.file:
            wanted = {spelling for text in texts for word in text for spelling in spellings(word)}
            glove, source = read_glove(params.file, params.max_words, wanted), params.file.name
        else:
            glove, source = fit_glove(texts, params), f"fitted on {len(texts)} training notes"
        glove.save(folder)
        save_model(folder, _NAME, {"kind": "glove", "source": source, "width": glove.vectors.shape[1]})
        return cls(folder)

    @classmethod
    def contextual(cls, folder: Path, params: ContextualParams) -> Self:
        """Store ELMo in `folder` if its files are given, and else the transformer."""
        revision = None
        if params.elmo_options and params.elmo_weights:
            kind, source, width = "elmo", params.elmo_weights.name, Elmo(params.elmo_options, params.elmo_weights).width
            _copy(params.elmo_options, folder / _OPTIONS)
            _copy(params.elmo_weights, folder / _ELMO_WEIGHTS)
        else:
            from clintime.neural.transformer import Transformer  # It takes seconds to import.

            seed_torch(0, "encoder")  # A layer that the checkpoint lacks, such as a pooler, is drawn at random.
            transformer = Transformer.pretrained(params)
            transformer.save_layout(folder / _LAYOUT)
            write_tensors(folder / _WEIGHTS, transformer.network.state_dict())
            # Metrics are shared, so they get a folder's name and not its path.
            source = Path(params.encoder).resolve().name if Path(params.encoder).is_dir() else params.encoder
            kind, width, revision = "transformer", transformer.width, transformer.commit
        save_model(folder, _NAME, {"kind": kind, "source": source, "revision": revision, "width": width})
        return cls(folder, device=params.device)

    def encode(self, text: str) -> torch.Tensor:
        """(words, width), a row for each of `TokenizedText(text)`."""
        # The cache holds half precision, and a note must get the same vectors with it as without.
        return self._encode(text).half().float()

    def save(self, folder: Path) -> None:
        if folder.resolve() != self.folder.resolve():
            for path in sorted(self.folder.rglob("*"), key=lambda path: path.name == DESCRIPTION):
                if path.is_file():
                    _copy(path, folder / path.relative_to(self.folder))

    @cached_property
    def _encoder(self) -> Encode:
        if self.kind == "glove":
            glove = Glove.load(self.folder)
            return lambda text: glove.look_up(TokenizedText(text).spelled)
        if self.kind == "elmo":
            elmo = Elmo(self.folder / _OPTIONS, self.folder / _ELMO_WEIGHTS, choose_device(self._device))
            return lambda text: elmo.encode(_sentences(TokenizedText(text)))
        if self.kind != "transformer":
            raise InputError(self.folder / DESCRIPTION, f"this release knows no embeddings of the kind {self.kind!r}")
        from clintime.neural.transformer import Transformer
        from clintime.neural.word_encoder import WordEncoder

        transformer = Transformer.from_layout(self.folder / _LAYOUT)
        transformer.network.load_state_dict(read_tensors(self.folder / _WEIGHTS)[0])
        encoder = WordEncoder(transformer).to(choose_device(self._device))
        return lambda text: encoder.encode(text, TokenizedText(text).spans)


def _sentences(words: TokenizedText) -> list[list[str]]:
    return [words.spelled[sentence.start : sentence.stop] for sentence in words.sentences]


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as scratch:
        shutil.copyfile(source, scratch)
