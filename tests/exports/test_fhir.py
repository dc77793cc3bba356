import json
import re
from base64 import b64decode
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest
from fhirclient.models.bundle import Bundle

from clintime.document.note import Note, Timex
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, YEAR
from clintime.time.moment import Moment


def walk(value):
    yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from walk(each)


def valid(path):
    """The resources, after fhirclient's strict R4 models and the rules of the specification that those leave out."""
    bundle = json.loads(path.read_text())
    assert Bundle(bundle, strict=True).as_json() == bundle
    urls = [entry["fullUrl"] for entry in bundle["entry"]]
    assert len(set(urls)) == len(urls)
    for value in walk(bundle):
        assert value not in (None, "", [], {})
        if isinstance(value, str):
            assert value.strip() and not re.search("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]", value)
        if isinstance(value, dict):
            assert value.get("reference", urls[0]) in urls
            assert "url" not in value or len(value) == 2
            assert "abatementDateTime" not in value or "clinicalStatus" in value
            assert value.get("resourceType") != "AllergyIntolerance" or "clinicalStatus" in value
            if value.keys() == {"start", "end"}:
                read = datetime.fromisoformat if "T" in value["start"] else str
                assert len(value["start"]) == len(value["end"]) and read(value["start"]) <= read(value["end"])
    return [entry["resource"] for entry in bundle["entry"]]


def by_text(resources):
    coded = ((resource.get("condition", [resource])[0], resource) for resource in resources)
    return {part["code"]["text"]: resource for part, resource in coded if "code" in part}


def fields(resource, number):
    return {each.pop("url"): each.popitem()[1] for each in map(dict, resource["extension"][number]["extension"])}


def status(resource):
    return resource.get("status") or resource.get("verificationStatus", {"coding": [{}]})["coding"][0].get("code")


def test_every_kind_of_note_is_valid(export, stay, undated, partial, failed, hostile, whose, gold):
    notes = [stay, stay, whose, undated, partial, failed, hostile, Note(" ", "Well.", warnings=("odd",)), gold[0]]
    resources = valid(export(notes, "out.fhir.json", "--time-zone", "America/New_York")[0])
    own = sum(1 + len(note.mentions) + bool(note.error or note.warnings) for note in notes)
    assert len(resources) == own + len(["Patient", "Encounter"])
    issues = [resource["issue"][0] for resource in resources if "issue" in resource][:2]
    assert [(each["severity"], each["diagnostics"]) for each in issues] == [("error", failed.error), ("warning", "odd")]


def test_what_is_not_a_fact_does_not_look_like_one(export, stay):
    found = by_text(valid(export([stay], "out.fhir.json")[0]))
    assert {event.text: (found[event.text]["resourceType"], status(found[event.text])) for event in stay.events} == {
        "Asthma": ("Condition", "unconfirmed"),
        "Fever": ("Condition", "unconfirmed"),
        "rash": ("Condition", "refuted"),
        "sepsis": ("Condition", "differential"),
        "CT": ("Procedure", "completed"),
        "MRI": ("Procedure", "not-done"),
        "Heparin": ("Procedure", "unknown"),
        "Transferred": ("Observation", "preliminary"),
        "vomiting": ("Basic", None),
        "Biopsy": ("Basic", None),
    }
    assert "onsetDateTime" not in found["rash"] and "performedPeriod" not in found["MRI"]


def test_a_relatives_illness_and_an_allergen_have_their_own_resources(export, whose):
    found = by_text(valid(export([whose], "out.fhir.json")[0]))
    assert {event.text: (found[event.text]["resourceType"], status(found[event.text])) for event in whose.events} == {
        "own": ("Condition", "unconfirmed"),
        "relative's": ("FamilyMemberHistory", "partial"),
        "allergen": ("AllergyIntolerance", "unconfirmed"),
        "maybe an allergen": ("AllergyIntolerance", "unconfirmed"),
        "not ruled out": ("Condition", "differential"),
        **dict.fromkeys(("no relative's", "maybe a relative's", "relative's operation"), ("Basic", None)),
        **dict.fromkeys(("relative's allergen", "hepatitis", "in general", "no allergen"), ("Basic", None)),
    }
    assert found["relative's"]["relationship"]["coding"][0]["code"] == "FAMMEMB"
    assert "subject" not in found["in general"] and "subject" not in found["relative's operation"]


def test_references_carry_the_given_patient_and_encounter(export, stay, whose):
    old_scan = replace(stay.events[4], text="old scan", start=stay.events[0].start)
    resources = valid(export([replace(whose, events=(*whose.events, stay.events[4], old_scan))], "out.fhir.json")[0])
    references = [value for value in walk(resources) if isinstance(value, dict) and {"type", "identifier"} <= {*value}]
    assert {(each["type"], each["identifier"]["value"]) for each in references} == {
        ("Patient", "P7"),
        ("Encounter", "V9"),
    }
    assert [each["resourceType"] for each in resources[:3]] == ["Patient", "Encounter", "DocumentReference"]
    assert {each["reference"] for each in references} == {f"urn:uuid:{each['id']}" for each in resources[:2]}
    found = by_text(resources)
    assert ("context" in resources[2], "encounter" in found["CT"], "encounter" in found["old scan"]) == (
        True,
        True,
        False,
    )


def test_a_timeline_has_the_precision_of_the_notes_words(command):
    text = "Admission date: 03/14/2020\nBypass in 1985. Scan in May 2019. "
    text += "Biopsy on 03/15/2020. Heparin on 03/16/2020 at 14:30."
    names = ("Bypass", "Scan", "Biopsy", "Heparin")
    spans = ([text.index(name), text.index(name) + len(name)] for name in names)
    events = [{"span": span, "type": "TREATMENT", "polarity": "POS", "modality": "FACTUAL"} for span in spans]
    Path("in.jsonl").write_text(json.dumps({"text": text, "events": events}))
    assert command("timeline", "in.jsonl", "--model", "nearest-date", "-o", "a.jsonl")[0] == 0
    assert command("export", "a.jsonl", "-o", "a.fhir.json", "--time-zone", "+01:00")[0] == 0
    found = by_text(valid(Path("a.fhir.json")))
    starts = [found[name]["performedPeriod"]["start"] for name in names]
    assert starts == ["1985", "2019-05", "2020-03-15", "2020-03-16T14:30:00+01:00"]


@pytest.mark.parametrize(
    ("value", "slack", "shift", "onset"),
    [
        ("1985", 10, 0, "1985"),
        ("1985", 20 * YEAR, 0, "1985"),
        ("1985", 20 * YEAR, 9 * YEAR, None),
        ("2019-05", 10, 0, "2019-05"),
        ("2019-05-03", 10, 0, "2019-05-03"),
        ("2019-05-03", 3 * DAY, 0, "2019-05-03"),
        ("2019-05-03", 3 * DAY, 2 * DAY, "2019-05"),
        ("2019-05-03", YEAR // 2, 2 * DAY, "2019"),
        ("2019-05-03T08:00", 15, 1, "2019-05-03T08:00:00+00:00"),
        ("2019-05-03T08:00", 15, 300, "2019-05-03"),
        ("2019-05-03T08:00", 400, 0, "2019-05-03"),
    ],
)
def test_precision_is_the_coarser_of_the_anchors_and_the_bounds(export, stay, value, slack, shift, onset):
    mode = Moment.parse(value).point - stay.zero + shift
    fever = replace(stay.events[1], start=Bounded(mode, mode - slack, mode + slack))
    note = replace(stay, timexes=(replace(stay.timexes[2], value=value),), events=(fever,))
    found = by_text(valid(export([note], "out.fhir.json", "--time-zone", "UTC")[0]))
    assert found["Fever"].get("onsetDateTime") == onset


def test_an_event_that_counts_from_an_operation_is_no_more_precise_than_its_date(export, stay):
    operation = replace(stay.events[4], anchor="T2")
    timexes = (replace(stay.timexes[2], value="2019-12"),)
    note = replace(stay, timexes=timexes, events=(operation, replace(stay.events[1], anchor=operation.id)))
    assert by_text(valid(export([note], "out.fhir.json")[0]))["Fever"]["onsetDateTime"] == "2019-12"


def test_a_progress_note_cannot_know_what_is_over_by_the_discharge(export, stay):
    fever = by_text(valid(export([replace(stay, written="2019-12-31")], "out.fhir.json")[0]))["Fever"]
    assert "abatementDateTime" not in fever


def test_times_are_no_more_precise_than_is_known(export, stay):
    found = by_text(valid(export([stay], "out.fhir.json")[0]))
    assert (found["Fever"]["onsetDateTime"], found["Fever"]["abatementDateTime"]) == ("2019-12-31", "2020-01-01")
    assert (found["Asthma"]["onsetDateTime"], "abatementDateTime" in found["sepsis"]) == ("2009", False)
    assert found["Heparin"]["performedPeriod"] == {"start": "2019-12-29"}
    assert fields(found["Fever"], 1).items() >= {"start_lower": "2019-12-31T11:00", "start_minutes": 5040}.items()
    assert fields(found["POD#2"], 1)["value"] == "2019-12-31"


@pytest.mark.parametrize(
    ("zone", "day", "start", "end"),
    [
        ("Europe/Paris", "2019-12-28", "2019-12-28T02:50:00+01:00", "2019-12-28T03:10:00+01:00"),
        ("Europe/Paris", "2019-07-01", "2019-07-01T02:50:00+02:00", "2019-07-01T03:10:00+02:00"),
        ("-05:00", "2019-07-01", "2019-07-01T02:50:00-05:00", "2019-07-01T03:10:00-05:00"),
        ("Europe/Paris", "2019-03-31", "2019-03-31", "2019-03-31"),
        ("Europe/Paris", "1900-01-01", "1900-01-01", "1900-01-01"),
    ],
)
def test_a_zone_gives_clock_times_where_fhir_can_write_them(export, stay, zone, day, start, end):
    scan = replace(stay.events[4], anchor="T0", start=Bounded(170, 160, 180), end=Bounded(190, 180, 200))
    clocks = tuple(Timex(f"T{n}", (n, n + 1), at, "TIME", f"{day}T{at}") for n, at in enumerate(("02:50", "03:10")))
    note = Note("a", stay.text, origin=f"{day}T00:00", timexes=clocks, events=(scan,))
    resources = valid(export([note], "out.fhir.json", "--time-zone", zone)[0])
    assert by_text(resources)["CT"]["performedPeriod"] == {"start": start, "end": end}


def test_an_undated_note_has_minutes_and_no_date(export, undated):
    path, said = export([undated], "out.fhir.json")
    resources = valid(path)
    assert not [
        value
        for value in walk(resources)
        if re.fullmatch(r"\d{4}(-\d\d(-\d\d.*)?)?", str(value)) and isinstance(value, str)
    ]
    assert (fields(by_text(resources)["Asthma"], 1)["start_minutes"], "undated" in said) == (-5_256_000, True)


def test_each_mention_points_into_the_exact_text(export, hostile):
    document, *mentions = valid(export([hostile], "out.fhir.json")[0])
    text = b64decode(document["content"][0]["attachment"]["data"]).decode()
    assert text == hostile.text.replace("\ud800", "?")
    places = [fields(mention, 0) for mention in mentions]
    assert [(at["offset"], at["offset"] + at["length"]) for at in places] == [event.span for event in hostile.events]


def test_ids_depend_on_the_note_alone(export, stay, undated):
    alone = valid(export([stay], "a.fhir.json")[0])
    assert valid(export([undated, stay], "b.fhir.json")[0])[-len(alone) :] == alone
    other = valid(export([replace(stay, text=stay.text + " ")], "c.fhir.json")[0])
    assert not {each["id"] for each in alone} & {each["id"] for each in other}
