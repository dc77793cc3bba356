"""Name an occurrence by what it acts on: "diagnosed", before "with colon cancer", is a `diagnosis of colon cancer`."""

import re
from collections.abc import Sequence
from typing import Literal

from clintime.document.note import Event, Note

Action = Literal["diagnosis", "start", "stop", "pause", "restart", "change", "resolution", "recurrence"]

_WORDINGS: dict[Action, str] = {
    "diagnosis": "diagnos(?:is|es|ed)|dx(?:d|ed)?",
    "restart": "re-?start(?:ed|ing)?|resum(?:e|ed|ing|ption)|re-?(?:commenced?|introduced?|initiated?|introduction)",
    "start": "start(?:ed|ing)?|beg[aiu]n|commenc(?:e|ed|ing)|initiat(?:e|ed|ion)|introduced|instituted|added|onset",
    "stop": "stop(?:ped|ping)?|discontinu(?:e|ed|ing|ation)|d/?c'?e?d|ceased?|cessation|withdrawn|quit|weaned off"
    "|completed|finished",
    "pause": "held|hold(?:ing)?|on hold|withh[eo]ld|paused?|suspended|interrupt(?:ed|ion)",
    "change": "changed?|switch(?:ed)?|increased?|decreased?|reduced?|tapered|(?:up-?|down-?)?titrated",
    "resolution": "resol(?:ved?|ution)|subsided|disappear(?:ed|ance)|settled",
    "recurrence": "recur(?:red|rence)|relapsed?",
}
_ACTION = "|".join(f"(?P<{action}>{wording})" for action, wording in _WORDINGS.items())
_IDLE = (
    r"(?:(?:an?|the|his|her|this|was|were|been|first|newly|complete|completely"
    r"|final|initial|definitive|provisional|clinical|working)\s+)*"
)
_FIRST = re.compile(rf"{_IDLE}(?:{_ACTION})(?:\s+(?:of|with|on|as|taking))?(?:\s+(?P<object>.+))?", re.I | re.S)
_LAST = re.compile(rf"(?P<object>.+?)\s+(?:(?:was|were)\s+)?(?:{_ACTION})", re.I | re.S)
_BEFORE_OBJECT = re.compile(
    r"(?:[ \t:]|\n(?!\s*\n)"
    r"|\b(?:with|as|of|on|in|at|having|taking|using|being|an?|the|his|her|their|him|home|patient|was)\b)*+",
    re.I,
)
_AFTER_OBJECT = re.compile(
    r"(?:[ \t,(:–-]|\n(?![\s\d*•-])|\d[\w./%]*|\b(?:was|were|is|are|has|have|had|been|being|be|to|will"
    r"|which|that|then|now|later|also|since|first|subsequently|therefore|finally|initially|temporarily"
    r"|gradually|completely|fully|dose|mg|mcg|daily|bid|tid|od|bd|po|iv|on|in)\b)*+",
    re.I,
)
_IN_A_LIST = re.compile(r"\s*(?:,|,?\s*(?:and|&|\+))\s*", re.I)
_FURTHEST = 60
_OBJECT_TYPES: dict[Action, tuple[str, ...]] = {
    **dict.fromkeys(("diagnosis", "resolution", "recurrence"), ("PROBLEM",)),
    **dict.fromkeys(("start", "stop", "restart"), ("TREATMENT", "PROBLEM")),
    **dict.fromkeys(("pause", "change"), ("TREATMENT",)),
}


def action_in(text: str) -> tuple[Action, str | None] | None:
    """The action that the words begin or end with, and their other words."""
    found = len(text) < 200 and (_FIRST.fullmatch(text.strip()) or _LAST.fullmatch(text.strip()))
    return (next(action for action in _WORDINGS if found[action]), found["object"]) if found else None


def split_action(concept: str) -> tuple[Action, str | None] | None:
    """The parts of a name such as `stop of warfarin`."""
    first, _, thing = concept.partition(" of ")
    return next(((action, thing or None) for action in _WORDINGS if action == first), None)


def objects_of(action: Action, note: Note, events: Sequence[Event], at: int) -> list[Event]:
    """The events beside `events[at]` that it acts on. `events` are in text order."""
    for step, gap in ((1, _BEFORE_OBJECT), (-1, _AFTER_OBJECT)):
        things: list[Event] = []
        previous = events[at]
        for index in range(at + step, len(events) if step > 0 else -1, step):
            between, previous = _between(note, previous, events[index]), events[index]
            is_next = between is not None and (_IN_A_LIST if things else gap).fullmatch(between)
            if not is_next or previous.type not in ((things[0].type,) if things else _OBJECT_TYPES[action]):
                break
            things.append(previous)
        if things:
            # In "started warfarin and aspirin was held", only the grammar says where the list ends.
            return things if len(things) == 1 or (action, step) == ("diagnosis", 1) else []
    return []


def _between(note: Note, one: Event, other: Event) -> str | None:
    """The text between two near events, without its dates: "diagnosed in 2019 with"."""
    start, end = min(one.span[1], other.span[1]), max(one.span[0], other.span[0])
    if not 0 <= end - start <= _FURTHEST:
        return None
    text = note.text[start:end]
    for timex in note.timexes if len(text) > 4 else ():
        if start <= timex.span[0] and timex.span[1] <= end:
            text = text.replace(timex.text, " ")
    return text
