from collections import Counter

from clintime.patients.concepts.abbreviations import ambiguous_words
from clintime.patients.concepts.lexicon import BUILT_IN, CONCEPT_KINDS, listed_terms
from clintime.patients.concepts.table import TABLE, look_up
from clintime.patients.concepts.vocabulary import load_vocabulary
from clintime.patients.concepts.words import key_of

TERMS = list(listed_terms())


def test_no_term_is_listed_twice():
    counts = Counter(key_of(synonym) for term in TERMS for synonym in term.synonyms)
    assert [key for key, count in counts.items() if count > 1] == []
    assert counts.keys() == BUILT_IN.terms.keys()


def test_every_synonym_gives_its_name_and_every_parent_finds_it():
    vocabulary = load_vocabulary()
    for term in (term for term in TERMS if term.kind in CONCEPT_KINDS):
        assert {vocabulary.concept_of(synonym) for synonym in term.synonyms} == {term.name}
        for parent in (*(term.parents or ()), *term.classes):
            assert vocabulary.kind(parent) and vocabulary.matches(parent, term.name), (term.name, parent)


def test_at_most_one_sense_is_the_usual_one():
    assert all(sum(sense.is_usual for sense in senses) <= 1 for senses in ambiguous_words().values())


def test_the_table_is_sorted_and_its_keys_are_today_s():
    lines = TABLE.read_bytes().splitlines()
    assert lines == sorted(lines)
    for line in (*lines[::97], lines[-1]):
        key, kind, name, _ = line.decode().split("\t")
        assert look_up(key)[:2] == (kind, name)
        assert kind != "drug" or not name or look_up(key_of(name))
    assert look_up("") is look_up("zzzzzz") is None
