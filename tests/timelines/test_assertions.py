"""Each note marks its events as `[words]`, with what must be said of them after a bar, and `/T` for a treatment."""

import re
from dataclasses import replace

import pytest

import clintime
from clintime.document.document import Document
from clintime.document.note import Event, Note
from clintime.problems import InputError
from clintime.timelines.assertions.cues import load_cues
from clintime.timelines.assertions.marking import with_assertions

_EVENT = re.compile(r"\[([^\]|/]+)(/T)?(?:\|(\w+))?\]")


def parse(marked):
    text, events, wanted, position = "", [], [], 0
    for found in _EVENT.finditer(marked):
        text += marked[position : found.start()]
        span = (len(text), len(text) + len(found[1]))
        events.append(Event(f"E{len(events)}", span, found[1], "TREATMENT" if found[2] else "PROBLEM"))
        wanted.append((found[1], found[3] or "fact"))
        text, position = text + found[1], found.end()
    return Note("a", text + marked[position:], events=tuple(events)), wanted


def status(event):
    if event.subject != "PATIENT":
        return event.subject.lower()
    if event.allergy:
        return "allergy" if event.polarity != "NEG" else "noallergy"
    return "fact" if event.is_fact else {"POSSIBLE": "doubt", "CONDITIONAL": "reaction"}[event.modality]


def check(marked, cues=None):
    note, wanted = parse(marked)
    document = Document(note)
    events = with_assertions(document.note, document, cues=cues).events
    assert [(event.text, status(event)) for event in events] == wanted


FAMILY_SECTIONS = [
    "Family History: Mother with [breast cancer|other]. Father died of [a stroke|other] in 2010.",
    "FAMILY HISTORY:\n Positive for [cancer|other].\n\nSOCIAL HISTORY:\n [Smoker].",
    "FAMILY HISTORY\n[Diabetes|other]\n[Gout|other]\nReview of Systems\n[Cough]",
    "## Family history\n- [diabetes|other]\n- [gout|other]\n\n## Assessment\n- [pneumonia]",
    "**Family Hx:** [CAD|other], [stroke|other]\n**Problems:** [asthma]",
    "PMH: [HTN] FH: [CAD|other] SH: [smoker]",
    "pmh: [htn]\nfh: [cad|other]\n[cough] is better",
    "PMH: [gout]. FHx: [colon cancer|other]. Meds: [allopurinol/T].",
    "Family history:\nMother: [diabetes|other]\nFather: [CAD|other]\nBowels: [constipation]",
    "Family history:\n[Diabetes|other]: mother\n[Stroke|other]: no\nPlan: [insulin/T]",
    "FH - [glaucoma|other]\nStarted [timolol/T].",
    "Family history: [asthma|other]. The patient underwent [spirometry].",
    "Family history: [asthma|other]. On examination there was [wheeze].",
    "Family history: [asthma|other]. The patient himself has [eczema].",
    "A 50-year-old man.\nFamily history: father had [gout|other]. He was treated with [colchicine/T|other].",
    "A 50-year-old man.\nFamily history: mother had [gout|other]. He underwent [colectomy/T].",
    "Family history: noncontributory.\n\n[Chest pain] resolved overnight.",
    "Family history:\n\nHospital course:\n[Sepsis] was treated.",
    "Social/Family History: He has [alcohol dependence]. His father had [cirrhosis|other].",
    "FAMILY AND SOCIAL HISTORY:\nShe [smokes]. Her aunt has [lupus|other].",
    "28 weeks pregnant. FH: 28 cm, [edema] of the ankles.",
    "FAMILY HISTORY :\r\n[Diabetes|other] .\r\nPHYSICAL EXAMINATION :\r\n[Jaundice] .",
]
RELATIVES = [
    "She asked for [an ECG] because her sister was just diagnosed with [atrial fibrillation|other].",
    "He has a strong family history of [colon cancer|other] and [polyps|other].",
    "A man with a family history of [CAD|other] presents with [chest pain].",
    "A man with a family history of [CAD|other] who has [angina].",
    "He has [diabetes], a family history of [CAD|other], and [hypertension].",
    "Risk factors include family history of [CAD|other], [smoking] and [obesity].",
    "Given her family history of [breast cancer|other], [a mammogram] was ordered.",
    "Because her brother had [melanoma|other], [the mole] was removed.",
    "[Diabetes|other] runs in the family.",
    "She has [asthma], and [diabetes|other] runs in her family.",
    "There is a history of [stroke|other], [gout|other] and [asthma|other] in her father.",
    "Her father had [a stroke|other] and she has [hypertension].",
    "His mother had [lupus|other], but the patient has only [a rash].",
    "Her maternal great aunt, age 60, died of [ovarian cancer|other].",
    "Mother [broke her hip|other] at 85.",
    "Mother and two sisters have [migraine|other]; [headache] began on Monday.",
    "She cares for her husband, who has [dementia|other].",
    "He has [eczema] (his brother has [asthma|other]) and [rhinitis].",
    "Relevant: [breast cancer|other] (mother), [gout].",
    "She is upset by her husband's [cancer|other] and has [insomnia].",
    "This woman has [gout]. Her father is 80. He has [dementia|other]. She has [asthma].",
    "The donor was a 21-year-old who suffered [brain death|other].",
    "His partner tested positive for [chlamydia|other].",
    "Her roommate was recently treated for [tuberculosis|other].",
    "He was exposed to a coworker with [influenza|other] and he now has [fever].",
    "Both brothers at home are sick with [diarrhea|other].",
    "HIS FATHER HAD [PROSTATE CANCER|other].",
    "mother has [asthma|other]\nstarted [albuterol/T]",
    "There is no [bipolar illness|other] in his immediate family.",
    "She had [insomnia] during her husband's long battle with [cancer|other].",
    "Her brother, a smoker, has [COPD|other].",
    "Her mother had [breast cancer|other] and [a mammogram] was ordered.",
    "He lives with his wife, who has [dementia|other], and has [diabetes].",
    "Her son is allergic to [peanuts/T|other].",
]
INFORMANTS_AND_BYSTANDERS = [
    "Mother reports that he had [a fever].",
    "Mom has noticed [a rash] and has been giving [Tylenol/T].",
    "His wife had found him with [slurred speech].",
    "Parents have concerns about [poor feeding].",
    "He was brought in by his wife with [chest pain].",
    "Presents with her mother and father with [vomiting].",
    "She lives with her daughter and has [diabetes].",
    "She is a mother of three with [hypertension].",
    "A 34-year-old mother of two has [migraine].",
    "Mother did not have an explanation for [the weight loss].",
    "Son has POA and consents to [the surgery/T].",
    "Daughter takes care of his [wound].",
    "Infant of a diabetic mother with [hypoglycemia].",
    "Per daughter has had [confusion] since Monday.",
    "Discussed with son: [hospice/T] is preferred.",
    "Her daughter, who has noticed [memory loss], came too.",
    "He came with his son, who reports [falls].",
    "Wife is at the bedside and agrees to [intubation/T].",
    "She has had [depression] since her husband died.",
    "When her husband died her [headaches] grew worse.",
    "He was discharged in the care of his mother with [crutches/T].",
    "He swallowed his grandmother's [metformin/T].",
    "She had [a fall] in her daughter's kitchen.",
    "No personal or family history of [thrombosis].",
    "He has [familial hypercholesterolemia].",
    "He had [a living donor kidney transplant/T], with [pain] at the donor site.",
    "There is [weakness] on both sides.",
    "She had no known contact with [asbestos].",
    "Family history is unremarkable, and [the biopsy] is awaited.",
]
MOTHERS = [
    "This is a 2-day-old boy born to a 30-year-old mother with [gestational diabetes|other]. He has [jaundice].",
    "Baby girl, born at 34 weeks. Pregnancy was complicated by [preeclampsia|other]. She needed [CPAP/T].",
    "Newborn with [tachypnea]. Mother was given [betamethasone/T|other]. [Maternal fever|other] prompted [cultures].",
    "The infant was born by [cesarean section/T] to a 25-year-old with [HIV|other].",
    "Newborn boy. His mother is a 33-year-old. She had [chlamydia|other]. He has [conjunctivitis].",
    "NICU note\nMaternal history: [hypothyroidism|other] on [levothyroxine/T|other]\nExam: [grunting]",
    "A 28-year-old G2P1 at 39 weeks. The mother had [a hemorrhage]. [Maternal fever] followed.",
    "A 28-year-old G2P1 at 39 weeks. Pregnancy was complicated by [preeclampsia]. Her mother has [lupus|other].",
    "A 3-week-old girl. No problems during pregnancy such as [diabetes|other]. She has [a cough].",
    "A 3-week-old girl. Mother denied [tobacco|other] or [alcohol|other] during the pregnancy.",
    "A 5-month-old boy with [cough], born at 33 weeks. Mother received [antibiotics/T|other].",
    "A 15-year-old girl, born at 38 weeks gestation. Mother has [epilepsy|other].",
    "The baby was [born] to a G2P1 mom with [asthma|other] via [vaginal delivery].",
    "Delivery note\nMother received [oxytocin/T]. The infant had [hypoglycemia|other].",
    "A 65-year-old G3P3 with [prolapse]. Mother had [breast cancer|other].",
    "A 30-year-old woman with a 3-week-old baby. Her pregnancy was complicated by [diabetes].",
]
_STORY = "A 57-year-old man was admitted with [weakness]. " + "He was examined and treated on the ward. " * 4
GENERAL = [
    "Introduction\n\n[Myasthenia|general] causes [fatigue|general]. We report a man with [lymphoma].\n\n"
    f"Case presentation\n\n{_STORY}\n\nDiscussion\n\n[Steroids/T|general] are the first choice. "
    "Our patient was given [immunoglobulin/T]. "
    "Most respond to [rituximab/T|general], whereas our patient had [sepsis].",
    "[Sarcoidosis|general] is a rare disease. He has [a cough].",
    "Patients with [cirrhosis|general] are prone to [bleeding|general].",
    "He has [angiosarcoma], which is a rare tumour.",
    "She was given literature on it. [The pain] is usually worse at night.",
    "The initial studies show [atelectasis].",
    f"{_STORY}\n\nConclusion: [acute cholecystitis].",
]
ALLERGIES = [
    "Allergies: [penicillin/T|allergy], [sulfa|allergy].\nMedications: [lisinopril/T].",
    "ALLERGIES\n\n1. [PENICILLIN/T|allergy].\n2. [LATEX/T|allergy].\n\nPRESENT MEDICATIONS\n\n1. [Lipitor/T]",
    "Allergies: [sulfa/T|allergy] ([rash|reaction]), [codeine/T|allergy] - [nausea|reaction]",
    "Allergies:\n[Penicillin/T|allergy]: [hives|reaction]\n[Morphine/T|allergy]: [itching|reaction]\nSkin: [rash]",
    "ALLERGIES: [AMOXICILLIN/T|allergy] CAUSES [THROAT TIGHTENING|reaction]. [AVELOX/T|allergy] TOO.",
    "Allergies: [NKDA]\nStarted [vancomycin/T].",
    "Allergies: none. [Vancomycin/T] was started.",
    "Allergies: [penicillin/T|allergy]. He was given [aztreonam/T].",
    "Allergies: [penicillin/T|allergy], tolerates [cefazolin/T]",
    "Allergies: [iodine/T|allergy] Meds: [aspirin/T]",
    "Drug allergies/intolerances: [statins/T|allergy] ([myalgia|reaction])",
    "- Allergies: [latex/T|allergy]\n- [Heparin/T] drip",
    "All: [PCN/T|allergy]\nMeds: [metformin/T]",
    "Leukemia clinic\nALL: [mercaptopurine/T] nightly",
    "Allergies: no known [drug allergies].",
    "Seasonal allergies: [loratadine/T] daily",
    "Allergy/Immunology: [sneezing]",
    "He is allergic to [vancomycin/T|allergy], so [linezolid/T] was started.",
    "He is allergic to [penicillin/T|allergy] and [sulfa/T|allergy] and takes [aspirin/T].",
    "She is allergic to [penicillin/T|allergy], and [clindamycin/T] was given.",
    "Allergic to [penicillin/T|allergy], which causes [a rash|reaction].",
    "Given her [PCN/T|allergy] allergy, [azithromycin/T] was chosen.",
    "He has [asthma] and [a penicillin allergy|allergy].",
    "He has [penicillin/T|allergy] and [sulfa/T|allergy] allergies.",
    "She has [lactose intolerance].",
    "He has an allergy to [contrast/T|allergy].",
    "She is intolerant of [statins/T|allergy] and is on [ezetimibe/T].",
    "He has a history of [anaphylaxis] to [cefazolin/T|allergy].",
    "He is not allergic to [latex/T|noallergy].",
    "She has [allergic rhinitis], [seasonal allergies] and [cold intolerance].",
    "He takes [cetirizine/T] for [allergies].",
    "She has [asthma], [allergies] and [eczema].",
    "He came with [an allergic reaction] and [hives].",
    "The isolate was sensitive to [gentamicin/T].",
]
DOUBTS = [
    "Cannot rule out [pneumonia|doubt].",
    "This study does not exclude early [appendicitis|doubt].",
    "We can't entirely exclude [abscess|doubt] or [tumor|doubt], so [drainage/T] follows.",
    "[Embolism|doubt] has not been ruled out.",
    "[Abscess|doubt], [tumor|doubt] or [infarct|doubt] cannot be excluded.",
    "CT shows [effusion] and [pneumonia|doubt] cannot be excluded.",
    "[Basal opacity], [pneumonia|doubt] not excluded.",
    "[Chest pain], r/o [MI|doubt], [diabetes].",
    "Rule out [embolism|doubt], [pneumonia|doubt] or [effusion|doubt].",
    "Admitted to rule out [sepsis|doubt] with [ampicillin/T].",
    "The differential includes [embolism|doubt], [pneumonia|doubt] and [pericarditis|doubt].",
    "The differential diagnosis for her [anasarca] included [cirrhosis|doubt].",
    "DDx: [gout|doubt], [cellulitis|doubt]\nHe has [fever].",
    "Cannot rule out [infection|doubt] as the cause of [the fever].",
    "The differential showed [bandemia].",
]


@pytest.mark.parametrize(
    "marked", [*FAMILY_SECTIONS, *RELATIVES, *INFORMANTS_AND_BYSTANDERS, *MOTHERS, *GENERAL, *ALLERGIES, *DOUBTS]
)
def test_what_the_note_says_of_each_event(marked):
    check(marked)


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("Cannot rule out [pneumonia].", "POS"),
        ("[Pneumonia] was ruled out.", "NEG"),
        ("These findings rule out [pneumonia].", "NEG"),
        ("Cannot exclude a mass, but there is no [pneumonia].", "NEG"),
    ],
)
def test_a_doubt_that_a_model_took_for_a_denial_is_corrected_and_a_denial_is_not(text, polarity):
    document = Document(parse(text)[0])
    denied = replace(document.note, events=(replace(document.note.events[0], polarity="NEG", modality="FACTUAL"),))
    [event] = with_assertions(denied, document).events
    assert (event.polarity, event.modality) == (polarity, "POSSIBLE" if polarity == "POS" else "FACTUAL")


def test_what_a_user_brought_is_kept():
    document = Document(parse("Cannot rule out [flu]. Mother has [gout]. Allergic to [latex/T]. Has [acne].")[0])
    brought = [{"polarity": "NEG"}, {"subject": "PATIENT"}, {"allergy": False}, {"subject": "OTHER"}]
    given = tuple(replace(event, **values) for event, values in zip(document.note.events, brought, strict=True))
    flu, gout, latex, acne = with_assertions(replace(document.note, events=given), document, given).events
    assert (flu.polarity, gout.subject, latex.allergy, acne.subject) == ("NEG", "PATIENT", False, "OTHER")


def test_a_user_can_add_words_and_rules(tmp_path):
    path = tmp_path / "cues.toml"
    path.write_text(
        '[words]\nwoman = ["nan"]\n[[topic.allergy.rule]]\ndirection = "forward"\n'
        'sets = { allergy = true }\nphrases = ["must avoid"]\n'
    )
    check("Her nan had [gout]. She must avoid [aspirin/T].")
    check("Her nan had [gout|other]. She must avoid [aspirin/T|allergy].", load_cues(path))


@pytest.mark.parametrize(
    ("cues", "cause"),
    [
        ('[[topic.others.rule]]\ndirection = "left"\nphrases = ["a"]', "direction is one of"),
        ('[[topic.others.rule]]\ndirection = "forward"\nphrases = "a"', "a list of phrases"),
        ('[[topic.others.rule]]\ndirection = "forward"\nphrases = ["{kin}"]', "no word list named kin"),
        ('[words]\nwoman = ["{relative}"]', "contains itself"),
        ("[words", "line 1|end of document"),
    ],
)
def test_a_faulty_file_of_cues_is_refused_with_its_cause(tmp_path, cues, cause):
    (tmp_path / "cues.toml").write_text(cues)
    with pytest.raises(InputError, match=cause):
        load_cues(tmp_path / "cues.toml")


_FAMILY = "Family History: Mother with breast cancer. Father died of a myocardial infarction in 2010."
_SISTER = (
    "She underwent colectomy on 3/5. On POD#1 she asked for an ECG because her sister was just diagnosed with "
    "atrial fibrillation."
)
_REPLACED = "He is allergic to vancomycin, so linezolid was started."


@pytest.mark.parametrize(
    ("text", "mention", "wanted"),
    [
        (_FAMILY, "breast cancer", "other"),
        (_SISTER, "atrial fibrillation", "other"),
        ("Allergies: penicillin, sulfa.\nMedications: lisinopril.", "penicillin", "allergy"),
        (_REPLACED, "vancomycin", "allergy"),
        (_REPLACED, "linezolid", "fact"),
        ("The differential includes pulmonary embolism, pneumonia and pericarditis.", "pulmonary embolism", "doubt"),
        ("This study does not exclude early appendicitis.", "appendicitis", "doubt"),
        ("Cannot rule out pneumonia.", "pneumonia", "doubt"),
    ],
)
def test_a_timeline_has_the_assertions(text, mention, wanted):
    start = text.index(mention)
    events = clintime.load().timeline(text, written="2024-03-06").events
    assert {status(event) for event in events if event.span[0] < start + len(mention) and start < event.span[1]} == {
        wanted
    }


def test_a_file_of_cues_reaches_the_timeline(tmp_path):
    (tmp_path / "cues.toml").write_text('[words]\nwoman = ["nan"]\n')
    pipelines = (clintime.load("constant", cues=cues) for cues in (None, tmp_path / "cues.toml"))
    events = [pipeline.timeline("Her nan had gout.", events=[(12, 16)]).events[0] for pipeline in pipelines]
    assert [event.subject for event in events] == ["PATIENT", "OTHER"]
