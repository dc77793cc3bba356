"""What sort of thing an episode is, and whether it is over, for the formats that keep each sort apart."""

import re
from typing import Literal

from clintime.patients.concepts.vocabulary import load_vocabulary
from clintime.patients.patient import Episode, Patient
from clintime.time.moment import Moment

Domain = Literal["condition", "drug", "procedure", "device", "test", "other"]

_BY_KIND: dict[str | None, Domain] = {
    "drug": "drug",
    "disease": "condition",
    "finding": "condition",
    "procedure": "procedure",
    "therapy": "procedure",
    "device": "device",
    "test": "test",
    "encounter": "other",
    "action": "other",
}
_BY_TYPE: dict[str | None, Domain] = {"PROBLEM": "condition", "TREATMENT": "procedure", "TEST": "test"}
_DRUG_SYSTEM = re.compile(r"rxnorm|drugbank|\batc\b|\bndc\b|dm\+?d", re.IGNORECASE)
# A treatment that no vocabulary knows is a drug if a dose goes with it: "zorbatinib 20 mg".
_DOSE = re.compile(r"\d ?(?:mg|mcg|µg|g|units?|iu|meq|puffs?)\b", re.IGNORECASE)
_DOSE_REACH = 16


def domain_of(episode: Episode, patient: Patient) -> Domain:
    kind = load_vocabulary().kind(episode.concept) if episode.concept else None
    # "Potassium" is a drug, but "potassium 3.1" is a test.
    if kind and not (kind == "drug" and episode.type == "TEST"):
        return _BY_KIND[kind]
    if episode.type in ("TREATMENT", None) and not episode.operation and _looks_like_a_drug(episode, patient):
        return "drug"
    return _BY_TYPE.get(episode.type, "other")


def _looks_like_a_drug(episode: Episode, patient: Patient) -> bool:
    if any(_DRUG_SYSTEM.search(code.system) for code in episode.codes):
        return True
    spans = ((patient.source_of(mention).text, *mention.span) for mention in episode.mentions)
    return any(_DOSE.search(text, start, end + _DOSE_REACH) for text, start, end in spans)


def last_heard(patient: Patient) -> int:
    """The last minute of the patient's last note, from the origin. Nothing is known of what came after it."""
    moments = filter(None, (Moment.parse(source.written) for source in patient.sources))
    return max((moment.day.interval[1] - patient.zero for moment in moments), default=0)


def is_ended_by_a_note(episode: Episode) -> bool:
    """Whether a note says that it stopped. Otherwise the end is an estimate."""
    return not episode.open and any(mention.role == "end" for mention in episode.mentions)


def is_over(episode: Episode, last_minute: int) -> bool:
    """A note says so, or even its latest end is no later than the last note."""
    if is_ended_by_a_note(episode):
        return episode.end.mode <= last_minute
    return not episode.open and episode.end.upper <= last_minute
