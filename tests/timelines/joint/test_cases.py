"""Small notes that once came out wrong, each standing for a kind of fault. None is trained on."""

import json
from datetime import date, timedelta
from pathlib import Path

import pytest

import clintime
from clintime.time.minutes import DAY

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def pipeline():
    return clintime.load()


def what_it_says(event):
    verdicts = {
        "present": event.is_fact,
        "absent": event.polarity == "NEG",
        "uncertain": event.modality != "FACTUAL",
        "other-person": event.subject != "PATIENT",
        "allergy": event.allergy,
    }
    return {name for name, holds in verdicts.items() if holds}


@pytest.mark.parametrize("case", CASES, ids=[f"{case['fault']}: {case['mention']}" for case in CASES])
def test_case(pipeline, case):
    result = pipeline.timeline(case["text"], **{name: case.get(name) for name in ("admitted", "discharged", "written")})
    want, start = case["want"], case["text"].index(case["mention"])
    events = [
        event
        for event in result.events
        if event.span[0] < start + len(case["mention"]) and start < event.span[1]
        if event.type != want.get("unless_type")
    ]
    assert events or "nothing" in want.get("says", ())

    def day(minutes):
        return str(date.fromisoformat(result.origin[:10]) + timedelta(minutes // DAY))

    for event in events:
        if "says" in want:
            assert what_it_says(event) & set(want["says"])
        for name in want.keys() & {"start", "end"}:
            assert want[name][0] <= day(getattr(event, name).mode) <= want[name][1]
        if "bounds" in want:
            assert want["bounds"][0] <= day(event.start.lower) <= day(event.start.mode) <= want["bounds"][1]
        for asked, is_going_on in want.get("ongoing", {}).items():
            assert (day(event.start.mode) <= asked <= day(event.end.mode)) == is_going_on
