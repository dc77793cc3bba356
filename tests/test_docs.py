import doctest
import re
import shlex
import shutil

import pytest
from typer.testing import CliRunner

from clintime.cli.main import app


def clintime_commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    lines = (shlex.split(line, comments=True) for block in blocks for line in block.splitlines())
    return [words[1:] for words in lines if words[:1] == ["clintime"]]


@pytest.fixture
def folder(repository, tmp_path, monkeypatch):
    shutil.copytree(repository / "examples", tmp_path / "examples")
    (tmp_path / "notes").mkdir()
    for copy in ("note.txt", "notes/1.txt", "notes/2.txt"):
        shutil.copy(repository / "examples/note.txt", tmp_path / copy)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", ["README.md", "docs/page.md", "docs/queries.md", "docs/exports.md"])
def test_the_commands_of_a_page_run_in_its_order(repository, folder, page):
    commands = clintime_commands(repository / page)
    assert len(commands) >= 3
    for command in commands:
        result = CliRunner().invoke(app, command, catch_exceptions=False)
        assert result.exit_code == 0, (command, result.output)
        assert "-o" not in command or (folder / command[command.index("-o") + 1]).exists()


def test_the_readme_shows_what_dates_prints(repository, folder):
    shown = re.search(r"```text\n(.*?)```", (repository / "README.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    printed = CliRunner().invoke(app, ["dates", "examples/note.txt", "--format", "table"]).stdout
    for line in shown.splitlines():
        assert " ".join(line.split()) in " ".join(printed.split())


def test_the_python_examples_run(repository):
    failed, attempted = doctest.testfile(str(repository / "docs/python.md"), module_relative=False)
    assert (failed, attempted > 5) == (0, True)


def test_links_between_pages_lead_somewhere(repository):
    broken = []
    for page in (repository / "README.md", *repository.glob("docs/*.md")):
        for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            titles = (
                re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                if heading and target.is_file()
                else []
            )
            slugs = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
            if not target.exists() or (heading and heading not in slugs):
                broken.append(f"{page.name}: {path}#{heading}")
    assert broken == []
