from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clintime.document.note import Event, Note
from clintime.patients.concepts.lexicon import listed_terms
from clintime.patients.concepts.vocabulary import load_vocabulary
from tests.patients.concepts.support import concept, concepts, marked

WORDINGS = {
    "atrial fibrillation": "A-fib | AF | afib | ATRIAL  FIBRILLATION | AF with RVR | atrial fibrilation | h/o A. fib",
    "furosemide": "Lasix 40 mg IV | frusemide | Lasix® 20mg b.i.d. | her home Lasix | furosemide drip | cont Lasix",
    "warfarin": "Coumadin | warfarin sodium | warfrin | anticoagulation with warfarin | warfarin for AF | on warfarin",
    "metoprolol": "metoprolol succinate ER 25 mg daily | Toprol-XL | Lopressor 12.5mg q6h",
    "amoxicillin": "a 7-day course of amoxicillin | amoxicilline | amoxicillin 40 mg/kg/day",
    "ceftriaxone": "Rocephin 1g IV q24h x 7 days",
    "ondansetron": "Zofran ODT 4mg q8h prn nausea",
    "armodafinil": "Nuvigil 150 mg | armodafinil",
    "piperacillin and tazobactam": "Zosyn | piperacillin-tazobactam | pip/tazo | tazobactam + piperacillin",
    "acetaminophen and hydrocodone": "Vicodin | hydrocodone/APAP 5/325 mg",
    "left hip fracture": "L hip fx | hip fracture (left) | a fracture of the left hip | broke her left hip",
    "left femoral neck fracture": "fracture of the neck of the left femur | left #NOF | Fractured left neck of femur",
    "type 2 diabetes mellitus": "T2DM | diabetes, type 2 | type II DM | poorly controlled type 2 diabetes",
    "chronic kidney disease": "CKD stage 3 | CKD3b | chronic renal failure",
    "heart failure exacerbation": "CHF exacerbation | acute exacerbation of congestive heart failure | ADHF",
    "pneumonia": "PNA | a second pneumonia | recurrent pneumonias | pnuemonia | recurrence of pneumonia",
    "urinary tract infection": "UTIs | two UTI's | a urine infection",
    "gastrointestinal hemorrhage": "GI bleed | gastrointestinal haemorrhage | GI bleeding",
    "head computed tomography": "CT head | head CT without contrast | a CT scan of the brain",
    "hemoglobin": "Hb | haemoglobin level | Hgb 7.2",
    "coronary artery bypass graft": "s/p CABG x3 | coronary artery bypass grafting | CABG surgery",
    "implantable cardioverter-defibrillator": "ICD implantation | AICD",
    "cytomegalovirus infection": "CMV | CMV infection",
    "penicillin allergy": "allergy to penicillin | PCN allergy",
    "lithium level": "serum lithium | lithium trough",
}


@pytest.mark.parametrize("name", WORDINGS)
def test_all_the_ways_to_write_a_thing_have_one_name(name):
    wordings = WORDINGS[name].split(" | ")
    assert {words: concepts(f"{{{words}|P}}")[0] for words in wordings} == dict.fromkeys(wordings, name)


@pytest.mark.parametrize(
    "pair",
    [
        "hypotension | hypertension",
        "hypokalaemia | hyperkalemia",
        "hypomanic | mania",
        "left knee pain | right knee pain",
        "lithium toxicity | lithium",
        "dysphasia | dysphagia",
        "ureteritis | urethritis",
        "hemithorax | hemothorax",
        "colotomy | colostomy",
        "microcytic anemia | macrocytic anemia",
        "prednisone | prednisolone",
        "hydralazine | hydroxyzine",
        "trisomy 18 | trisomy 21",
        "hepatitis A | hepatitis B",
        "second toe | third toe",
        "left to right shunt | right to left shunt",
        "hearing aids | AIDS",
        "cold feet | cold",
        "fall in hemoglobin | fall",
        "discharge from the ear | discharge",
        "blood | bloods",
        "no fever | fever",
        "family history of stroke | stroke",
        "vitamin D deficiency | vitamin D",
    ],
)
def test_different_things_keep_different_names(pair):
    one, other = map(concept, pair.split(" | "))
    assert one != other
    assert not load_vocabulary().can_be_same(one, other)


def test_an_unknown_term_is_its_own_concept():
    assert concepts("{The Zorblax Syndrome}, {hepatic zorbitis}, {Zorbex 5 mg PO daily|R}, {???}") == [
        "zorblax syndrome",
        "hepatic zorbitis",
        "zorbex",
        None,
    ]


def test_the_word_after_a_span_may_make_it_another_thing():
    assert concepts("{DVT|P} prophylaxis. {Lithium|R} level due. {Bactrim|R} prophylaxis.") == [
        "deep vein thrombosis prophylaxis",
        "lithium level",
        "sulfamethoxazole and trimethoprim",
    ]


def test_a_type_tells_a_test_from_a_drug_and_the_parts_of_a_span_apart():
    assert concepts("{potassium|T} 3.1, {potassium|R} given, {digoxin|T} 2.4, {HCTZ|T} 25, {vitamin D|T} low") == [
        "potassium",
        "potassium supplement",
        "digoxin level",
        "hydrochlorothiazide",
        "vitamin d level",
    ]
    assert concepts("{appendicitis s/p appy|P}, {appendicitis s/p appy|R}") == ["appendicitis", "appendectomy"]


def test_a_denial_in_the_span_is_dropped_only_where_the_polarity_says_it():
    note = marked("{no fever|P}")
    note = replace(note, events=(replace(note.events[0], polarity="NEG"),))
    assert load_vocabulary().with_concepts(note).events[0].concept == "fever"


def test_a_query_keeps_the_detail_that_narrows_it():
    vocabulary = load_vocabulary()
    assert not vocabulary.matches(vocabulary.concept_of("severe aortic stenosis"), concept("mild aortic stenosis"))
    assert (vocabulary.concept_of("PE"), vocabulary.concept_of("...")) == ("pulmonary embolism", "")


def test_stored_concepts_stay_and_missing_ones_are_added():
    note = marked("{AF} and {Lasix}")
    note = replace(note, events=(replace(note.events[0], concept="our own"), note.events[1]))
    named = load_vocabulary().with_concepts(note)
    assert [event.concept for event in named.events] == ["our own", "furosemide"]
    assert load_vocabulary().with_concepts(named) is named


WORDS = sorted({synonym for term in listed_terms() if term.kind != "drug" for synonym in term.synonyms})
GLUE = ["of", "and", "with", "the", "left", "s/p", "(", ")", "5 mg", "2", "IV", "Lasix", "no", "stopped", "MS", "#"]
PHRASES = st.lists(st.sampled_from(WORDS) | st.sampled_from(GLUE), max_size=8).map(" ".join)


@given(PHRASES | st.text(max_size=40), PHRASES, st.sampled_from([None, "PROBLEM", "TREATMENT", "TEST"]))
def test_any_words_get_a_name_that_the_relations_can_read(words, others, event_type):
    vocabulary = load_vocabulary()
    (event,) = vocabulary.with_concepts(
        Note("n", words, events=(Event("E", (0, len(words)), words, event_type),))
    ).events
    name, other = event.concept or "", vocabulary.concept_of(others)
    assert name == name.lower().strip()
    assert vocabulary.matches(name, name) == bool(name)
    assert vocabulary.can_be_same(name, other) == vocabulary.can_be_same(other, name)
    assert not vocabulary.can_be_same(name, other) or vocabulary.family(name) == vocabulary.family(other)
