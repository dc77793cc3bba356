"""Loading an encoder by name, from a hub cache that is made here. No test reaches a network."""

import huggingface_hub.constants
import pytest
import torch
import transformers.modeling_utils
from safetensors.torch import load_file
from transformers import AutoModel

from clintime.neural.transformer import Transformer
from clintime.papers.dupuis.bert_pair.model import BertPair
from clintime.papers.dupuis.bert_pair.params import BertPairParams
from clintime.papers.leeuwenberg.embeddings.params import ContextualParams
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.params.training import TransformerParams
from clintime.timelines.joint.layers.encoder import JointEncoder
from tests.neural.tiny import write_tiny_bert

NAME, COMMIT = "example/tiny-bert", "0123456789abcdef0123456789abcdef01234567"


@pytest.fixture
def snapshot(tmp_path, monkeypatch):
    """A cached model with only `.bin` weights."""
    model = tmp_path / "hub" / f"models--{NAME.replace('/', '--')}"
    folder = write_tiny_bert(model / "snapshots" / COMMIT)
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    (model / "refs").mkdir()
    (model / "refs/main").write_text(COMMIT)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr("transformers.utils.hub.TRANSFORMERS_CACHE", str(tmp_path / "hub"), raising=False)  # Version 4.
    monkeypatch.setenv("DISABLE_SAFETENSORS_CONVERSION", "0")
    return folder


def test_no_conversion_of_bin_weights_is_requested(snapshot, monkeypatch):
    requests = []

    class Recorded:
        def __init__(self, *, args, **_):
            self.start = lambda: requests.append(args)

    # The code that asks for a conversion believes that it is online, while every fetch stays offline.
    monkeypatch.setattr(transformers.modeling_utils, "is_offline_mode", lambda: False)
    monkeypatch.setattr(transformers.modeling_utils, "has_file", lambda *_, **__: False)
    monkeypatch.setattr(transformers.modeling_utils, "Thread", Recorded)
    AutoModel.from_pretrained(NAME)
    assert requests == [(NAME,)]
    Transformer.pretrained(TransformerParams(encoder=NAME, revision=None))
    assert len(requests) == 1


@pytest.mark.parametrize("revision", [None, "main", COMMIT])
def test_every_model_records_the_commit_that_it_loaded(snapshot, tmp_path, revision):
    source = {"encoder": NAME, "revision": revision}
    assert JointEncoder.pretrained(TransformerParams(**source)).save(tmp_path)["source"]["revision"] == COMMIT
    assert BertPair.untrained(BertPairParams(**source)).params.revision == COMMIT
    assert Embeddings.contextual(tmp_path / "e", ContextualParams(**source)).facts["embeddings_revision"] == COMMIT


def test_a_folder_has_no_commit(snapshot):
    assert Transformer.pretrained(TransformerParams(encoder=str(snapshot))).commit is None
