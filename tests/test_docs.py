import doctest
import re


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
