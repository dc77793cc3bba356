from dataclasses import replace

import pytest

from clintime.document.note import Timex
from clintime.patients.concepts.vocabulary import load_vocabulary
from tests.patients.concepts.support import concepts, marked


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ("Relapsing {MS|P}, on ocrelizumab.", "multiple sclerosis"),
        ("Echo: {severe MS|P}, mean gradient 12.", "mitral stenosis"),
        ("Gave {MS|R} 2 mg IV.", "morphine"),
        ("On {MS Contin|R} for mitral valve surgery pain.", "morphine"),
        ("CTPA showed {bilateral PE|P}.", "bilateral pulmonary embolism"),
        ("CTPA showed {PE|T}; heparin started.", "pulmonary embolism"),
        ("{PE|T}: alert, NAD.", "physical examination"),
        ("{PT|T} 14, INR 1.1.", "prothrombin time"),
        ("Continue {PT|R}.", "physical therapy"),
        ("{Breast ca|P} in 2019.", "breast cancer"),
        ("{Ca|T} 8.1.", "calcium"),
        ("History of {BPD|P}.", "bpd"),
        ("Relapsed {ALL|P}.", "acute lymphoblastic leukemia"),
        ("STOP {ALL MEDICATIONS|R}.", "medication"),
        ("{Nifedipine MR|R} for severe hypertension.", "nifedipine"),
        ("No {discharge|P}.", "abnormal discharge"),
        ("At {discharge|O} she was well.", "discharge"),
    ],
)
def test_context_chooses_among_senses_or_leaves_the_word(markup, name):
    assert concepts(markup) == [name]


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ("She has Marfan syndrome (MS). {MS|P} was known.", "marfan syndrome"),
        ("An acute aortic dissection (AAD) was seen. {The AAD|P} was repaired.", "aortic dissection"),
        ("She has AF (amniotic fluid) leakage. {AF leakage|P} went on.", "amniotic fluid leak"),
        ("A heterotopic pregnancy (HP). Two {HPs|P}.", "heterotopic pregnancy"),
        ("A computed tomographic (CT) scan. The {CT|T} was clear.", "computed tomography"),
        ("A pulmonary embolus (PE). {PE|T}: lungs clear.", "physical examination"),
        ("She has chest pain (ZQ). {ZQ|P} again.", "zq"),
    ],
)
def test_a_note_may_define_its_abbreviations(markup, name):
    assert concepts(markup) == [name]


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ("She was {diagnosed|O} with {colon ca|P} on 1/25.", "diagnosis of colon cancer"),
        ("{Asthma|P} was first {diagnosed|O} in May.", "diagnosis of asthma"),
        ("{Diagnosed|O} with {gout|P} and {CKD|P}.", "diagnosis of gout and chronic kidney disease"),
        ("We {started|O} the patient on {Coumadin|R}.", "start of warfarin"),
        ("{Lasix|R} 40 mg was {discontinued|O}.", "stop of furosemide"),
        ("{Held metformin|O}.", "pause of metformin"),
        ("Her {fever|P} has {resolved|O}.", "resolution of fever"),
        ("{Started|O} {warfarin|R} and {aspirin|R} was held.", "start"),
        ("She took {aspirin|R}. She {stopped|O} at the door.", "stop"),
        ("{Creatinine|T} {increased|O}.", "increased"),
    ],
)
def test_an_occurrence_is_named_by_what_it_acts_on(markup, name):
    named = load_vocabulary().with_concepts(marked(markup))
    assert [event.concept for event in named.events if event.type == "OCCURRENCE"] == [name]


def test_a_date_may_stand_between_an_action_and_its_object():
    note = replace(
        marked("{Diagnosed|O} in May 2019 with {gout|P}."), timexes=(Timex("T0", (13, 21), "May 2019", "DATE"),)
    )
    assert load_vocabulary().with_concepts(note).events[0].concept == "diagnosis of gout"


def test_a_query_names_an_action_with_or_without_its_object():
    vocabulary, name = load_vocabulary(), "diagnosis of sigmoid adenocarcinoma"
    asked = [
        "diagnosis",
        "diagnosed",
        "colon cancer diagnosis",
        "diagnosis of cancer",
        "colon cancer",
        "gout diagnosis",
    ]
    assert [words for words in asked if vocabulary.matches(vocabulary.concept_of(words), name)] == asked[:4]
    assert vocabulary.action("stop of warfarin") == ("stop", "warfarin")
    assert vocabulary.matches(
        vocabulary.concept_of("breast cancer recurrence"), concepts("{recurrence of breast ca|P}")[0]
    )
