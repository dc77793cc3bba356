import json
import os
import shutil
import threading

import pytest
import requests

from clintime.cli.annotate import open_store
from clintime.web.annotation.server import listen, make_app, make_server

TOKEN = "token-of-the-test"
STAY = (
    "Admitted 12/29/2019. Discharged 1/4/2020. CABG was done on 12/30. On POD#2 she developed fever, "
    "and cefazolin was started the next day. She has had diabetes for years. Follow up in two weeks."
)


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright keeps an event loop running, which other libraries' tests cannot share."""
    path = next(filter(None, map(shutil.which, ("/usr/bin/chromium", "chromium", "chromium-browser", "chrome"))), None)
    path = path or shutil.which("google-chrome")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the page's tests need Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    """A script error, or anything that the page's policy blocks, fails the test."""
    context, faults = browser.new_context(viewport={"width": 1360, "height": 800}), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture
def check_accessibility(page):
    """Call it to run axe-core on the page as it stands. Any violation fails the test."""
    from axe_playwright_python.sync_playwright import Axe

    def check():
        violations = Axe().run(page).response["violations"]
        assert [
            (rule["id"], node["html"], node["failureSummary"]) for rule in violations for node in rule["nodes"]
        ] == []

    return check


@pytest.fixture
def folder(tmp_path):
    """One note that brings its events: E0 CABG, E1 fever, E2 cefazolin, E3 diabetes."""
    spans = [[STAY.index(word), STAY.index(word) + len(word)] for word in ("CABG", "fever", "cefazolin", "diabetes")]
    (tmp_path / "notes").mkdir()
    row = {"id": "stay", "text": STAY, "events": [{"span": span} for span in spans]}
    (tmp_path / "notes" / "notes.jsonl").write_text(json.dumps(row))
    return tmp_path / "notes"


class Tool:
    """A running server, and a client that does what its page does."""

    def __init__(self, port):
        self.root, self.address = f"http://127.0.0.1:{port}", f"http://127.0.0.1:{port}/?token={TOKEN}"
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers.update({"X-Token": TOKEN, "Connection": "close"})

    def get(self, path, **options):
        return self.session.get(self.root + path, timeout=60, **options)

    def state(self, note=0):
        return self.get(f"/notes/{note}").json()

    def post(self, route, edit=None, note=0, revision=None, **options):
        body = {"revision": revision or self.state(note)["revision"], "edit": edit}
        return self.session.post(f"{self.root}/notes/{note}/{route}", json=body, timeout=60, **options)

    def edit(self, do, note=0, **fields):
        for name in ("start", "duration", "end"):
            if isinstance(fields.get(name), str):
                fields[name] = [fields[name], "", ""]
        response = self.post("edit", {"do": do, **fields}, note)
        assert response.ok, response.text
        return response.json()

    def mention(self, text, note=0):
        state = self.state(note)
        return next(found for found in state["events"] + state["timexes"] if found["text"] == text)


@pytest.fixture
def serve():
    running = []

    def start(folder, annotator=1, prefill=False, find_events=True):
        store = open_store(folder, annotator, "nearest-date", None, prefill, find_events)
        listener, server = listen(0), make_server(make_app(store, TOKEN))
        running.append((server, thread := threading.Thread(target=server.run, args=[[listener]], daemon=True)))
        thread.start()
        return Tool(listener.getsockname()[1])

    yield start
    for server, thread in running:
        server.should_exit = server.force_exit = True
        thread.join()
