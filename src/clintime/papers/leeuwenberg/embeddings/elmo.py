"""A frozen ELMo (Peters et al. 2018), from the standard `options.json` and HDF5 weights."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import h5py
import torch
from pydantic import BaseModel, Field, PositiveInt, ValidationError
from torch.nn.utils.rnn import pad_sequence

from clintime.formats.files import read_json
from clintime.neural.batching import sorted_batches
from clintime.problems import InputError

# Characters are UTF-8 bytes, and these follow them.
_BEGIN_SENTENCE, _END_SENTENCE, _BEGIN_WORD, _END_WORD, _PADDING = range(256, 261)
_SENTENCES_AT_ONCE = 32
_WORDS_AT_ONCE = 256

States = dict[tuple[int, int], tuple[torch.Tensor, torch.Tensor]]
"""The output and the memory of each LSTM, by direction and layer."""


class _CharacterOptions(BaseModel):
    activation: Literal["relu", "tanh"]
    embedding: dict[Literal["dim"], PositiveInt] = Field(min_length=1)
    filters: list[tuple[PositiveInt, PositiveInt]] = Field(min_length=1)
    n_highway: int
    max_characters_per_token: int = Field(ge=3)


class _LstmOptions(BaseModel):
    dim: PositiveInt
    projection_dim: PositiveInt
    n_layers: PositiveInt
    use_skip_connections: bool = False
    cell_clip: float | None = None
    proj_clip: float | None = None


class _Options(BaseModel):
    char_cnn: _CharacterOptions
    lstm: _LstmOptions


class _Affine(NamedTuple):
    weight: torch.Tensor
    bias: torch.Tensor

    def __call__(self, values: torch.Tensor) -> torch.Tensor:
        return values @ self.weight + self.bias


class Elmo:
    def __init__(self, options: Path, weights: Path, device: torch.device | None = None) -> None:
        try:
            parsed = _Options.model_validate(read_json(options))
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))
            raise InputError(options, f"these are not ELMo's options: {place}: {fault['msg']}") from None
        self._characters, self._lstm = parsed.char_cnn, parsed.lstm
        self.device = device or torch.device("cpu")
        self.width = 2 * self._lstm.projection_dim
        try:
            with h5py.File(weights, "r") as stored:
                self._read(stored, weights)
        except OSError as error:
            raise InputError(weights, f"cannot be read as HDF5: {error}") from None

    def _read(self, stored: h5py.File, path: Path) -> None:
        def tensor(name: str, *shape: int) -> torch.Tensor:
            if name not in stored:
                raise InputError(path, f"has no `{name}`; are these the ELMo weights that go with the options?")
            if stored[name].shape != shape:
                raise InputError(path, f"`{name}` has the shape {stored[name].shape}, but the options need {shape}")
            return torch.from_numpy(stored[name][...]).float().to(self.device)

        def affine(weight: str, bias: str, *shape: int) -> _Affine:
            return _Affine(tensor(weight, *shape), tensor(bias, shape[-1]))

        size, filters = self._characters.embedding["dim"], self._characters.filters
        features, memory, output = sum(count for _, count in filters), self._lstm.dim, self._lstm.projection_dim
        self._embedding = tensor("char_embed", _PADDING + 1, size)
        self._filters = [
            affine(f"CNN/W_cnn_{place}", f"CNN/b_cnn_{place}", 1, width, size, count)
            for place, (width, count) in enumerate(filters)
        ]
        self._highways = [
            [
                affine(f"CNN_high_{layer}/W_{part}", f"CNN_high_{layer}/b_{part}", features, features)
                for part in ("carry", "transform")
            ]
            for layer in range(self._characters.n_highway)
        ]
        self._projection = (
            None if features == output else affine("CNN_proj/W_proj", "CNN_proj/b_proj", features, output)
        )
        self._cells: dict[tuple[int, int], tuple[_Affine, torch.Tensor]] = {}
        for direction in range(2):
            for layer in range(self._lstm.n_layers):
                cell = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
                gates = affine(f"{cell}/W_0", f"{cell}/B", 2 * output, 4 * memory)
                self._cells[direction, layer] = gates, tensor(f"{cell}/W_P_0", memory, output)

    def encode(self, sentences: Sequence[Sequence[str]]) -> torch.Tensor:
        """(words, width) on the CPU: the mean of the layers. No sentence affects another."""
        vectors: dict[int, torch.Tensor] = {}
        for batch in sorted_batches([*map(len, sentences)], _SENTENCES_AT_ONCE):
            found = self.layers([sentences[place] for place in batch])
            vectors |= {place: layers.mean(0).cpu() for place, layers in zip(batch, found, strict=True)}
        return torch.cat([torch.zeros(0, self.width), *(vectors[place] for place in sorted(vectors))])

    def layers(self, sentences: Sequence[Sequence[str]], states: States | None = None) -> list[torch.Tensor]:
        """(layers, words, width) for each sentence, the characters' layer first.

        The LSTMs start from `states` and leave theirs in it, as the reference implementation does between batches.
        """
        states = {} if states is None else states
        spelled = [
            characters
            for sentence in sentences
            for characters in ([_BEGIN_SENTENCE], *(word.encode(errors="ignore") for word in sentence), [_END_SENTENCE])
        ]
        groups = (spelled[first : first + _WORDS_AT_ONCE] for first in range(0, len(spelled), _WORDS_AT_ONCE))
        lengths = [len(sentence) + 2 for sentence in sentences]
        words = torch.split(torch.cat([*map(self._words, groups)]), lengths)
        forward = self._direction(0, words, states)
        backward = self._direction(1, [rows.flip(0) for rows in words], states)
        return [
            torch.cat([forward[:, place, :length], backward[:, place, :length].flip(1)], -1)[:, 1:-1]
            for place, length in enumerate(lengths)
        ]

    def _words(self, spelled: Sequence[Sequence[int]]) -> torch.Tensor:
        longest = self._characters.max_characters_per_token
        rows = [[_BEGIN_WORD, *word[: longest - 2], _END_WORD, *[_PADDING] * longest][:longest] for word in spelled]
        characters = self._embedding[torch.tensor(rows, device=self.device)].transpose(1, 2)
        pooled = [torch.conv1d(characters, weight[0].permute(2, 1, 0), bias).amax(2) for weight, bias in self._filters]
        values = (torch.relu if self._characters.activation == "relu" else torch.tanh)(torch.cat(pooled, 1))
        for gate, transform in self._highways:
            values = torch.lerp(values, transform(values).relu(), gate(values).sigmoid())
        return self._projection(values) if self._projection else values

    def _direction(self, direction: int, words: Sequence[torch.Tensor], states: States) -> torch.Tensor:
        """(layers, sentences, steps, half the width)"""
        layers = [pad_sequence(list(words), batch_first=True)]
        lengths = torch.tensor([[len(rows)] for rows in words], device=self.device)
        for layer in range(self._lstm.n_layers):
            gates, projection = self._cells[direction, layer]
            at_rest = layers[0].new_zeros(len(words), self.width // 2), layers[0].new_zeros(len(words), self._lstm.dim)
            output, memory = states.get((direction, layer), at_rest)
            outputs = []
            for step, inputs in enumerate(layers[-1].unbind(1)):
                # TensorFlow's order of gates, and its forget bias, which the file leaves out.
                admit, new, forget, emit = gates(torch.cat([inputs, output], 1)).chunk(4, 1)
                updated = _clipped((forget + 1).sigmoid() * memory + admit.sigmoid() * new.tanh(), self._lstm.cell_clip)
                emitted = _clipped((emit.sigmoid() * updated.tanh()) @ projection, self._lstm.proj_clip)
                output, memory = emitted.where(step < lengths, output), updated.where(step < lengths, memory)
                outputs.append(output)
            states[direction, layer] = output, memory
            layers.append(torch.stack(outputs, 1) + (layers[-1] if layer and self._lstm.use_skip_connections else 0))
        return torch.stack(layers)


def _clipped(values: torch.Tensor, limit: float | None) -> torch.Tensor:
    return values.clamp(-limit, limit) if limit else values
