"""In a real browser, the annotation tool changes no label unasked and loses no entry."""

import threading
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from clintime.cli.annotate import open_store
from clintime.formats.annotation_file import format_sheet, read_sheet
from clintime.web.annotation.address import listen_again
from clintime.web.annotation.server import make_app, make_server
from clintime.web.annotation.store import Store
from tests.web.annotating import TO_DURATION, confirm, editing, idle, open_mention, press, rows, write_note


def withhold(tool, folder, text, **changes):
    """Take a date's value away and leave its link, as the resolver does when it is unsure."""
    name, path = tool.mention(text)["id"], folder / "annotations/A1_stay.json"
    sheet = read_sheet(path)
    timexes = tuple(
        replace(timex, value=None, **changes) if timex.id == name else timex for timex in sheet.note.timexes
    )
    path.write_text(format_sheet(replace(sheet, note=replace(sheet.note, timexes=timexes))))


def test_confirming_a_suggested_date_moves_nothing_in_a_note_with_no_admission(page, serve, tmp_path):
    folder = write_note(tmp_path, "A cough began two days ago. On 3/4/2020 she had a rash.", ["cough", "rash"])
    tool = serve(folder)
    for name in ("E0", "E1"):
        tool.edit("event", id=name, start="=", duration="1d", anchor="ADMISSION")
    withhold(tool, folder, "two days ago")
    before = rows(folder)
    page.goto(tool.address)
    for text in ("two days ago", "3/4/2020"):
        confirm(page, text)
        assert rows(folder) == before


def test_an_event_that_was_corrected_stays_when_its_date_is_corrected_too(page, serve, folder):
    tool = serve(folder, prefill=True)
    page.goto(tool.address)
    confirm(page, "fever")
    confirm(page, "CABG", start="2019-12-31")
    confirm(page, "12/30", value="2019-12-31")
    assert [row[0] for row in rows(folder).values()] == ["2019-12-31 12:00", "2020-01-02 12:00"]

    # Nor does a typed date move when another anchor is chosen after it.
    open_mention(page, "cefazolin")
    page.get_by_label("Start, most likely").fill("2020-01-10")
    page.get_by_label("Anchor").select_option("DISCHARGE")
    expect(page.locator(".relation")).to_contain_text("will stay if the anchor moves")
    press(page, "Enter")
    idle(page)
    assert rows(folder)["E2"][0] == "2020-01-10 12:00"


@pytest.mark.parametrize("has_an_offset", [True, False])
def test_a_correction_passes_through_an_anchor_with_no_value(page, serve, folder, has_an_offset):
    tool = serve(folder)
    between, last = (tool.mention(text)["id"] for text in ("POD#2", "the next day"))
    tool.edit("date", id=last, anchor=between, relation="AFTER", offset="1d")
    tool.edit("event", id="E1", start="=", duration="1d", anchor=between)
    tool.edit("event", id="E2", start="=", duration="1d", anchor=last)
    withhold(tool, folder, "POD#2", **{} if has_an_offset else {"offset": None})
    page.goto(tool.address)
    confirm(page, "12/30", value="2019-12-31")
    assert [row[0] for row in rows(folder).values()] == ["2020-01-02 12:00", "2020-01-03 12:00"]


def test_a_first_date_in_an_undated_note_sets_only_that_date(page, serve, tmp_path):
    folder = write_note(tmp_path, "Married at harvest. Cough began two days before admission.", ["Cough"])
    tool = serve(folder)
    tool.edit("event", id="E0", start="-2d", duration="1d", anchor="ADMISSION")
    before = rows(folder)
    page.goto(tool.address)
    idle(page)
    press(page, "Alt+t", "at harvest", "Enter", "1998-09-12", "Enter")
    idle(page)
    note = read_sheet(folder / "annotations/A1_stay.json").note
    assert (rows(folder), note.admitted, [timex.value for timex in note.timexes]) == (
        before,
        None,
        ["1998-09-12", None],
    )


def test_another_tabs_label_is_overwritten_only_by_choice(page, serve, folder, check_accessibility):
    tool = serve(folder)
    page.goto(tool.address)
    open_mention(page, "fever")
    tool.edit("event", id="E1", start="2020-01-01", duration="1d")
    dialog, theirs = page.get_by_role("dialog"), rows(folder)
    press(page, "2020-01-02", *TO_DURATION, "5d", "Enter")
    expect(dialog).to_contain_text("start 2020-01-01")
    check_accessibility()
    press(page, "Tab", "Tab", "2d", "Enter", "Escape")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    press(page, "Enter")
    expect(dialog).to_contain_text("start 2020-01-02")
    assert rows(folder) == theirs
    page.get_by_role("button", name="Save mine instead").click()
    editing(page, "cefazolin")
    assert rows(folder)["E1"][:2] == ["2020-01-02 12:00", "0Y0M5D0H0m"]

    # A change to another mention is no conflict.
    tool.edit("event", id="E0", start="=", duration="4h")
    press(page, "2020-01-03", *TO_DURATION, "1d", "Enter")
    idle(page)
    assert list(rows(folder)) == ["E0", "E1", "E2"]

    open_mention(page, "diabetes")
    tool.edit("event", id="E3", start="2001", duration="30y")
    press(page, "2005", *TO_DURATION, "30y", "Enter")
    page.get_by_role("button", name="Keep the saved one").click()
    expect(page.get_by_label("Start, most likely")).to_have_value("2001")

    tool.edit("remove", id="E3")
    press(page, "2007", "Enter")
    page.get_by_role("button", name="Save mine instead").click()
    expect(page.locator(".saving")).to_have_text("Saved")
    idle(page)
    assert rows(folder)["E3"][0] == "2007-07-01 12:00"


@pytest.fixture
def launch(folder, tmp_path, monkeypatch):
    """Start the server as the command does, giving its address and a function that stops it."""
    monkeypatch.setattr("clintime.web.annotation.address.user_state_path", lambda _: tmp_path / "state")
    stops = []

    def start():
        listener, run = listen_again(folder, 1, 0)
        server = make_server(make_app(open_store(folder, 1, "nearest-date", None, False, True), run))
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()

        def stop():
            server.should_exit = True
            thread.join()

        stops.append(stop)
        return f"http://127.0.0.1:{listener.getsockname()[1]}/?token={run.token}", stop

    yield start
    for stop in stops:
        stop()


def test_an_entry_is_kept_while_the_server_is_stopped_and_saved_on_its_return(page, launch, folder):
    address, stop = launch()
    page.goto(address)
    open_mention(page, "fever")
    stop()
    press(page, "2020-01-02", *TO_DURATION, "5d", "Enter", "2020-01-03", *TO_DURATION, "1d", "Enter")
    expect(page.locator(".saving")).to_have_text("Not saved")
    expect(page.get_by_label("Duration, most likely")).to_have_value("5d")
    write_note(folder, "Gout; rash.", ["Gout", "rash"], "a")  # It takes the open note's number.
    renewed = launch()[0]
    editing(page, "the next day")
    assert page.url.partition("#")[0] == renewed != address
    assert [row[:2] for row in rows(folder).values()] == [
        ["2020-01-02 12:00", "0Y0M5D0H0m"],
        ["2020-01-03 12:00", "0Y0M1D0H0m"],
    ]
    assert not (folder / "annotations/A1_a.json").exists()


def test_a_suspended_server_is_waited_for_and_a_reload_keeps_the_entry(page, serve, folder, monkeypatch):
    page.goto(serve(folder).address)
    confirm(page, "CABG", start="=", duration="4h")
    open_mention(page, "fever")
    press(page, "2020-01-02", *TO_DURATION, "5d")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.get_by_label("Duration, most likely")).to_have_value("5d")

    resumed, change = threading.Event(), Store.change
    monkeypatch.setattr(Store, "change", lambda *arguments: resumed.wait(60) and change(*arguments))
    press(page, "Enter")
    expect(page.locator(".saving")).to_have_text("Not saved")
    resumed.set()
    editing(page, "cefazolin")
    assert rows(folder)["E1"][:2] == ["2020-01-02 12:00", "0Y0M5D0H0m"]


def test_a_double_click_or_a_held_key_acts_once(page, serve, folder):
    tool = serve(folder, prefill=True)
    page.goto(tool.address)
    open_mention(page, "fever")
    for name in ("Remove", "Confirm"):
        page.get_by_role("button", name=name).hover()
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            idle(page)
    for _ in range(3):
        page.keyboard.down("Enter")
        idle(page)
    assert tool.state()["progress"] == [2, 9]


def test_ctrl_z_in_a_text_box_undoes_only_the_typing(page, serve, folder):
    page.goto(serve(folder, prefill=True).address)
    confirm(page, "fever")
    start = page.get_by_label("Start, most likely")
    suggested = start.input_value()
    press(page, "2021", *["Control+z"] * 6)
    expect(start).to_have_value(suggested)
    press(page, "Alt+ArrowDown", "Alt+m", "gout", *["Control+z"] * 6)
    expect(page.get_by_label("Words to mark")).to_have_value("")
    assert list(rows(folder)) == ["E1"]


def test_a_capital_m_is_months(page, serve, folder):
    page.goto(serve(folder).address)
    open_mention(page, "fever")
    page.get_by_label("Duration, most likely").fill("6M")
    expect(page.locator(".echo", has_text="6 months")).to_be_visible()
    confirm(page, "fever", start="=")
    assert rows(folder)["E1"][1] == "0Y6M0D0H0m"
