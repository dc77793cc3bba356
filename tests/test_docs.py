import doctest
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from typer.main import get_command
from typer.testing import CliRunner

import clintime
from clintime.cli.main import app
from clintime.problems import InputError
from tools import results

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", "CHANGELOG.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
# The other pages' commands train, serve or need a corpus. tests/team runs those of teams.md.
QUICK_PAGES = ["README.md"] + [
    f"docs/{name}.md" for name in ("first-timeline", "notes", "scale", "patients", "queries", "exports", "scoring")
]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)


def clintime_commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("clintime "))
    return [shlex.split(line, comments=True)[1:] for line in lines]


def run(command):
    result = CliRunner().invoke(app, command, catch_exceptions=False)
    assert result.exit_code == 0, (command, result.output)
    return result.stdout


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "notes").mkdir()
    for copy in ("note.txt", "notes/1.txt", "notes/2.txt"):
        shutil.copy(ROOT / "examples/note.txt", tmp_path / copy)
    pd.DataFrame({"note_id": [1, 2], "text": read("examples/note.txt")}).to_csv(tmp_path / "notes.csv", index=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", QUICK_PAGES)
def test_the_commands_of_a_page_run_in_its_order(folder, page):
    commands = clintime_commands(page)
    assert commands
    for command in commands:
        run(command)
        assert "-o" not in command or (folder / command[command.index("-o") + 1]).exists()


@pytest.mark.parametrize("page", [page for page in PAGES if page not in QUICK_PAGES and clintime_commands(page)])
def test_the_slower_commands_have_the_options_shown(page):
    for words in clintime_commands(page):
        command = get_command(app).commands[words[0]]
        command = getattr(command, "commands", {}).get("".join(words[1:2]), command)
        known = {name for param in command.params for name in (*param.opts, *param.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known, words


@pytest.mark.parametrize("session", [block for page in PAGES for block in blocks(page, "console")], ids=len)
def test_a_command_prints_what_the_manual_shows(folder, session):
    command, *shown = session.splitlines()
    printed = [line.split() for line in run(shlex.split(command.removeprefix("$ clintime "))).splitlines()]
    assert [line for line in shown if line.split() not in printed] == []


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")])
def test_the_python_examples_run(page):
    failed, attempted = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


def test_the_least_record_of_another_system_can_be_scored(folder):
    (folder / "theirs.jsonl").write_text(blocks("docs/scoring.md", "json")[0])
    report = json.loads(run(["score", "theirs.jsonl", "theirs.jsonl", "--format", "json"]))
    assert report["matching"]["events"]["matched_by_span"] == 1


def test_the_example_file_of_cues_does_what_the_manual_says(folder):
    (folder / "cues.toml").write_text(blocks("docs/timelines.md", "toml")[0])
    pipelines = (clintime.load("nearest-date", cues=cues) for cues in (None, "cues.toml"))
    subjects = [pipeline.timeline("Her nan had gout.", events=[(12, 16)]).events[0].subject for pipeline in pipelines]
    assert subjects == ["PATIENT", "OTHER"]


def anchors(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    titles = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def leads_somewhere(target, anchor):
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_and_pointer_to_the_manual_resolves():
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.run(listing, cwd=ROOT, check=True, capture_output=True, text=True).stdout.split("\0")
    broken = []
    # The corpora point to no page, and what a release stored is never edited.
    for name in (name for name in names if (ROOT / name).is_file() and not re.match(r"data/|tests/released/f", name)):
        text = (ROOT / name).read_text(encoding="utf-8", errors="replace")
        pointers = [(ROOT, *found) for found in re.findall(r"(?<![\w/])(docs/[\w/-]+\.\w+)#?([\w-]*)", text)]
        if name.endswith(".md"):
            links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text))
            pointers += [((ROOT / name).parent, path or Path(name).name, anchor) for path, anchor in links]
        broken += [f"{name}: {path}#{at}" for base, path, at in pointers if not leads_somewhere(base / path, at)]
    assert not broken, "\n".join(broken)


def test_the_readme_links_to_every_page():
    assert [page for page in PAGES[1:] if f"]({page})" not in read("README.md")] == []


def test_the_map_names_paths_that_exist():
    paths = re.findall(r"`([\w./]*/[\w./]*)`", read("docs/development.md"))
    assert len(paths) > 20
    assert [path for path in paths if not any((base / path).exists() for base in (ROOT, ROOT / "src/clintime"))] == []


@pytest.mark.parametrize("page", results.PAGES)
def test_the_results_are_those_of_the_metrics(page):
    assert "<!-- results: " in read(page)
    assert results.with_tables(read(page), ROOT / "metrics/open") == read(page), "run `python -m tools.results`"


def test_a_table_of_results_follows_its_metrics_and_leaves_the_prose(tmp_path):
    page = "Before.\n<!-- results: relative-dates -->\n| stale |\n<!-- /results -->\nAfter.\n"
    with pytest.raises(InputError, match=r"anchoring\.json"):
        results.with_tables(page, tmp_path)
    share = {"value": 0.5, "lower": 0.25, "upper": 0.75}
    scores = {"anchor_same_day": share | {"value": 0.6}, "date": share}
    (tmp_path / "sample").mkdir()
    systems = dict.fromkeys(("resolver", "rules", "always-admission"), scores)
    (tmp_path / "sample/anchoring.json").write_text(json.dumps({"standard": systems}))
    written = results.with_tables(page, tmp_path)
    assert "| `rules` | 60.0 (25.0–75.0) | 50.0 (25.0–75.0) |\n" in written
    assert (written.startswith("Before.\n"), written.endswith("After.\n"), "stale" in written) == (True, True, False)
    assert results.with_tables(written, tmp_path) == written
