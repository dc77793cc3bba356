"""`patients`: fictional patients' notes, with model-labelled questions. See docs/patients.md."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from clintime.formats.files import read_text
from clintime.problems import InputError, Repairs

SPLITS = ("dev", "test")


@dataclass(frozen=True)
class Ongoing:
    """Was the event going on that day?"""

    kind: Literal["ongoing"]
    event: str
    at: str
    answer: bool


@dataclass(frozen=True)
class After:
    """Did an episode of the event start after one of the other started, within this time?"""

    kind: Literal["after"]
    event: str
    other: str
    within: str
    answer: bool


@dataclass(frozen=True)
class First:
    """When did the first episode start? The answer is the first and the last day that would be right."""

    kind: Literal["first"]
    event: str
    answer: tuple[str, str]


@dataclass(frozen=True)
class Count:
    """How many separate episodes were there?"""

    kind: Literal["count"]
    event: str
    answer: int


Question = Ongoing | After | First | Count
KINDS = ("ongoing", "after", "first", "count")


@dataclass(frozen=True)
class LabelledPatient:
    format: Literal[1]
    id: str
    notes: tuple[dict[str, str], ...]
    questions: tuple[Annotated[Question, Field(discriminator="kind")], ...]
    born: str | None = None

    @property
    def rows(self) -> list[dict[str, str | None]]:
        """The notes as a hospital's table would hold them."""
        return [{**note, "patient": self.id, "born": self.born} for note in self.notes]


def read_patients(folder: Path) -> list[LabelledPatient]:
    """`folder` has a TOML file for each patient, named by the id."""
    validator = TypeAdapter(LabelledPatient)
    patients = []
    for path in sorted(folder.glob("*.toml")):
        try:
            patients.append(validator.validate_python(tomllib.loads(read_text(path, Repairs())) | {"id": path.stem}))
        except tomllib.TOMLDecodeError as error:
            raise InputError(path, f"not TOML: {error}") from None
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(path, f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    return patients
