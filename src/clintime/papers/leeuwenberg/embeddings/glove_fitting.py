"""Fit GloVe vectors (Pennington et al. 2014) on a corpus that is small enough to hold in memory."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from scipy.sparse import coo_array
from torch.nn.functional import embedding

from clintime.neural.seeding import seed_torch
from clintime.papers.leeuwenberg.embeddings.glove import Glove
from clintime.papers.leeuwenberg.embeddings.params import GloveParams
from clintime.papers.leeuwenberg.embeddings.tokens import plain
from clintime.problems import InputError

# The published weighting saturates at 100, which few pairs of a small corpus reach.
_FULL_WEIGHT_COUNT = 10
_WEIGHT_POWER = 0.75
_LEARNING_RATE = 0.1
_PAIRS_AT_ONCE = 8192
_SPREAD = 0.5


def fit_glove(texts: Sequence[Sequence[str]], params: GloveParams) -> Glove:
    """Each text is a list of words."""
    texts = [[plain(word) for word in text] for text in texts]
    counts = Counter(word for text in texts for word in text)
    words = [word for word, count in counts.most_common() if count >= params.min_count]
    if len(words) < 2:
        raise InputError(
            "glove.min_count", f"fewer than two words occur {params.min_count} times in the training notes"
        )
    pairs, together = cooccurrences(texts, words, params.window)
    targets, weights = together.log(), (together / _FULL_WEIGHT_COUNT).clamp(max=1) ** _WEIGHT_POWER

    seed_torch(params.seed, "glove")
    # A word's vector and its vector as context, each with its bias last.
    tables = [((torch.rand(len(words), params.size + 1) - 0.5) / params.size).requires_grad_() for _ in range(2)]
    optimizer = torch.optim.Adagrad(tables, _LEARNING_RATE)
    for _ in range(params.epochs):
        for batch in torch.split(torch.randperm(len(targets)), _PAIRS_AT_ONCE):
            (word, word_bias), (context, context_bias) = (
                torch.split(embedding(rows, table), params.size, 1)
                for rows, table in zip(pairs[:, batch], tables, strict=True)
            )
            errors = (word * context).sum(1) + (word_bias + context_bias)[:, 0] - targets[batch]
            optimizer.zero_grad()
            torch.autograd.backward((weights[batch] * errors**2).sum())
            optimizer.step()
    vectors = (tables[0] + tables[1]).detach()[:, :-1]
    # Centred and scaled, so that one learning rate suits the models whatever the corpus's size.
    vectors = vectors - vectors.mean(0)
    return Glove(words, vectors * _SPREAD / vectors.std())


def cooccurrences(
    texts: Sequence[Sequence[str]], words: Sequence[str], window: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """Pairs of rows (2, pairs) and their counts. Words `d` apart in one text count 1/d, in both directions."""
    row_of = {word: row for row, word in enumerate(words)}
    gap = [-1] * window
    rows = np.array([row for text in texts for row in (*(row_of.get(word, -1) for word in text), *gap)])
    total = coo_array((len(words), len(words)))
    for distance in range(1, window + 1):
        both = np.stack([rows[:-distance], rows[distance:]])
        left, right = both[:, (both >= 0).all(0)]
        total = total + coo_array((np.full(len(left), 1 / distance), (left, right)), shape=total.shape)
    total = (total + total.T).tocoo()
    return torch.from_numpy(np.stack([total.row, total.col])).long(), torch.from_numpy(total.data).float()
