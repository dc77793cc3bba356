from collections import Counter

import pytest

from clintime.formats.tool_xml import read_tool_xml
from clintime.problems import InputError
from clintime.time.bounded import Bounded
from clintime.time.timing import BoundedPeriod, TimeLabel

SOURCE = """<Note>
<TEXT><![CDATA[ache and rash]]></TEXT>
<TAGS>
<EVENT id="E1" start="9" end="13" text="rash" type="PROBLEM" />
<EVENT id="E0" start="0" end="4" text="ache" type="PROBLEM" upperbound-end="1900-01-01 03:00"
 most-likely-end="1900-01-01 02:00" lowerbound-end="1900-01-01 01:00" most-likely-start=""
 most-likely-duration="0Y0M0D0H9m" lowerbound-duration="0Y0M0D0H5m" upperbound-duration="0Y0M0D1H0m" />
</TAGS>
</Note>"""


def test_times_come_from_the_events_attributes(tmp_path):
    (tmp_path / "a.xml").write_text(SOURCE)
    note, labels = read_tool_xml(tmp_path / "a.xml", Counter())
    assert [event.text for event in note.events] == ["ache", "rash"]
    assert labels == {
        "E0": TimeLabel(None, BoundedPeriod.of(Bounded(9, 5, 60)), Bounded(120, 60, 180)),
        "E1": TimeLabel(),
    }


def test_a_bad_time_is_named_with_its_event_and_line(tmp_path):
    (tmp_path / "a.xml").write_text(SOURCE.replace("\n ", " ").replace("0Y0M0D0H9m", "long"))
    with pytest.raises(InputError, match=r"a\.xml, line 5: E0: the duration is not written like"):
        read_tool_xml(tmp_path / "a.xml", Counter())


@pytest.mark.parametrize(("language", "usable"), [("nl", 33), ("en", 0)])
def test_the_tools_own_examples_are_read(mirror, language, usable):
    folder = mirror / "timeline-annotations/bounded-timeline-annotation-tool/data/examples"
    note, labels = read_tool_xml(folder / f"example_{language}.xml", Counter())
    assert (len(note.events), sum(label.is_usable for label in labels.values())) == (33, usable)
