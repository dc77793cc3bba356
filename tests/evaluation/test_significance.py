import pytest

from clintime.evaluation.measures.significance import compare_models, paired_test


def test_the_p_value_is_students_for_paired_notes():
    # Gaps of 1, 2 and 3 give t = 2√3 with two degrees of freedom, where p = 1 - t / √(t² + 2).
    test = paired_test({"a": 2, "b": 12, "c": 23, "d": None}, {"c": 20, "b": 10, "a": 1, "d": 5})
    assert test == pytest.approx({"difference": 2, "p": 1 - (12 / 14) ** 0.5})


def test_without_variance_there_is_no_p_and_without_shared_scores_no_test():
    assert paired_test({"a": 1, "b": 2}, {"a": 1, "b": 2}) == {"difference": 0, "p": None}
    assert paired_test({"a": 1}, {"a": None}) is None


def test_each_model_meets_those_before_it_in_the_columns_that_both_have():
    def model(order, tlinks):
        return {"order.start": {"a": order}, "tlinks": {"a": tlinks}}

    tests = compare_models({"first": model(0.25, 0.5), "second": model(None, None), "third": model(0.75, None)})
    assert tests == {"third": {"first": {"order": {"start": {"difference": 0.5, "p": None}}}}}
