"""Look terms up in `table.tsv`, which `tools/concepts.py` compiles from public vocabularies.

Its lines are sorted by key and searched as bytes, so that opening it parses nothing.
"""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from clintime.document.note import Code

TABLE = Path(__file__).with_name("table.tsv")
ICD_10_CM = "http://hl7.org/fhir/sid/icd-10-cm"
HPO = "http://human-phenotype-ontology.org"
DRUGBANK = "https://www.drugbank.ca"


class Entry(NamedTuple):
    kind: str
    name: str
    """The vocabulary's preferred name, where the key is that of a synonym. Otherwise empty."""
    codes: tuple[Code, ...]


@lru_cache(maxsize=2**14)
def look_up(key: str) -> Entry | None:
    lines, wanted = _lines(), key.encode(errors="replace") + b"\t"
    low, high = 0, len(lines)
    while low < high:
        start = lines.rfind(b"\n", 0, (low + high) // 2) + 1
        end = lines.index(b"\n", start)
        if (line := lines[start:end]).startswith(wanted):
            _, kind, name, codes = line.decode().split("\t")
            return Entry(kind, name, tuple(Code(_system_of(code), code) for code in codes.split()))
        low, high = (end + 1, high) if line < wanted else (low, start)
    return None


def _system_of(code: str) -> str:
    return HPO if code.startswith("HP:") else DRUGBANK if code.startswith("DB") else ICD_10_CM


@cache
def _lines() -> bytes:
    return TABLE.read_bytes()
