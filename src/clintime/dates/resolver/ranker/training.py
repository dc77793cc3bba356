"""Fit the ranker on training notes, and its confidence on development notes."""

from collections.abc import Sequence
from dataclasses import replace

import lightgbm
import numpy as np
from sklearn.linear_model import LogisticRegression

from clintime.corpora.splits import name_hash
from clintime.dates.analysis import date_context
from clintime.dates.find import predict_all
from clintime.dates.params import DatesParams
from clintime.dates.resolver.ranker.examples import Example, examples_of
from clintime.dates.resolver.ranker.forest import Floats, Forest, matrix
from clintime.dates.resolver.ranker.model import Resolver, log_odds
from clintime.dates.resolver.ranker.params import ResolverParams
from clintime.dates.resolver.ranker.variants import variants
from clintime.document.document import Document
from clintime.document.gold import unlabelled
from clintime.document.note import Note
from clintime.document.spans import match_spans
from clintime.document.tidy import TidyText
from clintime.problems import InputError

_FEWEST_TO_CALIBRATE = 5
_FOLDS = 5


def fit(training: Sequence[Note], development: Sequence[Note], params: ResolverParams, dates: DatesParams) -> Resolver:
    resolver = Resolver(fit_forest(training_examples(training, dates), params), min_confidence=params.min_confidence)
    return calibrated(resolver, development, dates)


def training_examples(notes: Sequence[Note], dates: DatesParams) -> list[Example]:
    return [example for note in (*notes, *variants(notes)) for example in examples_of(note, dates)]


def cross_validated(
    always: Sequence[Note], rotated: Sequence[Note], params: ResolverParams, dates: DatesParams
) -> list[Note]:
    """Each rotated note, resolved by a ranker that was trained without it."""
    base = training_examples(always, dates)
    folds = [[note for note in rotated if name_hash(f"fold {note.id}") % _FOLDS == fold] for fold in range(_FOLDS)]
    examples = [training_examples(fold, dates) for fold in folds]
    predicted = []
    for held, fold in enumerate(folds):
        others = [example for at, found in enumerate(examples) if at != held for example in found]
        resolver = Resolver(fit_forest([*base, *others], params))
        predicted += predict_all(fold, dates, resolver)
    return predicted


def fit_forest(examples: Sequence[Example], params: ResolverParams) -> Forest:
    """Maximise the softmax mass of the right candidates, and with less weight that of the labelled one."""
    if not examples:
        raise InputError("resolver.corpora", "no training note has a relative date with a value or an anchor")
    rows = [row for example in examples for row in example.rows]
    names = sorted({name for row in rows for name in row})
    sizes = np.array([len(example.rows) for example in examples])
    starts = np.cumsum(sizes) - sizes
    right = np.concatenate([example.right for example in examples])
    labelled = np.concatenate([example.labelled for example in examples])

    def normalised(weights: Floats) -> Floats:
        shares: Floats = weights / np.repeat(np.add.reduceat(weights, starts), sizes)
        return shares

    def objective(scores: Floats, _: lightgbm.Dataset) -> tuple[Floats, Floats]:
        weights = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-30
        chances = normalised(weights)
        gradient = (
            chances - normalised(weights * right) + params.anchor_weight * (chances - normalised(weights * labelled))
        )
        return gradient, (1 + params.anchor_weight) * chances * (1 - chances) + 1e-6

    settings = {
        "objective": objective,
        "learning_rate": params.learning_rate,
        "max_depth": params.depth,
        "num_leaves": max(2**params.depth * 3 // 4, 2),
        "min_data_in_leaf": 15,
        "lambda_l2": 5.0,
        "min_sum_hessian_in_leaf": 1.0,
        "feature_fraction": 0.25,
        "use_missing": False,
        "feature_pre_filter": False,
        "seed": params.seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }
    data = lightgbm.Dataset(matrix(rows, {name: column for column, name in enumerate(names)}), label=right)
    return Forest.from_dump(names, lightgbm.train(settings, data, params.trees).dump_model()["tree_info"], params.depth)


def calibrated(resolver: Resolver, notes: Sequence[Note], dates: DatesParams) -> Resolver:
    odds, is_right = [], []
    for saved in notes:
        _, context = date_context(Document(unlabelled(saved)), dates)
        gold = TidyText(saved).note
        resolution, chains = resolver.rank(context)
        spans = [found.span for found in context.expressions]
        for at, index in match_spans(spans, [timex.span for timex in gold.timexes], strict=False).items():
            truth, guess = gold.timexes[at].moment, resolution.moment(index)
            if truth and guess and index in chains:
                odds.append([log_odds(chains[index])])
                is_right.append(guess.order(truth) == 0)
    if min(is_right.count(True), is_right.count(False)) < _FEWEST_TO_CALIBRATE:
        return resolver
    scaling = LogisticRegression().fit(odds, is_right)
    return replace(
        resolver, slope=round(float(scaling.coef_[0, 0]), 6), intercept=round(float(scaling.intercept_[0]), 6)
    )
