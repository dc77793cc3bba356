from pathlib import Path

import pytest

import clintime
from clintime.corpora.patients import After, Count, First, LabelledPatient, Ongoing, read_patients
from clintime.evaluation.patients.scores import score
from clintime.problems import InputError
from tests.patients.histories import note


def test_half_of_the_development_answers_are_no():
    patients = read_patients(Path(__file__).parents[2] / "data/fictional-patients/dev")
    answers = [one.answer for patient in patients for one in patient.questions if isinstance(one, Ongoing | After)]
    assert len(patients) >= 20 and all(4 <= len(patient.notes) <= 12 for patient in patients)
    assert sum(answers) == len(answers) / 2


def test_a_faulty_question_is_named(tmp_path):
    (tmp_path / "a.toml").write_text('format = 1\nnotes = []\n[[questions]]\nkind = "count"\nevent = "gout"\n')
    with pytest.raises(InputError, match=r"a\.toml: questions\.0\.count\.answer"):
        read_patients(tmp_path)


def test_episodes_are_scored_beside_the_baselines():
    notes = [
        note("2024-03-01", "Had a [stroke] on 2/20. Start [warfarin] today."),
        note("2024-09-01", "History of [CVA]. Meds: [Coumadin]"),
    ]
    questions = (
        Ongoing("ongoing", "warfarin", "2024-07-01", True),
        After("after", "warfarin", "stroke", "48h", False),
        First("first", "stroke", ("2024-02-20", "2024-02-20")),
        Count("count", "stroke", 1),
    )
    metrics = score([LabelledPatient(1, "p", (), questions)], notes, clintime.query)
    assert metrics["counts"] == {"patients": 1, "notes": 2, "questions": 4}
    assert [metrics[system]["all"]["value"] for system in ("episodes", "trivial")] == [1, 0.5]
    assert [metrics["notes"][kind]["value"] for kind in ("ongoing", "first", "count")] == [0, 1, 0]
