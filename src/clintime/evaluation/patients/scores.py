"""The share of questions that each system answers rightly, overall and by kind."""

from collections.abc import Sequence

from clintime.corpora.patients import KINDS, First, LabelledPatient, Question
from clintime.document.note import Note
from clintime.evaluation.measures.bootstrap import share_with_interval
from clintime.evaluation.patients.systems import Query, Reply, from_episodes, from_notes, trivial
from clintime.formats.metrics import Metrics
from clintime.patients.cohort import patients

SYSTEMS = ("episodes", "notes", "trivial")


def is_right(question: Question, reply: Reply) -> bool:
    if isinstance(question, First):
        return isinstance(reply, str) and question.answer[0] <= reply <= question.answer[1]
    return reply == question.answer


def score(labelled: Sequence[LabelledPatient], timelines: Sequence[Note], query: Query) -> Metrics:
    """Intervals come from resampling whole patients."""
    verdicts = [_verdicts(one, [note for note in timelines if note.patient == one.id], query) for one in labelled]

    def share(system: str, kinds: Sequence[str]) -> Metrics:
        return share_with_interval([[right[system] for kind, right in own if kind in kinds] for own in verdicts])

    counts = {"patients": len(labelled), "notes": len(timelines), "questions": sum(map(len, verdicts))}
    return {"counts": counts} | {
        system: {"all": share(system, KINDS)} | {kind: share(system, [kind]) for kind in KINDS} for system in SYSTEMS
    }


def _verdicts(labelled: LabelledPatient, notes: Sequence[Note], query: Query) -> list[tuple[str, dict[str, bool]]]:
    (patient,) = patients(notes)

    def judged(question: Question) -> dict[str, bool]:
        replies = (
            from_episodes(question, patient, query),
            from_notes(question, notes, query),
            trivial(question, patient),
        )
        return {system: is_right(question, reply) for system, reply in zip(SYSTEMS, replies, strict=True)}

    return [(question.kind, judged(question)) for question in labelled.questions]
