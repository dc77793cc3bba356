"""Patients as tables, FHIR and OMOP; and concepts in the notes' exports."""

import csv
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pandas as pd
import pytest

from clintime.document.note import Code
from clintime.patients.records import to_line
from tests.exports.test_fhir import by_text, valid, walk
from tests.exports.test_omop import loaded
from tests.made_patients import ADA, day, episode, patient_with

ODD = patient_with(
    episode("=1+1\0", day("2021-01-01").shifted(-(10**10))),
    episode("gout", day("2021-07-01", 182), "2021-03-09"),
    episode("", "2021-03-09", kind=None),
    name="=odd",
)


@pytest.fixture
def exported(command):
    def call(name, *flags, patients=(ADA,)):
        Path("patients.jsonl").write_text("".join(map(to_line, patients)))
        status, _, said = command("export", "patients.jsonl", "-o", name, *flags)
        assert status == 0, said
        return Path(name)

    return call


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_a_row_for_each_episode_and_no_end_for_an_open_one(exported):
    patients = [ADA, ODD, patient_with(name="well")]
    rows = rows_of(exported("out.csv", patients=patients))
    assert [row["patient"] for row in rows] == ["7"] * 6 + ["'=odd"] * 3 + ["well"]
    names = ("concept", "start", "end", "end_lower", "open", "notes", "encounter")
    assert [rows[4][name] for name in names] == [
        "warfarin",
        "2021-03-10 12:00",
        "",
        "2023-06-02 12:00",
        "true",
        "102|103",
        "55",
    ]
    assert rows[1]["codes"] == "http://hl7.org/fhir/sid/icd-10-cm|J18.9;OMOP|255848"
    frame = pd.read_parquet(exported("out.flat.parquet", patients=patients))
    assert (list(frame.columns), frame.start[1], frame.mentions[4]) == (list(rows[0]), datetime(2021, 3, 8, 12), 2)


def test_whole_records_come_back_from_parquet(exported, command):
    assert command("export", exported("out.parquet"), "--format", "jsonl")[1] == to_line(ADA)


def test_fhir_has_the_patient_encounters_and_real_references(exported):
    resources = valid(exported("out.fhir.json", "--time-zone", "+01:00"))
    kinds = {f"urn:uuid:{each['id']}": each["resourceType"] for each in resources}
    references = [value for value in walk(resources) if isinstance(value, dict) and "reference" in value]
    assert all(kinds[each["reference"]] == each["type"] for each in references)
    person, stay, visit, *_ = resources
    assert (person["identifier"][0]["value"], person["birthDate"]) == ("7", "1949-08-22")
    assert (stay["class"]["code"], stay["period"]) == ("IMP", {"start": "2021-03-08", "end": "2021-03-15"})
    assert visit["class"]["code"] == "AMB"

    drugs = [each for each in resources if each["resourceType"] == "MedicationStatement"]
    assert [(each["medicationCodeableConcept"]["text"], each["status"], each["effectivePeriod"]) for each in drugs] == [
        ("zorbatinib", "completed", {"start": "2021-03-08", "end": "2021-03-12"}),
        ("warfarin", "active", {"start": "2021-03-10"}),
    ]
    assert (drugs[1]["context"]["reference"], len(drugs[1]["derivedFrom"])) == (f"urn:uuid:{stay['id']}", 2)
    first, second = (each for each in resources if each["resourceType"] == "Condition")
    assert (first["code"]["coding"][0]["code"], first["abatementDateTime"]) == ("J18.9", "2021-03-15")
    assert (second["clinicalStatus"]["coding"][0]["code"], "abatementDateTime" in second) == ("active", False)
    assert by_text(resources)["appendectomy"]["performedPeriod"]["start"] == "1985"


@pytest.mark.parametrize("flags", [(), ("--no-text",)])
def test_fhir_is_valid_for_odd_and_repeated_patients(exported, flags):
    made_up = replace(ADA, patient="9", encounters=(replace(ADA.encounters[0], given=False, discharged=None),))
    resources = valid(exported("out.fhir.json", *flags, patients=[ADA, ADA, ODD, made_up]))
    assert [each["resourceType"] for each in resources].count("Patient") == 3
    stay = [each for each in resources if each["resourceType"] == "Encounter"][-1]
    assert ("identifier" in stay, stay["period"]) == (False, {"start": "2021-03-08"})
    gout = next(each for each in resources if each.get("onsetDateTime") == "2021")
    assert "abatementDateTime" not in gout or gout["abatementDateTime"] >= "2021"


def test_omop_tables_have_the_given_ids(exported):
    folder = exported("omop", "--format", "omop", patients=[ADA, ODD, replace(ADA, patient=str(2**40))])
    first, second, gout, *_, last = rows_of(folder / "condition_occurrence.csv")
    names = ("person_id", "visit_occurrence_id", "condition_concept_id", "condition_start_date", "condition_end_date")
    assert [first[name] for name in names] == ["7", "55", "255848", "2021-03-08", "2021-03-15"]
    assert [second[name] for name in names] == ["7", "", "0", "2023-05-30", ""]
    stand_ins = {(row["column"], row["stand_in"]): row["given"] for row in rows_of(folder / "stand_in_ids.csv")}
    assert (stand_ins["person_id", gout["person_id"]], last["person_id"]) == ("'=odd", str(2**40))
    drugs = rows_of(folder / "drug_exposure.csv")[:2]
    assert [row["drug_exposure_end_date"] for row in drugs] == ["2021-03-12", "2023-06-02"]
    (coumadin, *_) = (row for row in loaded(folder / "note_nlp.csv") if row["lexical_variant"] == "Coumadin")
    assert coumadin["note_id"] == 102 and coumadin["term_modifiers"].endswith("table=drug_exposure,row=2")
    assert [row["note_id"] for row in loaded(exported("out.omop.csv"))] == [101, 101, 101, 102, 102, 102, 103, 103]


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.fhir.json", "out.omop.csv", "out.html", "out.txt"])
def test_no_text_leaves_the_notes_words_out(exported, name):
    with_text, without = (exported(name, *flags).read_text().lower() for flags in ((), ("--no-text",)))
    assert ("zorbatinib" in with_text, "zorbatinib" in without, "warfarin" in without) == (True, False, False)


def test_formats_for_notes_and_mixed_input_are_refused(exported, export, command, stay):
    exported("out.csv")
    export([stay], "notes.csv")
    for arguments, message in (
        (("patients.jsonl", "-o", "new.xml"), "i2b2 is for notes"),
        (("patients.jsonl", "saved.jsonl", "-o", "new.csv"), "both notes' and patients'"),
    ):
        status, _, said = command("export", *arguments)
        assert (status, message in said, list(Path().glob("new*"))) == (2, True, [])


def test_a_notes_exports_have_concepts_and_codes(export, stay):
    codes = (Code("http://hl7.org/fhir/sid/icd-10-cm", "R50.9"), Code("OMOP", "437663"), Code("our list", "f 1"))
    note = replace(stay, events=(replace(stay.events[1], concept="fever", codes=codes, stated=True),), patient="7")
    row = next(row for row in rows_of(export([note], "out.csv")[0]) if row["kind"] == "event")
    assert (row["concept"], row["stated"], row["codes"].count("|")) == ("fever", "true", 3)
    coding = by_text(valid(export([note], "out.fhir.json")[0]))["Fever"]["code"]["coding"]
    assert (coding[0], coding[2]["system"][-10:]) == ({"system": codes[0].system, "code": "R50.9"}, "our%20list")
    (term,) = (row for row in loaded(export([note], "out.omop.csv")[0]) if row["lexical_variant"] == "Fever")
    assert term["note_nlp_concept_id"] == 437663 and "patient=7" in term["term_modifiers"]
