"""Days named by their place in the story: "yesterday", "the next morning", "the day of discharge"."""

from clintime.dates.grammar.forms import Meaning, Reference, When
from clintime.dates.grammar.holidays import HOLIDAY
from clintime.dates.grammar.numbers import ORDINAL
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.vocabulary import (
    AFTER,
    BEFORE,
    DAY_OR_PART,
    DOSE,
    MONTH,
    OTHER_EVENT,
    PART_OF_DAY,
    REFERENCE,
    WEEKDAY,
    one_unit,
    part_mod,
    reference_of,
)
from clintime.document.patterns import compiled, starts_with
from clintime.time.amount import Amount, Unit

rules = Rules()

_EARLIER_OR_LATER = r"(?:(?:later|earlier|early|late) (?:on |in )?)?"
_NEW_CLAUSE = (
    r"[,.;:)¶]|$|s?he (?!came|left|arrived|went|presented|was (?:admitted|discharged))|and|but|with|when|at|in"
    r"|on|for|by"
)


def _days(reference: Reference, days: int, part: str = "", cue: str = "") -> Meaning:
    return Meaning(When(reference=reference, offset=Amount(days, Unit.DAY), cue=cue), part_mod(part))


@rules.add(
    "seen [the day before yesterday]", r"(?:the )?day (?:before yesterday|after tomorrow)|(?:the )?night before last"
)
def two_days_from_now(hit: Hit) -> Meaning:
    return _days(Reference.NOW, 2 if "after" in hit.text else -2, hit.text)


@rules.add("vomited [yesterday]", rf"{_EARLIER_OR_LATER}(?P<word>to-?day|toni(?:ght|te)|yesterday|yest|tomorrow|tmrw?)")
def today(hit: Hit) -> Meaning:
    word = hit["word"]
    return _days(Reference.NOW, -1 if word[0] == "y" else 1 if "m" in word else 0, word)


@rules.add("fell [last night]", rf"{_EARLIER_OR_LATER}(?P<which>this|last) (?P<part>{PART_OF_DAY}|eve|nite|lunchtime)")
def this_morning(hit: Hit) -> Meaning | None:
    return None if hit.follows("the|his|her") else _days(Reference.NOW, -(hit["which"] == "last"), hit["part"])


@rules.add(
    "no fever at [this time]",
    r"this (?:time|date|dictation|writing)|(?:the )?present(?: time)?(?=~[,.;]|(?<=time))|the current time",
    before="at|of|to|on|until",
)
def this_time(hit: Hit) -> Meaning | None:
    return None if hit.follows("deferred at") else _days(Reference.NOW, 0)


@rules.add("well to [this day].", "this day|date", before="to|until|till", after="[,.;]")
def to_this_day(hit: Hit) -> Meaning | None:
    return None if hit.follows("up(?:-| )to|due to") else _days(Reference.NOW, 0)


@rules.add("tired by [the end of the day]", r"the (?:end of the day|middle of the night)")
def late_in_the_day(hit: Hit) -> Meaning:
    return _days(Reference.THEN, 0, "night", "part")


@rules.add(
    "smoked in [the past]",
    r"the (?:distant |remote )?(?P<side>past|future)",
    before="in",
    after=r"(?!~(?:few|several|couple|\d|medical|history))",
)
def past_or_future(hit: Hit) -> When:
    return When(reference=Reference.NOW, direction=-1 if hit["side"] == "past" else 1)


@rules.add(
    "seen [last week]",
    rf"{_EARLIER_OR_LATER}(?P<which>last|this past|next|this coming|this) (?P<unit>week|wk|month|year|yr)",
)
def last_week(hit: Hit) -> When | None:
    if hit.follows("the|his|her"):
        return None
    steps = 0 if hit["which"] == "this" else -1 if hit["which"].endswith("ast") else 1
    return When(reference=Reference.NOW, offset=one_unit(hit["unit"]).times(steps))


@rules.add(
    "worse over [the weekend]",
    r"(?:the |this )?(?P<which>last|past|previous|preceding|next|coming|following|this|the|that) weekend",
)
def weekend(hit: Hit) -> Meaning:
    direction = (
        -1 if hit["which"].startswith(("last", "p")) else 1 if hit["which"] in ("next", "coming", "following") else None
    )
    return Meaning(When(weekday=5, direction=direction), "APPROX")


@rules.add(
    "febrile [that evening]",
    rf"{_EARLIER_OR_LATER}(?:that (?:same |very )?|(?:the |this )?same )(?P<part>{DAY_OR_PART}|date)"
    rf"|(?:later|earlier) (?:in|on) the (?P<own_part>{DAY_OR_PART})",
)
def that_day(hit: Hit) -> Meaning | None:
    is_a_conjunction = hit.precedes(
        r"#?~\d(?![\d:/.])|of life|sweats|labs|cortisol|surgery unit"
    ) and hit.text.startswith("that")
    return None if is_a_conjunction else _days(Reference.THEN, 0, hit["part"] or hit["own_part"])


@rules.add(
    "a film at [that time]",
    r"(?:that|which|th(?:e|at) same) (?:time|point|stage|visit)|the time(?! (?:of|being|s?he|they|the|it|we)\b)",
    before="at|since|from|until|by|around|after|before|to|during",
)
def that_time(hit: Hit) -> Meaning:
    return _days(Reference.THEN, 0)


@rules.add("by [then] he was febrile", "then")
def then(hit: Hit) -> Meaning | None:
    ends_its_clause = hit.precedes("[.;]") and hit.follows("[a-z]+") and not hit.follows("since|and|now")
    is_a_time = (
        ends_its_clause
        or hit.follows("by|until|till|before|done|drawn|taken")
        or (hit.follows("was") and hit.precedes(r"\d"))
    )
    return _days(Reference.THEN, 0) if is_a_time else None


@rules.add("that day and [the next].", "the next", before=rf"{DAY_OR_PART} and", after="[,.;]")
def and_the_next(hit: Hit) -> Meaning:
    return _days(Reference.THEN, 1)


@rules.add("stable [overnight]", r"over-?night")
def overnight(hit: Hit) -> Meaning:
    return _days(Reference.THEN, 0, "night", "overnight")


@rules.add(
    "better [the next morning]",
    r"(?:(?:early|late) )?(?:(?:the )?(?P<which>next|following|previous|preceding|prior|subsequent) "
    rf"(?P<part>{DAY_OR_PART})"
    r"|the (?P<step>next|following|previous|preceding|prior|same) (?P<unit>week|month|year)"
    r"|(?:later |earlier )?that (?:same )?(?P<same>week|month|year))",
)
def next_day(hit: Hit) -> Meaning | None:
    if hit.precedes("or two|or so") or (hit["unit"] and hit.follows("over|for|during|within|throughout")):
        return None
    word = hit["which"] or hit["step"]
    steps = 0 if word in ("", "same") else -1 if word.startswith("pr") else 1
    if unit := hit["unit"] or hit["same"]:
        return Meaning(When(reference=Reference.THEN, offset=one_unit(unit).times(steps)))
    return _days(Reference.THEN, steps, hit["part"])


@rules.add(
    "on [the day of discharge]",
    rf"(?:the )?(?P<part>{DAY_OR_PART}|time|date|eve) of (?P<cue>{REFERENCE}|transfer|xfer"
    r"|(?:the |his |her |that )?(?:injury|accident|fall|diagnosis|transfer))",
)
def day_of(hit: Hit) -> Meaning | None:
    is_a_label = (
        hit["part"] in ("time", "date")
        and (not hit.follows("at|by|on|to|until|from|since|around") or (hit["part"] == "date" and hit.precedes(":")))
    ) or hit.follows(ORDINAL)
    if is_a_label or hit["cue"].endswith("life"):
        return None
    is_eve = hit["part"] == "eve"
    return _days(reference_of(hit["cue"]), -is_eve, hit["part"], hit["cue"])


@rules.add(
    "stable on [the night of the tap]",
    rf"the (?P<part>{DAY_OR_PART}) of (?P<cue>(?:(?:the|his|her|that) )?[a-z]{{3,30}})",
)
def day_of_an_event(hit: Hit) -> Meaning | None:
    is_a_date = hit.precedes(r"\d|day|hospital day|post[a-z-]* day") or compiled(
        rf"{MONTH}|{WEEKDAY}|post|hosp|day|life|week|month|{ORDINAL}"
    ).search(hit["cue"])
    is_a_holiday = starts_with(hit.layout.folded, hit.matches[0].start("cue"), HOLIDAY)
    return None if is_a_date or is_a_holiday else _days(Reference.EVENT, 0, hit["part"], hit["cue"])


@rules.add("Lasix on [DOA]", "doa|dod|admi(?:t|ssion)(?:-| )day", after=r"(?![\s:#]*\d)")
def abbreviated_day(hit: Hit) -> Meaning | None:
    return (
        _days(Reference.DISCHARGE if hit.text == "dod" else Reference.ADMISSION, 0)
        if hit.follows("on|[ap]m") or hit.precedes(":~[a-z]{3,}") or "day" in hit.text
        else None
    )


@rules.add(
    "on [the day she left]", rf"the (?P<part>{DAY_OR_PART}|time) (?:that )?(?=s?he |they |you )(?P<cue>{REFERENCE})"
)
def day_she_came(hit: Hit) -> Meaning:
    return _days(reference_of(hit["cue"]), 0, hit["part"], hit["cue"])


_SIDE = rf"(?:the )?(?P<part>{DAY_OR_PART}|week|wk|month|year) (?P<side>{BEFORE}|{AFTER}|prior|pta)"


def _one_step(hit: Hit, reference: Reference) -> Meaning | None:
    if not hit.text.startswith("the") and hit.follows(
        rf"a|per|each|every|one|\d+~-?|/|q\.?|this|that|last|next|same|yesterday|yest|tomorrow|following|{WEEKDAY}"
        rf"|{ORDINAL}"
    ):
        return None
    steps = -1 if hit["side"].startswith(("b", "pr", "pta")) else 1
    unit = one_unit(hit["part"] if hit["part"] in ("week", "wk", "month", "year") else "day")
    return Meaning(When(reference=reference, offset=unit.times(steps), cue=hit["cue"]), part_mod(hit["part"]))


@rules.add("on [the day before discharge]", _SIDE, after=rf"(?P<own>(?P<cue>{REFERENCE}|that|this))")
def day_beside_a_named_day(hit: Hit) -> Meaning | None:
    return None if hit.follows(ORDINAL) else _one_step(hit, reference_of(hit["cue"]))


@rules.add("discharged [the day after].", _SIDE)
def day_after(hit: Hit) -> Meaning | None:
    if hit["side"] == "pta":
        return _one_step(hit, Reference.ADMISSION)
    return _one_step(hit, Reference.THEN) if hit["side"] == "prior" or hit.precedes(_NEW_CLAUSE) else None


@rules.add("[the day after] decannulation", _SIDE, after=rf"(?P<cue>{OTHER_EVENT})")
def day_beside_an_event(hit: Hit) -> Meaning | None:
    return _one_step(hit, Reference.EVENT)


@rules.add(
    "was better by [the evening]",
    r"(?:the )?(?:(?:early|late) )?(?P<part>morning|afternoon|evening|night|[ap]\.m\.|[ap]m)",
    before="in|by|during|until|through",
)
def part_of_the_day(hit: Hit) -> Meaning | None:
    return (
        None if hit.follows(rf"{DOSE} in") or hit.precedes("sweats?") else _days(Reference.THEN, 0, hit["part"], "part")
    )
