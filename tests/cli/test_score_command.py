import json
import runpy
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from clintime.corpora.i2b2 import TRAIN
from clintime.corpora.sample import read_sample
from clintime.corpora.splits import of_split
from clintime.document.note import Event, Note
from clintime.evaluation.measures.mentions import score_events, score_timexes
from clintime.evaluation.measures.timelines import COLUMNS
from clintime.evaluation.systems.sources import read_source
from clintime.evaluation.transfer import score_transfer
from clintime.formats.annotation_file import Sheet, format_sheet
from clintime.formats.atomic import write_text
from clintime.formats.i2b2_xml import format_i2b2
from clintime.formats.metrics import comparable, lookup
from clintime.formats.records import read_records, write_records
from clintime.formats.timeline_tsv import format_timeline_tsv, label_cells
from clintime.papers.sample_release import render
from clintime.time.bounded import Bounded
from clintime.time.conventions import CONVENTIONS
from clintime.time.timing import TimeLabel

SHARES = [*COLUMNS.values(), "start_day.right", "coverage.start", "coverage.duration"]


@pytest.fixture(scope="module")
def workspace(repository, tmp_path_factory):
    """The pipeline's own stages, on five training notes that stand for all three splits."""
    root = tmp_path_factory.mktemp("workspace")
    texts = sorted((repository / "data/sample/train").glob("*.note"))
    dated = [path for path in texts[:30] if "DATE:adm 20" in path.read_text(encoding="utf-8")]
    for path, split in zip(
        sorted(dated, key=lambda p: p.stat().st_size), "train dev dev test test".split(), strict=False
    ):
        write_text(root / "data/sample" / split / path.name, path.read_text(encoding="utf-8"))
    shutil.copy(repository / "params.yaml", root)
    render(read_sample(root / "data/sample"), [], root / "data/raw/sample")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        for stage, *arguments in [
            ("parse", "sample", "data/raw/sample"),
            ("convert", "sample", "data/raw/sample/timelines"),
            ("nearest_date", "sample"),
            ("score", "sample", "nearest-date"),
        ]:
            patch.setattr(sys, "argv", [stage, *arguments])
            runpy.run_path(str(repository / f"stages/{stage}.py"))
    return root


def dataset(workspace, convention="standard"):
    return workspace / f"data/datasets/sample/timelines/{convention}.jsonl"


def predictions(workspace, convention="standard"):
    return workspace / f"data/predictions/sample/nearest-date/{convention}.jsonl"


def figures(workspace, convention="standard", split="dev"):
    return json.loads((workspace / "metrics/sample/nearest-date.json").read_text())[convention][split]


@pytest.fixture
def score(cli):
    def call(gold, predicted, *options):
        for name, notes in (("gold.jsonl", gold), ("system.jsonl", predicted)):
            if isinstance(notes, list):
                write_records(Path(name), notes)
        paths = (
            "gold.jsonl" if isinstance(gold, list) else gold,
            "system.jsonl" if isinstance(predicted, list) else predicted,
        )
        outcome = cli("score", *paths, *options)
        assert outcome.status == 0, outcome.err
        return json.loads(outcome.out)

    return call


@pytest.fixture
def dev(workspace):
    return [of_split(read_records(path), "dev") for path in (dataset(workspace), predictions(workspace))]


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_the_pipelines_files_give_the_pipelines_figures(score, workspace, convention):
    predicted, raw = predictions(workspace, convention), workspace / "data/raw/sample"
    release = ("--notes", workspace / "data/parsed/sample/release.jsonl", "--conventions", convention)
    for split in ("dev", "test"):
        scores = score(dataset(workspace, convention), predicted, "--split", split)
        assert scores["timelines"] == figures(workspace, convention, split)
        assert (scores["bounds"]["gold"], scores["timelines"]["events"] > 30) == ("already coarse", True)
    for labels in (raw / "timelines", raw / "timelines/test_raw"):
        assert score(labels, predicted, *release, "--split", "test")["timelines"] == figures(
            workspace, convention, "test"
        )


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_raw_records_and_a_systems_tsv_files_give_them_too(score, workspace, convention):
    for note in read_records(predictions(workspace, convention)):
        labels = {event.id: event.label(note.zero) for event in note.events}
        write_text(Path("system", f"{note.id}.tsv"), format_timeline_tsv(labels))
    raw = workspace / "data/parsed/sample/notes.jsonl"
    scores, expected = (
        score(raw, "system", "--split", "dev", "--conventions", convention),
        figures(workspace, convention),
    )
    assert scores["bounds"]["gold"] == "coarsened once"
    assert [lookup(scores["timelines"], key) for key in SHARES] == [lookup(expected, key) for key in SHARES]


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_labels_match_themselves(score, workspace, convention):
    labels = workspace / "data/raw/sample/timelines"
    for path in (labels / "train", labels / "test_gt"):
        assert set(score(path, path, "--conventions", convention)["timelines"]["overlap"].values()) == {1}


def test_other_ids_origins_spans_and_line_ends_change_nothing(score, workspace, dev):
    def theirs(note):
        def moved(offset):
            return offset + note.text.count("\n", 0, offset)

        events = [
            replace(event.timed(event.timing.shifted(note.zero)), id=f"E{number}", span=(moved(start), moved(end) - 1))
            for number, event in enumerate(reversed(note.events))
            for start, end in [event.span]
        ]
        events.append(replace(events[0], id="spare", span=(10**6, 10**6 + 1)))
        return Note(note.id, note.text.replace("\n", "\r\n"), origin="1900-01-01T00:00", events=tuple(events))

    scores = score(dev[0], list(map(theirs, dev[1])))
    assert scores["timelines"] == figures(workspace)
    assert (scores["matching"]["events"]["extra"], scores["matching"]["events"]["missing"]) == (2, 0)


def test_an_undated_prediction_counts_from_the_admission(score, workspace, dev):
    undated = [
        Note(note.id, note.text, events=tuple(event.timed(event.timing.shifted(-720)) for event in note.events))
        for note in dev[1]
    ]
    assert score(dev[0], undated)["timelines"] == figures(workspace)


@pytest.mark.parametrize("way", ["dropped", "untimed"])
def test_leaving_out_the_hard_events_never_pays(score, workspace, dev, way):
    def easy_ones(note, gold):
        right = [t.start.lower <= e.start.mode <= t.start.upper for e, t in zip(note.events, gold.events, strict=True)]
        events = [event if is_right else event.timed(None) for event, is_right in zip(note.events, right, strict=True)]
        return replace(note, events=tuple(event for event in events if event.start or way == "untimed"))

    scores, honest = score(dev[0], list(map(easy_ones, dev[1], dev[0]))), figures(workspace)
    assert all(lookup(scores["timelines"], key) <= lookup(honest, key) for key in SHARES)
    assert scores["timelines"]["inclusion"]["start"] == honest["inclusion"]["start"] < 1
    assert scores["matched_only"]["timelines"]["inclusion"]["start"] == 1
    left_out = round(honest["events"] * (1 - honest["inclusion"]["start"]))
    assert scores["matching"]["events"]["missing" if way == "dropped" else "untimed"] == left_out


def test_missing_failed_and_damaged_notes_count_as_wrong(cli, dev):
    gold = [dev[0][0], *(replace(dev[0][0], id=name) for name in ("missing", "failed", "damaged"))]
    write_records(Path("gold.jsonl"), gold)
    write_records(Path("system.jsonl"), [gold[0], Note("failed", "", error="empty"), Note("other", "")])
    Path("system.jsonl").write_text(Path("system.jsonl").read_text() + '{"id": "damaged", "eve')
    outcome = cli("score", "gold.jsonl", "system.jsonl", "--format", "json")
    scores = json.loads(outcome.out)
    assert (outcome.status, scores["matching"]["notes"]) == (1, {"gold": 4, "matched": 1, "missing": 3, "extra": 1})
    assert {lookup(scores["timelines"], key) for key in SHARES if key != "tlinks"} == {0.25}
    assert (scores["dates"]["relative_days"]["right"], scores["events"]["spans"]["strict"]["recall"]) == (0.25, 0.25)
    assert "line 4: not JSON" in outcome.err
    assert "3 of 4 gold notes have no prediction" in outcome.err
    table = cli("score", "gold.jsonl", "system.jsonl", "--format", "table").out
    assert "overlap start 25.0% 100.0%" in " ".join(table.split())


def test_a_component_that_is_never_predicted_has_no_score(score, workspace, dev):
    records = [
        {"id": int(note.id), "events": [{"span": event.span, "duration": event.duration.mode} for event in note.events]}
        for note in dev[1]
    ]
    Path("bare.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    scores = score(dev[0], "bare.jsonl")["timelines"]
    assert {key: value for key in SHARES if (value := lookup(scores, key)) is not None} == {
        "inclusion.duration": figures(workspace)["inclusion"]["duration"]
    }


def test_dates_and_events_in_i2b2_xml(score, workspace):
    gold = of_split(read_records(workspace / "data/parsed/sample/release.jsonl"), "train", "dev")
    wrong = [replace(timex, value="1999-01-01") for timex in gold[0].timexes[2:]]
    system = [replace(gold[0], timexes=(*gold[0].timexes[:2], *wrong), events=gold[0].events[5:], links=()), *gold[1:]]
    for note in system:
        write_text(Path("system", f"{note.id}.xml"), format_i2b2(note))
    scores, pairs = score(workspace / "data/raw/sample" / TRAIN, "system"), list(zip(system, gold, strict=True))
    assert scores["events"] == comparable(score_events(pairs))
    assert 0 < scores["dates"]["relative_days"]["wrong"] < 1
    assert score(gold, system)["dates"] == comparable(score_timexes(pairs, "sample"))


def test_the_output_of_dates_is_scored_on_dates_alone_and_is_not_queried(cli, score, workspace):
    notes = workspace / "data/raw/sample" / TRAIN
    assert cli("dates", notes, "--model", "rules", "-o", "dates.jsonl").status == 0
    assert list(score(notes, "dates.jsonl"))[-2:] == ["matching", "dates"]
    outcome = cli("query", "dates.jsonl", "surgery", "started", "--at", "0")
    assert (outcome.status, "dates only" in outcome.err) == (2, True)


def test_an_annotated_folder_and_the_tools_xml_are_read_with_their_spans(score):
    label = TimeLabel(start=Bounded(0, -60, 60).shifted(10**7), end=Bounded(0, -60, 60).shifted(10**7 + 9000))
    note = Note("n", "a fever", origin="1919-01-01T00:00", events=(Event("E5", (2, 7), "fever"),))
    write_text(Path("own/annotations/A1_n.json"), format_sheet(Sheet(1, note, {"E5": label})))
    write_text(Path("own/annotations/A1_n.tsv"), format_timeline_tsv({"E5": label}))
    names = [f"{a}-{b}" for b in ("start", "duration", "end") for a in ("most-likely", "lowerbound", "upperbound")]
    times = " ".join(f'{name}="{cell}"' for name, cell in zip(names, label_cells(label), strict=True))
    write_text(Path("A2_n.xml"), format_i2b2(note).replace('<EVENT id="E5"', f'<EVENT id="E0" {times}'))
    scores = score("own", "A2_n.xml")
    assert (scores["matching"]["events"]["matched_by_span"], scores["timelines"]["overlap"]["end"]) == (1, 1)


def test_gold_with_starts_only(score):
    def note(hours, **fields):
        events = (
            Event(f"E{n}", (n, n + 1), "x", start=Bounded(-90, -99, 900).shifted(60 * h)) for n, h in enumerate(hours)
        )
        return Note("n", "text", events=tuple(events), meta={"split": "dev"}, **fields)

    gold, system = note([0, 24, 200, -900]), note([12, 40, 30, -800], origin="2020-01-01T00:00", admitted="2020-01-01")
    assert score([gold], [system])["starts"] == comparable(score_transfer(lambda _: system, [gold], [gold])["dev"])
    scores = score([gold], [replace(system, events=system.events[:2])])
    assert (scores["starts"]["right_starts"], scores["starts"]["concordance"]) == (0.5, round(1 / 6, 4))
    assert scores["matched_only"]["starts"]["concordance"] == 1


def test_the_authors_gold_is_known_under_any_name_and_raw_labels_are_not_taken_for_it(score, mirror):
    labels = mirror / "timeline-annotations/data/tsv"
    shutil.copytree(labels / "test_gt", "copy")
    assert [entry.bounds for entry in read_source(Path("copy")).entries] == ["coarse"] * 37
    shutil.copy(labels / "train/A1_256.tsv", "256.tsv")
    assert score("256.tsv", "256.tsv")["bounds"] == {"gold": "coarsened once", "predicted": "taken as given"}


@pytest.mark.parametrize(
    ("gold", "system", "options", "message"),
    [
        ('{"id": "a", "text": "x"}', '{"id": "b", "text": "y"}', (), "it has b, and gold has a"),
        ('{"id": "a"}', '{"id": "a"}\n{"id": "a"}', (), "note a is there twice"),
        ('{"id": "a"}\n{"id": ', '{"id": "a"}', (), "gold.jsonl, line 2"),
        ('{"id": "a"}', '{"id": "a", "origin": "noon"}', (), "origin: 'noon' is not a time"),
        ('{"id": "a"}', '{"id": "a", "events": [{"start": 5}]}', (), "needs a `span` or an `id`"),
        ('{"id": "a"}', '{"id": "a"}', (), "nothing to score"),
        ('{"id": "a"}', '{"id": "a"}', ("--split", "dev"), "states no splits"),
    ],
)
def test_what_cannot_be_scored_is_named(cli, gold, system, options, message):
    Path("gold.jsonl").write_text(gold)
    Path("system.jsonl").write_text(system)
    outcome = cli("score", "gold.jsonl", "system.jsonl", *options)
    assert (outcome.status, outcome.out, message in outcome.err) == (2, "", True), outcome.err


def test_a_dataset_is_not_scored_under_the_other_convention(cli, workspace):
    outcome = cli("score", dataset(workspace), predictions(workspace), "--conventions", "published")
    assert (outcome.status, "already coarsened as `standard`" in outcome.err) == (2, True)
