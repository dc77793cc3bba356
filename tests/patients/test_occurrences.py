import pytest

from tests.patients.histories import day, episodes, history, is_ongoing, note, spans, starts

STAY = {"admitted": "2024-03-02", "encounter": "s"}
STROKE = ("2022-06-07", "Admitted with an acute [stroke] that began today.")


def test_retellings_in_other_words_are_one_episode_that_lists_them():
    patient = history(
        STROKE,
        ("2022-09-01", "History of [CVA]. Her brother had a [stroke|OTHER] in 2001."),
        ("2023-02-04", "She had a [left MCA infarct] last summer."),
    )
    (stroke,) = patient.episodes
    assert day(patient, stroke.start.mode) == "2022-06-07"
    assert [(one.note, one.event, one.role) for one in stroke.mentions] == [
        ("2022-06-07", "E0", "start"),
        ("2022-09-01", "E0", "history"),
        ("2023-02-04", "E0", "start"),
    ]
    assert patient.sentence_of(stroke.mentions[1]) == "History of CVA."


@pytest.mark.parametrize(
    ("later", "count"),
    [
        ("Developed [pneumonia] on 11/2.", 2),
        ("Impression: new [pneumonia].", 2),
        ("Recurrent [pneumonia], since yesterday.", 2),
        ("She has [pneumonia].", 2),
        ("Has had recurrent [pneumonias].", 1),
        ("Had [pneumonia] in February.", 1),
        ("PMH: [pneumonia], [diabetes]", 1),
        ("Well since her [pneumonia].", 1),
        ("No [pneumonia|NEG]. Possible [pneumonia|POSSIBLE].", 1),
    ],
)
def test_a_second_illness_is_another_episode_and_a_memory_is_not(later, count):
    patient = history(("2024-02-06", "Developed [pneumonia] on 2/4."), ("2024-11-05", later))
    assert len(episodes(patient, "pneumonia")) == count


def test_two_dates_in_one_note_are_two_episodes():
    assert starts(history(("2024-08-01", "[Seizures] on Feb 3 and Feb 10.")), "seizure") == ["2024-02-03", "2024-02-10"]


def test_left_is_not_right():
    patient = history(
        ("2018-10-09", "Procedure: [right total knee arthroplasty]"),
        ("2018-10-15", "Procedure: [left total knee arthroplasty]"),
        ("2019-01-05", "Doing well s/p [right TKA]."),
    )
    assert [len(one.mentions) for one in episodes(patient, "total knee arthroplasty")] == [2, 1]


def test_a_chronic_illness_is_one_episode_from_its_earliest_date():
    patient = history(("2015-01-05", "[Diabetes] is stable."), ("2022-03-01", "[DM], diagnosed in 2009."))
    assert spans(patient, "diabetes") == [("2009-07-01", None)]


@pytest.mark.parametrize("words", ["The [pneumonia] resolved on 2/20.", "[Pneumonia], which had cleared by 2/20."])
def test_a_later_resolution_ends_it(words):
    patient = history(("2024-02-06", "Developed [pneumonia] on 2/4."), ("2024-04-01", words))
    assert spans(patient, "pneumonia") == [("2024-02-04", "2024-02-20")]


def test_a_resolution_with_no_date_is_no_later_than_its_note():
    patient = history(("2024-02-06", "[AF] since 2/4."), ("2024-02-09", "[AF] has resolved."))
    assert not is_ongoing(patient, "AF", "2024-02-11")


def test_a_diagnosis_starts_with_its_dated_symptom():
    assert starts(history(("2024-02-06", "[Cough] since 2/3.\nImpression: [pneumonia]")), "pneumonia") == ["2024-02-03"]
    assert starts(history(("2024-02-06", "[Cough] for 3 days. Dx: [pneumonia]")), "pneumonia") == ["2024-02-03"]


def test_a_note_from_the_time_beats_a_vague_recollection():
    patient = history(STROKE, ("2023-08-10", "She had a [stroke] in May 2022."))
    (stroke,) = patient.episodes
    assert {day(patient, minute) for minute in (stroke.start.lower, stroke.start.upper)} == {"2022-06-07"}
    assert patient.warnings == ("notes 2022-06-07 and 2023-08-10 disagree on when P1 'stroke' began",)


def test_a_recollected_year_is_of_the_undated_episode_in_it():
    patient = history(("2019-02-06", "Impression: [pneumonia]"), ("2023-08-10", "Had [pneumonia] in 2019."))
    assert starts(patient, "pneumonia") == ["2019-02-06"]


@pytest.mark.parametrize(
    ("first", "second", "bounds"),
    [
        ("[Colectomy] on 3/4/2020.", "[Colectomy] on 3/9/2020.", ("2020-03-04", "2020-03-09")),
        ("[Appendectomy] in 2011.", "[Appendectomy] in 2015.", ("2011-01-01", "2015-12-31")),
        ("Started [warfarin] on 1/4/2020.", "[Coumadin] was begun on 2/20/2020.", ("2020-01-04", "2020-02-20")),
        ("[Diabetes] since 2010.", "[Diabetes], diagnosed in 2015.", ("2010-01-01", "2015-12-31")),
    ],
)
def test_notes_that_contradict_each_other_widen_the_bounds_and_are_named(first, second, bounds):
    patient = history(note("2020-03-12", first, id="a"), note("2020-06-01", second, id="b"))
    (episode,) = patient.episodes
    assert (day(patient, episode.start.lower), day(patient, episode.start.upper)) == bounds
    (warning,) = patient.warnings
    assert warning.replace("b and a", "a and b") == f"notes a and b disagree on when P1 {episode.concept!r} began"


@pytest.mark.parametrize(
    "denial",
    [
        "[PE|NEG] was ruled out.",
        "[Pulmonary embolism] has been excluded.",
        "CTA negative for [PE|NEG].",
        "She does not have a [pulmonary embolism|NEG].",
    ],
)
def test_a_diagnosis_that_is_later_ruled_out_is_no_fact(denial):
    patient = history(note("2024-03-02", "Impression: [PE]", **STAY), note("2024-03-04", denial, **STAY))
    assert patient.episodes == ()
    assert patient.warnings == ("'pulmonary embolism' of note 2024-03-02 is ruled out in note 2024-03-04",)


@pytest.mark.parametrize("denial", ["[Stroke|NEG] was ruled out.", "No evidence of [stroke|NEG]."])
def test_ruling_out_another_leaves_the_old_one(denial):
    assert starts(history(STROKE, ("2023-02-04", f"History of [stroke]. {denial}")), "stroke") == ["2022-06-07"]


def test_copied_text_counts_once_and_keeps_its_first_today():
    copied = "Had a [seizure] today. Started [Keppra] this morning."
    days = ("2024-03-03", "2024-03-06", "2024-03-09")
    patient = history(*(note(written, f"Progress note {n}. {copied}", **STAY) for n, written in enumerate(days)))
    assert starts(patient, "seizure") == starts(patient, "levetiracetam") == ["2024-03-03"]
    assert [one.role for one in episodes(patient, "seizure")[0].mentions] == ["start", "copy", "copy"]
    assert patient.warnings == ()


def test_a_short_sentence_a_year_later_is_no_copy():
    patient = history(("2022-10-03", "Had a [seizure] today."), ("2023-10-09", "Had a [seizure] today."))
    assert starts(patient, "seizure") == ["2022-10-03", "2023-10-09"]


def test_a_copied_list_does_not_revive_a_stopped_drug():
    listed = "Meds: [warfarin] 5 mg daily, [aspirin] 81 mg daily"
    texts = {"2024-03-03": listed, "2024-03-04": "Stop [warfarin] today.", "2024-03-06": listed}
    patient = history(*(note(written, text, **STAY) for written, text in texts.items()))
    assert [end for _, end in spans(patient, "warfarin")] == ["2024-03-04"]


@pytest.mark.parametrize(
    "operation",
    [
        ("2024-03-05", "Procedure: [CABG]"),
        ("2024-03-06", "He underwent [CABG] on 3/5."),
        ("2024-03-07", "POD#2 s/p [CABG]. Doing well."),
        ("2024-03-07", "D2 post [CABG]."),
        ("2024-03-07", "POD#2. Doing well."),
    ],
)
def test_an_operation_in_one_note_dates_the_postoperative_days_of_another(operation):
    summary = "Discharge summary\nUnderwent [CABG]. On POD#3 he developed [AF]. [Amiodarone] was begun the next day."
    patient = history(note(*operation, **STAY), note("2024-03-14", summary, discharged="2024-03-14", **STAY))
    assert starts(patient, "CABG") == ["2024-03-05"]
    assert starts(patient, "AF") == ["2024-03-08"]
    assert starts(patient, "amiodarone") == ["2024-03-09"]


@pytest.mark.parametrize("dates", [{"written": "2024-04-20"}, {"written": None, **STAY}, {"written": "2024-03-08"}])
def test_postoperative_days_in_a_note_that_names_no_operation(dates):
    later = note(marked="On POD#3 she developed an [ileus].", **dates)
    assert starts(history(note("2024-03-05", "Procedure: [colectomy]", **STAY), later), "ileus") == ["2024-03-08"]


def test_a_note_with_no_day_of_its_own_is_dated_by_its_postoperative_day():
    later = note(None, "POD#3. New [atrial fibrillation] this morning. Start [amiodarone] today.", **STAY)
    patient = history(note("2024-03-05", "Procedure: [colectomy]", **STAY), later)
    assert starts(patient, "AF") == starts(patient, "amiodarone") == ["2024-03-08"]


def test_a_stays_admission_holds_for_all_its_notes():
    patient = history(
        note("2024-03-02", "Admitted with [sepsis].", **STAY),
        note("2024-03-09", "[Delirium] began on hospital day 3. [Metformin] held since admission.", encounter="s"),
    )
    assert starts(patient, "delirium") == ["2024-03-04"]
    assert spans(patient, "metformin")[0][1] == "2024-03-02"
    assert episodes(patient, "delirium")[0].encounter == "s"


@pytest.mark.parametrize("birth", [{"born": "1970-05-10"}, {}])
def test_a_birth_date_holds_for_all_notes(birth):
    first = note("2020-01-05", "Seen for [gout]." if birth else "DOB: 05/10/1970\nSeen for [gout].", **birth)
    patient = history(first, ("2024-03-01", "[Appendectomy] at age 12."))
    (start,) = (one.start for one in episodes(patient, "appendectomy"))
    assert patient.born == "1970-05-10"
    assert (day(patient, start.lower), day(patient, start.upper)) == ("1982-05-10", "1983-05-09")


def test_days_of_life_count_from_a_birth_in_another_note():
    patient = history(
        note("2024-03-02", "Well baby.", born="2024-03-01"), ("2024-03-20", "[Jaundice] developed on day of life 3.")
    )
    assert starts(patient, "jaundice") == ["2024-03-03"]


@pytest.mark.parametrize("illness", ["atrial fibrillation", "hypertension"])
def test_undated_mentions_of_a_lasting_illness_are_one_episode(illness):
    texts = ("PMH: [{}]", "[{}], controlled.", "Assessment: [{}], stable.")
    patient = history(*((f"202{year}-01-05", text.format(illness)) for year, text in enumerate(texts)))
    assert [len(one.mentions) for one in patient.episodes] == [3]
    assert is_ongoing(patient, illness, "2021-08-01")


def test_a_diagnosis_dates_the_illness_before_it():
    patient = history(("2024-03-04", "Indication: [colon cancer], [diagnosed] 2/6/2024."))
    assert starts(patient, "colon cancer") == ["2024-02-06"]


@pytest.mark.parametrize(
    "text",
    ["Never had [retention|NEG]. Dx acute [urinary retention].", "[Retention]. Never had [retention|NEG] before."],
)
def test_never_having_had_it_does_not_rule_out_the_first_episode(text):
    assert len(episodes(history(("2024-02-06", text)), "urinary retention")) == 1


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("She was hospitalized 3/18-3/20 for [DKA].", "2024-03-18"),
        ("One previous [DKA], on 3 May at college.", "2024-05-03"),
    ],
)
def test_an_illness_has_the_date_of_its_stay_or_of_the_words_after_it(text, first):
    assert starts(history(("2024-06-12", text)), "DKA") == [first]


def test_that_an_old_episode_resolved_does_not_end_the_new_one():
    patient = history(
        ("2024-04-12", "Had [C diff] in February, fully resolved. Dx: recurrent [C diff]."),
        ("2024-10-03", "[C diff] in 2/2024 and 4/2024."),
    )
    assert len(episodes(patient, "C diff")) == 2
