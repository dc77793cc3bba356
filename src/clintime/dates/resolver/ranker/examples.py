"""Turn labelled notes into ranking problems. Any candidate that gives the right date is right."""

from collections.abc import Sequence
from dataclasses import dataclass

from clintime.dates.analysis import date_context
from clintime.dates.context import Anchor, DateContext, Node
from clintime.dates.operations import Operation
from clintime.dates.params import DatesParams
from clintime.dates.resolver.arithmetic import offset_of
from clintime.dates.resolver.ranker.candidates import Candidate, KnownDates, candidates
from clintime.dates.resolver.ranker.features import FeatureExtractor
from clintime.dates.resolver.ranker.surroundings import Features
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.resolver.rules.choice import choose_by_rule
from clintime.document.document import Document
from clintime.document.gold import unlabelled
from clintime.document.note import ADMISSION, DISCHARGE, NOTE_DATES, OPERATION, WRITTEN, Note, Span, Timex
from clintime.document.spans import match_spans
from clintime.document.tidy import TidyText
from clintime.time.minutes import DAY
from clintime.time.moment import Moment, Precision


@dataclass(frozen=True)
class Example:
    rows: list[Features]
    right: list[bool]
    labelled: list[bool]
    """Of the right ones, the anchor that the labels name; all of them where the labels name none."""


def examples_of(gold: Note, params: DatesParams) -> list[Example]:
    """Walk the note as the resolver will, taking a right candidate wherever there is one."""
    _, context = date_context(Document(unlabelled(gold)), params)
    by_rules, truth = Resolution(context).run(choose_by_rule), _GoldLabels(TidyText(gold).note, context)
    extractor, examples = FeatureExtractor(context), []

    def choose(resolution: Resolution, node: Node) -> Choice | None:
        known = KnownDates(resolution, by_rules)
        options = candidates(known, node)
        labelled = [truth.is_labelled_anchor(node, option) for option in options]
        right = truth.gives_the_date(node, options) or labelled
        if len(options) == 1 or not any(right):
            return options[0].choice
        both = [is_right and is_labelled for is_right, is_labelled in zip(right, labelled, strict=True)]
        shared, rows = extractor.extract(known, node, options)
        examples.append(Example([shared | row for row in rows], right, both if any(both) else right))
        return options[examples[-1].labelled.index(True)].choice

    Resolution(context).run(choose)
    return examples


class _GoldLabels:
    """`gold` is in the offsets of the tidy text, as the context is."""

    def __init__(self, gold: Note, context: DateContext) -> None:
        self._gold, self._context = gold, context
        matches = match_spans(
            [found.span for found in context.expressions], [timex.span for timex in gold.timexes], strict=False
        )
        self._timexes: dict[Node, Timex] = {index: gold.timexes[at] for at, index in matches.items()}
        self._spans = {mention.id: mention.span for mention in gold.mentions}
        self._roles = {timex.id: timex.role for timex in gold.timexes if timex.role}

    def gives_the_date(self, node: Node, options: Sequence[Candidate]) -> list[bool] | None:
        """None when the labels have no date for it, or no candidate gives that date."""
        truth = (
            self._day_of(node)
            if isinstance(node, Operation)
            else timex.moment
            if (timex := self._timexes.get(node))
            else None
        )
        if truth is None:
            return None
        verdicts = [
            option.moment is not None and option.moment.order(truth) == 0 and option.moment.has_day >= truth.has_day
            for option in options
        ]
        return verdicts if any(verdicts) else None

    def _day_of(self, operation: Operation) -> Moment | None:
        gold = self._gold
        starts = [event.start for event in gold.events if event.start and _overlap(event.span, operation.span)]
        if not (gold.admitted or gold.written) or not starts or starts[0].width > DAY:
            return None
        return Moment(gold.zero + starts[0].mode, Precision.MINUTE).day

    def is_labelled_anchor(self, node: Node, option: Candidate) -> bool:
        timex, context = self._timexes.get(node), self._context
        if timex is None or isinstance(node, Operation):
            return False
        if option.choice is None:
            # A duration, or a date that the labels count from something that has none.
            return timex.type == "DURATION" and not timex.anchor and context.expressions[node].meaning.may_be_duration
        if not timex.anchor or not self._is(option.choice.anchor, timex):
            return False
        offset = offset_of(context.points[node], context.params, option.choice.setting, option.choice.anchor)
        stated = timex.signed_offset
        return not (offset and stated and context.points[node].offset is None) or offset.minutes == stated.minutes

    def _is(self, anchor: Anchor, timex: Timex) -> bool:
        target = self._roles.get(timex.anchor or "", timex.anchor)
        if target == OPERATION:
            return isinstance(anchor, Operation)
        if target == WRITTEN and self._gold.meta.get("annotator") and self._context.is_summary:
            # MTSamples' labels count every "ago" from the note's date, even in the history of a stay.
            return anchor in ((ADMISSION, DISCHARGE) if timex.relation == "BEFORE" else (DISCHARGE, WRITTEN))
        if isinstance(anchor, str) or target in NOTE_DATES:
            return anchor == target
        span = self._spans.get(timex.anchor or "")
        if span and isinstance(anchor, Operation) and (timex.anchor or "").startswith("E"):
            return self._context.layout.sentence(span[0]) == self._context.layout.sentence(anchor.span[0])
        return span is not None and _overlap(span, self._context.span(anchor))


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
