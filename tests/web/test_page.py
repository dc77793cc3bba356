from dataclasses import replace

import pytest
from playwright.sync_api import expect

import clintime
from clintime.document.note import Event, Note
from clintime.formats.markup.reader import read_markup
from clintime.time.bounded import Bounded
from clintime.time.two_piece import TwoPieceNormal

SHORT = "Admitted 12/29/2019. Discharged 1/4/2020. CABG was done on 12/30. On POD#2 she developed fever."
HOUR, DAY = Bounded(60, 30, 90), Bounded(720, 0, 1439)


@pytest.fixture
def transplant(repository):
    """A four-week stay, with 25 years of history before it."""
    return read_markup(repository / "data/sample/train/1006.note")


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
    expect(page.locator(".detail")).to_contain_text("May 2003")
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
    page.get_by_label("Show all to scale").click()
    assert bar(page, "ERCP") - bar(page, "extubated") < 0.1
    page.get_by_label("Reset the zoom").click()
    assert bar(page, "ERCP") == places[-1]

    page.get_by_label("Find in the timeline").fill("rejections acute")
    expect(page.locator(".row .name").first).to_contain_text("acute rejection")
    expect(row(page, "ERCP")).to_have_count(0)


def test_a_date_shows_its_anchor_and_arithmetic(show):
    page = show(clintime.load("rules").dates(SHORT))
    expect(row(page, "POD#2")).to_contain_text("“CABG” + 2 days")
    page.locator("mark", has_text="POD#2").click()
    expect(page.locator(".chain")).to_contain_text("“POD#2”: “CABG” on 30 Dec 2019 + 2 days = 1 Jan 2020.")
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
    page.get_by_label("Denials, doubts and the rest").check()
    expect(page.locator(".row:not(.stop)")).to_have_count(len(copies))
    page.get_by_label("Next note").click()
    expect(page.get_by_role("alert")).to_contain_text("the note is empty")


def test_the_curves_are_the_librarys_distribution(show):
    minutes = [-300, -60, 0, 10, 180, 900]
    drawn = show(Note("empty", "Well.")).evaluate("(all) => all.map((t) => twoPieceCdf([0, -60, 180], t))", minutes)
    assert drawn == pytest.approx(list(TwoPieceNormal.of(0, -60, 180).cdf(minutes)), abs=1e-6)


def test_a_notebook_shows_the_same_view(page, transplant):
    page.set_content(clintime.Result.of(transplant)._repr_html_())
    expect(page.frame_locator("iframe").locator(".heading").first).to_contain_text("History")
    expect(page.locator("details td", has_text="≈").first).to_be_attached()


@pytest.mark.parametrize("text", ["gout flu PCN cough", ""])
def test_a_relatives_illness_and_an_allergen_are_marked_and_filtered_as_absent_events_are(show, text):
    spans = {(0, 4): {"subject": "OTHER"}, (5, 8): {"polarity": "NEG"}, (9, 12): {"allergy": True}, (13, 18): {}}
    events = tuple(
        Event(f"E{start}", (start, end), text[start:end], "PROBLEM", start=DAY, end=DAY, **values)
        for (start, end), values in spans.items()
    )
    page = show(Note("a", text, events=events))
    expect(page.locator(".row")).to_have_count(1)
    page.get_by_label("Denials, doubts and the rest").check()
    expect(page.locator(".row.negated .tag")).to_have_text(["someone else's", "absent", "allergen"])


def test_a_stay_is_read_day_by_day_with_facts_first(show, summary):
    page = show(summary)
    expect(page.locator(".heading strong, .name")).to_have_text(
        [
            *("History", "diabetes", "Mon 30 Dec 2019", "CABG", "A drain", "Mon 30 Dec 2019 or later", "oxygen"),
            *("Wed 1 Jan 2020", "fever", "A film", "Thu 2 Jan 2020", "The drainremoved"),
            *("Plans", "aspirin", "clinicproposed"),
        ]
    )
    expect(page.locator(".heading", has_text="1 Jan")).to_contain_text("hospital day 4 · “POD#2”")
    page.get_by_label("Denials, doubts and the rest").check()
    for words in ("denied", "chest pain", "gout", "showed", "pneumonia", "bleeding"):
        expect(row(page, words)).to_be_attached()


def test_groups_fold_and_a_click_in_the_note_brings_out_any_row(show, summary):
    page = show(summary)
    page.locator(".heading", has_text="1 Jan").click()
    expect(row(page, "fever")).to_be_hidden()
    page.get_by_role("button", name="Fold all").click()
    expect(page.locator(".row:visible")).to_have_count(0)
    page.locator("mark", has_text="pneumonia").click()
    expect(page.locator(".row.kept")).to_be_in_viewport()
    expect(page.locator(".row.kept")).to_contain_text("pneumonia")


def test_an_estimate_differs_from_a_stated_time_in_words_and_shape(show, summary):
    page = show(summary)
    expect(row(page, "fever").locator(".when")).to_have_text("1 Jan 2020")
    expect(row(page, "A film").locator(".when")).to_have_text("≈ 1 Jan 2020")
    expect(row(page, "A film")).to_have_accessible_name("A film, 1 Jan 2020, estimated")
    diamond = "(bar) => getComputedStyle(bar, '::before').content"
    assert [row(page, words).locator(".bar").evaluate(diamond) for words in ("fever", "A film")] == ['""', "none"]
    expect(page.locator("mark", has_text="A film")).to_have_css("text-decoration-style", "dashed")
    expect(page.locator(".key")).to_contain_text("≈ estimated")


def test_the_panel_shows_the_sentence_and_the_chain(show, summary):
    page = show(summary)
    row(page, "fever").click()
    expect(page.locator("blockquote")).to_have_text("On POD#2 she developed fever.")
    expect(page.locator(".chain li")).to_have_text(
        [
            "Stated by “POD#2” = 1 Jan 2020.",
            "“POD#2”: “CABG” on 30 Dec 2019 + 2 days = 1 Jan 2020.",
            "“CABG”: Stated by “12/30” = 30 Dec 2019.",
        ]
    )
    page.locator(".chain").get_by_role("button", name="CABG").click()
    expect(page.locator("mark.kept")).to_have_text("CABG")
    row(page, "oxygen").click()
    expect(page.locator(".chain")).to_contain_text("admission on 29 Dec 2019 + about 2 days = ≈ 31 Dec 2019")


def test_no_sum_leads_to_an_unknown_date_and_a_warning_links_to_its_words(show, summary):
    timexes = tuple(replace(timex, value=None) if timex.text == "POD#2" else timex for timex in summary.timexes)
    warning = "T3 left empty: the anchor is too uncertain (see --min-confidence)"
    page = show(replace(summary, timexes=timexes, warnings=(warning,)))
    page.get_by_text("1 warning").click()
    expect(page.locator(".warnings li")).to_have_text(
        "No date is shown for “POD#2”: it is not clear which day to count from."
    )
    page.locator(".warnings").get_by_role("button", name="POD#2").click()
    expect(page.locator("mark.kept")).to_have_text("POD#2")
    expect(page.locator(".chain")).to_have_text("“POD#2” has no day that is known well enough to show.")
    page.get_by_role("button", name="Dates").click()
    expect(row(page, "POD#2").locator(".track")).to_have_text("day not known")


def test_an_undated_note_keeps_its_own_day_75(show, placed):
    text = "She was admitted. On day 75 she had a seizure. Six months later she had a rash."
    page = show(placed(text, ("a seizure", "PROBLEM", 74, {"by": "day 75"})))
    expect(page.locator(".heading")).to_contain_text("Day +74 “day 75”")
    expect(page.locator(".when")).to_have_text("day +74")
    page.get_by_role("button", name="Dates").click()
    expect(page.locator(".when")).to_have_text(["day +74", "+8 months"])


def test_a_click_on_a_type_shows_only_that_type(show, summary):
    page = show(summary)
    page.locator(".chip.TEST").click()
    expect(page.locator(".name")).to_have_text(["A film"])
    page.locator(".chip.EVIDENTIAL").click(modifiers=["Shift"])
    expect(page.locator(".name")).to_have_text(["denied", "A film", "showed"])
    page.locator(".chip.PROBLEM").click()
    expect(page.locator(".name")).to_have_text(["diabetes", "fever"])
    page.locator(".chip.PROBLEM").click()
    expect(page.locator(".row")).to_have_count(9)


def test_a_double_click_at_the_edge_of_the_list_keeps_the_row_under_the_pointer(show, transplant):
    page = show(transplant)
    pane = page.locator(".chart-pane").bounding_box()
    under = "([x, y]) => document.elementFromPoint(x, y).closest('.row')?.dataset.id"
    points = ([pane["x"] + 60, pane["y"] + pane["height"] - up] for up in (3, 30))
    point = next(point for point in points if page.evaluate(under, point))
    wanted = page.evaluate(under, point)
    page.mouse.dblclick(*point, delay=30)
    expect(page.locator(".row.kept")).to_have_attribute("data-id", wanted)
    assert page.evaluate(under, point) == wanted


def test_the_index_finds_words_in_any_order_and_form(show):
    texts = ["A chest X-ray and two biopsies.", "Postop emboli; a biopsy of the chest.", "Sjögren's, seen 3/4/2020."]
    page = show(*(Note(f"note-{at}", text, patient=f"P{at}7") for at, text in enumerate(texts)))
    wanted = {
        **{"biopsy CHEST": [0, 1], "biopsies": [0, 1], "xrays": [0], "x ray": [0], "ray chest": [0], "biop": [0, 1]},
        **{"post-op embolus": [1], "post op": [1], "sjogren": [2], "p27": [2], "note-1": [1], "3/4/2020": [2]},
        **{"4/3/2020": [], "chest fever": [], "(.*": [0, 1, 2]},
    }
    for query, numbers in wanted.items():
        page.get_by_label("Find a note").fill(query)
        assert page.locator("tbody a").all_inner_texts() == [f"note-{number}" for number in numbers], query


def test_the_index_keeps_its_search_and_place_on_return(show):
    page = show(*(Note(f"note {number}", "Fever.") for number in range(90)))
    page.get_by_label("Find a note").fill("fevers")
    link = page.get_by_role("link", name="note 70")
    link.scroll_into_view_if_needed()
    before = link.bounding_box()
    for leave in (page.go_back, page.get_by_role("link", name="All notes").click):
        link.click()
        expect(page.locator("h1")).to_have_text("note 70")
        leave()
        expect(link).to_be_focused()
        assert link.bounding_box() == before
    expect(page.get_by_label("Find a note")).to_have_value("fevers")
