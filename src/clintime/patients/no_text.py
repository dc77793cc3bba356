"""Take the notes' words out of a patient's record, for `--no-text`."""

import re
from dataclasses import replace

from clintime.patients.patient import Episode, Patient

_QUOTED_CONCEPT = re.compile(r"""(?<!\w)(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")""")


def patient_without_text(patient: Patient) -> Patient:
    """Its ids, spans, types and times stay. Concepts and codes go, as in a note's record: they give the words away."""
    return replace(
        patient,
        sources=tuple(replace(source, text="") for source in patient.sources),
        episodes=tuple(map(_episode_without_text, patient.episodes)),
        warnings=tuple(map(without_concepts, patient.warnings)),
    )


def _episode_without_text(episode: Episode) -> Episode:
    mentions = tuple(replace(mention, text="") for mention in episode.mentions)
    return replace(episode, concept="", codes=(), mentions=mentions)


def without_concepts(warning: str) -> str:
    """For a log. A warning quotes the concept that it is about."""
    return _QUOTED_CONCEPT.sub("[text]", warning)
