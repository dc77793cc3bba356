import json
import math

import numpy as np
import pytest

from clintime.formats.metrics import comparable, lookup, write_metrics


def test_numbers_are_rounded_and_those_that_json_lacks_become_null(tmp_path):
    metrics = {"a": {"third": 1 / 3, "nan": math.nan, "inf": math.inf}, "count": 3, "name": "x", "on": True}
    write_metrics(tmp_path / "m.json", metrics)
    written = json.loads((tmp_path / "m.json").read_text())
    assert written == metrics | {"a": {"third": 0.3333, "nan": None, "inf": None}}
    assert written["on"] is True


def test_numpy_numbers_are_written_as_plain_ones():
    metrics = comparable({"a": np.float32(0.1), "b": np.int64(2), "c": np.float32("nan")})
    assert json.dumps(metrics) == '{"a": 0.1, "b": 2, "c": null}'


def test_what_dvc_cannot_compare_is_refused():
    with pytest.raises(ValueError, match=r"'p0\.5' has a dot"):
        comparable({"a": {"p0.5": 1}})
    with pytest.raises(TypeError, match="not lists"):
        comparable({"a": [1]})


@pytest.mark.parametrize(("path", "value"), [("a.b", 0), ("a", {"b": 0}), ("a.c", None), ("a.b.c", None)])
def test_lookup(path, value):
    assert lookup({"a": {"b": 0}}, path) == value
