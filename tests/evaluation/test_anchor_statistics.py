from dataclasses import replace

from clintime.evaluation.anchors.single_choice import single_anchor_scores
from clintime.evaluation.anchors.statistics import anchor_agreement, anchor_distribution
from tests.neural.tiny import invented_note

NOTE = invented_note(split="test")


def relinked(**anchors):
    return replace(NOTE, timexes=tuple(replace(t, anchor=anchors.get(t.id, t.anchor)) for t in NOTE.timexes))


def test_anchor_classes_overlap_and_relations_do_not():
    tables = anchor_distribution([NOTE], "standard")
    ones = dict.fromkeys(("admission", "discharge", "previous", "previous_absolute", "none"), 1)
    assert tables["anchors"]["count"] == ones | {"other": 0, "sum": 5}
    assert tables["anchors"]["share"]["sum"] == 5 / 4
    assert tables["relations"]["share"] == dict.fromkeys(("before", "equal", "after", "none"), 0.25) | {"sum": 1}


def test_no_mentions_give_no_shares():
    assert anchor_distribution([], "standard")["anchors"]["share"]["admission"] is None


def test_relaxed_agreement_accepts_an_anchor_of_equal_value():
    versions = [NOTE, relinked(T5="T6", T7="ADMISSION", T8="ADMISSION")]
    agreement = anchor_agreement(replace(note, meta={"batch": "B1"}) for note in versions)
    assert agreement == {"B1": {"mentions": 3, "strict": 1 / 3, "relaxed": 2 / 3}}


def test_a_single_anchor_must_be_the_linked_mention_under_either_of_its_names():
    scores = single_anchor_scores([relinked(T2="T0", T5="T6", T8="T0")], [NOTE])
    assert scores["test"] == {
        "mentions": 3,
        "anchor": 2 / 3,
        "relation": 1,
        "always_admission": 1 / 3,
        "always_commonest_relation": 1 / 3,
    }
    assert scores["dev"]["anchor"] is None
