from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.svm import SVC

from clintime.evaluation.anchors.classes import relative_mentions
from clintime.evaluation.anchors.classifiers import binary_scores, label_scores, mean_over_folds
from clintime.formats.ri2015 import AnchorRow
from clintime.papers.dupuis.label_sets import labels_2015, labels_2020, role_labels, with_label_bug
from clintime.papers.dupuis.svm.experiment import on_release, on_roles
from clintime.papers.dupuis.svm.features import BagOfWords
from clintime.papers.dupuis.svm.folds import CrossValidation, folds_by_note, stratified_folds
from clintime.papers.dupuis.svm.machine import APPENDIX, GRID, BinarySvm, Kernels
from clintime.papers.dupuis.svm.model import Svm, gold_flags
from clintime.papers.dupuis.svm.params import SvmParams
from tests.neural.tiny import invented_corpus, invented_note

NOTE, PARAMS = invented_note(), SvmParams(folds=2)


def words(features, timex, part="mention"):
    return {word.partition(":")[2] for word in features.bag(NOTE, timex) if word.startswith(f"{part}:")}


def test_standard_features():
    features = BagOfWords("standard", 2)
    assert words(features, NOTE.timexes[2]) == {"fever", "began", "two", "days", "ago", "and", "lasted"}
    assert words(features, NOTE.timexes[5], "previous") == {"on", "0"}
    assert words(features, NOTE.timexes[8], "previous_absolute") == {"out", "0"}


def test_published_features_end_early_and_lose_numbers():
    features, timex = BagOfWords("published", 2), NOTE.timexes[2]
    assert words(features, timex) == {"fever", "began", "days", "ago", "and"}
    assert words(features, NOTE.timexes[5], "previous") == {"on", "nn", "nnnn"}
    assert words(replace(features, loses_numbers=True), NOTE.timexes[5], "previous") == {"on"}
    assert words(features, replace(timex, span=(timex.span[0] + 1, timex.span[1]))) == set()


def test_the_label_bug_sets_both_previous_labels_whatever_the_link():
    mentions = {mention.timex.id: mention for mention in labels_2020([NOTE], "published")}
    assert [name for name, holds in mentions["T2"].labels.items() if holds] == ["admission", "before"]
    bugged = with_label_bug(mentions["T2"]).labels
    assert bugged["previous"] and bugged["previous_absolute"]
    assert with_label_bug(mentions["T8"]) == mentions["T8"]


def test_2015_labels_overlap_and_are_split_by_note_or_by_mention():
    notes = invented_corpus()
    rows = [AnchorRow(note.id, name, "previous", "AFTER") for note in notes for name in ("T2", "T5", "T7")]
    standard, published = (labels_2015(notes, rows, convention) for convention in ("standard", "published"))
    holding = [name for name, holds in standard[0].labels.items() if holds]
    assert holding == ["discharge", "previous", "previous_absolute", "after"]
    assert len({(mention.note.id, mention.split) for mention in standard}) == len(notes)
    expected = train_test_split(range(len(rows)), test_size=0.15, random_state=0)[1]
    assert [place for place, mention in enumerate(published) if mention.split == "test"] == sorted(expected)


@pytest.mark.parametrize("setting", [APPENDIX["admission"], APPENDIX["equal"], GRID[-4]])
def test_a_machine_gives_scikit_learns_margins(setting):
    counts = np.random.default_rng(0).poisson(1, (60, 12)).astype(float)
    train, test, gold = csr_matrix(counts[:50]), csr_matrix(counts[50:]), counts[:50, 0] > counts[:50, 1]
    used = np.arange(50) % 5 > 0
    theirs = SVC(kernel=setting.kernel, C=setting.c, gamma=setting.gamma or "auto").fit(train[used], gold[used])
    ours = BinarySvm.fit(Kernels(train, train), gold, used, setting)
    assert ours.margins(Kernels(test, train)) == pytest.approx(theirs.decision_function(test), abs=0.01)


def test_published_folds_are_scikit_learns():
    gold = np.random.default_rng(0).random(97) < 0.3
    for flags in (gold, ~gold):
        for fold, (_, held) in enumerate(StratifiedKFold(10).split(flags, flags)):
            assert list(np.flatnonzero(stratified_folds(flags, 10) == fold)) == list(held)


def test_cross_validation_equals_refitting_without_the_held_out_notes():
    mentions, features = labels_2020(invented_corpus(), "standard"), BagOfWords("standard", 8)
    noise = np.random.default_rng(0).random(len(mentions)) < 0.5
    mentions = [replace(mention, labels={"after": bool(flag)}) for mention, flag in zip(mentions, noise, strict=True)]
    folds, predicted, setting = folds_by_note(mentions, 3), np.zeros(len(mentions), bool), APPENDIX["after"]
    assert len({(mention.note.id, fold) for mention, fold in zip(mentions, folds, strict=True)}) == 10
    for fold in range(3):
        model = Svm.fit([mentions[place] for place in np.flatnonzero(folds != fold)], features, {"after": setting})
        bags = [features.bag(mention.note, mention.timex) for mention in mentions]
        predicted[folds == fold] = model.margins(bags)["after"][folds == fold] > 0
    scores = CrossValidation(mentions, features, by_note=True).scores({"after": [setting]}, 3)
    assert scores["after", setting] == binary_scores(gold_flags(mentions, "after")[0], predicted)


@pytest.mark.parametrize("grid_search", [False, True])
def test_it_learns_one_anchor_and_relation(tmp_path, grid_search):
    params = SvmParams(folds=2, grid_search=grid_search)
    outcome = on_release(invented_corpus(), [], "standard", params, tmp_path)
    assert [note.id for note in outcome.predicted] == ["gus", "hal", "ivy", "jo"]
    chosen = [(timex.anchor, timex.relation, timex.value) for timex in relative_mentions(outcome.predicted[-1])]
    assert chosen[:3] == [("ADMISSION", "BEFORE", None), ("T4", "AFTER", None), ("DISCHARGE", "EQUAL", None)]
    admission = outcome.metrics["2020"]["admission"]
    assert admission["test"]["f1"] == admission["cv"]["f1"] == 1
    assert (admission["setting"]["c"] == APPENDIX["admission"].c) != grid_search


def test_only_published_has_test_words_in_its_vocabulary(tmp_path):
    for convention in ("standard", "published"):
        on_release(invented_corpus(), [], convention, PARAMS, tmp_path)
        assert ("mention:ivy" in Svm.load(tmp_path).vocabulary) == (convention == "published")


@pytest.mark.parametrize(("split", "places"), [("dev", slice(0, 2)), ("test", slice(0, 4))])
def test_a_notes_own_labels_do_not_reach_its_prediction(tmp_path, split, places):
    notes = [invented_note("ada", "train"), *invented_corpus()[6:]]

    def spoiled(note):
        wrong = {"anchor": "T6", "relation": "EQUAL", "value": "1999"}
        return replace(note, timexes=tuple(replace(t, **wrong) if t.relative else t for t in note.timexes))

    changed = [spoiled(note) if note.meta["split"] == split else note for note in notes]
    one, other = (on_release(version, [], "standard", PARAMS, tmp_path).predicted for version in (notes, changed))
    assert one[places] == other[places]


def test_roles_skip_unknown_labels_and_merge_writing_with_discharge(tmp_path):
    def as_mtsamples(note, kind):
        changes = {"T5": {"anchor": "OPERATION", "relation": None}, "T7": {"anchor": "WRITTEN"}}
        timexes = tuple(replace(timex, role=None, **changes.get(timex.id, {})) for timex in note.timexes)
        return replace(note, timexes=timexes, meta=note.meta | {"kind": kind, "annotator": "1"})

    summary, visit = (role_labels([as_mtsamples(NOTE, kind)]) for kind in ("discharge", "emergency"))
    assert [mention.timex.id for mention in summary] == ["T2", "T5", "T7"]
    assert "after" not in summary[1].labels
    assert summary[2].labels["discharge"] and visit[2].labels["written"] and not visit[2].labels["discharge"]
    outcome = on_roles([as_mtsamples(note, "discharge") for note in invented_corpus()], "standard", PARAMS, tmp_path)
    assert outcome.metrics["single_anchor"]["test"]["anchor"] == 1
    assert outcome.metrics["roles"]["after"]["test"]["total"] == 4
    assert outcome.predicted[0].meta["annotator"] == "1"


def test_scores_are_micro_averaged_and_undefined_ones_are_none():
    gold, predicted = np.array([[1, 1], [1, 0], [0, 0]], bool), np.array([[1, 0], [0, 0], [1, 0]], bool)
    scores = label_scores("ab", gold, predicted)
    assert (scores["micro"]["precision"], scores["micro"]["recall"], scores["micro"]["f1"]) == (1 / 2, 1 / 3, 0.4)
    assert scores["b"]["precision"] is None
    assert mean_over_folds([scores["a"], scores["b"]])["precision"] == 0.25
