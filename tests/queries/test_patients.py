"""Questions over patients, `first` and `count`, and words that match by concept."""

from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest

import clintime
from clintime.document.note import Event, Note
from clintime.patients.no_text import patient_without_text
from clintime.patients.patient import Mention, Source
from clintime.patients.records import to_line, write_parquet
from clintime.queries.long_tailed import LongTailed
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY
from clintime.time.two_piece import TwoPieceNormal
from tests.made_patients import ADA, ORIGIN, day, episode, patient_with


def chance(answers):
    return answers.best().probability


def note_with(*events):
    """An event is (text, type, day, days, stated)."""
    made = []
    for number, (text, kind, *timing) in enumerate(events):
        start, days, stated = timing or (day("2021-03-08"), 1, True)
        lasts = Bounded(days * DAY, days * DAY, days * DAY)
        made.append(Event(f"E{number}", (0, 0), text, kind, start=start, duration=lasts, stated=stated))
    return Note("n", "text", origin=ORIGIN, events=tuple(made))


@pytest.mark.parametrize(
    ("words", "at", "is_so"),
    [
        ("Coumadin", "2022-01-01", True),
        ("anticoagulant", "2022-01-01", True),
        ("warfarin", "2021-03-08", False),
        ("zorbatinib", "2021-03-11", True),
        ("zorbatinib", "2021-03-14", False),
        ("pneumonia", "2022-01-01", False),
        ("pneumonia", "2023-06-01", True),
        ("P6", "2023-06-01", True),
    ],
)
def test_going_on_at_a_date(words, at, is_so):
    assert (chance(clintime.query(ADA).ongoing(words, at)) > 0.5) == is_so


def test_an_open_episode_had_not_ended_when_it_was_last_heard_of():
    ask = clintime.query(ADA)
    assert chance(ask.ongoing("warfarin", "2023-06-02")) == pytest.approx(1)
    assert 0 < chance(ask.ended("warfarin", "2023-07-01")) < 0.1


def test_a_patient_answers_for_any_episode_but_one_illness_under_two_names_counts_once():
    near = [day("2021-03-01", 3), day("2021-03-15", 3)]
    one = chance(clintime.query(patient_with(episode("stroke", near[0]))).started("stroke", "2021-03-01T12:00"))
    twice = patient_with(episode("stroke", near[0]), episode("ischemic stroke", near[0]))
    assert chance(clintime.query(twice).started("stroke", "2021-03-01T12:00")) == pytest.approx(one)
    two = patient_with(episode("fall", near[0]), episode("fall", near[0]))
    assert chance(clintime.query(two).started("fall", "2021-03-01T12:00")) == pytest.approx(0.75, abs=0.001)


@pytest.mark.parametrize(("within", "is_before"), [(None, False), (4, False), (4, True)])
@pytest.mark.parametrize("other", ["colectomy", "fever"])
def test_any_pair_agrees_with_monte_carlo(within, is_before, other):
    fevers = [day("2021-03-10", 6), day("2021-03-16", 2), day("2021-02-20", 9)]
    operations = [day("2021-03-14", 3), day("2021-03-20", 5)]
    patient = patient_with(
        *(episode("fever", start) for start in fevers),
        *(episode("colectomy", start, kind="TREATMENT") for start in operations),
    )
    times = TwoPieceNormal.stack([*fevers, *operations])
    draws = LongTailed(times.mode, times.left, times.right, 0.9).quantile(np.random.default_rng(1).random((100_000, 5)))
    gaps = (draws[:, :3, None] - draws[:, None, slice(3) if other == "fever" else slice(3, 5)]) * (-1) ** is_before
    expected = ((gaps > 0) & (gaps <= (within or np.inf) * DAY)).any(axis=(1, 2)).mean()
    ask = clintime.query(patient)
    answers = (ask.before if is_before else ask.after)("fever", other, within=within and f"{within}d")
    assert chance(answers) == pytest.approx(expected, abs=0.02)
    assert chance(answers) == chance(answers) >= max(answer.probability for answer in answers.every())


def test_an_episodes_bounds_hold_nine_tenths_and_its_likeliest_time_is_the_median():
    times = LongTailed(np.array([0.0]), np.array([400.0 * DAY]), np.array([60.0]), 0.9)
    assert times.cdf([-400 * DAY, 0, 60]) == pytest.approx([0.05, 0.5, 0.95])
    assert times.cdf(times.quantile([0.01, 0.3, 0.8])) == pytest.approx([0.01, 0.3, 0.8])


def test_a_lopsided_estimate_stays_near_its_likeliest_time():
    found = day("2021-03-11").mode
    ileus = episode("ileus", Bounded(found, found - 10 * DAY, found + DAY // 2), stated=False)
    ask = clintime.query(patient_with(episode("colectomy", "2021-03-09", kind="TREATMENT"), ileus))
    assert chance(ask.after("ileus", "colectomy", within="96h")) > 0.7
    gap = ask.gap("colectomy", "ileus").best().gap
    assert (gap.lower < -5 * DAY, DAY < gap.median < 2 * DAY, gap.upper < 3 * DAY) == (True, True, True)


@pytest.mark.parametrize(
    ("text", "biopsy", "pneumothorax", "is_so"),
    [
        ("A biopsy on 5/24, and then a pneumothorax.", day("2022-05-24"), day("2022-05-24"), True),
        ("A biopsy on 5/24. A pneumothorax.", day("2022-05-24"), day("2022-05-24").shifted(-240), True),
        ("A pneumothorax after a biopsy on 5/24.", day("2022-05-24"), day("2022-05-24"), True),
        ("A pneumothorax on 5/24. A biopsy that day.", day("2022-05-24"), day("2022-05-24"), False),
        ("A biopsy in May, and a pneumothorax the next day.", day("2022-05-15", 15), day("2022-05-16", 15), True),
        ("A biopsy in May, and a pneumothorax a week later.", day("2022-05-15", 15), day("2022-05-22", 15), False),
        ("In May she had a biopsy and a pneumothorax.", day("2022-05-15", 15), day("2022-05-15", 15), False),
    ],
)
def test_one_note_tells_the_order_within_a_day_or_a_vague_date(text, biopsy, pneumothorax, is_so):
    def told(word, start):
        span = (text.index(word), text.index(word) + len(word))
        return episode(
            word, start, mentions=(Mention("n", "E0", span, word, (text.count(". ", 0, span[0]), 99), "start"),)
        )

    episodes = (told("biopsy", biopsy), told("pneumothorax", pneumothorax))
    ask = clintime.query(patient_with(*episodes, sources=(Source("n", "2022-07-01", None, text),)))
    after = chance(ask.after("pneumothorax", "biopsy", within="48h"))
    assert (after > 0.5) == is_so
    assert chance(ask.before("biopsy", "pneumothorax", within="48h")) == pytest.approx(after, abs=0.01)


def test_offsets_count_from_any_of_a_patients_stays():
    second = replace(ADA.encounters[1], admitted="2023-05-29")
    assert chance(clintime.query(ADA).started("P6", "+3d", since="admission")) < 0.001
    readmitted = replace(ADA, encounters=(ADA.encounters[0], second))
    assert chance(clintime.query(readmitted).started("P6", "+3d", since="admission")) > 0.9
    assert chance(clintime.query(readmitted).ongoing("warfarin", "discharge")) > 0.9
    with pytest.raises(clintime.InputError, match="patient with no stay"):
        clintime.query(replace(ADA, encounters=())).started("warfarin", "+3d").best()


def test_first_and_count_of_a_patient():
    ask = clintime.query([ADA, patient_with(episode("gout", "2020-01-01"), name="8")])
    (first,) = ask.first("pneumonia")
    assert (first.patient, first.note, first.start, round(first.probability, 3)) == (
        "7",
        None,
        datetime(2021, 3, 8, 12),
        1,
    )
    record = first.to_record()
    assert "note" not in record
    assert (record["start_lower"], record["start_upper"]) == ("2021-03-08T00:00", "2021-03-08T23:59")
    assert ask.count("pneumonia").to_frame()[["patient", "count"]].to_numpy().tolist() == [["7", 2]]
    periods = [{"since": "2022"}, {"by": "2020"}, {"by": "2023-12", "since": "2021"}]
    assert [ask.count("pneumonia", **period).best().count for period in periods] == [1, 0, 2]
    assert [answer.event.id for answer in ask.first("pneumonia").every()] == ["P2", "P6"]


@pytest.mark.parametrize(
    ("words", "concepts", "count"),
    [
        ("pneumonia", ["pneumonia", "aspiration pneumonia"], 1),
        ("hip fracture", ["left hip fracture", "right hip fracture"], 2),
        ("cancer", ["colon cancer", "breast cancer"], 2),
        ("type:PROBLEM", ["fever", "gout"], 2),
        ("fall", ["fall", "fall"], 2),
    ],
)
def test_episodes_that_overlap(words, concepts, count):
    patient = patient_with(*(episode(concept, "2021-03-08", "2021-03-20") for concept in concepts))
    assert clintime.query(patient).count(words).best().count == count


def test_a_notes_mentions_of_one_occurrence_count_once_and_a_stated_date_beats_a_guess():
    note = note_with(
        ("h/o CVA", "PROBLEM", day("2016-01-01", 1800), 1, False),
        ("stroke", "PROBLEM", day("2019-06-17"), 1, True),
        ("the stroke", "PROBLEM", day("2019-06-17"), 1, True),
        ("a second stroke", "PROBLEM", day("2021-03-08"), 1, True),
    )
    ask = clintime.query(note)
    assert (ask.count("stroke").best().count, ask.first("stroke").best().to_record()["start"]) == (
        2,
        "2019-06-17T12:00",
    )
    undated = clintime.query(replace(note, origin=None)).first("stroke").best().to_record()
    assert (undated["start"], undated["start_minutes"]) == (None, day("2019-06-17").mode)


@pytest.mark.parametrize(
    ("words", "text", "kind", "is_found"),
    [
        ("furosemide", "Lasix 40 mg IV", "TREATMENT", True),
        ("A-fib", "atrial fibrillation", "PROBLEM", True),
        ("pneumonia", "aspiration pneumonia", "PROBLEM", True),
        ("nausea", "nausea and vomiting", "PROBLEM", True),
        ("cefepime", "vancomycin/cefepime", "TREATMENT", True),
        ("heparin", "heparin prophylaxis", "TREATMENT", True),
        ("fever", "fever spikes", "PROBLEM", True),
        ("chest", "chest x-ray", "TEST", True),
        ("zorbatinib", "zorbatinib tablets", "TREATMENT", True),
        ("anemia", "sickle cell anemia", "PROBLEM", True),
        ("resection", "transurethral resection of the prostate", "TREATMENT", True),
        ("diabetes", "diabetes insipidus", "PROBLEM", False),
        ("depression", "lateral ST depressions", "PROBLEM", False),
        ("lithium", "lithium toxicity", "PROBLEM", False),
        ("lithium", "lithium level", "TEST", False),
        ("zorbatinib", "zorbatinib toxicity", None, False),
        ("heparin", "heparin-induced thrombocytopenia", "PROBLEM", False),
        ("pneumonia", "pneumonia vaccine", "TREATMENT", False),
        ("stroke", "risk of stroke", "PROBLEM", False),
        ("stroke", "the stroke team", "CLINICAL_DEPT", False),
        ("colostomy", "colostomy reversal", "TREATMENT", False),
        ("hypertension", "pulmonary hypertension", "PROBLEM", False),
        ("text:lithium", "lithium toxicity", "PROBLEM", True),
        ("lithium*", "lithium toxicity", "PROBLEM", True),
        ("type:TEST lithium", "lithium level", "TEST", True),
        ("text:furosemide", "Lasix", "TREATMENT", False),
        ("concept:chest", "chest x-ray", "TEST", False),
    ],
)
def test_words_match_by_concept_and_by_text_that_does_not_mislead(words, text, kind, is_found):
    answers = clintime.query(note_with((text, kind))).count(words)
    assert bool(list(answers)) == is_found
    assert any("something else" in remark for remark in answers.tally.remarks) == (not is_found and ":" not in words)


def test_a_sites_synonyms(tmp_path):
    (tmp_path / "own.csv").write_text("term,concept\nrat poison,warfarin\n")
    assert clintime.query(ADA, synonyms=tmp_path / "own.csv").count("rat poison").best().event.id == "P5"


def test_patients_records_and_files_agree_and_are_streamed(tmp_path):
    (tmp_path / "a.jsonl").write_text(to_line(ADA))
    with (tmp_path / "b.parquet").open("wb") as stream:
        write_parquet([ADA], stream)
    sources = iter([ADA, ADA.to_record(), tmp_path, "never read"])
    answers = iter(clintime.query(sources).after("warfarin", "pneumonia", within="96h"))
    records = [next(answers).to_record() for _ in range(4)]
    assert (records, records[0]["probability"] > 0.9, list(sources)) == ([records[0]] * 4, True, ["never read"])


def test_what_cannot_be_asked_is_said():
    with pytest.raises(clintime.InputError, match="both notes' and patients'"):
        list(clintime.query([ADA, note_with(("fever", "PROBLEM"))]).count("fever"))
    with pytest.raises(clintime.InputError, match="patient saved without text"):
        clintime.query(patient_without_text(ADA)).count("warfarin").best()
    with pytest.raises(clintime.InputError, match="holds only facts"):
        clintime.query(ADA, include="negated").count("gout").best()
