from dataclasses import replace

import pytest
from playwright.sync_api import expect

import clintime
from clintime.document.note import Event, Note
from clintime.formats.markup.reader import read_markup
from clintime.time.bounded import Bounded
from clintime.time.two_piece import TwoPieceNormal
from clintime.web.page import write_page

SHORT = "Admitted 12/29/2019. Discharged 1/4/2020. CABG was done on 12/30. On POD#2 she developed fever."
HOUR, DAY = Bounded(60, 30, 90), Bounded(720, 0, 1439)


@pytest.fixture
def transplant(repository):
    """A four-week stay, with 25 years of history before it."""
    return read_markup(repository / "data/sample/train/1006.note")


@pytest.fixture
def show(page, tmp_path):
    def open_page(*notes):
        with (tmp_path / "page.html").open("w", encoding="utf-8") as stream:
            write_page(iter(notes), stream)
        page.goto((tmp_path / "page.html").as_uri())
        return page

    return open_page


def row(page, text):
    return page.locator(".row").filter(has=page.get_by_text(text, exact=True))


def bar(page, text):
    return row(page, text).locator(".bar").evaluate("(bar) => parseFloat(bar.style.left)")


def test_pointing_lights_the_bar_and_the_mention_and_nothing_is_fetched(page, show, transplant):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    show(transplant).locator("mark", has_text="moderate acute rejection").hover()
    expect(page.locator(".row.lit .name")).to_have_text("moderate acute rejection")
    expect(page.locator(".row.lit")).to_be_in_viewport()
    expect(page.locator(".detail")).to_contain_text("10 May 2003")
    row(page, "cirrhosis").hover()
    expect(page.locator("mark.lit")).to_have_text("cirrhosis")
    expect(page.locator("mark.lit")).to_be_in_viewport()
    assert fetched == [page.url]


def test_decades_and_days_are_both_readable_and_zoom_and_filters_work(show, transplant):
    page = show(transplant)
    places = [bar(page, text) for text in ("hepatitis C", "cirrhosis", "encephalopathy", "extubated", "ERCP")]
    assert all(later - earlier > 2 for earlier, later in zip([-2, *places], places, strict=False)), places
    row(page, "ERCP").dblclick()
    expect(page.locator(".axis")).to_contain_text("12:00")
    page.get_by_label("Show everything to scale").click()
    assert bar(page, "ERCP") - bar(page, "extubated") < 0.1
    page.get_by_label("Reset the zoom").click()
    assert bar(page, "ERCP") == places[-1]

    page.locator(".chip.TEST").click()
    expect(page.locator(".row")).to_have_count(sum(event.type != "TEST" for event in transplant.events))
    page.get_by_label("Find in the timeline").fill("prograf")
    expect(page.locator(".row .name")).to_have_text(["Prograf", "Prograf"])


def test_a_date_shows_its_anchor_and_arithmetic(show):
    page = show(clintime.load("rules").dates(SHORT))
    expect(row(page, "POD#2")).to_contain_text("“CABG” + 2 days")
    page.locator("mark", has_text="POD#2").click()
    expect(page.locator(".sum")).to_have_text("counted from “CABG”30 Dec 2019+ 2 dayscomes toWed 1 Jan 2020")
    expect(page.locator("mark.anchoring")).to_have_text("CABG")


def test_note_text_stays_text_and_spans_count_code_points(show):
    markup = "</script><img src=x onerror=alert(1)><!--"
    text = f"🤒\r\n\ud83e {markup} high fever"
    spans = {
        markup: (5, 5 + len(markup)),
        "high fever": (len(text) - 10, len(text)),
        "fever": (len(text) - 5, len(text)),
    }
    events = tuple(Event(words, span, words, markup, start=DAY) for words, span in spans.items())
    page = show(Note(markup, text, model=markup, events=events, warnings=(markup,)))
    expect(page.locator("h1")).to_have_text(markup)
    expect(page.locator("mark")).to_have_text([markup, "high", "fever"])
    assert page.locator("img").count() == 0
    assert page.evaluate("[...document.querySelector('.note-text').textContent].length") == len(text)


def test_the_index_leads_to_undated_partial_long_and_failed_notes(show, transplant, repository):
    undated = read_markup(repository / "data/sample/train/1008.note")
    lengths = (Event("E0", (0, 5), "Fever", "PROBLEM", duration=HOUR), Event("E1", (0, 5), "Fever"))
    copies = [replace(event, id=f"{event.id}.{copy}") for copy in range(3) for event in transplant.events]
    failed = Note("broken", "", error="broken.txt: the note is empty")
    page = show(undated, Note("lengths", "Fever", events=lengths), replace(transplant, events=tuple(copies)), failed)
    expect(page.locator("header")).to_contain_text("4 notes, 1 failed")
    page.get_by_role("link", name="1008").click()
    expect(row(page, "gallstone pancreatitis")).to_contain_text("day −2")
    expect(page.locator(".timeline")).not_to_contain_text("1900")
    page.get_by_label("Next note").click()
    page.locator(".row").first.click()
    expect(page.locator(".row").first).to_contain_text("lasts 1 hour")
    expect(page.locator(".detail")).to_contain_text("not predicted")
    page.get_by_label("Next note").click()
    expect(page.locator(".row")).to_have_count(219)
    page.get_by_label("Next note").click()
    expect(page.get_by_role("alert")).to_contain_text("the note is empty")


def test_the_curves_are_the_librarys_distribution(show):
    minutes = [-300, -60, 0, 10, 180, 900]
    drawn = show(Note("empty", "Well.")).evaluate("(all) => all.map((t) => twoPieceCdf([0, -60, 180], t))", minutes)
    assert drawn == pytest.approx(list(TwoPieceNormal.of(0, -60, 180).cdf(minutes)), abs=1e-6)


def test_a_notebook_shows_the_same_view(page, transplant):
    page.set_content(clintime.Result.of(transplant)._repr_html_())
    expect(page.frame_locator("iframe").locator(".row")).to_have_count(len(transplant.events))


@pytest.mark.parametrize("text", ["gout flu PCN cough", ""])
def test_a_relatives_illness_and_an_allergen_are_marked_and_filtered_as_absent_events_are(show, text):
    spans = {(0, 4): {"subject": "OTHER"}, (5, 8): {"polarity": "NEG"}, (9, 12): {"allergy": True}, (13, 18): {}}
    events = tuple(
        Event(f"E{start}", (start, end), text[start:end], "PROBLEM", start=DAY, end=DAY, **values)
        for (start, end), values in spans.items()
    )
    page = show(Note("a", text, events=events))
    expect(page.locator(".row.negated .tag")).to_have_text(["someone else's", "absent", "allergen"])
    page.locator(".chip.absent").click()
    expect(page.locator(".row")).to_have_count(1)
