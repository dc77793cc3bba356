"""What the page's requests do to a note."""

import json
import shutil

import pytest

from clintime.formats.annotation_file import read_sheet
from tests.released.support import FILES
from tests.web.annotating import write_note


@pytest.fixture
def tool(serve, folder):
    return serve(folder)


def starts(tool, *texts, note=0):
    return [tool.mention(text, note)["spelled"]["start"][0] for text in texts]


def test_any_two_components_give_the_third(tool):
    start, duration = ["2020-01-01 10:00", "1h", "1h"], ["2h", "1h", "3h"]
    end = ["2020-01-01 12:00", "2020-01-01 10:00", "2020-01-01 14:00"]
    for given, inferred, expected in [
        ({"start": start, "duration": duration}, "end", end),
        ({"start": start, "end": end}, "duration", ["2h", "1m", "5h"]),
        ({"duration": duration, "end": end}, "start", ["2020-01-01 10:00", "2020-01-01 07:00", "2020-01-01 13:00"]),
        ({"start": "2020-01-01 22:00", "end": "02:00"}, "duration", ["4h", "3h 30m", "4h 30m"]),
    ]:
        event = tool.edit("event", id="E1", **given)["events"][1]
        assert (event["inferred"], event["spelled"][inferred]) == (inferred, expected)


def test_inconsistent_and_tight_bounds_are_flagged(tool):
    for fields, status, words in [
        ({"start": "2020-01-01", "duration": "2d"}, "confirmed", "[]"),
        ({"start": "2020-01-01"}, "error", "Give two"),
        ({"start": "2020-01-02", "end": "2020-01-01"}, "error", "ends before it starts"),
        ({"start": "2020-01-01", "duration": ["2d", "3d", ""]}, "error", "duration lies outside its bounds"),
        ({"start": "2020-01-01 09:00", "duration": "2d"}, "warning", "has a clock time"),
        ({"start": "2020-01-01", "duration": ["10d", "10d", "10d"]}, "warning", "states no length"),
    ]:
        event = tool.edit("event", id="E1", **fields)["events"][1]
        assert (event["status"], words in str(event["findings"])) == (status, True), fields
    old = tool.edit("event", id="E3", start="2005-03-02", duration="20y")["events"][3]
    assert "15 years away" in str(old["findings"])


def test_correcting_an_anchor_moves_what_depends_on_it_and_undo_moves_it_back(tool):
    tool.edit("event", id="E0", start="09:00", duration="4h")
    tool.edit("event", id="E1", start="=", duration="2d", anchor=tool.mention("POD#2")["id"])
    tool.edit("event", id="E2", start="+1d", duration="1w", anchor="E1")
    tool.edit("event", id="E3", start="2005", duration="30y")
    before = starts(tool, "CABG", "fever", "cefazolin", "diabetes")
    assert before == ["2019-12-30 09:00", "2020-01-01 12:00", "2020-01-02 12:00", "2005-07-01 12:00"]

    tool.edit("date", id=tool.mention("12/30")["id"], anchor="ADMISSION", relation="AFTER", offset="2d")
    after = ["2019-12-31 09:00", "2020-01-02 12:00", "2020-01-03 12:00", "2005-07-01 12:00"]
    assert starts(tool, "CABG", "fever", "cefazolin", "diabetes") == after
    assert [tool.mention(text)["when"] for text in ("POD#2", "two weeks")] == ["2 Jan 2020", "18 Jan 2020"]

    assert tool.post("undo").ok
    assert starts(tool, "CABG", "fever", "cefazolin", "diabetes") == before
    assert tool.post("redo").ok
    assert starts(tool, "CABG", "fever", "cefazolin", "diabetes") == after


def test_a_corrected_admission_year_completes_yearless_dates_again(tool):
    state = tool.edit("date", id=tool.mention("12/29/2019")["id"], value="2018-12-29", role="ADMISSION")
    assert state["ownDates"]["ADMISSION"] == "2018-12-29"
    assert [tool.mention(text)["when"] for text in ("12/30", "POD#2")] == ["30 Dec 2018", "1 Jan 2019"]


def test_a_typed_date_decides_the_relation_and_offset(tool):
    name = tool.mention("POD#2")["id"]
    tool.edit("date", id=name, value="2020-01-02", anchor="DISCHARGE", relation="AFTER", offset="2d")
    assert tool.mention("POD#2")["entry"] == {"value": "2020-01-02", "relation": "BEFORE", "offset": "2d"}


def test_an_anchor_cannot_close_a_circle(tool):
    refused = tool.post("edit", {"do": "event", "id": "E0", "anchor": tool.mention("POD#2")["id"]})
    assert (refused.status_code, refused.json()["field"]) == (422, "anchor")


def test_a_time_off_the_calendar_is_not_saved(tool, folder):
    refused = tool.post("edit", {"do": "event", "id": "E0", "start": ["9999", "", ""], "duration": ["9y", "", ""]})
    assert (refused.status_code, list(folder.glob("annotations/A1*"))) == (422, [])


def test_an_undated_note_counts_in_days_until_it_is_given_a_date(serve, tmp_path):
    (tmp_path / "a.txt").write_text("Cough began two days before admission. Then a rash.")
    tool = serve(tmp_path, find_events=False)
    cough, rash = (tool.edit("add", kind="event", span=span)["changed"] for span in ([0, 6], [46, 50]))
    tool.edit("event", id=cough, start="=", duration="1w")
    tool.edit("event", id=rash, start="day 1 08:00", duration="2d")
    assert starts(tool, "Cough", "rash") == ["day -2 12:00", "day 1 08:00"]
    state = tool.edit("date", id="ADMISSION", value="2021-05-10")
    assert starts(tool, "Cough", "rash") == ["2021-05-08 12:00", "2021-05-11 08:00"]
    assert state["timexes"][0]["when"] == "8 May 2021"


def test_the_models_times_stay_apart_until_they_are_confirmed(serve, folder):
    tool = serve(folder, prefill=True)
    fever = tool.mention("fever")
    assert (fever["status"], fever["when"]) == ("suggested", "1 Jan 2020")
    tool.edit("event", id="E1", start=fever["cells"]["start"], duration=fever["cells"]["duration"])
    sheet = read_sheet(folder / "annotations/A1_stay.json")
    assert (list(sheet.confirmed), list(sheet.suggested)) == (["E1"], ["E0", "E2", "E3"])
    assert [line[:2] for line in (folder / "annotations/A1_stay.tsv").read_text().splitlines()] == ["E1"]
    assert serve(folder, annotator=2).mention("fever")["start"] is None


def test_removing_an_anchor_leaves_its_dates_where_they_are(tool):
    tool.edit("remove", id="E0")
    assert (tool.mention("POD#2")["anchor"], tool.mention("POD#2")["when"]) == (None, "1 Jan 2020")
    assert tool.edit("add", kind="event", span=[42, 46])["changed"] == "E0"


def test_odd_text_and_ids_survive_a_restart(serve, tmp_path):
    (tmp_path / "notes").mkdir()
    row = {"id": "../../ward/7", "text": "🤒 \ud83e fever\r\n", "events": [{"span": [4, 9]}]}
    (tmp_path / "notes/a.jsonl").write_text(json.dumps(row))
    serve(tmp_path / "notes").edit("event", id="E0", start="day 0", duration="1d")
    written = {path.relative_to(tmp_path).parent.as_posix() for path in tmp_path.rglob("A1_*")}
    state = serve(tmp_path / "notes").state()
    assert (written, state["id"], state["events"][0]["status"]) == ({"notes/annotations"}, row["id"], "confirmed")


def confirm_unchanged(tool, mention, note=0):
    if "entry" in mention:
        return tool.edit(
            "date", note, id=mention["id"], anchor=mention["anchor"], role=mention["role"], **mention["entry"]
        )
    cells = {name: cells for name, cells in mention["cells"].items() if name != mention["inferred"]}
    following = [side for side in ("start", "end") if side not in mention["pinned"]]
    return tool.edit("event", note, id=mention["id"], anchor=mention["anchor"], following=following, **cells)


def test_stored_files_open_whole_and_confirming_them_again_changes_no_label(serve, tmp_path):
    folder = shutil.copytree(FILES / "annotated", tmp_path / "notes")
    tool = serve(folder, prefill=True)
    for number, name in enumerate(note["id"] for note in tool.get("/notes").json()["notes"]):
        stored, state = read_sheet(folder / f"annotations/A1_{name}.json"), tool.state(number)
        for mention in state["timexes"] + state["events"]:
            if mention["status"] not in ("fixed", "open"):
                confirm_unchanged(tool, mention, number)
        saved = read_sheet(folder / f"annotations/A1_{name}.json")
        assert (stored.confirmed | stored.suggested).items() <= saved.confirmed.items()
        assert [(t.value, t.anchor, t.offset) for t in saved.note.timexes] == [
            (t.value, t.anchor, t.offset) for t in stored.note.timexes
        ]


def test_a_corrected_date_is_not_moved_again_by_its_anchor(tool):
    tool.edit("date", id=tool.mention("POD#2")["id"], value="2020-01-02", anchor="E0", relation="AFTER", offset="2d")
    tool.edit("date", id=tool.mention("12/30")["id"], value="2019-12-31", anchor="ADMISSION", relation="AFTER")
    assert tool.mention("POD#2")["entry"] == {"value": "2020-01-02", "relation": "AFTER", "offset": "2d"}
    tool.edit("date", id=tool.mention("12/29/2019")["id"], value="2019-12-28", role="ADMISSION")
    assert [tool.mention(text)["when"] for text in ("12/30", "POD#2")] == ["31 Dec 2019", "2 Jan 2020"]


def test_only_the_typed_end_of_an_event_stays_when_its_anchor_moves(tool):
    date = tool.mention("12/30")["id"]
    tool.edit("event", id="E0", start="2019-12-30 09:00", end="2020-01-04", anchor=date)
    event = tool.edit("date", id=date, value="2019-12-31", anchor="ADMISSION")["events"][0]
    assert [event["spelled"][side][0] for side in ("start", "end")] == ["2019-12-31 09:00", "2020-01-04 12:00"]


def test_a_corrected_clock_time_is_not_moved_again(tool):
    date = tool.mention("12/30")["id"]
    tool.edit("date", id=date, value="2019-12-30 09:00")
    tool.edit("event", id="E0", start="10:00", duration="4h", anchor=date)
    tool.edit("date", id=date, value="2019-12-30 10:00")
    assert starts(tool, "CABG") == ["2019-12-30 10:00"]


def test_a_date_called_unknown_stays_unknown(tool):
    tool.edit("date", id=tool.mention("POD#2")["id"], value="?", anchor="E0", relation="AFTER", offset="2d")
    tool.edit("event", id="E0", start="2019-12-31", duration="4h")
    assert tool.mention("POD#2")["entry"]["value"] == "?"


def test_adding_or_removing_a_first_date_moves_no_event(serve, tmp_path):
    tool = serve(write_note(tmp_path, "At Easter, a cough. On 3/4/2020 a rash.", ["cough", "rash"]))
    tool.edit("event", id="E0", start="-2d", duration="1d", anchor="ADMISSION")
    for timex in tool.state()["timexes"]:
        tool.edit("remove", id=timex["id"])
        assert starts(tool, "cough") == ["2020-03-02 12:00"]
    tool.edit("date", id=tool.edit("add", kind="date", span=[3, 9])["changed"], value="2019-04-21")
    assert starts(tool, "cough") == ["2020-03-02 12:00"]


def test_a_discharge_date_does_not_date_day_0_and_a_withdrawn_admission_gives_days_again(serve, tmp_path):
    tool = serve(write_note(tmp_path, "Cough began two days before admission.", ["Cough"]))
    tool.edit("event", id="E0", start="=", duration="1d")
    for role, value, expected in [
        ("DISCHARGE", "2021-05-20", "day -2 12:00"),
        ("DISCHARGE", "", "day -2 12:00"),
        ("ADMISSION", "2021-05-10", "2021-05-08 12:00"),
        ("ADMISSION", "", "day -2 12:00"),
    ]:
        assert tool.edit("date", id=role, value=value)["ownDates"][role] == value
        assert starts(tool, "Cough") == [expected]


def test_a_given_id_stays_with_its_event_and_its_old_words_can_be_marked_again(tool):
    assert tool.edit("span", id="E0", span=[42, 55])["changed"] == "E0"
    assert tool.edit("add", kind="event", span=[42, 46])["changed"] == "E42_46"
    assert tool.post("edit", {"do": "span", "id": "E0", "span": [42, 46]}).status_code == 422
