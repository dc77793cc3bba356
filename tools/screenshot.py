"""Remake docs/images/page.png: a training note of `sample`, from its raw text, as the shipped model places it."""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import clintime
from clintime.formats.atomic import replacing, writing
from clintime.formats.markup.reader import read_markup
from clintime.web.page import write_page

NOTE = Path("data/sample/train/1218.note")
IMAGE = Path("docs/images/page.png")


def main(model: str | None = None) -> None:
    result = clintime.load(model).timeline(read_markup(NOTE).text, id=f"sample {NOTE.stem} (fictional)")
    counted = {timex.id for timex in result.timexes if timex.offset and timex.relation == "AFTER"}
    problems = [event for event in result.events if event.type == "PROBLEM" and event.is_fact]
    shown = next((event for event in problems if event.anchor in counted), problems[0])
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        with writing(path := Path(folder, "page.html")) as stream:
            write_page([result], stream)
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 1320, "height": 900})
        page.goto(path.as_uri())
        page.locator(f'mark[data-id="{shown.id}"]').first.click()
        with replacing(IMAGE) as scratch:
            page.screenshot(path=scratch)


if __name__ == "__main__":
    main(*sys.argv[1:])
