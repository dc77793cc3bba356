import random
import re
import textwrap
from pathlib import Path

import pytest

from clintime.dates.grammar.search import RULES
from clintime.formats.markup.reader import read_markup

NOTES = sorted((Path(__file__).parents[2] / "data/sample/train").glob("*.note"))[:130:33]


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width, break_long_words=False) for line in text.split("\n"))


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "typographic": lambda text: "\ufeff" + text.replace(" ", "\u00a0").replace("-", "\u2013"),
    "soft hyphens": lambda text: text.replace("mission", "\u00admis\u00adsion"),
    "wrapped": lambda text: wrapped(text, 60),
    "wrapped, with crlf": lambda text: wrapped(text, 72).replace("\n", "\r\n"),
}


def meaning(result):
    for mention in result.mentions:
        assert mention.text == result.text[slice(*mention.span)]
    return [(result.admitted, result.discharged, result.written)] + [
        (re.sub(r"\W", "", timex.text), timex.type, timex.value, timex.anchor, timex.relation, timex.offset)
        for timex in result.timexes
    ]


@pytest.mark.parametrize("path", NOTES, ids=lambda path: path.stem)
def test_how_a_note_was_saved_changes_nothing(pipeline, path):
    text = read_markup(path).text
    clean = meaning(pipeline.dates(text))
    assert len(clean) > 5
    for name, saved in SAVED_AS.items():
        result = pipeline.dates(saved(text))
        assert (result.text, meaning(result)) == (saved(text), clean), name


def test_short_lines_are_not_taken_for_wrapped_ones(pipeline):
    result = pipeline.dates("Admission Date: 03/14/2001 by Dr Ward\nDischarge Date: 03/19/2001 by Dr Lamb\nPneumonia")
    assert (result.admitted, result.discharged) == ("2001-03-14", "2001-03-19")


JUMBLES = 40
PIECES = [
    *(re.sub(r"[\[\]]", "", rule.example) for rule in RULES),
    *"0 00 999 0001 9999 0001-01-01 9999-12-31 2/30 1/0 24:00 / - : , . . . ( ) x q ½ ٣ İ \t \r \u00ad \u2028".split(
        " "
    ),
    *("\n", "\n\n", "-\n", "Admitted:", "Discharged on", "DOB:", "Date of service:", "HOSPITAL COURSE:", "PLAN:"),
    *("underwent colectomy", "returned to the OR", "was born", "was discharged", "was admitted", "999 years", "0 days"),
    *("after", "ago", "later", "history of", "follow-up", "\nDiscussion\n", "\nCase 2\n", "\nFigure 1 ", "In May 2019"),
]


@pytest.mark.parametrize("opening", ["", "Admitted: 12/28/2019\n", "A 58-year-old man was admitted. "])
def test_no_jumble_breaks_it(pipeline, opening):
    chance = random.Random(opening)
    for _ in range(JUMBLES):
        pieces = chance.choices(PIECES, k=chance.randint(1, 25))
        text = opening + "".join(piece + chance.choice(["", " ", " ", " ", ". "]) for piece in pieces) + "end"
        result = pipeline.dates(text)
        meaning(result)
        anchors = {mention.id: mention.anchor for mention in result.mentions}
        for name in anchors:
            for _ in anchors:
                name = anchors.get(name, name)
            assert name in (None, "ADMISSION", "DISCHARGE", "WRITTEN"), text
