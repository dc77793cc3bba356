import pytest

from tests.patients.histories import episodes, history, is_ongoing, note, spans, starts

STARTED = ("2024-03-01", "Start [warfarin] today.")


@pytest.mark.parametrize(
    "stop",
    [
        "[Warfarin] was stopped on 4/15.",
        "She stopped taking [Coumadin] on 4/15 and feels well.",
        "[Coumadin] discontinued 4/15/24 due to [bleeding].",
        "Took her last dose of [warfarin] on April 15.",
        "Last [Coumadin] was on 4/15.",
        "Has been off [warfarin] since 4/15.",
        "No longer on [warfarin|NEG] as of 4/15.",
        "[Warfarin] was continued through 4/15.",
        "[Warfarin] is on hold starting 4/15.",
        "No [warfarin|NEG] since 4/15.",
        "[Warfarin] was [removed] on 4/15.",
        "[Warfarin withheld] from 4/15.",
        "[Warfarin] and [aspirin] were both held on 4/15.",
        "[Warfarin] caused [bruising], so it was stopped on 4/15.",
        "[Warfarin] was tapered, last dose 4/15.",
        "[Warfarin] was ended early, on 4/15.",
        "[Warfarin] was switched to [apixaban] on 4/15.",
        "On 4/15, [apixaban] was started and [warfarin] stopped.",
        "She took [warfarin] from 3/1 to 4/15.",
        "Her last dose of [warfarin] before the [colonoscopy] was 4/15.",
        "STOPPED:\n- [warfarin] 4/15\n- [aspirin]",
    ],
)
def test_a_later_stop_ends_what_an_earlier_note_left_open(stop):
    patient = history(STARTED, ("2024-06-10", stop))
    assert spans(patient, "warfarin") == [("2024-03-01", "2024-04-15")]
    assert is_ongoing(patient, "warfarin", "2024-04-10")
    assert not is_ongoing(patient, "warfarin", "2024-04-18")
    assert patient.warnings == ()


@pytest.mark.parametrize(
    "words",
    [
        "Meds: [aspirin], [Coumadin] 5 mg, [metformin]",
        "Current medications:\n1. [aspirin]\n2. [warfarin] 5 mg",
        "Continue [aspirin] and [warfarin].",
        "[Warfarin] was not stopped.",
        "Consider stopping [warfarin] next year.",
        "Stop [aspirin]; remains on [warfarin].",
        "On [warfarin], [aspirin] was stopped on 4/15.",
        "[Warfarin] was changed to 7.5 mg on 4/15.",
        "Her husband stopped [warfarin|OTHER] on 4/15.",
    ],
)
def test_a_drug_goes_on_until_it_is_stopped(words):
    patient = history(STARTED, ("2026-06-10", words))
    assert spans(patient, "warfarin") == [("2024-03-01", None)]
    assert is_ongoing(patient, "warfarin", "2025-09-01")


@pytest.mark.parametrize(
    "restart",
    ["[Coumadin] was restarted on 5/20.", "Back on [warfarin] since 5/20.", "Stayed off [warfarin] until 5/20."],
)
def test_a_restarted_drug_is_another_episode(restart):
    patient = history(STARTED, ("2024-04-15", "Hold [warfarin]."), ("2024-06-10", restart))
    assert spans(patient, "warfarin") == [("2024-03-01", "2024-04-15"), ("2024-05-20", None)]


def test_one_note_may_tell_of_a_stop_and_a_restart():
    patient = history(STARTED, ("2024-06-10", "[Warfarin] was held on 4/15 and resumed on 5/20."))
    assert spans(patient, "warfarin") == [("2024-03-01", "2024-04-15"), ("2024-05-20", None)]


@pytest.mark.parametrize("order", ["Restart [warfarin] when the wound is dry.", "Do not resume [warfarin]."])
def test_an_order_that_waits_restarts_nothing(order):
    patient = history(STARTED, ("2024-04-15", "Hold [warfarin]."), ("2024-04-20", order))
    assert spans(patient, "warfarin") == [("2024-03-01", "2024-04-15")]


def test_a_stop_with_no_date_lies_between_the_two_notes():
    patient = history(STARTED, ("2024-05-01", "Continue [warfarin]."), ("2024-07-01", "No longer on [warfarin|NEG]."))
    assert is_ongoing(patient, "warfarin", "2024-05-01")
    assert not is_ongoing(patient, "warfarin", "2024-07-02")


def test_a_full_list_without_the_drug_ends_it():
    patient = history(STARTED, ("2024-09-01", "Meds: [aspirin], [metformin]"))
    assert not is_ongoing(patient, "warfarin", "2024-09-15")
    assert is_ongoing(history(STARTED, ("2024-09-01", "Meds: [aspirin], warfarin")), "warfarin", "2024-09-15")


def test_a_drug_that_is_listed_after_its_stop_gives_a_warning():
    patient = history(STARTED, ("2024-04-15", "Stop [warfarin] today."), ("2024-06-10", "Meds: [Coumadin]"))
    assert len(episodes(patient, "warfarin")) == 2
    assert patient.warnings == ("notes 2024-04-15 and 2024-06-10 disagree on whether P1 'warfarin' was stopped",)


def test_a_stated_start_beats_the_guess_of_a_list():
    patient = history(("2024-06-10", "Meds: [Lipitor]"), ("2024-09-01", "[Atorvastatin] was started on 2/12/2024."))
    assert spans(patient, "atorvastatin") == [("2024-02-12", None)]
    assert patient.episodes[0].stated


def test_a_drug_that_was_only_discussed_starts_when_a_note_says_so():
    patient = history(("2024-05-22", "Reviewed [Tecfidera]."), ("2025-02-13", "On [Tecfidera] since 6/10/24."))
    assert starts(patient, "dimethyl fumarate") == ["2024-06-10"]


def test_a_course_ends_after_its_length_and_the_next_is_another():
    patient = history(
        ("2024-01-10", "Start [amoxicillin] today for 10 days."), ("2024-04-02", "Begin [amoxicillin] x 7 days.")
    )
    assert spans(patient, "amoxicillin") == [("2024-01-10", "2024-01-20"), ("2024-04-02", "2024-04-09")]


def test_what_was_done_replaces_what_was_planned():
    patient = history(
        ("2024-03-01", "Start [cefazolin] today, planned end 4/20."), ("2024-04-25", "[Ancef] was stopped on 4/14.")
    )
    assert spans(patient, "cefazolin") == [("2024-03-01", "2024-04-14")]
    assert patient.warnings == ()


def test_an_antibiotic_that_later_visits_continue_is_long_term():
    patient = history(("2024-01-10", "Start [Bactrim] today."), ("2024-06-02", "Continue [Bactrim]."))
    assert spans(patient, "Bactrim") == [("2024-01-10", None)]


def test_two_drugs_in_one_mention_are_followed_apart():
    patient = history(
        ("2024-03-01", "Start [ceftriaxone/Flagyl] today and [pip/taz] tomorrow."),
        ("2024-03-04", "Stop [metronidazole] today."),
    )
    assert spans(patient, "metronidazole") == [("2024-03-01", "2024-03-04")]
    assert {one.concept for one in patient.episodes} == {"ceftriaxone", "metronidazole", "piperacillin and tazobactam"}


def test_the_home_list_does_not_undo_a_stop_in_the_same_note():
    text = "Home meds: [metformin]\n[Metformin] was stopped on 3/1."
    patient = history(note("2024-03-05", text, admitted="2024-03-05"))
    assert [end for _, end in spans(patient, "metformin")] == ["2024-03-01"]


def test_a_stent_ends_when_it_is_removed():
    patient = history(
        ("2022-10-14", "[Biliary stent] placed yesterday."), ("2022-12-20", "The [stent] was removed on 12/1.")
    )
    assert spans(patient, "stent") == [("2022-10-13", "2022-12-01")]


def test_nothing_outlasts_a_death():
    patient = history(STARTED, ("2024-06-10", "She [died] on 6/9."))
    assert spans(patient, "warfarin") == [("2024-03-01", "2024-06-09")]


def test_a_change_of_dose_interrupts_nothing():
    patient = history(STARTED, ("2024-04-01", "Stop [warfarin] 5 mg and start [Coumadin] 7 mg today."))
    assert (spans(patient, "warfarin"), patient.warnings) == ([("2024-03-01", None)], ())


@pytest.mark.parametrize("later", ["[Warfarin] was stopped on 4/15.", "No longer on [warfarin|NEG]."])
def test_what_only_a_summary_tells_of_can_be_ended(later):
    summary = note("2024-03-09", "He was started on [warfarin].", admitted="2024-03-02", discharged="2024-03-09")
    (episode,) = history(summary, ("2024-06-10", later)).episodes
    assert [mention.role for mention in episode.mentions] == ["history", "end"]


def test_what_only_a_summary_tells_of_can_be_continued():
    summary = note("2024-03-09", "He was started on [warfarin].", admitted="2024-03-02", discharged="2024-03-09")
    assert spans(history(summary, ("2024-06-10", "Continue [warfarin].")), "warfarin") == [("2024-03-02", None)]


@pytest.mark.parametrize(
    "text",
    [
        "You started [montelukast] on 1 February. Mum stopped it on 10 March because of [nightmares].",
        "[Montelukast] started 2/1, she quit it 3/10 b/c [nightmares].",
        "She needed [montelukast] for [wheeze], 1 February to 10 March.",
    ],
)
def test_a_pronoun_or_a_reason_does_not_take_a_drugs_dates(text):
    assert spans(history(("2024-04-04", text)), "montelukast") == [("2024-02-01", "2024-03-10")]


def test_a_catheter_that_is_out_has_ended():
    patient = history(("2024-01-18", "[Foley] placed today."), ("2024-02-08", "[Foley] out 1/25."))
    assert spans(patient, "Foley") == [("2024-01-18", "2024-01-25")]
