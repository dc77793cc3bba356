import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clintime

TEXT = "Mother had no fever.\r\nTook aspirin on 3/14/2020."
FEVER = {"type": "test", "Polarity": "pos", "modality": "Hedged", "subject": "patient", "allergy": "yes"}
OWN = {"cui": "C0015967", "Score": 0.5}
RUN = ("timeline", "--model", "nearest-date")


def placed(*events):
    return clintime.load("nearest-date").timeline(TEXT, events=events).to_record()["events"]


def fields(event, names):
    return tuple(event[name] for name in names.split())


@pytest.mark.parametrize("model", ["nearest-date", "joint"])
def test_what_was_given_comes_before_the_model(model):
    entry = {"start": 14, "end": 19, "text": "fever", "duration": "3 days", **FEVER, **OWN}
    event, bare = clintime.load(model).timeline(TEXT, events=[entry, np.array([27, 34])]).to_record()["events"]
    assert fields(event, "span type polarity modality subject allergy") == (
        *([14, 19], "TEST", "POS", "POSSIBLE", "PATIENT", True),
    )
    assert (*fields(event, "cui Score given_duration"), "mode" in event["duration"]) == (*OWN.values(), "3 days", True)
    assert (bare["type"], "cui" in bare) == ("TREATMENT", False)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"span": [13, 18], "text": "fever"}, "a `text` that is not what the note has at"),
        ({"span": [14, 19], "type": "fever"}, "a `type` that is none of PROBLEM, TEST"),
        ({"span": [14, 19], "allergy": "fever"}, "`allergy` that is none of true, false"),
        ({"start": 14}, "two whole numbers"),
        ({"span": [True, 19.5]}, "two whole numbers"),
    ],
)
def test_a_faulty_event_is_named_and_not_quoted(entry, cause):
    with pytest.raises(clintime.InputError, match=rf"events\[1\] .*{cause}") as caught:
        placed((0, 6), entry)
    assert "fever" not in str(caught.value)


def test_the_events_of_a_result_can_be_brought_again():
    events = placed({"span": [14, 19], **FEVER, **OWN})
    assert placed(*events) == events


def test_own_fields_survive_parquet_and_export(cli):
    events = [{"span": [14, 19], **OWN}, {"span": [27, 34]}]
    pd.DataFrame([{"text": TEXT, "events": events}]).to_parquet("in.parquet")
    direct = cli(*RUN, "in.parquet").records
    assert (fields(direct[0]["events"][0], "cui Score"), "cui" in direct[0]["events"][1]) == ((*OWN.values(),), False)
    cli(*RUN, "in.parquet", "-o", "out.parquet")
    cli("export", "out.parquet", "-o", "out.jsonl")
    assert [json.loads(Path("out.jsonl").read_text())] == direct


def test_the_attributes_of_i2b2_xml_are_kept(cli):
    tag = '<EVENT id="E4" start="0" end="5" text="Fever" modality="ACTUAL" polarity="NEG" type="" cui="C1" />'
    Path("a.xml").write_text(f"<a><TEXT><![CDATA[Fever today.]]></TEXT><TAGS>{tag}</TAGS></a>")
    (event,) = cli(*RUN, "a.xml").records[0]["events"]
    assert fields(event, "id type polarity modality cui") == ("E4", "PROBLEM", "NEG", "FACTUAL", "C1")


ANN = (
    "T2\tDrug 27 34\taspirin\nT1\tProblem 11 13;14 19\tno fever\nT3\tDate 38 47\t3/14/2020\nE1\tDrug:T2 When:T3\n"
    "A1\tNegation T1\nA2\tSubject T1 Other\nA3\tRoute E1 oral\nR1\tTreats Arg1:T2 Arg2:T1\t\n"
    "N1\tReference T2 RxNorm:1191\taspirin\n#1\tAnnotatorNotes T1\tchecked\n"
)


@pytest.mark.parametrize("paths", [["."], ["a.txt"], ["a.ann"], ["a.ann", "a.txt"]])
def test_brat_labels_beside_a_text_are_its_events(cli, paths):
    Path("a.txt").write_bytes(TEXT.encode())
    Path("a.ann").write_text(ANN)
    outcome = cli(*RUN, *paths)
    ((fever, aspirin),) = (record["events"] for record in outcome.records)
    assert fields(fever, "id span type polarity subject AnnotatorNotes") == (
        *("T1", [11, 19], "PROBLEM", "NEG", "OTHER", "checked"),
    )
    assert fields(aspirin, "given_type Route Reference") == ("Drug", "oral", "RxNorm:1191")
    assert "passed over" not in outcome.err


@pytest.mark.parametrize(("line", "cause"), [("T1\tDrug 26 33\taspirin", "the text of T1"), ("aspirin", "not a line")])
def test_a_faulty_brat_line_is_named(cli, line, cause):
    Path("a.txt").write_bytes(TEXT.encode())
    Path("a.ann").write_text(f"\n{line}\n")
    outcome = cli(*RUN, "a.txt")
    assert (f"a.ann, line 2: {cause}" in outcome.err, "aspirin" in outcome.err) == (True, False)
