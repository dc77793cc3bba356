"""In a case report, many durations also say how far the story has moved: "after two weeks of therapy"."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from clintime.dates.grammar.forms import Expression, Reference, When
from clintime.dates.grammar.vocabulary import BEFORE, OTHER_EVENT, REFERENCE, reference_of
from clintime.document.case_report import Outline
from clintime.document.layout import Layout
from clintime.document.patterns import compiled, ends_with, starts_with
from clintime.time.amount import SAME_DAY, Amount, Unit
from clintime.time.minutes import DAY

FOLLOW_UP = "follow-up"
"""The cue of a visit that counts from the treatment."""

_VISIT = (
    r"(?:follow(?:-|~)ups?|f/u|review|visit|check(?:-?up)?|control|exam(?:ination)?"
    r"|re-?(?:evaluation|assessment|examination))"
)
_AFTER = (
    r"(?:after|following|within|by the end of)(?: (?:only|just|an?|the"
    r"|an? (?:[a-z]+ ){0,2}(?:period|total|delay|course|stay) of(?: over)?))?|completed"
)
_OF_THE_STAY = (
    r"(?:of|in) (?:the |his |her |our )?(?:hospital(?:i[sz]ation)?|admission|inpatient|stay)|(?:hospital )?stay"
)
_SINCE = rf"of (?!age|life|gestation|pregnancy|amenorrh|evolution)(?P<cue>{OTHER_EVENT})"
_WATCHED = (
    r"follow(?:ed)?(?:-|~)up(?: period)? (?:for|of)|followed for"
    r"|(?:remain(?:s|ed)|has been) (?:well|[a-z-]*free|asymptomatic) for"
)
_SO_FAR = r"(?:the )?(?:past|last|previous|preceding|prior)\b"
_ITS_LENGTH = r"-?~(?:long )?(?:history|hx)|'?~s?'?~(?:duration|evolution|history)|in duration"
_COMPLAINS = (
    r"\b(?:present(?:ed|ing|s)|admitted|referred|complain[a-z]+|brought|consulted|attended|history|had been|reported"
    r"|suffer[a-z]+|known|diabetic|hypertensive)\b"
)
_TREATED = r"\b(?:treated|received|given|started|continued|prescribed|administered|stayed|remained|hospitali[sz]ed)\b"


def with_steps(
    layout: Layout, outline: Outline, expressions: Sequence[Expression], arrivals: Collection[int]
) -> list[Expression]:
    found = list(expressions)
    # Backwards, since in "at 1 month and 3 months after discharge" the last one speaks for all.
    for index in reversed(range(len(found))):
        expression, form = found[index], found[index].meaning.form
        if not outline.part(expression.span[0]):
            continue
        following = found[index + 1] if index + 1 < len(found) else None
        day = length = None
        if isinstance(form, Amount) and form.unit is not Unit.SECOND:
            day = _in_a_list(layout, expression, form, following) or _visit(layout, expression, form)
            length = None if day else _length(layout, expression, form)
        elif isinstance(form, When) and form.offset and form.offset.number > 0:
            if form.cue == "in":
                length = When(reference=Reference.THEN, offset=form.offset)
            elif _is_the_arrival(layout, expression, form, arrivals):
                day = When(reference=Reference.ADMISSION, offset=SAME_DAY) if form.ordinal else None
                length = (
                    None if day else When(reference=Reference.ADMISSION, offset=form.offset.times(-1), cue=form.cue)
                )
        if step := day or length:
            meaning = replace(expression.meaning, form=step, may_be_duration=True, is_duration=day is None)
            found[index] = replace(expression, meaning=meaning)
    return found


def _is_the_arrival(layout: Layout, expression: Expression, when: When, arrivals: Collection[int]) -> bool:
    """ "Admitted four days after a fall" says when the fall was."""
    start = expression.span[0]
    if when.reference not in (Reference.EVENT, Reference.OPERATION) or (
        compiled(r"day").search(layout.folded, *expression.span) and not when.cue
    ):
        return False
    opening = layout.sentence(start)[0]
    arrival = next((place for place in arrivals if opening <= place < start), None)
    return arrival is not None and not compiled(r"\b(?:and|but|which|that|where)\b|;").search(
        layout.folded, arrival, start
    )


def _in_a_list(layout: Layout, expression: Expression, amount: Amount, following: Expression | None) -> When | None:
    if not following or not following.when or not following.when.offset or following.meaning.is_duration:
        return None
    when, offset = following.when, following.when.offset
    is_listed = compiled(r"~(?:,|,?~and)~").fullmatch(layout.folded, expression.span[1], following.span[0])
    if not is_listed or when.ordinal or ends_with(layout.folded, expression.span[0], "for|of|after"):
        return None
    is_earlier = abs(amount.minutes) < abs(offset.minutes)
    return When(reference=when.reference, offset=amount, cue=when.cue) if is_earlier and offset.number > 0 else None


def _visit(layout: Layout, expression: Expression, amount: Amount) -> When | None:
    folded, (start, end) = layout.folded, expression.span
    is_at = ends_with(folded, start, r"(?:at|on|by|during|in|of)(?: (?:the|his|her|their|an?))?")
    is_a_visit = (
        (is_at and starts_with(folded, end, rf"'?~(?:of )?(?:[a-z-]+ )?{_VISIT}"))
        or (not layout.words_before(start).strip(" \n¶") and starts_with(folded, end, _VISIT))
        or ends_with(folded, start, rf"{_VISIT}(?: [a-z]+){{0,3}} at|(?:seen|reviewed)(?: [a-z]+){{0,3}} at")
        or (
            (
                layout.words_before(start).strip(" \n¶") in ("at", "by")
                or (amount.minutes >= DAY and ends_with(folded, start, "at"))
            )
            and not starts_with(folded, end, r"of|intervals?|apart")
        )
    )
    if expression.meaning.side_of_now:
        return None
    if not is_a_visit:
        # "At two years of surgery", "at the end of the six-month treatment".
        since = ends_with(folded, start, "at(?: the end of(?: the)?)?") and starts_with(folded, end, _SINCE)
        return When(reference=reference_of(since["cue"]), offset=amount, cue=since["cue"]) if since else None
    return When(reference=Reference.EVENT, offset=amount, cue=FOLLOW_UP)


def _length(layout: Layout, expression: Expression, amount: Amount) -> When | None:
    folded, (start, end) = layout.folded, expression.span
    if (
        expression.meaning.side_of_now > 0
        or starts_with(folded, start, r"(?:the )?(?:following|ensuing|subsequent)")
        or starts_with(folded, end, "thereafter")
    ):
        return When(reference=Reference.THEN, offset=amount)
    if until := starts_with(folded, end, rf"{BEFORE} (?P<cue>{REFERENCE})"):
        return When(reference=reference_of(until["cue"]), offset=amount.times(-1), cue=until["cue"])
    if starts_with(folded, start, _SO_FAR) or starts_with(folded, end, _ITS_LENGTH):
        return When(reference=Reference.THEN, offset=amount.times(-1))
    if ends_with(folded, start, _AFTER) and not starts_with(folded, end, r"of (?:incubation|culture)|at \d\d~°"):
        if starts_with(folded, end, _OF_THE_STAY) or ends_with(folded, start, "discharged after a total of"):
            return When(reference=Reference.ADMISSION, offset=amount)
        if starts_with(folded, end, rf"(?:of )?{_VISIT}"):
            return When(reference=Reference.EVENT, offset=amount, cue=FOLLOW_UP)
        what = starts_with(folded, end, rf"of (?P<cue>{OTHER_EVENT})")
        return When(reference=Reference.THEN, offset=amount, cue=what["cue"] if what else "")
    if ends_with(folded, start, _WATCHED):
        return When(reference=Reference.EVENT, offset=amount, cue=FOLLOW_UP)
    before = layout.words_before(start)
    is_a_complaint = compiled(_COMPLAINS).search(before) and not compiled(_TREATED).search(before)
    is_so_long = ends_with(folded, start, "for|lasting") or starts_with(folded, end, "of")
    if ends_with(folded, start, "since") or (is_a_complaint and is_so_long):
        return When(reference=Reference.THEN, offset=amount.times(-1))
    return None
