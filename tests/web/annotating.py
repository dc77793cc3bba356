"""What an annotator does in the browser, and what the files then hold."""

import json

from playwright.sync_api import expect

TO_DURATION = ["Tab"] * 3


def press(page, *keys):
    """What starts with a capital is a key's name, and the rest is typed. Nothing waits for the server."""
    for key in keys:
        (page.keyboard.press if key[0].isupper() else page.keyboard.type)(key)


def idle(page):
    expect(page.locator("#app")).to_have_attribute("aria-busy", "false")


def editing(page, text):
    expect(page.locator(".editor h2")).to_contain_text(text)
    idle(page)


def open_mention(page, text):
    idle(page)
    page.locator(".note-text mark", has_text=text).first.click()
    editing(page, text)


def confirm(page, text, **fields):
    """Open a mention, fill in fields by their names (`start` for `start.0`), and save it."""
    open_mention(page, text)
    for name, value in fields.items():
        page.locator(f'.editor [name="{name}.0"]').fill(value)
    press(page, "Enter")
    idle(page)
    expect(page.locator(".saving")).to_contain_text("Saved")


def rows(folder, name="A1_stay.tsv"):
    """The most likely start, duration and end, by event id."""
    lines = (folder / "annotations" / name).read_text().splitlines()
    return {line.split("\t")[0]: line.split("\t")[1:10:3] for line in lines}


def write_note(folder, text, events, name="stay", **fields):
    """A note that brings its events, given by their words. Their ids are E0, E1 and so on."""
    spans = [{"span": [text.index(words), text.index(words) + len(words)]} for words in events]
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.jsonl").write_text(json.dumps({"id": name, "text": text, "events": spans, **fields}))
    return folder
