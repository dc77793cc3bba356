import pickle
import re

import pytest

from clintime.formats.markup.reader import parse_markup, read_markup
from clintime.problems import InputError

HEADER = "format: 1\nkind: clinic\nspecialty: s\nvoice: v\nwriter: w\nadm: 2019-03-04\n---\n"


def rejection(source):
    with pytest.raises(InputError) as caught:
        parse_markup(source, "n", "n.note")
    return caught.value


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("{x|PROB at adm for hour", "expected {text|label}"),
        ("x}", "expected {text|label}"),
        ("{a {b|DUR P1D}|DUR P1D}", "not nested"),
        ("{x|prob same}", "must start with TAG"),
        ("{x |DUR P1D}", "white space"),
        ("{x|DRUG at adm for hour}", "unknown tag DRUG"),
        ("{x|PROB at adm}", "expected `at POINT for LENGTH`"),
        ("{x|PROB same}", "expected `at POINT for LENGTH`"),
        ("{x|PROB at adm+3 for hour}", "is no point in time"),
        ("{x|PROB at adm@25 for hour}", "is no time of day"),
        ("{x|PROB at adm for ages}", "is no duration"),
        ("{x|DATE}", "expected a calendar value"),
        ("{x|DATE adm@morning}", "use START, MIDDLE or END"),
        ("{x|DUR 3d}", "is no value for DUR"),
        ("{x|FREQ RPX}", "is no value for FREQ"),
        ("{x|DATE op+1d}", "nothing is named 'op'"),
        ("{x|DUR:a P1D} {y|DATE a}", "has no such point"),
        ("{x|DATE:a adm} {y|DATE:a adm}", "the name 'a' is used twice"),
        ("{x|DATE:past adm}", "the name 'past' is reserved"),
        ("{x|DATE:a b+1d} {y|DATE:b a-1d}", "cyclic anchors"),
        ("{x|PROB:a like a}", "cyclic anchors"),
        ("{x|PROB at b for hour} {y|PROB:b same}", "cyclic anchors"),
        ("{2/29/19|DATE 2019-02-29}", "is an impossible date"),
        ("{x|DATE adm+9000y}", "runs off the calendar"),
        ("{x|PROB at adm-9000000d for hour}", "runs off the calendar"),
        ("{Friday|DATE adm}", "wrong weekday: 2019-03-04 is a Monday"),
        ("{April 2019|DATE 2019-03}", "names another month"),
        ("{3/6/19|DATE 2019-03-05}", "numbers do not fit"),
        ("{3/5|DATE 2019-03-05}", "gives no year"),
        ("{x|PROB at adm to adm-1d}", "end before start"),
        ("{x|PROB at adm+1d..adm for hour}", "runs backwards"),
        ("{x|PROB at adm for 3d(4d..5d)}", "outside its own range"),
    ],
)
def test_a_faulty_mark_is_named_with_its_line(body, message):
    error = rejection(f"{HEADER}Fine.\n{body}\n")
    assert str(error).startswith("n.note, line 9: ")
    assert message in str(error)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("---\n", "", "three dashes"),
        ("format: 1", "format: 3", "needs `format: 1` or `format: 2`"),
        ("voice: v", "voice", "line 4: a header line is `key: value`"),
        ("voice: v\n", "", "lacks voice"),
        ("voice: v", "voice: v\nmood: m", "unknown header key 'mood'"),
        ("clinic", "letter", "`kind` is one of"),
        ("adm: 2019-03-04\n", "", "one of which every note needs"),
        ("adm: 2019-03-04", "adm: doc\ndoc: adm", "cyclic anchors"),
        ("---", "dis: 2019-03-01\n---", "`dis` lies before `adm`"),
        ("---", "dis: ?\n---", "only a note with no date has a bare `?`"),
    ],
)
def test_a_faulty_header(old, new, message):
    assert message in str(rejection(HEADER.replace(old, new)))


@pytest.mark.parametrize(
    "body", ["{x|PROB at 2019-03-04 for hour}", "{3/4|DATE 2019-03-04 from adm}", "{3/4/19|DATE 2019-03-04}"]
)
def test_a_calendar_date_in_a_note_that_has_none(body):
    assert "as in `adm: ? 2016-07-15`" in str(rejection(HEADER.replace("2019-03-04", "?") + body))


def test_every_fault_is_reported_at_once_and_survives_pickling():
    error = rejection(HEADER + "{x|DUR 3d}\n{y|DUR P1D}\n{z|DATE op}\n")
    assert re.findall(r"^n\.note, line (\d+)", str(error), re.MULTILINE) == ["8", "10"]
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_an_unreadable_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"n\.note: cannot be read"):
        read_markup(tmp_path / "n.note")
    (tmp_path / "n.note").write_bytes(b"ab\xe9")
    with pytest.raises(InputError, match=r"n\.note: byte 2 is not UTF-8"):
        read_markup(tmp_path / "n.note")
