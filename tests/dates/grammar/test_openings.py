import re
from pathlib import Path

import pytest

from clintime.dates.grammar.openings import WORD_END, WORD_START, Scanner, openings
from clintime.dates.grammar.search import RULES
from clintime.document.folding import fold
from clintime.document.patterns import compiled

PHRASINGS = Path(__file__).with_name("phrasings.txt").read_text("utf-8")
NOTES = sorted((Path(__file__).parents[3] / "data/sample/train").glob("*.note"))[:130:40]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("(?:the )?days?", {"the  ", "the day", "day", "days"}),
        (r"q~\d\d?h", {"q ", "q0h", "q00h"}),
        ("(?<!x)[ap]m", {"am", "pm"}),
        (r"\d++-", {"0-", "00-", "000-", "0000"}),
        ("re[a-z]+", {"re"}),
        ("[^x]y|z", {"", "z"}),
    ],
)
def test_openings(pattern, expected):
    assert openings(pattern) == expected


def test_the_scanner_finds_what_a_search_for_each_rule_would():
    examples = [re.sub(r"\[(?!\*\*)|(?<!\*\*)\]", "", rule.example) for rule in RULES]
    folded = fold(
        "\n".join([*examples, "x3 days, ٣ days, ~2\u2003wk", PHRASINGS, *(path.read_text("utf-8") for path in NOTES)])
    )
    patterns = list(dict.fromkeys(pattern for rule in RULES for pattern in rule.patterns))
    searched = {
        (number, match.span())
        for number, pattern in enumerate(patterns)
        for match in compiled(f"{WORD_START}(?:{pattern}){WORD_END}").finditer(folded)
    }
    assert {(number, match.span()) for number, match in Scanner(patterns).scan(folded)} == searched
    assert {number for number, _ in searched} == set(range(len(patterns)))
