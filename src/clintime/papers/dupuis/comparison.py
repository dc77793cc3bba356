"""Every anchoring system on the same test mentions: anchor, relation and resolved date."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from clintime.dates.analysis import date_context
from clintime.dates.context import Anchor, Node
from clintime.dates.output import Confidences, resolved_note
from clintime.dates.params import DatesParams
from clintime.dates.resolver.arithmetic import Setting
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.resolver.rules.calendar_dates import setting_for
from clintime.document.document import Document
from clintime.document.note import ADMISSION, NOTE_DATES, Note, Timex
from clintime.document.spans import match_spans
from clintime.evaluation.anchors.classes import anchor_mention, relative_mentions
from clintime.evaluation.anchors.mention_anchors import with_mention_anchors
from clintime.evaluation.measures.bootstrap import share_with_interval
from clintime.evaluation.measures.matching import covering_timexes, day_verdict
from clintime.formats.metrics import Metrics

MEASURES = ("anchor", "anchor_same_day", "relation", "date")


def always_admission(gold: Note, training: Sequence[Note]) -> Note:
    """The baseline: the admission, with the commonest relation of the training notes."""
    relations = Counter(timex.relation for note in training for timex in relative_mentions(note) if timex.relation)
    relation = max(relations, key=relations.__getitem__, default=None)
    return replace(
        gold,
        timexes=tuple(
            replace(timex, anchor=ADMISSION, relation=relation) if timex.relative else timex for timex in gold.timexes
        ),
    )


def with_dates(linked: Note, params: DatesParams) -> Note:
    """The paper's models compute no date, so clintime's grammar and arithmetic follow their anchors."""
    note, context = date_context(Document(Note(linked.id, linked.text)), params)
    matches = match_spans(
        [found.span for found in context.expressions], [timex.span for timex in linked.timexes], strict=False
    )
    mentions: dict[Node, Timex] = {
        index: linked.timexes[at] for at, index in matches.items() if index in context.points
    }
    anchors: dict[str | None, Anchor] = {role: role for role in NOTE_DATES}
    anchors |= {timex.id: node for node, timex in mentions.items()}

    def follow(resolution: Resolution, node: Node) -> Choice | None:
        anchor = anchors.get(mentions[node].anchor) if node in mentions else None
        if anchor is None or not isinstance(node, int):
            return None
        if context.points[node].names_calendar_fields:
            return Choice(anchor, setting_for(resolution, node, anchor))
        return Choice(anchor, Setting(is_today=mentions[node].relation == "EQUAL"))

    resolved = resolved_note(note, Resolution(context).run(follow), Confidences())
    values = (
        replace(timex, value=found.value if found and found.is_point else None)
        for found, timex in covering_timexes(resolved, linked)
    )
    return replace(linked, timexes=tuple(values))


def on_gold_mentions(predicted: Note, gold: Note) -> Note:
    """A raw-text prediction in the labels' terms: their ids, and dates in place of operations as anchors."""
    pairs = list(covering_timexes(with_mention_anchors(predicted, Counter()), gold))
    ids: dict[str | None, str] = {found.id: timex.id for found, timex in reversed(pairs) if found}
    ids |= {role: role for role in NOTE_DATES}
    timexes = (
        replace(
            timex, anchor=ids.get(found.anchor), relation=found.relation, value=found.value if found.is_point else None
        )
        if found
        else replace(timex, anchor=None, relation=None, value=None)
        for found, timex in pairs
    )
    return replace(gold, timexes=tuple(timexes))


def compare(systems: Mapping[str, Sequence[Note]], gold: Sequence[Note]) -> Metrics:
    """Each system's notes are in the order of `gold`, and have its mentions."""
    scores: Metrics = {"mentions": sum(timex.anchor is not None for note in gold for timex in relative_mentions(note))}
    for name, notes in systems.items():
        verdicts = [_verdicts(predicted, note) for predicted, note in zip(notes, gold, strict=True)]
        scores[name] = {measure: share_with_interval([found[measure] for found in verdicts]) for measure in MEASURES}
    return scores


def _verdicts(predicted: Note, gold: Note) -> dict[str, list[bool]]:
    verdicts: dict[str, list[bool]] = {measure: [] for measure in MEASURES}
    guesses = {timex.id: timex for timex in predicted.timexes}
    for truth in relative_mentions(gold):
        if not truth.anchor:
            continue
        guess = guesses[truth.id]
        chosen, target = anchor_mention(gold, guess), anchor_mention(gold, truth)
        is_same = chosen is not None and chosen is target
        verdicts["anchor"].append(is_same)
        verdicts["anchor_same_day"].append(is_same or (target is not None and day_verdict(chosen, target) == "right"))
        verdicts["relation"].append(guess.relation == truth.relation)
        if verdict := day_verdict(guess, truth):
            verdicts["date"].append(verdict == "right")
    return verdicts
