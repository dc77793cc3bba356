"""Fit `joint` to labelled notes."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from clintime.document.note import Note
from clintime.neural.checkpoints import Tensors, prefixed, under
from clintime.neural.device import Batch
from clintime.neural.progress import CurvePoint
from clintime.neural.seeding import generator, seed_torch
from clintime.neural.training import Objective, Trainer
from clintime.neural.word_encoder import Pieces
from clintime.timelines.joint.encoder import JointEncoder
from clintime.timelines.joint.features.words import Words
from clintime.timelines.joint.model import WORDS_AT_ONCE, Joint
from clintime.timelines.joint.network import Network
from clintime.timelines.joint.params import JointParams
from clintime.timelines.joint.training.examples import NoteExample, example, note_loss
from clintime.timelines.joint.training.labelled import FindDates, LabelledDocument

_GOLD_DATES_SHARE = 0.4
"""How often a step shows a note with its gold dates, in place of those that were found."""


@dataclass(frozen=True)
class _Views:
    """One note, with its gold dates and then with the dates that were found, so that the model can use either."""

    examples: list[NoteExample]
    encoder_input: Tensors

    def drawn(self, chance: random.Random | None) -> Tensors:
        is_gold = chance is not None and chance.random() < _GOLD_DATES_SHARE
        return self.examples[0 if is_gold else -1].tensors | self.encoder_input


def fit_joint(
    training: Sequence[Note],
    development: Sequence[Note],
    find_dates: FindDates,
    encoder: JointEncoder,
    params: JointParams,
) -> tuple[Joint, list[CurvePoint]]:
    """The model is not yet calibrated. Notes whose events have no times teach the tagger alone."""
    seed_torch(params.seed, "joint")
    network = Network(encoder.module.width, params.width, params.dropout, params.without)
    model = torch.nn.ModuleList([network, encoder.module] if params.fine_tune else [network])
    chance = generator(params.seed, "views")

    def collate(notes: Sequence[_Views]) -> Batch:
        drawn = (views.drawn(chance if network.training else None) for views in notes)
        return {name: tensor for place, note in enumerate(drawn) for name, tensor in prefixed(str(place), note).items()}

    def vectors(note: Batch) -> torch.Tensor:
        if "vectors" in note:
            return note["vectors"].float()
        return encoder.module.forward(Pieces(note["pieces"].cpu(), note["owners"], len(note["words"])))

    def loss(batch: Batch) -> torch.Tensor:
        notes = [under(place, batch) for place in dict.fromkeys(name.partition("/")[0] for name in batch)]
        return torch.stack([note_loss(network, vectors(note), note) for note in notes]).mean()

    slow = (encoder.module, params.encoder_rate_share) if params.fine_tune else None
    trainer = Trainer(Objective(model, collate, loss, lambda views: len(views.examples[0].words), slow), params)
    seen, held = (
        [_views(LabelledDocument.of(note, find_dates), encoder, params) for note in notes if note.events]
        for notes in (training, development)
    )
    curve = trainer.fit(seen, held)
    # Round the weights to half precision as storing does, so that calibration is of the model that users load.
    network.half().float()
    return Joint(encoder, network), curve


def _views(labelled: LabelledDocument, encoder: JointEncoder, params: JointParams) -> _Views:
    gold, found, words = labelled.gold, labelled.with_found_dates, Words(labelled.document)
    if any(event.timing for event in gold.events):
        given = [labelled.with_gold_dates] if gold.timexes or not labelled.is_comparable else []
        given += [found] if labelled.is_comparable else []
    else:
        given = [found]
    if params.fine_tune:
        pieces = encoder.module.pieces(words.text, words.spans)
        encoder_input = {"pieces": pieces.ids, "owners": pieces.owners}
    else:
        encoder_input = {
            "vectors": torch.cat([encoder.vectors(words, part).half() for part in words.parts(WORDS_AT_ONCE)])
        }
    return _Views([example(note, gold, words, params.without) for note in given], encoder_input)
