"""Read a site's own terms: a CSV with `term` and `concept`, and optionally `system` and `code`."""

import re
from pathlib import Path
from typing import NamedTuple

from clintime.document.note import Code
from clintime.formats.csv_table import csv_rows
from clintime.formats.files import reading, text_lines
from clintime.patients.concepts.table import DRUGBANK, HPO, ICD_10_CM
from clintime.patients.concepts.words import key_of
from clintime.problems import InputError, Repairs

_SYSTEMS = {
    **dict.fromkeys(("snomed", "snomedct", "sct"), "http://snomed.info/sct"),
    **dict.fromkeys(("hpo", "hp"), HPO),
    "rxnorm": "http://www.nlm.nih.gov/research/umls/rxnorm",
    "loinc": "http://loinc.org",
    "icd10": "http://hl7.org/fhir/sid/icd-10",
    "icd10cm": ICD_10_CM,
    "atc": "http://www.whocc.no/atc",
    "cpt": "http://www.ama-assn.org/go/cpt",
    "drugbank": DRUGBANK,
    "": "local",
}
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


class Synonym(NamedTuple):
    term: str
    concept: str
    code: Code | None = None


def read_synonyms(path: Path) -> tuple[Synonym, ...]:
    synonyms: list[Synonym] = []
    first: dict[str, tuple[str, int]] = {}
    with reading(path) as stream:
        for line, row in csv_rows(text_lines(stream, path, Repairs()), path, ("term", "concept")):
            if isinstance(row, InputError):
                raise row
            term, concept, system, code = (
                " ".join(row.get(name, "").split()) for name in ("term", "concept", "system", "code")
            )
            if blank := next((name for name, cell in (("term", term), ("concept", concept)) if not key_of(cell)), None):
                raise InputError(path, f"`{blank}` has no letter or digit", line)
            if _ROUNDED.fullmatch(code):
                raise InputError(path, "a spreadsheet has rounded this `code`; save the column as text", line)
            earlier, earlier_line = first.setdefault(key_of(term), (concept.lower(), line))
            if earlier != concept.lower():
                raise InputError(path, f"line {earlier_line} gives this `term` another `concept`", line)
            system = _SYSTEMS.get(re.sub(r"[\W_]", "", system.lower()), system)
            synonyms.append(Synonym(term, concept.lower(), Code(system, code) if code else None))
    return tuple(synonyms)
