"""Which column of a table holds which field of a note. The note tables of MIMIC and OMOP need no flag.

>>> Columns().among(["ROW_ID", "CHARTDATE", "CHARTTIME", "CATEGORY", "TEXT"])
{'id': ['ROW_ID'], 'text': ['TEXT'], 'written': ['CHARTTIME', 'CHARTDATE']}
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

from clintime.formats.csv_table import column_name
from clintime.problems import InputError

NOTE_DATE_FIELDS = ("admitted", "discharged", "written")
DATE_FIELDS = (*NOTE_DATE_FIELDS, "born")
OTHER_NAMES: dict[str, tuple[str, ...]] = {
    "id": ("note_id", "row_id"),
    "text": ("note_text",),
    "patient": ("patient_id", "subject_id", "person_id"),
    "encounter": ("encounter_id", "hadm_id", "visit_occurrence_id"),
    "admitted": ("admittime", "visit_start_datetime", "visit_start_date"),
    "discharged": ("dischtime", "visit_end_datetime", "visit_end_date"),
    "written": ("charttime", "note_datetime", "chartdate", "note_date"),
    "born": ("birth_datetime", "dob"),
    "events": (),
    # A record keeps its clock times apart from its dates.
    **dict.fromkeys(("admitted_time", "discharged_time", "written_time"), ()),
}
"""Each field, with the columns that are read if none has the field's own name."""
ADVICE = "; --text-column and --id-column name other columns"

_BLANKS = ("", "nan", "nat", "na", "n/a", "#n/a", "<na>", "null", "none", "\\n")


def is_blank(value: object) -> bool:
    """Also pandas' NaN and NaT, and the words that exports write for a missing value."""
    return value is None or str(value).strip().lower() in _BLANKS


@dataclass(frozen=True)
class Columns:
    """Case, spaces and hyphens in a column's name do not count."""

    named: Mapping[str, str] = field(default_factory=dict)
    """The columns that the user named, by field."""

    @classmethod
    def of(cls, **names: str | None) -> Self:
        return cls({each: name for each, name in names.items() if name})

    def among(self, names: Iterable[str]) -> dict[str, list[str]]:
        """The columns that hold each field. A date may have several, of which a row's first with a value counts."""
        return _among(tuple(names), tuple(self.named.items()))

    def used(self, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(name for held in self.among(names).values() for name in held))

    def lacking(self, names: Iterable[str], required: Collection[str] = ("text",)) -> list[str]:
        """The columns that the user named, and the `required` fields, that are not among these."""
        found = self.among(names)
        return [self.named.get(each, each) for each in dict.fromkeys([*required, *self.named]) if each not in found]

    def require(self, names: Iterable[str], source: object, required: Collection[str] = ("text",)) -> None:
        if lacking := self.lacking(names, required):
            raise InputError(source, f"there is no `{lacking[0]}` column{ADVICE}")

    def pick(self, row: Mapping[str, Any]) -> dict[str, tuple[str, Any]]:
        """Each field that the row has, with its column and its value."""
        picked = {}
        for each, names in self.among(row).items():
            name = next((name for name in names if not is_blank(row[name])), names[0]) if names[1:] else names[0]
            picked[each] = name.strip(), row[name]
        return picked

    def conflict(self, row: Mapping[str, Any]) -> str | None:
        """A column that is read, and stands twice with different values. A join often repeats its key, alike."""
        for names in self.among(row).values():
            first: dict[str, str] = {}
            for name in names if names[1:] else ():
                if first.setdefault(column_name(name), str(row[name])) != str(row[name]):
                    return column_name(name)
        return None

    def described(self, names: Collection[str]) -> str | None:
        """What was taken for what. There is nothing to say of a table that has only fields under their own names."""
        if all(column_name(name) in OTHER_NAMES for name in names if name) and not self.named:
            return None
        held = {each: dict.fromkeys(f"`{name.strip()}`" for name in found) for each, found in self.among(names).items()}
        return ", ".join(f"{each} from {' or '.join(found)}" for each, found in held.items())


@lru_cache(maxsize=256)
def _among(names: tuple[str, ...], named: tuple[tuple[str, str], ...]) -> dict[str, list[str]]:
    present: dict[str, list[str]] = {}
    for name in names:
        present.setdefault(column_name(name), []).append(name)
    chosen = {each: column_name(name) for each, name in named}
    # After `--admitted-column charttime`, that column is not the date of writing as well.
    claimed = {chosen.get(each) for each in DATE_FIELDS}
    found = {}
    for each, others in OTHER_NAMES.items():
        wanted = [chosen[each]] if each in chosen else [each, *(name for name in others if name not in claimed)]
        if held := [present[name] for name in wanted if name in present]:
            found[each] = [name for twins in (held if each in DATE_FIELDS else held[:1]) for name in twins]
    return found
