"""Look terms up in `table.tsv`, which `tools/concepts.py` compiles from public vocabularies.

Its lines are sorted by key and searched as bytes, so that opening it parses nothing.
"""

from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from clintime.document.note import Code

TABLE = Path(__file__).with_name("table.tsv")
ICD_10_CM = "http://hl7.org/fhir/sid/icd-10-cm"
HPO = "http://human-phenotype-ontology.org"
DRUGBANK = "https://www.drugbank.ca"
_BLOCK = 2048


class Entry(NamedTuple):
    kind: str
    name: str
    """The vocabulary's preferred name, where the key is that of a synonym. Otherwise empty."""
    codes: tuple[Code, ...]


@lru_cache(maxsize=2**14)
def look_up(key: str) -> Entry | None:
    lines, starts, firsts = _blocks()
    wanted = b"\n" + key.encode(errors="replace") + b"\t"
    block = bisect_left(firsts, wanted)
    start = lines.find(wanted, starts[max(block - 1, 0)], starts[block] + len(wanted))
    if start < 0:
        return None
    _, kind, name, codes = lines[start + 1 : lines.index(b"\n", start + 1)].decode().split("\t")
    return Entry(kind, name, tuple(Code(_system_of(code), code) for code in codes.split()))


def _system_of(code: str) -> str:
    return HPO if code.startswith("HP:") else DRUGBANK if code.startswith("DB") else ICD_10_CM


@cache
def _blocks() -> tuple[bytes, list[int], list[bytes]]:
    """The table, and the place and the key of the first line in each block of it."""
    lines = b"\n" + TABLE.read_bytes()
    starts = [lines.rindex(b"\n", 0, at + 1) for at in range(0, len(lines) - 1, _BLOCK)]
    return lines, [*starts, len(lines)], [lines[start : lines.index(b"\t", start) + 1] for start in starts]
