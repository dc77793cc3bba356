import pickle

import pytest

import clintime
from clintime.batch.job import Job
from clintime.document.note import Code
from clintime.exports.no_text import without_text
from clintime.formats.records import to_line
from clintime.patients.concepts.vocabulary import load_vocabulary
from clintime.problems import InputError
from tests.patients.concepts.support import concept, concepts, marked

SITE = """term,concept,system,code
blue pill,Warfarin,RxNorm,11289
MS,mitral stenosis,,
Zorbex,study drug A,local list,007
atrial fibrillation,AFib (site),SNOMED CT,49436004
"""


@pytest.fixture
def site(tmp_path):
    (tmp_path / "terms.csv").write_text(SITE)
    return tmp_path / "terms.csv"


def test_a_site_s_terms_come_first(site):
    markup = "{Blue pills 5 mg daily}; relapsing {MS|P} on ocrelizumab; {IV Zorbex}; {A-fib}; {MS Contin}; {Lasix}"
    names = ["warfarin", "mitral stenosis", "study drug a", "afib (site)", "morphine", "furosemide"]
    assert concepts(markup, load_vocabulary(site)) == names
    assert [load_vocabulary(site).concept_of(words) for words in ("MS", "study drug A")] == names[1:3]


def test_a_renamed_concept_keeps_its_relatives_and_codes(site):
    vocabulary = load_vocabulary(site)
    assert vocabulary.matches(vocabulary.concept_of("AF"), concept("PAF", vocabulary))
    assert vocabulary.matches("arrhythmia", "afib (site)")
    assert [code.code for code in vocabulary.codes("afib (site)")] == ["49436004", "I48.91", "HP:0005110"]
    assert vocabulary.codes("warfarin")[0] == Code("http://www.nlm.nih.gov/research/umls/rxnorm", "11289")
    assert vocabulary.codes("study drug a") == (Code("local list", "007"),)


def test_synonyms_rename_stored_concepts_and_stored_codes_outlive_their_file(site, tmp_path):
    note = marked("{blue pill}, {MS|P}, {AF}, {Zorbex}, {fever}")
    with_site = load_vocabulary(site).with_concepts(note)
    assert load_vocabulary(site).with_concepts(load_vocabulary().with_concepts(note)) == with_site
    (tmp_path / "other.csv").write_text("term,concept\nthe shakes,tremor\n")
    assert load_vocabulary(tmp_path / "other.csv").with_concepts(with_site) == with_site


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_a_spreadsheet_saves_it(tmp_path, encoding):
    (tmp_path / "terms.csv").write_bytes(
        "Our terms\r\nTerm;Concept\r\n;\r\n Pâle pill ; Warfarin \r\n".encode(encoding)
    )
    assert concept("pâle pill", load_vocabulary(tmp_path / "terms.csv")) == "warfarin"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,concept\na,b\n", "lacks `term`"),
        ("term,concept\nfoo,\n", "2: `concept` has no letter"),
        ("term,concept\nfoo,a\nFOO,b\n", "3: line 2 gives this `term` another"),
        ("term,concept,system,code\nfoo,a,SNOMED,1.2E+15\n", "2: a spreadsheet has rounded"),
        (None, "terms.csv"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(tmp_path, text, message):
    if text:
        (tmp_path / "terms.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        clintime.load("nearest-date", synonyms=tmp_path / "terms.csv")


def test_workers_get_the_synonyms_without_the_file_and_an_edit_ends_a_resumed_run(site):
    job = Job.of("timeline", model="nearest-date", synonyms=site)
    identity = job.identity()
    site.write_text(SITE.replace("Warfarin", "apixaban"))
    assert Job.of("timeline", model="nearest-date", synonyms=site).identity() != identity
    site.unlink()
    result = pickle.loads(pickle.dumps(job)).pipeline.timeline("Took blue pill today.", events=[(5, 14)])
    assert (result.events[0].concept, result.events[0].codes[0].code) == ("warfarin", "11289")
    assert "warfarin" not in to_line(without_text(result)) and "11289" not in to_line(without_text(result))
