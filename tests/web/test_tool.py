"""The annotation tool in a real browser."""

from playwright.sync_api import expect


def press(page, *keys):
    """What starts with a capital is a key's name, and the rest is typed. Nothing waits for the server."""
    for key in keys:
        (page.keyboard.press if key[0].isupper() else page.keyboard.type)(key)


def editing(page, text):
    expect(page.locator(".editor h2")).to_contain_text(text)
    expect(page.locator("#app")).to_have_attribute("aria-busy", "false")


def rows(folder, name="A1_stay.tsv"):
    lines = (folder / "annotations" / name).read_text().splitlines()
    return {line.split("\t")[0]: line.split("\t")[1:10:3] for line in lines}


def test_a_note_is_annotated_by_keyboard_and_is_there_after_a_reload(page, serve, folder):
    page.goto(serve(folder).address)
    editing(page, "12/29/2019")
    press(page, "Enter", "Enter", "2019-12-30 09:00", "Tab", "2h", "Tab", "2h", "Tab", "4h")
    expect(page.get_by_label("End, most likely")).to_have_attribute("placeholder", "2019-12-30 13:00")
    expect(page.locator("tr.inferred th")).to_contain_text("End")
    expect(page.locator(".row .bar")).to_have_count(1)
    assert rows(folder) == {}

    press(page, "Enter", "Enter", "Enter", "=", "Tab", "Tab", "Tab", "2d", "Enter")
    press(page, "Alt+f", "Alt+d", "Enter", "Enter", "-10y", "Alt+e", "Enter", "Enter")
    expect(page.locator(".progress")).to_have_text("10 of 10 confirmed")
    page.reload()
    expect(page.locator(".editor")).to_contain_text("Everything in this note is confirmed")
    expect(page.locator(".row.confirmed")).to_have_count(4)
    assert rows(folder) == {
        "E0": ["2019-12-30 09:00", "0Y0M0D4H0m", ""],
        "E1": ["2020-01-01 12:00", "0Y0M2D0H0m", ""],
        "E2": ["2020-01-03 12:00", "0Y0M2D0H0m", ""],
        "E3": ["2010-01-02 12:00", "", "2020-01-05 12:00"],
    }

    page.locator("mark", has_text="POD#2").click()
    editing(page, "POD#2")
    press(page, "3d", "Enter")
    expect(page.get_by_role("status")).to_contain_text("moved with it")
    assert rows(folder)["E1"][0] == "2020-01-02 12:00"
    press(page, "Control+z")
    editing(page, "POD#2")
    assert rows(folder)["E1"][0] == "2020-01-01 12:00"


def test_a_suggestion_is_corrected_and_bad_entries_are_explained(page, serve, folder):
    page.goto(serve(folder, prefill=True).address)
    editing(page, "12/29/2019")
    press(page, *["Alt+ArrowDown"] * 5)
    editing(page, "fever")
    assert not (folder / "annotations").exists()

    page.get_by_label("Anchor").select_option("ADMISSION")
    page.get_by_label("Anchor").select_option("DISCHARGE")
    expect(page.locator(".row.kept .when")).to_have_text("4 Jan 2020")
    page.get_by_label("End, most likely").fill("soon")
    press(page, "Enter")
    expect(page.locator(".findings")).to_contain_text("“soon” is not a time")
    page.get_by_label("End, most likely").fill("2020-01-01")
    expect(page.locator(".findings")).to_have_text("It ends before it starts.")
    press(page, "Enter")
    expect(page.locator(".note-text mark.error")).to_have_text("fever")
    assert rows(folder) == {"E1": ["2020-01-04 12:00", "", "2020-01-01 12:00"]}


def test_events_are_marked_by_typing_or_selecting_their_words(page, serve, tmp_path):
    (tmp_path / "a.txt").write_bytes("🤒 <b>Cough</b>,\r\nthen rash".encode())
    page.goto(serve(tmp_path, find_events=False).address)
    expect(page.locator(".editor")).to_contain_text("Nothing is marked yet")
    press(page, "Alt+m", "cough", "Enter", "day -1", "Tab", "Tab", "Tab", "3d", "Enter")
    expect(page.locator(".note-text mark.confirmed")).to_have_text("Cough")
    select = "({lastChild: end}) => getSelection().setBaseAndExtent(end, end.length - 5, end, end.length)"
    page.locator(".note-text").evaluate(select)
    press(page, "Alt+m", "Alt+w", "Enter")
    expect(page.locator(".note-text mark.confirmed")).to_have_text(["Cough", "rash"])
    assert list(rows(tmp_path, "A1_a.tsv")) == ["E5_10", "E22_26"]


def test_a_second_tab_is_told_before_it_overwrites(page, serve, folder):
    address, other = serve(folder).address, page.context.new_page()
    for tab in (page, other):
        tab.goto(address)
        editing(tab, "12/29/2019")
        tab.locator("mark", has_text="fever").click()
        editing(tab, "fever")
    press(page, "2020-01-01", "Tab", "Tab", "Tab", "1d", "Enter")
    editing(page, "cefazolin")
    press(other, "2020-01-02", "Tab", "Tab", "Tab", "5d", "Enter")
    expect(other.get_by_role("alert")).to_contain_text("changed in another tab")
    editing(other, "fever")
    assert rows(folder)["E1"][:2] == ["2020-01-01 12:00", "0Y0M1D0H0m"]
    press(other, "Enter")
    editing(other, "cefazolin")
    assert rows(folder)["E1"][:2] == ["2020-01-02 12:00", "0Y0M5D0H0m"]
