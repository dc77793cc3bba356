from hypothesis import given
from hypothesis import strategies as st

from clintime.document.spans import match_spans
from clintime.evaluation.measures.spans import score_spans

spans = st.lists(
    st.builds(lambda start, size: (start, start + size), st.integers(0, 20), st.integers(1, 6)), max_size=8
)


def test_touching_is_not_overlapping():
    assert match_spans([(0, 5)], [(5, 9)], strict=False) == {}


def test_an_exact_match_wins_and_then_the_larger_overlap():
    assert match_spans([(0, 20), (2, 6)], [(2, 6)], strict=False) == {0: 1}
    assert match_spans([(0, 10)], [(0, 2), (3, 10)], strict=False) == {1: 0}


@given(spans, spans)
def test_matches_are_one_to_one_and_overlap_finds_no_fewer(predicted, gold):
    loose = match_spans(predicted, gold, strict=False)
    assert len(set(loose.values())) == len(loose)
    assert match_spans(predicted, gold, strict=True).items() <= loose.items()


def test_counts_are_summed_over_notes():
    assert score_spans([([(0, 4), (6, 9)], [(0, 4), (7, 9)]), ([(0, 1), (2, 3)], [])]) == {
        "gold": 2,
        "predicted": 4,
        "strict": {"precision": 1 / 4, "recall": 1 / 2, "f1": 1 / 3},
        "overlap": {"precision": 1 / 2, "recall": 1, "f1": 2 / 3},
    }


def test_a_share_of_nothing_is_none():
    assert score_spans([([], [(0, 1)])])["strict"] == {"precision": None, "recall": 0, "f1": 0}
