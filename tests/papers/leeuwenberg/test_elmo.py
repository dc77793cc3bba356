import json
import shutil

import h5py
import pytest
import torch

from clintime.papers.leeuwenberg.embeddings.elmo import Elmo
from clintime.papers.leeuwenberg.embeddings.params import ContextualParams
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.papers.leeuwenberg.embeddings.tokens import TokenizedText
from clintime.problems import InputError


@pytest.fixture(scope="module")
def files(mirror):
    return mirror / "elmo-fixture/test_fixtures/elmo"


@pytest.fixture(scope="module")
def elmo(files):
    return Elmo(files / "options.json", files / "lm_weights.hdf5")


@pytest.fixture(scope="module")
def streams(files):
    return [[line.split() for line in stream] for stream in json.loads((files / "sentences.json").read_text())]


def reference(files, stream, sentence):
    with h5py.File(files / f"lm_embeddings_{stream}.hdf5") as stored:
        return torch.cat(list(torch.from_numpy(stored[str(sentence)][...])), 1)


def test_the_top_layer_matches_the_reference_when_state_is_carried(files, elmo, streams):
    states, differences = {}, []
    for number, sentences in enumerate(zip(*streams, strict=True)):
        for stream, layers in enumerate(elmo.layers(sentences, states)):
            differences.append((layers[-1] - reference(files, stream, number)).abs().max())
    assert len(differences) == 30
    assert max(differences) < 1e-5


def test_without_state_a_sentence_is_read_alone(files, elmo, streams):
    first, second = streams[0][:2]
    assert (elmo.layers([second, first])[1][-1] - reference(files, 0, 0)).abs().max() < 1e-5
    apart = torch.cat([elmo.layers([sentence])[0].mean(0) for sentence in (first, second)])
    torch.testing.assert_close(elmo.encode([first, second]), apart, atol=1e-5, rtol=0)


def test_stored_elmo_needs_its_source_no_more_and_reads_any_text(files, tmp_path):
    options, weights = (shutil.copy(files / name, tmp_path) for name in ("options.json", "lm_weights.hdf5"))
    Embeddings.contextual(tmp_path / "stored", ContextualParams(elmo_options=options, elmo_weights=weights))
    (tmp_path / "lm_weights.hdf5").unlink()
    embeddings = Embeddings(tmp_path / "stored")
    assert embeddings.facts == {"embeddings": "elmo", "embeddings_source": "lm_weights.hdf5"}
    for text in ("", f"Fièvre \ud800 à 39°C. {'x' * 200}\r\nBetter."):
        assert embeddings.encode(text).shape == (len(TokenizedText(text)), 32)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dim": 32}, r"lm_weights.hdf5: .*W_0` has the shape \(32, 256\), but the options need \(32, 128\)"),
        ({"n_layers": 3}, "lm_weights.hdf5: has no .*Cell2"),
        ({"dim": None}, "options.json: these are not ELMo's options: lstm.dim"),
    ],
)
def test_options_that_do_not_fit_are_named(files, tmp_path, change, message):
    options = json.loads((files / "options.json").read_text())
    options["lstm"] |= change
    (tmp_path / "options.json").write_text(json.dumps(options))
    with pytest.raises(InputError, match=message):
        Elmo(tmp_path / "options.json", files / "lm_weights.hdf5")


def test_weights_must_be_hdf5(files):
    with pytest.raises(InputError, match=r"sentences\.json: cannot be read as HDF5"):
        Elmo(files / "options.json", files / "sentences.json")
