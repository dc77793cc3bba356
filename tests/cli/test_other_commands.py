import json
from pathlib import Path

import pytest

ROW = "E{0}\t2020-01-0{0} 12:00\t2020-01-0{0} 10:00\t2020-01-0{0} 14:00\t0Y0M0D1H0m\t0Y0M0D0H30m\t0Y0M0D2H0m\t\t\t\t\n"


def test_agreement_prints_fractions_in_the_documented_shape(cli):
    for annotator in (1, 2):
        Path(f"A{annotator}_7.tsv").write_text(ROW.format(1) + ROW.format(2))
    scores = json.loads(cli("agreement", ".", "--format", "json").out)
    assert list(scores) == ["raw", "coarse"]
    assert scores["raw"]["overlap"] == pytest.approx({"start": 1, "end": 1, "duration": 1})
    assert scores["coarse"]["order"] == {"start": 1, "end": 1}
    assert "100.0" in cli("agreement", ".", "--format", "table").out


def test_agreement_needs_two_annotators(cli):
    Path("A1_7.tsv").write_text(ROW.format(1))
    outcome = cli("agreement", ".")
    assert (outcome.status, "no event was labelled by two" in outcome.err) == (2, True)


def test_agreement_on_the_real_labels(cli, mirror):
    out = cli("agreement", mirror / "timeline-annotations/data/tsv/test_raw", "--conventions", "published").out
    assert json.loads(out)["coarse"]["overlap"] == pytest.approx(
        {"start": 0.60, "end": 0.54, "duration": 0.59}, abs=0.01
    )


def test_lint_names_the_line_and_shows_what_labels_come_to(cli):
    header = "format: 1\nkind: clinic\nspecialty: a\nvoice: b\nwriter: c\n---\n"
    Path("good.note").write_text(header + "{Martin Luther King Day 2025|DATE:doc 2025-01-20}, {tomorrow|DATE doc+1d}")
    Path("bad.note").write_text(header + "{1/20/25|DATE:doc 2025-01-20}\n{Friday|DATE 2025-01-21 from doc}")
    outcome = cli("lint", ".", "--show")
    assert (outcome.status, "2025-01-21" in outcome.out) == (1, True)
    assert "bad.note, line 8: 'Friday': wrong weekday" in outcome.err
    assert "2 notes, 1 with faults" in outcome.err


def test_init_keeps_out_of_a_folder_in_use_and_repro_needs_a_workspace(cli):
    Path("mine.txt").write_text("keep")
    assert (cli("init", ".").status, [path.name for path in Path().iterdir()]) == (2, ["mine.txt"])
    assert "clintime init" in cli("repro").err
