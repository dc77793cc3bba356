import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clintime.dates.grammar.forms import NotATime
from clintime.dates.grammar.rule import Style
from clintime.dates.grammar.search import RULES, candidates, find_expressions
from clintime.document.layout import Layout


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_rule_reads_its_own_example(rule):
    before, words, after = re.split(r"\[(?!\*\*)|(?<!\*\*)\]", rule.example)
    start, end = len(before), len(before + words)
    layout = Layout(before + words + after)
    own = [found for _, found in candidates(layout, Style()) if found.rule == rule.name and found.span == (start, end)]
    assert own
    kept = [found.rule for found in find_expressions(layout, Style())]
    assert kept == [] if isinstance(own[0].meaning.form, NotATime) else rule.name in kept


def test_rule_names_are_unique():
    assert len({rule.name for rule in RULES}) == len(RULES)


PIECES = st.sampled_from(
    "0 1 2 12 29 31 99 2019 0000 9999 / - . : , # + ~ ' ( ) x q h d am pm may feb sat the of on in at for ago later "
    "POD day days weeks half to times every noon first twenty İ ½ ٣ \n \r\n \u00a0".split(" ")
)


@given(st.lists(st.tuples(PIECES, st.sampled_from(["", " "])), max_size=30))
def test_spans_are_ordered_disjoint_and_inside_the_text(pieces):
    text = "".join(word + gap for word, gap in pieces)
    ends = [end for found in find_expressions(Layout(text), Style()) for end in found.span]
    assert ends == sorted(ends)
    assert all(0 <= end <= len(text) for end in ends)
