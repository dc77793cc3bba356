"""A model that the release trained predicts what it did then.

The note comes with its spans and dates, so a fix to the grammar changes nothing. Only the resolver needs raw text.
"""

import json

import pytest

import clintime
from clintime.dates.resolver.ranker.forest import Forest
from clintime.dates.resolver.ranker.model import Resolver
from clintime.document.document import Document
from clintime.document.note import Note
from clintime.formats.records import from_record, to_record
from clintime.model_store.registry import load_timeline_model
from clintime.papers.dupuis.bert_pair.model import BertPair
from clintime.papers.dupuis.svm.model import Svm
from clintime.time.minutes import DAY
from clintime.timelines.baselines.tagger import Tagger
from clintime.timelines.training import predict_saved
from tests.released.support import FILES, assert_whole, stored

GIVEN = from_record(stored("given.jsonl")[0])
MODELS = FILES / "models"


def to_the_minute(event):
    """Another processor or library may round a network's output differently."""
    times = {name: event[name] for name in ("start", "duration", "end") if event[name]}
    return event | {
        name: {part: pytest.approx(value, rel=1e-4, abs=1) for part, value in bounded.items() if value is not None}
        for name, bounded in times.items()
    }


@pytest.mark.parametrize(
    "name", ["constant", "nearest-date", "dlstm", "tl2atl", "atlm-cnn-glove", "atlm-lstm-contextual"]
)
def test_timeline_models(name):
    predicted = predict_saved(load_timeline_model(MODELS / name, FILES / "encoder", "cpu"), GIVEN)
    assert_whole(to_record(predicted)["events"], list(map(to_the_minute, stored(f"expected/{name}.jsonl"))))


def test_joint():
    """Its scores are the release's, as the bounds of durations show. Decoding is newer, and may choose other modes."""
    predicted = to_record(predict_saved(load_timeline_model(MODELS / "joint", FILES / "encoder", "cpu"), GIVEN))[
        "events"
    ]
    expected = stored("expected/joint.jsonl")
    kept = [
        {name: event[name] for name in event.keys() - {"anchor", "start", "end"}}
        | {
            "duration": {
                bound: pytest.approx(event["duration"][bound], rel=1e-4, abs=1) for bound in ("lower", "upper")
            }
        }
        for event in expected
    ]
    assert_whole(predicted, kept)
    moved = [
        new
        for new, old in zip(predicted, expected, strict=True)
        if new["start"]["mode"] // DAY != old["start"]["mode"] // DAY
    ]
    assert len(moved) <= 1


def test_the_tagger():
    document = Document(Note(GIVEN.id, GIVEN.text))
    predicted = document.restored(Tagger.load(MODELS / "tagger").predict(document.note, document))
    assert_whole(to_record(predicted)["events"], stored("expected/tagger.jsonl"))


@pytest.mark.parametrize("model", [Svm, BertPair])
def test_the_anchoring_papers_models(model):
    predicted = model.load(MODELS / model.name).predict(GIVEN)
    assert_whole(to_record(predicted)["timexes"], stored(f"expected/{model.name}.jsonl"))


def test_the_resolvers_trees_and_calibration():
    resolver = Resolver.load(MODELS / "resolver")
    for ranking in stored("expected/resolver-scores.jsonl"):
        assert resolver.forest.score(ranking["candidates"], ranking["shared"]) == pytest.approx(ranking["scores"])
    described = json.loads((MODELS / "resolver/model.json").read_bytes())
    settings = ("slope", "intercept", "min_confidence")
    assert [getattr(resolver, name) for name in settings] == [described[name] for name in settings]


def test_the_resolvers_features_keep_their_meaning(monkeypatch):
    """Rules may add or rule out candidates, so only the score of the first, which is their own choice, is compared."""
    score, first_scores = Forest.score, []

    def recording(*arguments):
        scores = score(*arguments)
        first_scores.append(round(scores[0], 5))
        return scores

    monkeypatch.setattr(Forest, "score", recording)
    result = clintime.load(MODELS / "resolver", min_confidence=0).dates(GIVEN.text)
    assert len(first_scores) > 2
    assert {*first_scores} <= {round(ranking["scores"][0], 5) for ranking in stored("expected/resolver-scores.jsonl")}
    fields = ("span", "value", "anchor", "relation")
    expected = [{name: timex[name] for name in fields} for timex in stored("expected/resolver.jsonl")]
    assert_whole(result.to_record()["timexes"], expected)
