"""Fit `joint` to labelled notes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from clintime.document.note import Note
from clintime.neural.checkpoints import Tensors, checkpoint_path, prefixed, under
from clintime.neural.device import Batch
from clintime.neural.dropout import quicken_dropout
from clintime.neural.pieces import Pieces
from clintime.neural.progress import CurvePoint
from clintime.neural.seeding import generator, seed_torch
from clintime.neural.training import Objective, Trainer
from clintime.problems import InputError
from clintime.timelines.joint.features.words import Words
from clintime.timelines.joint.layers.encoder import JointEncoder
from clintime.timelines.joint.layers.network import Network
from clintime.timelines.joint.layers.trained import Trained, as_tensors
from clintime.timelines.joint.params import JointParams
from clintime.timelines.joint.training.augmenting import augmented
from clintime.timelines.joint.training.examples import example, note_loss
from clintime.timelines.joint.training.labelled import FindDates, LabelledDocument

_GOLD_DATES_SHARE = 0.3
"""How often a step shows a dated note with its gold dates, in place of those that were found."""
_WORDS_IN_A_STEP = 300
"""Shorter notes are put together until they have so many words."""


@dataclass(frozen=True)
class _Views:
    """One note, with its gold dates and then with the dates that were found, so that the model can use either."""

    words: Words
    examples: list[Tensors]

    def drawn(self, is_training: bool) -> Tensors:
        return self.examples[0 if is_training and torch.rand(1).item() < _GOLD_DATES_SHARE else -1]


def fit_joint(
    training: Sequence[Note],
    development: Sequence[Note],
    find_dates: FindDates,
    encoder: JointEncoder,
    params: JointParams,
    checkpoints: Path | None = None,
) -> tuple[Trained, list[CurvePoint]]:
    """Notes whose events have no times teach the tagger alone. A run that was stopped goes on from `checkpoints`."""
    if not any(note.events for note in training):
        raise InputError("joint", "no training note has an event")
    seed_torch(params.seed, "joint")
    network = Network(encoder.module.width, params.width, params.dropout, params.without)
    seen, held = (
        _packed([_views(LabelledDocument.of(note, find_dates), params) for note in notes if note.events], params.seed)
        for notes in (training, development)
    )
    phases = [(False, params.frozen_epochs), (True, params.epochs)] if params.fine_tune else [(False, params.epochs)]
    curve: list[CurvePoint] = []
    finished: list[Path | None] = []
    for is_tuning, epochs in (phase for phase in phases if phase[1]):
        own = params.model_copy(update={"epochs": epochs, "seed": params.seed + len(finished)})
        objective = _objective(network, encoder, is_tuning, params.encoder_rate_share)
        code = sorted(path for part in ("features", "layers", "training") for path in _code(part))
        finished.append(checkpoints and checkpoint_path(checkpoints, objective.model, code, own, training, development))
        done = curve[-1].step if curve else 0
        points = Trainer(objective, own).fit(seen, held, finished[-1])
        curve += [point._replace(step=done + point.step) for point in points]
    for path in filter(None, finished):
        path.unlink(missing_ok=True)
    # Round the weights to half precision as storing does, so that this model is the one that is loaded later.
    network.half().float()
    return Trained(replace(encoder, stored=None), network), curve


def _code(part: str) -> list[Path]:
    return list((Path(__file__).parents[1] / part).glob("*.py"))


def _objective(network: Network, encoder: JointEncoder, is_tuning: bool, share: float) -> Objective[list[_Views]]:
    module = encoder.module
    unknown = module.transformer.tokenizer.mask_token_id
    encoded: dict[Words, Tensors] = {}
    if is_tuning:
        quicken_dropout(module)

    def encoder_input(words: Words) -> Tensors:
        if words not in encoded and is_tuning:
            pieces = module.cutter.cut(words.text, words.spans)
            encoded[words] = as_tensors({"pieces": pieces.ids, "owners": pieces.owners})
        elif words not in encoded:
            encoded[words] = {"vectors": encoder.vectors(words).half()}
        return encoded[words]

    def collate(packs: Sequence[list[_Views]]) -> Batch:
        notes = [views.drawn(network.training) | encoder_input(views.words) for pack in packs for views in pack]
        notes = [augmented(note, unknown) for note in notes] if network.training else notes
        return {name: tensor for place, note in enumerate(notes) for name, tensor in prefixed(str(place), note).items()}

    def vectors(note: Batch) -> torch.Tensor:
        if not is_tuning:
            return note["vectors"].float()
        return module.forward(Pieces(note["pieces"].cpu().numpy(), note["owners"].cpu().numpy(), len(note["words"])))

    def loss(batch: Batch) -> torch.Tensor:
        notes = [under(place, batch) for place in dict.fromkeys(name.partition("/")[0] for name in batch)]
        return torch.stack([note_loss(network, vectors(note), note) for note in notes]).sum()

    model = torch.nn.ModuleList([network, module] if is_tuning else [network])
    slow = (module, share) if is_tuning else None
    return Objective(model, collate, loss, lambda pack: sum(len(views.words) for views in pack), slow)


def _views(labelled: LabelledDocument, params: JointParams) -> _Views:
    gold, found, words = labelled.gold, labelled.found_view(), Words(labelled.document)
    if any(event.timing for event in gold.events):
        views = [labelled.gold_view()] if not found or (gold.timexes and gold.admitted) else []
    else:
        views, found = [], labelled.gold_view()._replace(given=labelled.with_found_dates)
    return _Views(words, [example(labelled, view, words, params.without) for view in (*views, found) if view])


def _packed(notes: list[_Views], seed: int) -> list[list[_Views]]:
    packs: list[list[_Views]] = []
    short: list[_Views] = []
    for note in generator(seed, "packs").sample(notes, len(notes)):
        if len(note.words) >= _WORDS_IN_A_STEP:
            packs.append([note])
            continue
        short.append(note)
        if sum(len(one.words) for one in short) >= _WORDS_IN_A_STEP:
            packs, short = [*packs, short], []
    return [*packs, short] if short else packs
