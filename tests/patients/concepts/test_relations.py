import pytest

from clintime.patients.concepts.vocabulary import load_vocabulary
from tests.patients.concepts.support import concept

VOCABULARY = load_vocabulary()
# What is asked, what it finds, and what it must not.
QUESTIONS = [
    ("pneumonia", "aspiration pneumonia | RLL PNA | CAP | COVID pneumonia", "pneumonitis | pneumonia vaccine"),
    ("colectomy", "sigmoid colectomy | right hemicolectomy | Hartmann's | cecal resection", "colon polyp resection"),
    (
        "stroke",
        "CVA | left MCA infarct | ICH",
        "stroke prophylaxis | heat stroke | TIA | splenic infarct | risk of stroke",
    ),
    ("lithium", "Priadel | lithium carbonate", "lithium toxicity | lithium level"),
    ("left hip fracture", "L femoral neck fx | bilateral hip fractures", "right hip fracture | hip fracture"),
    ("neck fracture", "fracture of the neck", "femoral neck fracture"),
    ("MI", "NSTEMI | inferior STEMI | heart attack", "unstable angina | cerebral infarction"),
    ("STEMI", "anterior STEMI", "NSTEMI | non-ST elevation MI"),
    ("hypertension", "HTN | resistant hypertension", "pulmonary hypertension | portal hypertension | hypotension"),
    (
        "colon cancer",
        "adenocarcinoma of the sigmoid colon | metastatic colon ca",
        "rectal cancer | colon cancer screening",
    ),
    ("liver cancer", "HCC", "liver mets"),
    ("Hodgkin lymphoma", "Hodgkin's disease", "non-Hodgkin lymphoma"),
    ("small cell lung cancer", "SCLC", "non small cell lung cancer"),
    ("eclampsia", "postpartum eclampsia", "pre-eclampsia | pre eclampsia"),
    ("depression", "MDD | postnatal depression", "ST depression | respiratory depression"),
    ("syncope", "fainted", "near syncope | pre-syncope"),
    ("diabetes", "T1DM", "diabetes insipidus | prediabetes"),
    ("asthma", "asthma exacerbation", "asthma education"),
    ("anticoagulant", "Coumadin | Eliquis | Lovenox", "aspirin"),
    ("heparin", "heparin gtt", "LMWH | HIT"),
    ("metronidazole", "ceftriaxone/Flagyl", "ceftriaxone"),
    ("surgery", "lap chole | fasciotomy", "colonoscopy | refused surgery"),
    ("kidney transplant", "deceased donor renal transplant", "kidney transplant evaluation"),
    ("vomiting", "N/V | fever and emesis", "nausea"),
]


@pytest.mark.parametrize(("asked", "found", "others"), QUESTIONS)
def test_a_question_finds_its_kinds_and_nothing_else(asked, found, others):
    wordings = f"{found} | {others}".split(" | ")
    matched = [words for words in wordings if VOCABULARY.matches(VOCABULARY.concept_of(asked), concept(words))]
    assert matched == found.split(" | ")


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("pneumonia", "aspiration pneumonia", True),
        ("aspiration pneumonia", "RLL pneumonia", True),
        ("stroke", "left MCA infarct", True),
        ("colon cancer", "sigmoid adenocarcinoma", True),
        ("cholecystectomy", "elective lap chole", True),
        ("chemotherapy", "adjuvant chemotherapy", True),
        ("pred", "prednisolone", True),
        ("left hip fracture", "right hip fracture", False),
        ("left hip fracture", "left wrist fracture", False),
        ("RLL pneumonia", "RUL pneumonia", False),
        ("STEMI", "NSTEMI", False),
        ("ischemic stroke", "hemorrhagic stroke", False),
        ("sigmoid colectomy", "right hemicolectomy", False),
        ("T1DM", "T2DM", False),
        ("DVT", "pulmonary embolism", False),
        ("lithium toxicity", "digoxin toxicity", False),
        ("antibiotics", "vancomycin", False),
        ("cancer", "colon cancer", False),
        ("surgery", "colectomy", False),
        ("asthma", "asthma exacerbation", False),
        ("acetaminophen", "Percocet", False),
        ("difficulty", "learning difficulty", False),
    ],
)
def test_two_mentions_can_be_one_occurrence_only_if_nothing_in_them_disagrees(one, other, is_same):
    one, other = concept(one), concept(other)
    assert VOCABULARY.can_be_same(one, other) is VOCABULARY.can_be_same(other, one) is is_same


@pytest.mark.parametrize(
    ("words", "kind", "course"),
    [
        ("Lasix", "drug", None),
        ("Nuvigil", "drug", None),
        ("left MCA infarct", "disease", "acute"),
        ("metastatic breast cancer", "disease", "chronic"),
        ("lap appy", "procedure", "once"),
        ("fasciotomy", "procedure", None),
        ("akathisia", "finding", None),
        ("chest CT", "test", None),
        ("zorblax", None, None),
    ],
)
def test_kinds_and_courses(words, kind, course):
    assert (VOCABULARY.kind(concept(words)), VOCABULARY.course(concept(words))) == (kind, course)


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("atrial fibrillation", ["I48.91", "HP:0005110"]),
        ("warfarin", ["DB00682"]),
        ("vitamin d deficiency", ["E55.9"]),
        ("left pneumothorax", ["HP:0002107"]),
        ("glucose", []),
        ("zorblax", []),
    ],
)
def test_codes(name, codes):
    assert [code.code for code in VOCABULARY.codes(name)] == codes
