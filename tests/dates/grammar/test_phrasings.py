from pathlib import Path

import pytest


def phrasings():
    for line in Path(__file__).with_name("phrasings.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            kind, fields = line[3:].split(": ")
            dates = dict(field.split("=") for field in fields.split())
        elif line and not line.startswith("#"):
            words, values = line.split(" =>")
            text = words.replace(r"\n", "\n").replace(r"\r", "\r").replace(r"\f", "\f")
            yield pytest.param(text, dates, values.split(), id=f"{kind}: {words}")


@pytest.mark.parametrize(("text", "dates", "values"), list(phrasings()))
def test_phrasing(pipeline, text, dates, values):
    assert [timex.value or "?" for timex in pipeline.dates(text, **dates).timexes] == values
