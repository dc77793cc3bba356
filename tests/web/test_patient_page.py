"""The patient page, and finding by concept on both pages."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from clintime.document.note import Event, Note
from clintime.patients.no_text import patient_without_text
from clintime.patients.patient import Source
from clintime.web.patient_page import write_page
from tests.made_patients import ADA, day, episode, patient_with


@pytest.fixture
def show_patients(page, tmp_path):
    def open_page(*patients):
        with (tmp_path / "patients.html").open("w", encoding="utf-8") as stream:
            write_page(iter(patients), stream)
        page.goto((tmp_path / "patients.html").as_uri())
        return page

    return open_page


def test_an_episode_opens_its_sentences_and_a_sentence_its_note(show_patients):
    page = show_patients(ADA)
    expect(page.locator(".heading strong")).to_have_text(["Problems", "Drugs", re.compile("Procedures"), "Tests"])
    expect(page.locator(".row", has_text="pneumonia").locator(".bar")).to_have_count(2)
    expect(page.locator(".row", has_text="zorbatinib").locator(".when")).to_have_text("≈ 8 Mar 2021")
    page.locator(".row", has_text="warfarin").click()
    expect(page.locator("blockquote")).to_have_text(["Coumadin was started on 3/10.", "Still takes warfarin."])
    expect(page.locator(".panel .warning")).to_have_text("Notes 102 and 103 disagree on when “warfarin” began.")
    page.get_by_role("button", name="2 Jun 2023 · 103").click()
    expect(page.locator(".note-text")).to_have_text(ADA.sources[2].text)
    page.get_by_role("button", name="Back").click()
    expect(page.get_by_role("button", name="2 Jun 2023 · 103")).to_be_focused()
    page.locator(".row", has_text="appendectomy").click()
    page.locator(".sentences button").click()
    expect(page.locator("mark.kept")).to_have_text("Appendectomy")  # It follows an emoji.
    page.get_by_text("1 warning").click()
    page.locator(".warnings").get_by_role("button", name="102").click()
    expect(page.locator(".note-text")).to_have_text(ADA.sources[1].text)


def test_a_stay_is_told_day_by_day_with_a_stop_on_its_own_day(show_patients):
    page = show_patients(ADA)
    page.locator(".axis .stay").first.click()
    days = [f"{name} Mar 2021" for name in ("Mon 8", "Tue 9", "Wed 10", "Fri 12")]
    expect(page.locator(".heading strong")).to_have_text([*days, "Earlier, as its notes tell"])
    expect(page.locator(".row.stop")).to_have_attribute("aria-label", "zorbatinib, stopped, 12 Mar 2021")
    expect(page.get_by_role("status")).to_have_text("5 of 6 episodes: Stay, 8 Mar 2021 to 15 Mar 2021")
    assert page.locator(".axis .stay").first.bounding_box()["width"] > page.locator(".axis").bounding_box()["width"] / 2


def test_the_keyboard_goes_from_a_row_to_its_note_and_back(show_patients):
    page = show_patients(ADA)
    page.get_by_role("tree").focus()
    for key in ("ArrowDown", "Tab", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("mark.kept")).to_have_text("pneumonia")
    for key in ("Escape", "Escape"):
        page.keyboard.press(key)
    expect(page.get_by_role("tree")).to_be_focused()
    expect(page.locator(".row.kept")).to_have_count(0)


def test_patients_and_episodes_are_found_by_concept(show_patients):
    page = show_patients(ADA, patient_with(episode("myocardial infarction", "2020-01-01"), name="8"), patient_with())
    for words, found in (("heart attack", ["8"]), ("anticoagulants pneumonia", ["7"]), ("lasix", [])):
        page.get_by_label("Find a patient").fill(words)
        expect(page.locator(".index a")).to_have_text(found)
    page.get_by_label("Find a patient").fill("jantoven")
    page.locator(".index a").click()
    page.get_by_label("Find an episode").fill("jantoven")
    expect(page.locator(".row .name span")).to_have_text(["warfarin"])


def test_notes_and_events_are_found_by_concept(show):
    events = (Event("E0", (0, 5), "Lasix", "TREATMENT"), Event("E1", (10, 15), "A-fib", "PROBLEM"))
    page = show(Note("a", "Lasix for A-fib.", events=events), Note("b", "Well."))
    for words in ("furosemide", "diuretic", "atrial fibrillation", "AF furosemide"):
        page.get_by_label("Find a note").fill(words)
        expect(page.locator(".index a")).to_have_text(["a"])
    page.locator(".index a").click()
    page.get_by_label("Find in the timeline").fill("furosemide")
    expect(page.locator(".row .name span")).to_have_text(["Lasix"])


@pytest.mark.parametrize(("scheme", "width", "height"), [("light", 1360, 800), ("dark", 390, 844), ("light", 667, 375)])
def test_it_fits_the_screen_and_axe_finds_nothing(page, show_patients, check_accessibility, scheme, width, height):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": height})
    show_patients(ADA, patient_without_text(replace(ADA, patient="8")))
    check_accessibility()
    page.get_by_role("link", name="7").click()
    check_accessibility()
    row = page.locator(".row", has_text="warfarin")
    row.click()
    expect(row.locator(".when")).to_be_in_viewport(ratio=0.9)
    check_accessibility()
    page.locator(".sentences button").first.click()
    expect(page.locator("mark.kept")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    check_accessibility()
    page.get_by_label("Next patient").click()
    page.locator(".row", has_text="P5").click()
    page.locator(".sentences button").first.click()
    expect(page.locator(".note-text")).to_have_text("The text was left out.")


def test_a_long_history_draws_only_the_rows_in_sight_and_prints_them_all(show_patients):
    starts = (day("2021-03-08").shifted(600 * number) for number in range(2000))
    episodes = [episode(f"problem {number % 200}", start) for number, start in enumerate(starts)]
    sources = (Source("n", "2021-03-08", None, ""), Source("z", "2024-01-01", None, ""))
    page = show_patients(patient_with(*episodes, sources=sources, warnings=("note n is odd",)))
    expect(page.locator(".row").first.locator(".bar")).to_have_count(10)
    expect(page.locator(".row").last.locator(".bar")).to_have_count(0)
    page.get_by_label("Find an episode").fill("problem")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(page.locator(".row .bar")).to_have_count(2000)
    expect(page.get_by_role("status")).to_have_text("2,000 episodes: matching “problem”")
    for part in (".shown", ".key .stated", ".axis .tick span", ".warnings li"):
        expect(page.locator(part).first).to_be_visible()
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) >= 4
