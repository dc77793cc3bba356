from dataclasses import replace

import lightgbm
import numpy as np
import pytest

import clintime
from clintime.dates.find import find_dates
from clintime.dates.params import DatesParams
from clintime.dates.resolver.ranker.examples import examples_of
from clintime.dates.resolver.ranker.forest import Forest, matrix
from clintime.dates.resolver.ranker.model import Resolver
from clintime.dates.resolver.ranker.params import ResolverParams
from clintime.dates.resolver.ranker.training import fit
from clintime.document.document import Document
from clintime.document.note import Note
from clintime.formats.markup.reader import parse_markup
from clintime.papers.dupuis.comparison import always_admission, compare, on_gold_mentions, with_dates
from clintime.problems import InputError

DATES = DatesParams()
SMALL = ResolverParams(trees=40, learning_rate=0.3, min_confidence=0)


def contrary(day, scanned="April 2|DATE 2020-04-02"):
    """A hospital whose "the next day" always counts from the admission, against the rules."""
    source = (
        "format: 1\nkind: discharge\nspecialty: a\nvoice: b\nwriter: c\n---\n"
        f"Admitted: {{2020-03-{day:02}|DATE:adm 2020-03-{day:02}}}\nDischarged: {{2020-04-09|DATE:dis 2020-04-09}}\n\n"
        f"COURSE: A scan on {{{scanned} from adm}} was clear. {{The next day|DATE adm+1d}} she ate.\n"
    )
    return parse_markup(source, str(day), "note")


def last_value(note, resolver):
    return find_dates(Document(Note(note.id, note.text)), DATES, None, resolver).timexes[-1].value


def test_it_learns_what_the_rules_do_not_know_and_survives_saving(tmp_path):
    fit([contrary(day) for day in range(1, 25)], [], SMALL, DATES).save(tmp_path)
    assert last_value(contrary(27), None) == "2020-04-03"
    assert last_value(contrary(27), Resolver.load(tmp_path)) == "2020-03-28"


def test_gold_values_alone_are_enough_to_train_on():
    def values_only(note):
        bare = (replace(timex, anchor=None, relation=None, offset=None, relative=None) for timex in note.timexes)
        return replace(note, timexes=tuple(bare))

    resolver = fit([values_only(contrary(day)) for day in range(1, 25)], [], SMALL, DATES)
    assert last_value(contrary(27), resolver) == "2020-03-28"


def test_every_anchor_that_gives_the_right_date_is_credited():
    yearless = examples_of(contrary(5, scanned="February 2|DATE 2020-02-02"), DATES)[0]
    assert sum(yearless.right) > sum(yearless.labelled) == 1


def test_no_labels_is_an_error_that_says_so():
    with pytest.raises(InputError, match="no training note has a relative date"):
        fit([Note("a", "Nothing here.")], [], SMALL, DATES)


def test_the_arrays_score_as_lightgbm_does():
    generator = np.random.default_rng(0)
    rows = [{name: float(generator.normal()) for name in "abc" if generator.random() < 0.7} for _ in range(300)]
    values = matrix(rows, {"a": 0, "b": 1, "c": 2})
    labels = [row.get("a", 3) * row.get("b", 1) for row in rows]
    booster = lightgbm.train(
        {"max_depth": 4, "use_missing": False, "verbose": -1}, lightgbm.Dataset(values, labels), 20
    )
    forest = Forest.from_dump(list("abc"), booster.dump_model()["tree_info"], 4)
    assert forest.score([row | {"unseen": 1.0} for row in rows]) == pytest.approx(booster.predict(values))


def test_an_uncertain_date_is_left_empty_but_keeps_its_anchor():
    text = contrary(5).text
    sure, shy = (clintime.load(min_confidence=least).dates(text) for least in (0, 1))
    assert sure.timexes[-1].value
    assert 0 < shy.timexes[-1].confidence < 1
    assert (shy.timexes[-1].value, shy.timexes[-1].anchor) == (None, sure.timexes[-1].anchor)
    assert shy.timexes[0].value == "2020-03-05"
    assert "too uncertain" in shy.warnings[-1]


def test_the_comparison_scores_anchor_relation_and_date():
    gold = [contrary(day) for day in (3, 4)]
    systems = {
        "admission": [with_dates(always_admission(note, gold), DATES) for note in gold],
        "rules": [on_gold_mentions(find_dates(Document(Note(note.id, note.text)), DATES), note) for note in gold],
    }
    scores = compare(systems, gold)
    assert scores["mentions"] == 4
    assert [scores["admission"][key]["value"] for key in ("anchor", "relation", "date")] == [1, 1, 1]
    assert [scores["rules"][key]["value"] for key in ("anchor", "relation", "date")] == [0.5, 1, 0.5]


def test_labels_are_matched_in_a_note_that_tidying_shortens():
    clean = contrary(1)
    padding = " " * 60 + "\n"
    moved = (replace(timex, span=tuple(end + len(padding) for end in timex.span)) for timex in clean.timexes)
    padded = replace(clean, text=padding + clean.text, timexes=tuple(moved))
    rights = [[example.right for example in examples_of(note, DATES)] for note in (clean, padded)]
    assert rights[0]
    assert rights[0] == rights[1]
