"""The annotation tool in a real browser."""

from collections import Counter

from playwright.sync_api import expect

from clintime.corpora.annotated import read_annotated
from clintime.formats.annotation_file import read_sheet
from tests.web.annotating import TO_DURATION, confirm, editing, idle, open_mention, press, rows, write_note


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


def test_changing_a_span_keeps_its_label_and_links(page, serve, tmp_path):
    (tmp_path / "a.txt").write_text("Severe chest pain, then a rash. No pain now.")
    tool = serve(tmp_path, find_events=False)
    pain, rash = (tool.edit("add", kind="event", span=span)["changed"] for span in ([13, 17], [26, 30]))
    tool.edit("event", id=pain, start="day -1", duration="2d", type="PROBLEM")
    tool.edit("event", id=rash, start="+1d", duration="1d", anchor=pain)
    labels = list(rows(tmp_path, "A1_a.tsv").values())
    page.goto(tool.address)
    open_mention(page, "pain")
    press(page, "Alt+c", "chest pain", "Enter")
    editing(page, "chest pain")
    select = "(text) => getSelection().setBaseAndExtent(text.firstChild, 0, text.children[0].firstChild, 10)"
    page.locator(".note-text").evaluate(select)
    page.get_by_role("button", name="Change words").click()
    editing(page, "Severe chest pain")
    assert rows(tmp_path, "A1_a.tsv") == dict(zip(["E0_17", rash], labels, strict=True))
    assert (tool.mention("Severe chest pain")["type"], tool.mention("rash")["anchor"]) == ("PROBLEM", "E0_17")


def test_subject_and_allergy_reach_the_corpus(page, serve, tmp_path):
    for name in "abc":
        write_note(tmp_path, "Gout; sulfa.", ["Gout", "sulfa"], name)
    tool = serve(tmp_path)
    for number in (1, 2):
        tool.edit("event", number, id="E0", start="day 0", duration="1d")
    page.goto(tool.address)
    editing(page, "Gout")
    page.get_by_label("Subject").select_option("someone else")
    press(page, "day -9", *TO_DURATION, "1d", "Enter")
    editing(page, "sulfa")
    page.get_by_label("Allergy").select_option("allergen")
    press(page, "day -9", *TO_DURATION, "1d", "Enter")
    idle(page)
    events = read_annotated(tmp_path, Counter()).notes[0].events
    assert [(event.subject, event.allergy) for event in events] == [("OTHER", False), ("PATIENT", True)]
    assert events[0].type == read_sheet(tmp_path / "annotations/A1_b.json").note.events[0].type


def test_the_folders_progress_is_true_and_leads_to_the_next_unfinished_note(page, serve, tmp_path):
    for name, events in [("a", ["Gout"]), ("b", ["Gout"]), ("c", ["Gout", "rash"])]:
        write_note(tmp_path, "Gout; rash.", events, name)
    (tmp_path / "d.txt").write_text("Nothing.")
    tool = serve(tmp_path, find_events=False)
    page.goto(tool.address)
    editing(page, "Gout")
    tool.edit("event", 1, id="E0", start="day 0", duration="1d")
    press(page, "day 0", *TO_DURATION, "1d", "Enter", "Alt+u")
    expect(page).to_have_title("c · annotator 1")
    expect(page.locator(".folder-progress")).to_have_text("2 of 4 notes finished")

    # Undoing a new mention leaves none to show, which is not the same as leaving none to do.
    press(page, "Alt+m", "gout; rash", "Enter", "Alt+z")
    idle(page)
    expect(page.locator(".editor h2")).to_have_text("Gout to do")
    press(page, "Alt+x", "Alt+x", "Alt+u")
    page.get_by_role("button", name="There is nothing to mark").click()
    expect(page.locator(".folder-progress")).to_have_text("4 of 4 notes finished")
    page.get_by_role("button", name="Next unfinished note").click()
    expect(page.get_by_role("alert")).to_have_text("Every note is finished.")


def test_a_damaged_file_is_named_and_the_other_notes_work(page, serve, tmp_path, capsys):
    for name in "abcd":
        write_note(tmp_path, "Gout.", ["Gout"], name)
    (tmp_path / "annotations").mkdir()
    for name in "ac":
        (tmp_path / f"annotations/A1_{name}.json").write_text('{"schema": 1, "ann')
    page.goto(serve(tmp_path).address)
    expect(page.locator(".problems li")).to_contain_text(["A1_a.json", "A1_c.json"])
    editing(page, "Gout")
    press(page, "day 0", *TO_DURATION, "1d", "Enter", "Alt+n")
    expect(page).to_have_title("d · annotator 1")
    assert (list(rows(tmp_path, "A1_b.tsv")), "A1_a.json" in capsys.readouterr().err) == (["E0"], True)
    assert (tmp_path / "annotations/A1_a.json").read_text() == '{"schema": 1, "ann'


def test_suggestions_show_only_while_prefill_is_on(page, serve, folder):
    serve(folder, prefill=True).edit("event", id="E0", start="=", duration="4h")
    tool = serve(folder)
    page.goto(tool.address)
    open_mention(page, "fever")
    expect(page.locator(".note-text mark.open")).to_have_text(["fever", "cefazolin", "diabetes"])
    for label in ("Start, most likely", "Anchor"):
        expect(page.get_by_label(label)).to_have_value("")
    tool.edit("date", id=tool.mention("POD#2")["id"], anchor="E0", relation="AFTER", offset="3d")
    page.goto(serve(folder, prefill=True).address)
    open_mention(page, "fever")
    expect(page.get_by_label("Start, most likely")).to_have_value("2020-01-02 12:00")


def test_every_view_has_correct_roles_and_names(page, serve, folder, check_accessibility):
    page.goto(serve(folder, prefill=True).address)
    editing(page, "12/29/2019")
    check_accessibility()
    confirm(page, "fever", end="2020-01-03")
    check_accessibility()
    press(page, "Alt+h")
    check_accessibility()
