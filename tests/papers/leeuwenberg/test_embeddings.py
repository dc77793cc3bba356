import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from clintime.neural.checkpoints import write_tensors
from clintime.neural.pieces import windows as windows_of
from clintime.neural.transformer import Transformer
from clintime.neural.vector_cache import cached, write_vectors
from clintime.neural.word_encoder import WordEncoder
from clintime.papers.leeuwenberg.embeddings.params import ContextualParams, GloveParams
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.papers.leeuwenberg.embeddings.tokens import TokenizedText
from clintime.problems import InputError
from tests.neural.tiny import write_tiny_bert


@pytest.fixture(scope="module")
def params(tmp_path_factory):
    return ContextualParams(encoder=str(write_tiny_bert(tmp_path_factory.mktemp("hub") / "tiny-bert")), revision=None)


@pytest.fixture(scope="module")
def encoder(params):
    return WordEncoder(Transformer.pretrained(params))


def encoded(encoder, text):
    return encoder.encode(text, TokenizedText(text).spans)


def test_a_word_is_the_mean_of_its_pieces(encoder):
    inputs = encoder.transformer.tokenizer("two flu ago", return_tensors="pt")
    states = encoder.network.eval()(**inputs).last_hidden_state[0].detach()
    expected = torch.stack([states[1], states[2:5].mean(0), states[5]])
    torch.testing.assert_close(encoded(encoder, "two\r\n  flu ago"), expected)


def test_a_long_note_is_read_in_windows_that_keep_words_in_place(encoder):
    words = ["day", "ago", "two", "next"] * 700
    before = encoded(encoder, " ".join(words))
    words[2500] = "far"
    change = (encoded(encoder, " ".join(words)) - before).norm(dim=1)
    assert (len(change), int(change.argmax())) == (2800, 2500)
    assert change[:2300].max() == 0


@given(st.integers(0, 3000), st.integers(4, 200))
def test_windows_answer_for_each_piece_once(count, size):
    windows = windows_of(count, size)
    assert [piece for _, kept in windows for piece in range(*kept)] == list(range(count))
    assert all(0 <= start <= kept[0] and kept[1] <= end <= min(count, start + size) for (start, end), kept in windows)
    assert len({end - start for (start, end), _ in windows}) <= 1


@pytest.mark.parametrize("text", ["", " \n", "\u200b", "a \ud800 \x00 b", "x" * 5000])
def test_odd_text_gets_a_finite_vector_for_each_word(encoder, text):
    vectors = encoded(encoder, text)
    assert vectors.shape == (len(TokenizedText(text)), 32)
    assert vectors.isfinite().all()


def test_spans_find_their_words_and_sentences():
    words = TokenizedText("No fever. Chest pain today.")
    assert [words.covering(span) for span in ((3, 8), (12, 17), (9, 10), (27, 27))] == [
        range(1, 2),
        range(3, 5),
        range(3, 4),
        range(6, 7),
    ]
    assert (words.sentence(range(3, 5)), words.around(range(1, 2), 2)) == (range(3, 7), range(4))


def test_a_text_is_encoded_once_and_a_new_one_on_demand(tmp_path):
    asked = []

    def encode(text):
        asked.append(text)
        return torch.full((2, 3), len(text) / 4)

    write_vectors(tmp_path / "cache", ["a", "bb", "a"], encode)
    read = cached(tmp_path / "cache", encode)
    assert [read(text)[0, 0].item() for text in ("bb", "a", "new")] == [0.5, 0.25, 0.75]
    assert asked == ["a", "bb", "new"]


def test_a_cache_of_another_format_is_refused(tmp_path):
    write_tensors(tmp_path / "cache", {}, {"format": 2})
    with pytest.raises(InputError, match="format 2 is not 1"):
        cached(tmp_path / "cache", torch.zeros)


def test_the_cache_spares_the_encoder_and_changes_no_vector(params, encoder, tmp_path):
    text = "Fever two days ago."
    embeddings = Embeddings.contextual(tmp_path / "stored", params)
    assert embeddings.facts == {"embeddings": "transformer", "embeddings_source": "tiny-bert"}
    write_vectors(tmp_path / "cache", [text], embeddings.encode)
    embeddings.save(tmp_path / "copy")
    (tmp_path / "stored/weights.safetensors").unlink()
    from_cache = Embeddings(tmp_path / "stored", tmp_path / "cache").encode(text)
    assert torch.equal(from_cache, Embeddings(tmp_path / "copy").encode(text))
    torch.testing.assert_close(from_cache, encoded(encoder, text), atol=2e-3, rtol=0)


def test_the_placeholder_is_no_file_and_elmo_needs_both_of_its_own(repository):
    assert (repository / "stages/no-file").is_file()
    assert GloveParams(file="stages/no-file").file is None
    with pytest.raises(ValidationError, match="both elmo_options and elmo_weights"):
        ContextualParams(elmo_options="options.json", elmo_weights="stages/no-file")
