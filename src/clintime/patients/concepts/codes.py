"""A concept's codes, from our lists and the compiled table."""

import re
from collections.abc import Sequence

from clintime.document.note import Code
from clintime.patients.concepts.lexicon import BUILT_IN
from clintime.patients.concepts.table import ICD_10_CM, look_up
from clintime.patients.concepts.words import key_of

_SIDE = re.compile(r"(?:left|right|bilateral) ")


def built_in_codes(concept: str) -> tuple[Code, ...]:
    """A concept with a side has the codes of the one without, but for ICD-10-CM, which codes the sides apart."""
    codes = _codes_of(concept)
    if not codes and (side := _SIDE.match(concept)):
        return tuple(code for code in _codes_of(concept[side.end() :]) if code.system != ICD_10_CM)
    return codes


def _codes_of(concept: str) -> tuple[Code, ...]:
    term, entry = BUILT_IN.terms.get(key := key_of(concept)), look_up(key)
    if not term:
        return entry.codes if entry else ()
    # The word alone does not make a glucose level the drug glucose.
    is_alike = entry and term.kind in (("drug",) if entry.kind == "drug" else ("disease", "finding"))
    return first_by_system([Code(ICD_10_CM, term.code)] if term.code else [], entry.codes if entry and is_alike else ())


def first_by_system(*groups: Sequence[Code]) -> tuple[Code, ...]:
    """The codes of each system, from the first group that has any."""
    codes: list[Code] = []
    for group in filter(None, groups):
        taken = {code.system for code in codes}
        codes += [code for code in dict.fromkeys(group) if code.system not in taken]
    return tuple(codes)
