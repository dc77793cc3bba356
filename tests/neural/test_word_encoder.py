import re

import torch
from hypothesis import given
from hypothesis import strategies as st

from clintime.neural.pieces import windows as windows_of
from clintime.neural.transformer import Transformer
from clintime.neural.word_encoder import WordEncoder
from clintime.params.training import TransformerParams
from tests.neural.tiny import write_tiny_bert


@given(st.integers(0, 3000), st.integers(8, 200))
def test_windows_answer_for_every_piece_once_and_are_all_as_long(count, size):
    windows = windows_of(count, size)
    assert [piece for _, kept in windows for piece in range(*kept)] == list(range(count))
    assert all(0 <= read[0] <= kept[0] <= kept[1] <= read[1] <= count for read, kept in windows)
    assert len({end - start for (start, end), _ in windows if end - start <= size}) == (count > 0)


def test_a_words_vector_does_not_depend_on_spacing_or_on_far_text(tmp_path):
    params = TransformerParams(encoder=str(write_tiny_bert(tmp_path)), revision=None)
    encoder = WordEncoder(Transformer.pretrained(params))

    def encoded(text):
        return encoder.encode(text, [word.span() for word in re.finditer(r"\S+", text)])

    plain = encoded("two day ago " * 200)
    assert plain.shape == (600, 32)
    assert torch.equal(plain, encoded("two\r\nday   ago " * 200))
    changed = encoded("two day ago " * 199 + "far day ago")
    assert torch.allclose(plain[:300], changed[:300], atol=1e-5)
    assert not torch.allclose(plain[-1], changed[-1], atol=1e-5)
