from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import clintime

FRAME = pd.DataFrame(
    {
        "note_id": ["a", "b"],
        "subject_id": pd.array([7, None], dtype="Int64"),
        "charttime": pd.to_datetime(["2020-03-14 23:30", None]),
        "text": ["Seen yesterday.", None],
    }
)


def results(notes):
    return list(clintime.load("rules").pipe(notes, task="dates"))


@pytest.mark.parametrize(
    "notes",
    [
        FRAME,
        FRAME.set_index("note_id"),
        FRAME.set_index(["subject_id", "note_id"]),
        FRAME.to_dict("records"),
        list(FRAME.itertuples()),
        [row for _, row in FRAME.iterrows()],
        pa.Table.from_pandas(FRAME),
    ],
    ids=["frame", "index", "two indexes", "dicts", "tuples", "series", "arrow"],
)
def test_a_frame_gives_its_rows(notes):
    one, other = results(notes)
    assert (one.id, one.patient, one.written_time, one.timexes[0].value) == ("a", "7", "23:30", "2020-03-13")
    assert (other.id, other.patient, other.error) == ("b", None, "note 2: `text` is missing")


@pytest.mark.parametrize(
    "notes", ["Well.", b"Well.", {"text": "Well."}, pd.Series(["Well."]), np.array(["Well."]), ("Well.",)]
)
def test_one_note_is_one_note(notes):
    assert [result.text for result in results(notes)] == ["Well."]


def test_what_holds_no_notes_is_refused_at_once():
    with pytest.raises(clintime.InputError, match="no `text` column"):
        clintime.load().pipe(FRAME.drop(columns="text"))
    with pytest.raises(TypeError, match="not a path"):
        clintime.load().pipe(Path("notes.csv"))


def test_html_changes_no_date_and_offsets_count_the_saved_text():
    text = "<p>Admitted 03/14/2020.</p><p>Fever two&nbsp;days later.</p>"
    timex = results(text)[0].timexes[-1]
    assert (timex.value, timex.text, text[slice(*timex.span)]) == ("2020-03-16", *["two&nbsp;days later"] * 2)
