"""brat's standoff format: an `.ann` file with the entities of the `.txt` beside it."""

import re
from dataclasses import dataclass, field

from clintime.document.note import Span
from clintime.problems import InputError

_ENTITY = re.compile(r"(T\w+)\t(\S+) (\d{1,18} \d{1,18}(?:;\d{1,18} \d{1,18})*)(?:\t(.*))?")
_EVENT = re.compile(r"(E\w+)\t[^\s:]+:(T\w+).*")
_ATTRIBUTE = re.compile(r"[AM]\w+\t(\S+) (\S+)(?: (.*\S))?\s*")
_COMMENT = re.compile(r"#\w*\t(\S+) (\S+)\t(.*)")
_NORMALISATION = re.compile(r"N\w+\t(\S+) (\S+) (\S+).*")
_RELATION = re.compile(r"(?:R\w+|\*)\t.*")


@dataclass(frozen=True)
class Entity:
    id: str
    label: str
    span: Span
    """Of an entity in several pieces, from the first to the last."""
    attributes: dict[str, str | bool] = field(default_factory=dict)
    """With its comments and normalisations. An attribute that has no value is True."""


def parse_brat(content: str, text: str, source: object) -> list[Entity]:
    """The entities in text order, checked against `text`. Relations are left out."""
    entities: dict[str, Entity] = {}
    triggers: dict[str, str] = {}
    attributes: list[tuple[str, ...]] = []
    for number, line in enumerate(re.split(r"\r?\n", content), 1):
        if match := _ENTITY.fullmatch(line):
            pieces = [(int(start), int(end)) for start, end in map(str.split, match[3].split(";"))]
            words = " ".join(text[start:end] for start, end in pieces).split()
            if match[4] is not None and match[4].split() != words:
                raise InputError(source, f"the text of {match[1]} is not what the note has at its offsets", number)
            if match[1] in entities:
                raise InputError(source, f"an earlier entity has the id {match[1]} too", number)
            entities[match[1]] = Entity(match[1], match[2], (min(pieces)[0], max(pieces)[1]))
        elif match := _EVENT.fullmatch(line):
            triggers[match[1]] = match[2]
        elif match := _ATTRIBUTE.fullmatch(line) or _COMMENT.fullmatch(line) or _NORMALISATION.fullmatch(line):
            attributes.append(match.groups())
        elif line.strip() and not _RELATION.fullmatch(line):
            raise InputError(source, "not a line of brat's standoff format", number)
    for name, owner, value in attributes:
        if entity := entities.get(triggers.get(owner, owner)):
            entity.attributes[name] = value or True
    return sorted(entities.values(), key=lambda entity: entity.span)
