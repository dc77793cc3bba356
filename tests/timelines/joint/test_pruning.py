"""An untrained encoder, pruned and distilled on a few notes and compared with the whole one on another."""

from copy import deepcopy

import numpy as np
import pytest
import torch

from clintime.document.document import Document
from clintime.document.note import Note
from clintime.formats.markup.reader import read_markup
from clintime.problems import InputError
from clintime.timelines.joint.export.distillation import distil
from clintime.timelines.joint.export.exported import Exported
from clintime.timelines.joint.export.pruning import prune
from clintime.timelines.joint.features.words import Words
from clintime.timelines.joint.layers.encoder import JointEncoder
from clintime.timelines.joint.layers.network import Network
from clintime.timelines.joint.layers.trained import Trained
from clintime.timelines.joint.params import JointParams
from tests.neural.tiny import write_tiny_bert


@pytest.fixture(scope="module")
def notes(repository):
    return [read_markup(repository / f"data/sample/train/{number}.note") for number in range(1191, 1195)]


@pytest.fixture(scope="module")
def unseen(repository):
    return Words(Document(read_markup(repository / "data/sample/train/1196.note")))


@pytest.fixture
def whole(tmp_path):
    encoder = JointEncoder.pretrained(JointParams(encoder=str(write_tiny_bert(tmp_path)), revision=None))
    for layer in encoder.module.network.encoder.layer:
        layer.output.dense.weight.data *= 3  # An untrained layer adds almost nothing.
    return encoder


def layers(encoder):
    return encoder.module.network.encoder.layer


def test_pruning_halves_the_neurons_and_keeps_nearly_the_same_vectors(whole, notes, unseen):
    pruned, vectors = deepcopy(whole), whole.vectors(unseen)
    prune(pruned.module, 1.0, 0.5, notes)
    assert [layer.intermediate.dense.out_features for layer in layers(pruned)] == [32, 32]
    for layer in layers(whole):
        layer.output.dense.weight.data[:, 32:] = 0
    assert (pruned.vectors(unseen) - vectors).norm() < (whole.vectors(unseen) - vectors).norm() / 2


@pytest.mark.parametrize("idle", [slice(0, 16), slice(16, 32)])
def test_pruning_drops_the_head_that_adds_nothing(whole, notes, unseen, idle):
    for layer in layers(whole):
        layer.attention.output.dense.weight.data[:, idle] = 0
    pruned = deepcopy(whole)
    prune(pruned.module, 0.5, 1.0, notes)
    assert [layer.attention.self.query.out_features for layer in layers(pruned)] == [16, 16]
    torch.testing.assert_close(pruned.vectors(unseen), whole.vectors(unseen), atol=0.02, rtol=0)


def test_distilling_wins_back_what_pruning_lost_and_changes_nothing_else(whole, notes, unseen):
    pruned, projection = deepcopy(whole), torch.nn.Linear(32, 4).requires_grad_(False)
    before = deepcopy([whole.module.state_dict(), projection.state_dict()])
    prune(pruned.module, 0.5, 0.5, notes)
    lost = (projection(pruned.vectors(unseen)) - projection(whole.vectors(unseen))).norm()
    distil(pruned.module, whole.module, projection, [*notes, Note("empty", " ")], steps=150)
    assert (projection(pruned.vectors(unseen)) - projection(whole.vectors(unseen))).norm() < 0.8 * lost
    torch.testing.assert_close([whole.module.state_dict(), projection.state_dict()], before, atol=0, rtol=0)


def test_a_pruned_encoder_is_exported_as_it_is(whole, notes, unseen):
    prune(whole.module, 0.5, 0.5, notes)
    exported = Exported.of(Trained(whole, Network(32, 8).eval()), is_quantised=False).model({})
    np.testing.assert_allclose(exported.runtime.encode(unseen.text, unseen.spans), whole.vectors(unseen), atol=1e-4)


def test_an_encoder_of_another_layout_is_refused(whole, notes):
    del whole.module.network.encoder
    with pytest.raises(InputError, match="laid out like BERT"):
        prune(whole.module, 0.5, 0.5, notes)
