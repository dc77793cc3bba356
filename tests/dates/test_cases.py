"""Small notes that once came out wrong, one to a line of `cases.jsonl`."""

import json
from pathlib import Path

import pytest

CASES = [json.loads(line) for line in (Path(__file__).parent / "cases.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["fault"])
def test_the_mention_has_its_value(pipeline, case):
    given = {name: case[name] for name in ("admitted", "discharged", "written") if name in case}
    result = pipeline.dates(case["text"], **given)
    start = case["text"].index(case["mention"])
    end = start + len(case["mention"])
    values = {timex.value for timex in result.timexes if timex.span[0] < end and start < timex.span[1]}
    wanted = case["want"]["value"]
    assert wanted in values if wanted else values <= {None}
