from dataclasses import replace

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from clintime.evaluation.anchors.classes import relative_mentions
from clintime.neural.training import Trainer
from clintime.papers.dupuis.bert_pair.experiment import evaluate
from clintime.papers.dupuis.bert_pair.model import BertPair
from clintime.papers.dupuis.bert_pair.pair_text import PairText
from clintime.papers.dupuis.bert_pair.params import BertPairParams
from clintime.papers.dupuis.pairs.dataset import all_pairs, build_pairs
from clintime.papers.dupuis.pairs.params import PairsParams
from clintime.problems import InputError
from tests.neural.tiny import invented_corpus, invented_note, write_tiny_bert

NOTES, NOTE = invented_corpus(), invented_note()
DATASET = build_pairs(NOTES, "standard", PairsParams(oversample=False, keep_negatives=1))


@pytest.fixture(scope="module")
def params(tmp_path_factory):
    encoder = write_tiny_bert(tmp_path_factory.mktemp("bert"))
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    windows = {"mention_window": 0, "candidate_window": 0}
    yield BertPairParams(encoder=str(encoder), revision=None, freeze_embeddings=False, device="cpu", **windows)
    torch.set_num_threads(threads)


def changed(params, **settings):
    return params.model_copy(update=settings)


@pytest.fixture(scope="module")
def model(params):
    settings = changed(params, epochs=40, max_steps=400, batch_size=16, learning_rate=3e-3, sort_by_length=False)
    return BertPair.fit(NOTES, DATASET["train"], DATASET["validation"], settings)


def test_the_papers_input_is_two_windows_with_plain_word_markers():
    text = PairText(NOTE, BertPairParams(mention_window=2, candidate_window=1, position_marker=False))
    assert text.segments("T5", "T4") == ("clear. re The next day te ada walked", "on es 03/04/2004 et was")
    assert text.segments("T2", "ADMISSION") == text.segments("T2", "T0")


def test_the_marker_says_what_the_candidate_is_and_where():
    text = PairText(NOTE, BertPairParams(candidate_window=0, position_marker=True))
    markers = [text.segments("T5", name)[1].partition(" es ")[0] for name in ("ADMISSION", "T2", "T4", "T6", "T8")]
    assert markers == ["admission near", "relative second", "absolute previous", "absolute next", "relative future"]


def test_long_pairs_are_cut_to_the_limit(params):
    model = BertPair.untrained(changed(params, mention_window=100, candidate_window=100, max_length=40))
    assert {len(example.tokens) for example in model.examples(NOTES, DATASET["test"])} == {40}


def test_it_overfits(model):
    metrics, predicted = evaluate(model, NOTES, DATASET)
    assert metrics["test"]["micro"]["f1"] == 1
    assert metrics["oversampled_test"]["anchor"]["recall"] == 6 / 8
    assert metrics["single_anchor"]["test"]["anchor"] == metrics["single_anchor"]["test"]["relation"] == 1
    assert all(timex.anchor and timex.relation for note in predicted for timex in relative_mentions(note))


def test_a_saved_model_needs_nothing_but_its_folder(model, tmp_path):
    model.save(tmp_path)
    loaded = BertPair.load(tmp_path, "cpu")
    assert all(map(torch.equal, loaded.network.parameters(), model.network.parameters()))
    assert loaded.examples(NOTES, DATASET["test"]) == model.examples(NOTES, DATASET["test"])
    assert loaded.predict(NOTE) == model.predict(NOTE)
    assert {path.suffix for path in tmp_path.rglob("*.*")} <= {".json", ".safetensors", ".txt"}


def test_gold_answers_are_not_read(model):
    blank = {"anchor": None, "relation": None, "value": None}
    bare = replace(NOTE, timexes=tuple(replace(t, **blank) if t.relative else t for t in NOTE.timexes))
    assert model.predict(bare) == model.predict(NOTE)


def test_a_mention_with_no_candidate_gets_the_admission(model):
    assert model.predict(replace(NOTE, timexes=NOTE.timexes[5:6])).timexes[0].anchor == "ADMISSION"


def test_a_killed_run_resumes_to_the_same_weights(params, tmp_path, monkeypatch):
    settings = changed(params, max_steps=6, evaluate_every=2, dropout=0.1, freeze_embeddings=True)
    arguments, step, steps = (NOTES, DATASET["train"], DATASET["validation"], settings), Trainer.step, []
    whole = BertPair.fit(*arguments)

    def killed_once(*given):
        steps.append(given)
        if len(steps) == 4:
            raise KeyboardInterrupt
        return step(*given)

    monkeypatch.setattr(Trainer, "step", killed_once)
    with pytest.raises(KeyboardInterrupt):
        BertPair.fit(*arguments, tmp_path)
    resumed = BertPair.fit(*arguments, tmp_path)
    assert len(steps) == 4 + 4 and resumed.curve == whole.curve
    assert all(map(torch.equal, resumed.network.parameters(), whole.network.parameters()))


class StrayTensors(TorchDispatchMode):
    """Notes what CUDA would refuse and the meta device may let pass. A CPU scalar is allowed on any device."""

    def __init__(self):
        super().__init__()
        self.mixed, self.on_meta = [], 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        if function is torch.ops.aten._local_scalar_dense.default and args[0].is_meta and args[0].dtype == torch.bool:
            return False  # The encoder asks whether nothing is padded, and a meta tensor has no values.
        tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.Tensor) and leaf.dim()]
        devices = {tensor.device.type for tensor in tensors}
        self.on_meta += devices == {"meta"}
        self.mixed += [function] * (len(devices) > 1)
        return function(*args, **kwargs or {})


@pytest.mark.parametrize("pooling", ["pooler", "mean"])
def test_a_training_step_leaves_no_tensor_on_the_cpu(params, pooling):
    model = BertPair.untrained(changed(params, pooling=pooling))
    trainer = Trainer(model.objective, model.params, torch.device("meta"))
    with StrayTensors() as seen:
        loss = trainer.step(model.examples(NOTES, all_pairs([NOTE], "standard")), 1e-3)
    assert loss.is_meta and seen.on_meta > 100 and not seen.mixed


def test_layers_can_be_dropped_and_embeddings_frozen(params):
    network = BertPair.untrained(changed(params, layers=1, freeze_embeddings=True)).transformer.network
    assert len(network.encoder.layer) == 1 and not network.get_input_embeddings().weight.requires_grad


def test_casing_can_be_kept_and_survives_saving(params, tmp_path):
    BertPair.untrained(changed(params, lower_case=False)).save(tmp_path)
    assert BertPair.load(tmp_path).transformer.tokenizer.tokenize("Day") == ["[UNK]"]
    assert BertPair.untrained(params).transformer.tokenizer.tokenize("Day") == ["day"]


def test_an_unusable_encoder_is_explained(params, tmp_path):
    with pytest.raises(InputError, match="reads 128 tokens"):
        BertPair.untrained(changed(params, max_length=512))
    with pytest.raises(InputError, match="cannot be loaded"):
        BertPair.untrained(changed(params, encoder=str(tmp_path)))
