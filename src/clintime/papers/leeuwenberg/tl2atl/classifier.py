"""The TLINK classifier: before, after, overlap or no link, for each candidate pair."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch.nn.functional import cross_entropy

from clintime.document.layout import Layout
from clintime.document.note import Link, Note
from clintime.formats.model_files import read_description, save_model
from clintime.neural.checkpoints import read_tensors, write_tensors
from clintime.neural.device import Batch, choose_device
from clintime.neural.progress import CurvePoint
from clintime.neural.seeding import seed_torch
from clintime.neural.training import Objective, Trainer
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.papers.leeuwenberg.tl2atl.network import LinkInput, LinkNetwork, link_input
from clintime.papers.leeuwenberg.tl2atl.pairs import LABELS, MentionPair, candidates, labelled
from clintime.papers.leeuwenberg.tl2atl.params import Tl2atlParams
from clintime.params.training import DeviceName
from clintime.problems import InputError

_EMBEDDINGS, _WEIGHTS = "embeddings", "weights.safetensors"
_TYPES = ("BEFORE", "AFTER", "OVERLAP")
_READ_FORWARD = torch.tensor([[bool(label and label.read_forward == kind) for kind in _TYPES] for label in LABELS])


class _Example(NamedTuple):
    inputs: LinkInput
    labels: torch.Tensor


class LinkClassifier:
    def __init__(self, params: Tl2atlParams, embeddings: Embeddings) -> None:
        self.params, self.embeddings = params, embeddings
        seed_torch(params.seed, "weights")
        self.network = LinkNetwork(embeddings.width, params).eval()
        self.curve: list[CurvePoint] = []

    @classmethod
    def fit(
        cls, training: Sequence[Note], development: Sequence[Note], params: Tl2atlParams, embeddings: Embeddings
    ) -> Self:
        model = cls(params, embeddings)
        examples, validation = ([model._example(n) for n in notes if labelled(n)] for notes in (training, development))
        if not examples:
            raise InputError("run.tl2atl", "no training note has a TLINK; drop tl2atl for this corpus")
        objective = Objective(model.network, _collate, model._loss, lambda example: len(example.inputs.vectors))
        model.curve = Trainer(objective, params).fit(examples, validation)
        return model

    def links(self, note: Note) -> tuple[Link, ...]:
        """A pair is linked when that is more likely than not, whatever the doubt about its type."""
        pairs = candidates(note, Layout(note.text), self.params)
        probabilities = self._probabilities(note, pairs)
        best = (probabilities[:, 1:].argmax(1) + 1) * (probabilities[:, 0] < 0.5)
        return tuple(label.link(pair) for pair, at in zip(pairs, best.tolist(), strict=True) if (label := LABELS[at]))

    def types(self, note: Note, pairs: Sequence[MentionPair]) -> list[str]:
        """How the first of each pair lies to the second, given that they are linked."""
        return [_TYPES[at] for at in (self._probabilities(note, pairs) @ _READ_FORWARD.float()).argmax(1).tolist()]

    def save(self, folder: Path, name: str) -> None:
        self.embeddings.save(folder / _EMBEDDINGS)
        write_tensors(folder / _WEIGHTS, self.network.state_dict())
        save_model(folder, name, {"params": self.params.model_dump(mode="json"), "facts": self.embeddings.facts})

    @classmethod
    def load(cls, folder: Path, name: str, device: DeviceName = "auto") -> Self:
        params = Tl2atlParams.model_validate(read_description(folder, name)["params"])
        model = cls(params, Embeddings(folder / _EMBEDDINGS, device=device))
        model.network.load_state_dict(read_tensors(folder / _WEIGHTS)[0])
        model.network.to(choose_device(device))
        return model

    def _example(self, note: Note) -> _Example:
        layout, gold = Layout(note.text), labelled(note)
        pairs = list(dict.fromkeys([*candidates(note, layout, self.params), *gold]))
        labels = torch.tensor([LABELS.index(gold.get(pair)) for pair in pairs])
        return _Example(link_input(note, layout, self.embeddings.encode(note.text), pairs), labels)

    def _loss(self, batch: Batch) -> torch.Tensor:
        losses = []
        for at in range(len(batch) // (len(LinkInput._fields) + 1)):
            logits = self.network(LinkInput(*(batch[f"{at} {name}"] for name in LinkInput._fields)))
            labels = batch[f"{at} labels"]
            linked = labels > 0
            among_types = cross_entropy(logits[linked, 1:], labels[linked] - 1)
            losses.append(cross_entropy(logits, labels) + self.params.type_weight * among_types)
        return torch.stack(losses).mean()

    @torch.no_grad()
    def _probabilities(self, note: Note, pairs: Sequence[MentionPair]) -> torch.Tensor:
        if not pairs or not note.text.strip():
            return torch.eye(len(LABELS))[[0] * len(pairs)]
        inputs = link_input(note, Layout(note.text), self.embeddings.encode(note.text), pairs)
        device = self.network.pair.weight.device
        probabilities: torch.Tensor = self.network(LinkInput(*(part.to(device) for part in inputs))).softmax(1).cpu()
        return probabilities


def _collate(examples: Sequence[_Example]) -> Batch:
    """Each note keeps its own tensors: the LSTM reads backwards too, so padding would change what it says."""
    return {
        f"{at} {name}": tensor
        for at, example in enumerate(examples)
        for name, tensor in (example.inputs._asdict() | {"labels": example.labels}).items()
    }
