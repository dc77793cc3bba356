"""Describe each candidate: the mention's form and place, the anchor, and how its date fits the story.

No feature holds a word of the note, so a trained resolver holds no note text.
"""

import re
from collections import Counter
from collections.abc import Sequence

from clintime.anchoring.document import Anchor, Document, Node
from clintime.anchoring.narrative import ARRIVES, BORN, LEAVES, REACH, first_day, focus, is_inner, last_day
from clintime.anchoring.operation_rules import own_date
from clintime.anchoring.operations import Operation
from clintime.anchoring.resolver.candidates import Candidate, View
from clintime.anchoring.words import content_words, sentence_words
from clintime.expressions.forms import Reference
from clintime.expressions.joining import day_beside
from clintime.notes.layout import Phase
from clintime.notes.note import ADMISSION, BIRTH, DISCHARGE
from clintime.time.minutes import DAY, HOUR
from clintime.time.moment import Moment

Features = dict[str, float]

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
_LEAD_PATTERNS = {name: re.compile(rf"(?:{pattern})\s*$") for name, pattern in _LEADS.items()}


def describe(view: View, node: Node, options: Sequence[Candidate]) -> list[Features]:
    story = _Story(view, node)
    shared = _of_the_mention(view.resolution.document, node) | story.of_the_mention()
    votes = Counter(_day(option.moment) for option in options)
    rows = []
    for position, option in enumerate(options):
        row = shared | {"by_rule": float(position == 0)}
        if option.choice is None:
            rows.append(row | {"no_anchor": 1.0})
            continue
        row |= _of_the_anchor(view, node, option.choice.anchor) | story.of_the_candidate(option)
        row |= {
            f"looks={option.choice.setting.tense.value}": 1.0,
            "next_day": option.choice.setting.next_day,
            "is_today": option.choice.setting.is_today,
            "shifted": bool(option.choice.shift.number),
        }
        if option.moment:
            row |= {
                "same_day_as_rule": _day(option.moment) == _day(options[0].moment),
                "votes": votes[_day(option.moment)] / len(options),
            }
        rows.append(row | {"rule_has_value": options[0].moment is not None})
    return rows


def _day(moment: Moment | None) -> str | None:
    return moment.day.value if moment else None


def _of_the_mention(document: Document, node: Node) -> Features:
    layout, start = document.layout, document.span(node)[0]
    sentence = layout.sentence(start)
    features: Features = {
        f"phase={document.phase(node).value}": 1.0,
        "in_history": document.is_history(start),
        "position": start / len(layout.text),
        "is_summary": document.is_summary,
        "is_story": document.is_story,
        "is_newborn": document.is_newborn,
        "opens_paragraph": layout.paragraph_number(start) != layout.paragraph_number(max(sentence[0] - 1, 0)),
    }
    features |= {
        f"sentence_{name}": 1.0 for name, pattern in _IN_SENTENCE.items() if pattern.search(layout.folded, *sentence)
    }
    if isinstance(node, Operation):
        return features | {"mention=operation": 1.0} | _of_an_operation(document, node, "own_")
    when, expression = document.points[node], document.expressions[node]
    features |= {
        f"lead={name}": 1.0
        for name, pattern in _LEAD_PATTERNS.items()
        if pattern.search(layout.words_before(start)[-12:] if name != "opens" else layout.words_before(start))
    }
    return features | {
        f"rule={expression.rule}": 1.0,
        f"reference={when.reference.value if when.reference else None}": 1.0,
        f"tense={document.tense(node).value}": 1.0,
        f"mod={expression.reading.mod}": 1.0,
        "offset_days": when.offset.minutes / DAY if when.offset else float("nan"),
        "clock": float("nan") if when.clock is None else when.clock / HOUR,
        "direction": when.direction or 0,
        "ordinal": when.ordinal,
        "bare_day": when.cue == "day",
        "calendar_fields": when.names_calendar_fields,
        "has_month": when.month is not None,
        "may_be_length": expression.reading.else_length,
    }


def _of_an_operation(document: Document, operation: Operation, prefix: str) -> Features:
    return {
        f"{prefix}kind={operation.kind}": 1.0,
        f"{prefix}happens": operation.happens,
        f"{prefix}repeat": operation.is_repeat,
        f"{prefix}history": operation.is_history,
        f"{prefix}dated": own_date(document, operation) is not None,
    }


def _of_the_anchor(view: View, node: Node, anchor: Anchor) -> Features:
    document, layout = view.resolution.document, view.resolution.document.layout
    if isinstance(anchor, str):
        return {
            f"anchor={anchor}": 1.0,
            "anchor_first_day": anchor == first_day(document),
            "anchor_last_day": anchor == last_day(document),
        }
    start, place = document.span(node)[0], document.span(anchor)[0]
    first, last = sorted((start, place))
    words = sentence_words(layout, place)
    features: Features = {
        "sentences": layout.sentence_number(start) - layout.sentence_number(place),
        "paragraphs": layout.paragraph_number(start) - layout.paragraph_number(place),
        "characters": start - place,
        "dates_between": len(document.points_between(first + 1, last)),
        "operations_between": sum(found.happens for found in document.operations_between(first + 1, last)),
        "same_section": layout.section(start) == layout.section(place),
        f"anchor_phase={document.phase(anchor).value}": 1.0,
        "anchor_in_history": document.is_history(place),
        "arrives_between": bool(ARRIVES.search(layout.folded, first, last)),
        "shared_words": len(words & sentence_words(layout, start))
        if layout.sentence(start) != layout.sentence(place)
        else float("nan"),
    }
    if isinstance(node, int):
        following = document.points[node].cue + " " + layout.words_after(document.span(node)[1])[:30]
        features["cue_words"] = (
            len(words & content_words(document.points[node].cue)) if place < layout.sentence(start)[0] else float("nan")
        )
        features["following_words"] = (
            len(words & content_words(following)) if place < layout.sentence(start)[0] else float("nan")
        )
        features["beside"] = day_beside(document.expressions, node, layout.folded) == anchor
    if isinstance(anchor, Operation):
        return features | {"anchor=operation": 1.0} | _of_an_operation(document, anchor, "operation_")
    when = document.points[anchor]
    return features | {
        "anchor=date": 1.0,
        "anchor_birth": anchor == document.roles.get(BIRTH),
        "anchor_inner": is_inner(view.resolution, anchor),
        f"anchor_reference={when.reference.value if when.reference else None}": 1.0,
        f"anchor_mod={document.expressions[anchor].reading.mod}": 1.0,
        f"anchor_tense={document.tense(anchor).value}": 1.0,
        "anchor_absolute": when.is_absolute,
        "anchor_calendar": when.names_calendar_fields,
        "anchor_offset_days": when.offset.minutes / DAY if when.offset else float("nan"),
        "anchor_clock": float("nan") if when.clock is None else when.clock / HOUR,
        "anchor_since": bool(_LEAD_PATTERNS["since"].search(layout.words_before(place)[-12:])),
        "anchor_until": bool(_LEAD_PATTERNS["until"].search(layout.words_before(place)[-12:])),
    }


class _Story:
    """The dates around a mention that a good candidate falls between."""

    def __init__(self, view: View, node: Node) -> None:
        resolution, document = view.resolution, view.resolution.document
        start, end = document.span(node)
        self._told = focus(resolution, start)
        before = document.points_between(max(start - REACH, 0), start)[-12:]
        after = document.points_between(end, end + REACH)[:12]
        counted = [
            index
            for index in before
            if document.points[index].reference is Reference.OPERATION and index in resolution.choices
        ]
        counted_from = resolution.choices[counted[-1]].anchor if counted else None
        fixed = [index for index in after if _stands_alone(document, index) and view.moment(index)]
        operations = [found for found in document.operations_between(end, end + REACH)[:6] if found.happens]
        self._counted_from = view.moment(counted_from) if counted_from is not None else None
        self._marks = {
            "admission": view.moment(ADMISSION) or view.moment(first_day(document)),
            "discharge": view.moment(DISCHARGE) or view.moment(last_day(document)),
            "told": view.moment(self._told),
            "previous": next(
                (moment for index in reversed(before) if (moment := view.moment(index)) and moment.has_day), None
            ),
            "next_fixed": view.moment(fixed[0]) if fixed else None,
            "next_operation": view.moment(operations[0]) if operations else None,
        }
        self._mention: Features = {
            "dates_left_in_paragraph": sum(
                document.layout.paragraph_number(document.span(index)[0]) == document.layout.paragraph_number(start)
                for index in after
            ),
            "dates_to_next_fixed": after.index(fixed[0]) if fixed else float("nan"),
            "sentences_to_course": document.layout.sentence_number(document.course_start)
            - document.layout.sentence_number(start),
        }
        if admitted := self._marks["admission"]:
            told = (
                view.moment(index)
                for index in before
                if index not in document.roles.values() and document.phase(index) is not Phase.PROCEDURES
            )
            self._mention["days_told_since_admission"] = sum(moment.order(admitted) > 0 for moment in told if moment)
        self._mention["stay_markers_before"] = sum(
            document.points[index].ordinal or document.points[index].reference is Reference.OPERATION
            for index in before
        )
        arrival = ARRIVES.search(document.layout.folded, end, end + REACH // 4)
        if arrival:
            self._mention["dates_before_arrival"] = len(document.points_between(end, arrival.start()))
        own = document.points[node].offset if isinstance(node, int) else None
        if counted and own and (last_count := document.points[counted[-1]].offset):
            self._mention["count_step"] = (own.minutes - last_count.minutes) / DAY

    def of_the_mention(self) -> Features:
        return self._mention | {f"knows_{name}": 1.0 for name in ("admission", "discharge") if self._marks[name]}

    def of_the_candidate(self, option: Candidate) -> Features:
        moment, anchor = option.moment, option.anchor_moment
        features: Features = {
            "is_told": option.choice is not None and option.choice.anchor == self._told,
            "has_value": moment is not None,
        }
        if anchor:
            features["anchor_precision"] = anchor.precision
            features |= {
                f"anchor_after_{name}": _days(anchor, mark)
                for name in ("admission", "discharge", "told")
                if (mark := self._marks[name])
            }
            if self._counted_from:
                features["anchor_after_last_count"] = _days(anchor, self._counted_from)
        if moment and anchor:
            features["after_anchor"] = (moment.point - anchor.point) / DAY
            features |= {f"after_{name}": _days(moment, mark) for name, mark in self._marks.items() if mark}
            first, last = self._marks["admission"], self._marks["discharge"]
            if first and last:
                features["in_stay"] = moment.order(first) >= 0 >= moment.order(last)
        return features


def _stands_alone(document: Document, index: int) -> bool:
    """Whether its date owes nothing to the expressions before it."""
    when = document.points[index]
    return (
        when.day is not None
        or when.holiday is not None
        or when.reference in (Reference.ADMISSION, Reference.DISCHARGE, Reference.BIRTH)
    )


def _days(moment: Moment, since: Moment) -> float:
    return (moment.day.point - since.day.point) / DAY
