import random

import pytest
import torch

from clintime.papers.leeuwenberg.embeddings.glove import read_glove
from clintime.papers.leeuwenberg.embeddings.glove_fitting import cooccurrences, fit_glove
from clintime.papers.leeuwenberg.embeddings.params import GloveParams
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.problems import InputError


def written(tmp_path, content):
    (tmp_path / "vectors.txt").write_bytes(content)
    return tmp_path / "vectors.txt"


@pytest.mark.parametrize("header", [b"", b"4 2\n", b"\xef\xbb\xbf"])
def test_words_are_found_as_spelled_then_in_lower_case_then_by_shape(tmp_path, header):
    glove = read_glove(written(tmp_path, header + b"MS 1 0\r\nms 2 0 \n\n0/0 3 4\n. . . 6 0\nms 9 9\n"))
    assert glove.words == ["MS", "ms", "0/0", ". . ."]
    assert glove.look_up(["MS", "Ms", "3/4", "unheard"]).tolist() == [[1, 0], [2, 0], [3, 4], [3, 1]]


def test_a_long_file_keeps_its_first_words_and_those_of_the_training_notes(tmp_path):
    path = written(tmp_path, b"the 1\nof 2\nzebra 3\nileus 6\n")
    embeddings = Embeddings.glove(tmp_path / "stored", ["Ileus."], GloveParams(file=path, max_words=2))
    assert embeddings.encode("of ileus zebra").tolist() == [[2], [6], [3]]
    assert "zebra" not in (tmp_path / "stored/words.json").read_text()
    assert embeddings.facts == {"embeddings": "glove", "embeddings_source": "vectors.txt"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "has no vectors"),
        (b"fever\n", "line 1: expected some numbers"),
        (b"a 0.1 0.2\nb 0.1\n", "line 2: expected 2 numbers"),
        (b"a 0.1 0.2\nb -0.1 0.2 0.3\n", "line 2: expected 2 numbers"),
        (b"a 0.1 0.2\nb 0,1 0.2\n", "line 2: a value is not a number"),
        (b"a 0.1 nan\n", "line 1: a value is not finite"),
        (b"\x1f\x8b\x08", "is compressed"),
    ],
)
def test_a_faulty_file_is_named_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=f"vectors.txt.*{message}"):
        read_glove(written(tmp_path, content))


def test_neighbours_count_by_distance_and_never_across_texts():
    pairs, counts = cooccurrences([["a", "rare", "b", "a"], ["c"]], ["a", "b", "c"], window=2)
    assert dict(zip(map(tuple, pairs.T.tolist()), counts.tolist(), strict=True)) == {(0, 1): 1.5, (1, 0): 1.5}


def test_fitting_brings_words_of_like_use_together_and_is_repeatable():
    chance = random.Random(0)
    topics = [["took", "aspirin", "heparin", "mg", "daily"], ["scan", "ct", "mri", "showed", "mass"]]
    texts = [chance.choices(topic, k=12) for topic in topics * 30] + [["once"]]
    params = GloveParams(size=8, epochs=100)
    glove = fit_glove(texts, params)
    aspirin, heparin, mri = glove.look_up(["aspirin", "heparin", "mri"])
    assert torch.cosine_similarity(aspirin, heparin, 0) > 0.5 > 0 > torch.cosine_similarity(aspirin, mri, 0)
    assert "once" not in glove.words
    assert torch.equal(glove.vectors, fit_glove(texts, params).vectors)


def test_too_little_text_is_reported():
    with pytest.raises(InputError, match="fewer than two words occur 2 times"):
        fit_glove([["one", "short", "note"]], GloveParams())
