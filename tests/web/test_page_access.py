"""The timeline page on small screens, on paper and from the keyboard."""

import re

import pytest
from playwright.sync_api import expect

from clintime.document.note import Note
from clintime.formats.markup.reader import read_markup


@pytest.mark.parametrize(("width", "height"), [(667, 375), (390, 844), (768, 1024), (1024, 768)])
def test_small_screens_keep_the_search_the_rows_and_their_dates(page, show, summary, width, height):
    page.set_viewport_size({"width": width, "height": height})
    show(summary, Note("a note with a long id " * 3, "Well."))
    expect(page.get_by_label("Find a note")).to_be_in_viewport(ratio=1)
    assert page.get_by_label("Find a note").bounding_box()["width"] >= 250
    assert page.locator(".index").evaluate("(pane) => pane.scrollWidth <= pane.clientWidth")
    page.get_by_role("link", name="stay").click()
    assert page.locator(".chart-pane").bounding_box()["height"] >= height / 3
    assert page.locator(".axis").bounding_box()["width"] >= 120
    fever = page.locator(".row", has_text="fever")
    fever.click()
    for part in (fever.locator(".when"), page.locator("blockquote")):
        expect(part).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    if min(width, height) < 500:
        page.get_by_role("button", name="Note", exact=True).click()
    expect(page.locator("mark.kept")).to_be_in_viewport()


def test_print_has_the_axis_the_key_the_filter_and_every_row(show, repository):
    page = show(read_markup(repository / "data/sample/train/1006.note"))
    page.locator(".chip.PROBLEM").click()
    page.locator(".heading").first.click()
    page.emulate_media(media="print")
    expect(page.get_by_role("status")).to_have_text(re.compile(r"\d+ of \d+ events: only problem.*1 group folded"))
    for part in (".shown", ".key .stated", ".key .estimated", ".axis .tick span"):
        expect(page.locator(part).first).to_be_visible()
    axis, track = (page.locator(part).last.bounding_box() for part in (".axis", ".track"))
    assert (axis["x"], axis["width"]) == pytest.approx((track["x"], track["width"]), abs=1)
    expect(page.locator(".chart-head")).to_have_css("display", "table-header-group")
    assert track["y"] < page.locator(".note-text").bounding_box()["y"]
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) >= 2


def test_the_keyboard_reaches_rows_groups_and_links_with_visible_focus(show, summary):
    page = show(summary)
    tree, press = page.get_by_role("tree"), page.keyboard.press
    reached = []
    while "Timeline" not in reached and len(reached) < 40:
        press("Tab")
        focused = page.locator(":focus")
        reached.append(focused.get_attribute("aria-label") or focused.inner_text())
        expect(page.locator(".current") if reached[-1] == "Timeline" else focused).to_have_css("outline-style", "solid")
    assert {"The note", "Dates", "Find in the timeline", "Fold all", "Test", "Zoom in"} <= set(reached)
    press("ArrowDown")
    expect(page.locator("mark.kept")).to_have_text("diabetes")
    expect(tree).to_have_attribute("aria-activedescendant", page.locator(".row.kept").get_attribute("id"))
    for key in ("ArrowLeft", "ArrowLeft"):
        press(key)
    expect(page.get_by_role("treeitem", name="History")).to_have_attribute("aria-expanded", "false")
    for key in ("ArrowDown", "ArrowDown"):
        press(key)
    expect(page.locator("mark.kept")).to_have_text("CABG")
    bar = page.locator(".row.kept .bar")
    for key in ("z", "]"):
        before = bar.get_attribute("style")
        press(key)
        assert bar.get_attribute("style") != before
    for key in ("Tab", "Tab", "Enter"):
        press(key)
    expect(page.locator("mark.kept")).to_have_text("12/30")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1360), ("dark", 390)])
def test_axe_finds_nothing(page, show, summary, check_accessibility, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    show(summary, Note("failed", "Well.", error="it is too long"))
    check_accessibility()
    page.get_by_role("link", name="stay").click()
    page.get_by_label("Denials, doubts and the rest").check()
    page.locator(".row", has_text="fever").click()
    check_accessibility()
    page.get_by_role("button", name="Dates").click()
    page.get_by_label("Find in the timeline").fill("nothing")
    check_accessibility()
    page.get_by_label("Next note").click()
    expect(page.get_by_role("alert")).to_be_visible()
    check_accessibility()
