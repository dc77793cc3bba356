"""From annotating to agreement and a trained model, by the commands and stage scripts that a user runs."""

import json
import runpy
import subprocess
import sys
from collections import Counter
from itertools import product

import pytest

import clintime
from clintime.cli.agreement import Format, agreement
from clintime.corpora.annotated import read_annotated
from clintime.formats.records import read_records
from clintime.problems import InputError

NOTES = {
    "train/first note.txt": "Admitted 3/4/2020. Zorbitis began yesterday.",
    "train/undated.txt": "On admission, zorbitis had begun the day before.",
    "dev/second.txt": "Admitted 5/6/2021. Zorbitis began yesterday.",
    "test/third.txt": "Admitted 7/8/2022. Zorbitis began yesterday.",
}


def label(tool, number, duration, finish=True):
    state = tool.state(number)
    at = state["text"].lower().index("zorbitis")
    name = tool.edit("add", number, kind="event", span=[at, at + 8])["changed"]
    tool.edit(
        "event", number, id=name, start="-1d", duration=duration, anchor="ADMISSION", type="PROBLEM", allergy=True
    )
    for timex in state["timexes"] if finish else ():
        tool.edit("date", number, id=timex["id"], anchor=timex["anchor"], role=timex["role"], **timex["entry"])


def test_annotate_then_measure_agreement_and_train(serve, tmp_path, monkeypatch, capsys):
    subprocess.run([sys.executable, "-m", "clintime", "init", tmp_path, "--profile", "own"], check=True)
    own = tmp_path / "data/raw/own"
    for name, text in NOTES.items():
        (own / name).parent.mkdir(parents=True, exist_ok=True)
        (own / name).write_text(text)
    first, second = (serve(own, annotator, find_events=False) for annotator in (1, 2))
    numbers = {note["id"]: number for number, note in enumerate(first.get("/notes").json()["notes"])}
    for name, number in numbers.items():
        label(first, number, "17d", finish=name != "first note")
    label(second, numbers["third"], "19d")

    capsys.readouterr()
    agreement(own)
    out, err = capsys.readouterr()
    overlap = json.loads(out)["raw"]["overlap"]
    assert (overlap["start"], 0.5 < overlap["duration"] < 1, "warning" in err) == (pytest.approx(1), True, False)

    monkeypatch.chdir(tmp_path)
    for stage, *arguments in (["parse", own], ["convert", own], ["constant"], ["score", "constant"]):
        monkeypatch.setattr(sys, "argv", [stage, "own", *map(str, arguments)])
        runpy.run_module(f"stages.{stage}", run_name="__main__")

    dataset = {note.id: note for note in read_records(tmp_path / "data/datasets/own/timelines/standard.jsonl")}
    assert {name: (note.meta["split"], note.events[0].duration.mode // 1440) for name, note in dataset.items()} == {
        "first note": ("train", 17),
        "undated": ("train", 17),
        "second": ("dev", 17),
        "third": ("test", 18),
    }
    assert {(note.events[0].subject, note.events[0].allergy) for note in dataset.values()} == {("PATIENT", True)}
    assert [dataset[name].events[0].start.mode for name in ("second", "undated")] == [-720, -1440]
    assert [note.id for note in read_records(tmp_path / "data/parsed/own/notes.jsonl")] == [
        "second",
        "third",
        "undated",
    ]
    trained = clintime.load("data/models/own/constant").timeline("Admitted 1/2/2020. Fever.", events=[(19, 24)])
    assert trained.events[0].duration.mode == 17 * 1440
    assert json.loads((tmp_path / "metrics/own/constant.json").read_text())["standard"]["test"]


def test_a_corpus_has_no_suggestions_and_no_empty_split(serve, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text("Admitted 3/4/2020. Zorbitis began. She had a fever and a cough.")
    tool = serve(tmp_path, prefill=True)
    for number in range(3):
        with pytest.raises(InputError, match=f"{number} notes have a confirmed event"):
            read_annotated(tmp_path, Counter())
        fever = next(event for event in tool.state(number)["events"] if "fever" in event["text"])
        assert tool.edit("event", number, id=fever["id"], start="=", duration="1d")["progress"][1] > 2
    corpus = read_annotated(tmp_path, Counter())
    assert sorted(note.meta["split"] for note in corpus.notes) == ["dev", "test", "train"]
    assert ([len(note.events) for note in corpus.notes], corpus.finished) == ([1, 1, 1], [])


def test_annotators_who_mark_different_words_are_matched_in_agreement_and_in_the_corpus(serve, tmp_path, capsys):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text("Admitted 3/4/2020 with severe chest pain and a rash.")
    for annotator, spans, duration in [(1, [[23, 40], [47, 51]], "2d"), (2, [[30, 40]], "4d")]:
        tool = serve(tmp_path, annotator, find_events=False)
        for number, span in product(range(3), spans):
            name = tool.edit("add", number, kind="event", span=span)["changed"]
            tool.edit("event", number, id=name, start="=", duration=duration)
    (tmp_path / "annotations/A2_c.json").write_text("{")
    agreement(tmp_path)
    out, err = capsys.readouterr()
    events = json.loads(out)["events"]
    assert (events["same"], events["overlapping"], events["unmatched"]) == (0, 3, 3)
    assert ("A2_c.json" in err, "not scored: 3" in err) == (True, True)
    agreement(tmp_path, output_format=Format.TABLE)
    assert "a: annotator 1 has, and 2 has not: E47_51" in capsys.readouterr().out

    (tmp_path / "annotations/A2_c.json").unlink()
    events = read_annotated(tmp_path, Counter()).notes[0].events
    assert [(event.text, event.duration.mode // 1440) for event in events] == [("severe chest pain", 3), ("rash", 2)]
