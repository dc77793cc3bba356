"""Find where a note says that something was stopped, removed or over, so that this can be shown on its own day."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from clintime.document.note import Event, Timex
from clintime.web.sentences import Sentences

_VERB = (
    r"(?P<verb>discontinued|stopped|ceased|d/?c'?e?d|held|withheld|withdrawn|suspended|(?:weaned|tapered|turned) off"
    r"|removed|pulled|taken out|explanted|completed|resolved|subsided)\b"
)
_HELPERS = r"(?:(?:was|were|has|have|had|been|then|later|also|all|both|soon|thus|therefore|\w+ly),? +)*"
_LIST = r"(?P<list>(?:,? +(?:and|as well as) +|, +)(?:(?!(?:was|were|had|he|she|we|they|patient)\b)[\w/-]+,? +){1,6}?)"
# "The drain was then removed"; "heparin and aspirin were stopped".
_AFTER = re.compile(rf"(?: \([^()]*\))?(?:,? (?:which|that))?(?: (?:drip|infusion|therapy))? +{_HELPERS}{_VERB}")
_AFTER_A_LIST = re.compile(rf"{_LIST}(?=were |have )(?:were|have) +{_HELPERS}{_VERB}")
# "Cefazolin was started on 12/30 and stopped on 1/2."
_AFTER_ITS_START = re.compile(
    rf" (?:was|were) {_HELPERS}(?:started|begun|initiated|given|placed|inserted|continued)\b"
    rf"(?:(?! was | were )[^;]){{0,60}}? (?:and|but|then) {_HELPERS}{_VERB}"
)
# "We stopped the heparin"; "after removal of the drain".
_BEFORE = re.compile(
    r"\b(?P<verb>discontinued|stopped|held|removed|pulled|(?:taken|weaned) off(?: of)?"
    r"|(?:removal|discontinuation|cessation|withdrawal) of) +(?:(?:the|his|her|their) +)?$"
)
_NOT_DONE = re.compile(
    r"\b(?:not|never|no|if|unless|until|will|would|should|may|to be|for|without|declined|refused|consider\w*)\b"
    r"(?: +[\w/]+){0,2} *$|\b(?:if|unless|once)\b[^,;]*$"
)
# "Cephalexin from August 5 through August 15."
_UNTIL = re.compile(r"\b(?:until|till|through) +$")
_LEADS_TO_A_DATE = re.compile(r"(?: +(?:on|at|by|in|the|\w+ly|without \w+))* *")
_ANOTHER_CLAUSE = re.compile(r"\b(?:until|before|after|later|subsequently|eventually|(?<!was )(?<!were )then)\b|;")
_WORDS = {
    "removed": "remov|pulled|taken out|explanted",
    "held": "held|suspended",
    "completed": "completed",
    "resolved": "resolved|subsided",
}


@dataclass(frozen=True)
class Stop:
    event: Event
    """The stop as an event of its own, with the span of what was stopped. Its anchor is its date, if it has one."""
    of: Event
    word: str
    """Stopped, removed, held, completed, resolved or ended."""


def find_stops(sentences: Sentences) -> Iterator[Stop]:
    for event in sentences.note.events if sentences.has_text else ():
        if not (event.is_fact and event.type in ("TREATMENT", "PROBLEM", None) and event.end):
            continue
        if found := _by_a_verb(event, sentences) or _by_until(event, sentences):
            word, date = found
            start = sentences.places[date.id] if date else event.end
            anchor = date.id if date else None
            stop = replace(event.timed(None), id=f"{event.id}-stop", anchor=anchor, start=start, stated=None)
            yield Stop(stop, event, word)


def is_the_verb(event: Event) -> bool:
    """Whether the event is only the word "discontinued" or its like."""
    return bool(re.fullmatch(_VERB, event.text.lower()))


def _by_a_verb(event: Event, sentences: Sentences) -> tuple[str, Timex | None] | None:
    before, after = sentences.before(event), sentences.after(event)
    match = _AFTER.match(after) or _AFTER_A_LIST.match(after) or _AFTER_ITS_START.match(after) or _BEFORE.search(before)
    if not match or _NOT_DONE.search(before[: match.start()] if match.re is _BEFORE else before):
        return None
    word = next((word for word, verbs in _WORDS.items() if re.search(verbs, match["verb"])), "stopped")
    if event.type == "PROBLEM" and word not in ("resolved", "removed", "stopped"):
        return None
    if word == "completed" and event.duration and sentences.day_of(event.duration.mode) == sentences.day_of(0):
        return None  # "The operation was completed" tells of no course that came to an end.
    end = event.span[1] + (0 if match.re is _BEFORE else match.end())
    text, dates = sentences.layout.folded, [date for date in sentences.dates_beside(event) if date.is_point]
    following = [date for date in dates if date.span[0] >= end and _LEADS_TO_A_DATE.fullmatch(text, end, date.span[0])]
    leading = [date for date in dates if date.span[1] <= end and not _ANOTHER_CLAUSE.search(text, date.span[1], end)]
    chosen = following or (leading[-1:] if match.re is not _AFTER_ITS_START else [])
    return word, next((date for date in chosen if date.id in sentences.places), None)


def _by_until(event: Event, sentences: Sentences) -> tuple[str, Timex] | None:
    for date in sentences.dates_beside(event):
        place = sentences.places.get(date.id)
        ends_then = place and event.end and place.lower <= event.end.mode <= place.upper
        if ends_then and date.span > event.span and _UNTIL.search(sentences.before(date)):
            return "ended", date
    return None
