import json
import os
import shutil
import threading
from dataclasses import replace

import pytest
import requests

import clintime
from clintime.cli.annotate import open_store
from clintime.document.note import ADMISSION, Event
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, NOON
from clintime.web.annotation.guard import Launch
from clintime.web.annotation.server import listen, make_app, make_server
from clintime.web.page import write_page

LAUNCH = Launch("secret-of-the-test")
TOKEN = LAUNCH.token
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
def show(page, tmp_path):
    """Opens the timeline page of some notes."""

    def open_page(*notes):
        with (tmp_path / "page.html").open("w", encoding="utf-8") as stream:
            write_page(iter(notes), stream)
        page.goto("about:blank")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    return open_page


@pytest.fixture(scope="session")
def placed():
    """Makes a record with no trained model: the rules find its dates, and the test places its events.

    An event is (words, type, day, options). The options are its fields, `by` for the words of its anchor, `early` and
    `late` for days that widen its bounds, and `until` for the day of its end. "Drain#2" is the second "drain".
    """
    rules = clintime.load("rules")

    def make(text, *events):
        note = rules.dates(text, id="stay")
        made = {event.span: event for event in note.events}
        ids = {timex.text: timex.id for timex in note.timexes}

        def bounds(day, early=0, late=0):
            midnight = day * DAY - note.zero % DAY
            return Bounded(midnight + NOON, midnight - early * DAY, midnight + (late + 1) * DAY - 1)

        for number, (words, kind, day, *options) in enumerate(events):
            fields, (words, _, nth) = dict(*options), words.partition("#")
            at = len(words.join(text.split(words)[: int(nth or 1)]))
            span, anchor = (at, at + len(words)), fields.pop("by", ADMISSION)
            start, until = bounds(day, fields.pop("early", 0), fields.pop("late", 0)), fields.pop("until", day)
            fields |= {"start": start, "end": bounds(until, 1, 9)}
            fields["duration"] = Bounded((until - day) * DAY, 0, 9999 * DAY)
            name = made[span].id if span in made else f"E{100 + number}"
            made[span] = Event(name, span, words, kind, anchor=ids.get(anchor, anchor), **fields)
        return replace(note, events=tuple(made.values()))

    return make


@pytest.fixture(scope="session")
def summary(placed):
    return placed(
        "Admission date: 12/29/2019\nDischarge date: 1/4/2020\n\n"
        "History: She has diabetes, and denied chest pain. Her mother had gout.\n\n"
        "Hospital course: CABG was done on 12/30. A drain was left. On POD#2 she developed fever. A film showed "
        "possible pneumonia. She needed oxygen. The drain was removed on 1/2.\n\n"
        "Plan: Take aspirin. Return to clinic in two weeks. Call if there is bleeding.",
        ("diabetes", "PROBLEM", -2000, {"early": 3000, "late": 1900, "until": 900}),
        ("denied", "EVIDENTIAL", 0),
        ("chest pain", "PROBLEM", 0, {"polarity": "NEG"}),
        ("gout", "PROBLEM", -5000, {"subject": "OTHER", "early": 999}),
        ("CABG", "TREATMENT", 1, {"by": "12/30"}),
        ("A drain", "TREATMENT", 1, {"by": "12/30", "until": 3}),
        ("fever", "PROBLEM", 3, {"by": "POD#2"}),
        ("A film", "TEST", 3, {"by": "POD#2"}),
        ("showed", "EVIDENTIAL", 3, {"by": "POD#2"}),
        ("pneumonia", "PROBLEM", 3, {"modality": "POSSIBLE"}),
        ("oxygen", "TREATMENT", 2, {"early": 2, "late": 4}),
        ("The drain", "TREATMENT", 1, {"until": 3}),
        ("aspirin", "TREATMENT", 1, {"late": 8, "until": 300}),
        ("clinic", "CLINICAL_DEPT", 20, {"by": "two weeks", "modality": "PROPOSED"}),
        ("bleeding", "PROBLEM", 9, {"modality": "HYPOTHETICAL", "late": 20}),
    )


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
        listener, server = listen(0), make_server(make_app(store, LAUNCH))
        running.append((server, thread := threading.Thread(target=server.run, args=[[listener]], daemon=True)))
        thread.start()
        return Tool(listener.getsockname()[1])

    yield start
    for server, thread in running:
        server.should_exit = server.force_exit = True
        thread.join()
