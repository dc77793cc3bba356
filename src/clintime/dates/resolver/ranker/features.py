"""Describe each candidate: the mention's form and place, the anchor, and how its date fits those around it.

No feature holds a word of the note, so a trained resolver holds no note text. A stored resolver names
the features that it reads, so their names never change: in them, `told` is the narrative position and `is_story`
is `DateContext.starts_at_admission`.
"""

import re
from collections.abc import Sequence
from math import nan
from typing import NamedTuple

from clintime.dates.context import Anchor, DateContext, Node
from clintime.dates.grammar.joining import day_beside
from clintime.dates.operations import Operation
from clintime.dates.resolver.narrative import (
    ARRIVES,
    BORN,
    LEAVES,
    first_day,
    is_nested,
    last_day,
)
from clintime.dates.resolver.ranker.candidates import Candidate, KnownDates
from clintime.dates.resolver.ranker.surroundings import Features, Surroundings
from clintime.dates.resolver.rules.operation_days import own_date
from clintime.dates.resolver.rules.word_overlap import content_words, sentence_words
from clintime.dates.tense import Tense
from clintime.document.note import BIRTH
from clintime.time.minutes import DAY, HOUR
from clintime.time.moment import Moment, Precision

_LEADS = {
    "on": r"\bon",
    "since": r"\b(?:since|from)",
    "until": r"\b(?:until|till|through|thru|to|by|before|for|due)",
    "bracket": r"\(",
    "opens": r"^\W*(?:on|at|by)?",
}
_IN_SENTENCE = {
    "arrives": ARRIVES,
    "leaves": LEAVES,
    "born": BORN,
    "present": re.compile(r"\b(?:is|are|has|have|now|remains?|will)\b"),
    "pluperfect": re.compile(r"\bhad (?:been|had|[a-z]+ed)\b"),
    "elsewhere": re.compile(r"\b(?:outside|osh|local|another|gp|pcp|doctor|home|their|there)\b"),
    "measured": re.compile(
        r"\b(?:temperature|pressure|pulse|sodium|creatinine|white count|wbc|ha?emoglobin|hgb|exam\w*|labs)\b"
    ),
}
_LOOKS = {tense: f"looks={tense.value}" for tense in Tense}
_LEAD_PATTERNS = {name: re.compile(rf"(?:{pattern})\s*$") for name, pattern in _LEADS.items()}


class FeatureExtractor:
    """The features of one note's candidates. What depends on the text alone is worked out once."""

    def __init__(self, context: DateContext) -> None:
        self._context = context
        self._anchors: dict[Node, tuple[_Place, Features]] = {}

    def extract(self, known: KnownDates, node: Node, options: Sequence[Candidate]) -> tuple[Features, list[Features]]:
        """What all the candidates share, and what each has of its own."""
        around, place = Surroundings(known, node), _Place.of(self._context, node)
        days = [_day(option.moment) for option in options]
        anchors: dict[Anchor, Features] = {}
        rows: list[Features] = []
        for position, (option, day) in enumerate(zip(options, days, strict=True)):
            if (choice := option.choice) is None:
                rows.append({"by_rule": position == 0, "no_anchor": 1.0})
                continue
            if choice.anchor not in anchors:
                anchors[choice.anchor] = self._of_the_anchor(known, node, place, choice.anchor)
            row = {
                **anchors[choice.anchor],
                **around.of_the_candidate(option),
                _LOOKS[choice.setting.tense]: 1.0,
                "by_rule": position == 0,
                "next_day": choice.setting.day_shift > 0,
                "is_today": choice.setting.is_today,
                "shifted": bool(choice.shift.number),
                "rule_has_value": days[0] is not None,
            }
            if day is not None:
                row["same_day_as_rule"], row["votes"] = day == days[0], days.count(day) / len(options)
            rows.append(row)
        return _of_the_mention(self._context, node) | around.of_the_mention(), rows

    def _of_the_anchor(self, known: KnownDates, node: Node, own: "_Place", anchor: Anchor) -> Features:
        context = self._context
        if isinstance(anchor, str):
            return {
                f"anchor={anchor}": 1.0,
                "anchor_first_day": anchor == first_day(context),
                "anchor_last_day": anchor == last_day(context),
            }
        if anchor not in self._anchors:
            self._anchors[anchor] = _Place.of(context, anchor), _of_an_anchor_alone(context, anchor)
        other, alone = self._anchors[anchor]
        first, last = sorted((own.start, other.start))
        features = {
            **alone,
            "sentences": own.sentence - other.sentence,
            "paragraphs": own.paragraph - other.paragraph,
            "characters": own.start - other.start,
            "dates_between": len(context.points_between(first + 1, last)),
            "operations_between": sum([found.happens for found in context.operations_between(first + 1, last)]),
            "same_section": own.section == other.section,
            "arrives_between": bool(context.places(ARRIVES, first, last)),
            "shared_words": len(own.words & other.words) if own.sentence != other.sentence else nan,
        }
        if isinstance(node, int):
            is_earlier = other.sentence < own.sentence
            features["cue_words"] = len(other.words & own.cue_words) if is_earlier else nan
            features["following_words"] = len(other.words & own.following_words) if is_earlier else nan
            features["beside"] = own.beside == anchor
        if isinstance(anchor, int):
            features["anchor_inner"] = is_nested(known.resolution, anchor)
        return features


class _Place(NamedTuple):
    """Where a mention stands, and among which words."""

    start: int
    sentence: int
    paragraph: int
    section: int
    words: frozenset[str]
    cue_words: frozenset[str] = frozenset()
    following_words: frozenset[str] = frozenset()
    beside: int | None = None

    @classmethod
    def of(cls, context: DateContext, node: Node) -> "_Place":
        layout, (start, end) = context.layout, context.span(node)
        where = start, layout.sentence_number(start), layout.paragraph_number(start), layout.section(start).start
        if isinstance(node, Operation):
            return cls(*where, sentence_words(layout, start))
        cue = context.points[node].cue
        following = content_words(f"{cue} {layout.words_after(end)[:30]}")
        beside = day_beside(context.expressions, node, layout.folded)
        return cls(*where, sentence_words(layout, start), content_words(cue), following, beside)


def _day(moment: Moment | None) -> int | str | None:
    """Equal for moments with the same day, or the same coarser value."""
    if moment is None:
        return None
    return moment.point // DAY if moment.precision >= Precision.DAY else moment.value


def _of_the_mention(context: DateContext, node: Node) -> Features:
    layout, start = context.layout, context.span(node)[0]
    sentence = layout.sentence(start)
    features: Features = {
        f"phase={context.phase(node).value}": 1.0,
        "in_history": context.is_history(start),
        "position": start / len(layout.text),
        "is_summary": context.is_summary,
        "is_story": context.starts_at_admission,
        "is_newborn": context.is_newborn,
        "opens_paragraph": layout.paragraph_number(start) != layout.paragraph_number(max(sentence[0] - 1, 0)),
    }
    features |= {
        f"sentence_{name}": 1.0 for name, pattern in _IN_SENTENCE.items() if pattern.search(layout.folded, *sentence)
    }
    if isinstance(node, Operation):
        return features | {"mention=operation": 1.0} | _of_an_operation(context, node, "own_")
    when, expression = context.points[node], context.expressions[node]
    features |= {
        f"lead={name}": 1.0
        for name, pattern in _LEAD_PATTERNS.items()
        if pattern.search(layout.words_before(start)[-12:] if name != "opens" else layout.words_before(start))
    }
    return features | {
        f"rule={expression.rule}": 1.0,
        f"reference={when.reference.value if when.reference else None}": 1.0,
        f"tense={context.tense(node).value}": 1.0,
        f"mod={expression.meaning.mod}": 1.0,
        "offset_days": when.offset.minutes / DAY if when.offset else nan,
        "clock": nan if when.clock is None else when.clock / HOUR,
        "direction": when.direction or 0,
        "ordinal": when.ordinal,
        "bare_day": when.cue == "day",
        "calendar_fields": when.names_calendar_fields,
        "has_month": when.month is not None,
        "may_be_length": expression.meaning.may_be_duration,
    }


def _of_an_operation(context: DateContext, operation: Operation, prefix: str) -> Features:
    return {
        f"{prefix}kind={operation.kind}": 1.0,
        f"{prefix}happens": operation.happens,
        f"{prefix}repeat": operation.is_repeat,
        f"{prefix}history": operation.is_history,
        f"{prefix}dated": own_date(context, operation) is not None,
    }


def _of_an_anchor_alone(context: DateContext, anchor: Node) -> Features:
    place = context.span(anchor)[0]
    features: Features = {
        f"anchor_phase={context.phase(anchor).value}": 1.0,
        "anchor_in_history": context.is_history(place),
    }
    if isinstance(anchor, Operation):
        return features | {"anchor=operation": 1.0} | _of_an_operation(context, anchor, "operation_")
    when, lead = context.points[anchor], context.layout.words_before(place)[-12:]
    return features | {
        "anchor=date": 1.0,
        "anchor_birth": anchor == context.roles.get(BIRTH),
        f"anchor_reference={when.reference.value if when.reference else None}": 1.0,
        f"anchor_mod={context.expressions[anchor].meaning.mod}": 1.0,
        f"anchor_tense={context.tense(anchor).value}": 1.0,
        "anchor_absolute": when.is_absolute,
        "anchor_calendar": when.names_calendar_fields,
        "anchor_offset_days": when.offset.minutes / DAY if when.offset else nan,
        "anchor_clock": nan if when.clock is None else when.clock / HOUR,
        "anchor_since": bool(_LEAD_PATTERNS["since"].search(lead)),
        "anchor_until": bool(_LEAD_PATTERNS["until"].search(lead)),
    }
