"""Notes whose events are marked in the text, so that a test depends on no model's choice of spans.

`[warfarin]` is a fact, and `[fever|NEG]`, `[PE|POSSIBLE]` and `[stroke|OTHER]` are not.
"""

import re
from functools import cache

import clintime
from clintime.patients.concepts.vocabulary import load_vocabulary
from clintime.time.minutes import format_minutes

_MARK = re.compile(r"\[([^]|]+)(?:\|(\w+))?\]")
_TYPES = {"disease": "PROBLEM", "finding": "PROBLEM", "test": "TEST", "encounter": "OCCURRENCE"}


@cache
def _pipeline():
    return clintime.load("nearest-date")


def note(written, marked, *, id=None, patient="p", **fields):
    vocabulary, text, events, done = load_vocabulary(), "", [], 0
    for mark in _MARK.finditer(marked):
        text += marked[done : mark.start()]
        flag, done = mark[2], mark.end()
        events.append(
            {
                "span": [len(text), len(text) + len(mark[1])],
                "type": _TYPES.get(vocabulary.kind(vocabulary.concept_of(mark[1])), "TREATMENT"),
                "polarity": "NEG" if flag == "NEG" else "POS",
                "modality": flag if flag in ("POSSIBLE", "PROPOSED") else "FACTUAL",
                "subject": "OTHER" if flag == "OTHER" else "PATIENT",
            }
        )
        text += mark[1]
    return _pipeline().timeline(
        text + marked[done:],
        id=id or written or "undated",
        written=written,
        patient=patient,
        events=events,
        date_order="mdy",
        **fields,
    )


def history(*notes):
    (patient,) = clintime.patients([one if isinstance(one, clintime.Result) else note(*one) for one in notes])
    return patient


def episodes(patient, words):
    vocabulary = load_vocabulary()
    return [one for one in patient.episodes if vocabulary.matches(vocabulary.concept_of(words), one.concept)]


def day(patient, minute):
    return format_minutes(patient.zero + minute)[:10]


def starts(patient, words):
    return [day(patient, one.start.mode) for one in episodes(patient, words)]


def spans(patient, words):
    """Each episode's first and last day. None is an open end."""
    return [
        (day(patient, one.start.mode), None if one.open else day(patient, one.end.mode))
        for one in episodes(patient, words)
    ]


def is_ongoing(patient, words, at):
    return bool(list(clintime.query(patient).ongoing(words, at).above(0.5)))
