"""How a length of time is written, and what it comes to: "about 2-3 days", "6/52", "1 hour and 45 minutes"."""

from clintime.dates.grammar.compounds import COMPOUND, read_compound
from clintime.dates.grammar.forms import Meaning, Reference, When
from clintime.dates.grammar.numbers import QUANTITY, range_top, read_quantity
from clintime.dates.grammar.rule import Hit
from clintime.dates.grammar.vocabulary import A_DAY, ABOUT, REFERENCE, UNIT, one_unit
from clintime.time.amount import Amount, Unit

_MORE = r"at least|more than|greater than|longer than|>"
_LESS = r"less than|no more than|up to|almost|nearly|<"
WHICH_PERIOD = (
    r"(?:the )?(?:past|last|next|first|previous|preceding|prior|following|ensuing|subsequent|initial|final"
    r"|remaining|coming)"
)
_QUALIFIERS = (
    rf"(?:(?P<about>{ABOUT})~|(?P<more>{_MORE})~|(?P<less>{_LESS})~)?"
    rf"(?:(?P<which>{WHICH_PERIOD}) |(?:another|an additional|a further) )?"
)
_IN_ONE_UNIT = (
    rf"(?:(?<!\d[.,/:])(?P<quantity>{QUANTITY})(?:~\+| plus| \(\d\d?\))?(?:~-~|~)"
    rf"(?:(?:more|additional|further|full|consecutive|completed|or more"
    rf"|(?:past|last)(?=\s[a-z]+s\b)) )?(?P<unit>{UNIT})"
    r"|an? (?:(?:full|further|extra) )?(?P<single>minute|hour|day|week|wk|fortnight|month|year|yr|decade)"
    r"|(?<![\d/.])(?P<count>\d\d?(?:-\d\d?)?)/(?P<parts>7|12|52)(?![\d/]))"
    r"(?![a-z])(?P<half> and a half)?(?P<loose> or (?:so|two))?"
)
AMOUNT = (_QUALIFIERS + _IN_ONE_UNIT, _QUALIFIERS + COMPOUND)
# British shorthand: 3/7 is three days, 6/52 six weeks and 3/12 three months.
_SHORTHAND_UNITS = {"7": Unit.DAY, "52": Unit.WEEK, "12": Unit.MONTH}


def read_amount(hit: Hit) -> tuple[Amount, str] | None:
    """The amount and its modifier; None where the match is no amount of time after all."""
    amount = read_compound(hit) if hit["compound"] else _in_shorthand(hit) if hit["parts"] else _in_one_unit(hit)
    if amount is None:
        return None
    is_vague = hit["about"] or hit["loose"] or read_quantity(hit["count"] or hit["quantity"])[1]
    return amount, "MORE" if hit["more"] else "LESS" if hit["less"] else "APPROX" if is_vague else "NA"


def _in_shorthand(hit: Hit) -> Amount | None:
    number = read_quantity(hit["count"])[0]
    is_clear = hit["parts"] == "52" or hit.precedes("history|hx|ago|previously") or bool(hit["which"])
    is_cued = (
        not hit.text[0].isdigit()
        or hit.follows("for|in|x|after|within|over|at|a|every|complete")
        or hit.precedes("of|course|post[a-z-]*|later|prior|before|after|time")
    )
    if not (is_clear or (hit.style.is_british and is_cued)) or hit.follows("on|4at") or number > 40:
        return None
    return Amount(number, _SHORTHAND_UNITS[hit["parts"]])


def _in_one_unit(hit: Hit) -> Amount | None:
    number, unit = read_quantity(hit["quantity"])[0], hit["unit"] or hit["single"]
    # A letter is no unit in "3 h/o", "56 y.o." or "2D echo".
    if len(unit) == 1 and (
        not hit["quantity"][-1].isdigit() or (hit.precedes(r"/[a-z]\b|\.o|-?echo|\d(?!d\b)") and unit != "w")
    ):
        return None
    # "3D imaging" and the mutation "Y93H" keep their capitals in a lower-case text.
    is_a_name = len(unit) == 1 and hit.as_written[-1].isupper() and unit in "dh" and hit.text[:-1].isdigit()
    if is_a_name and hit.precedes(r"(?:ct|mri?|imag|reconstruct|conformal|echo|ultraso|print|model|mutation)[a-z]*"):
        return None
    # "Today at 14h" is a time of day.
    is_padded = unit == "h" and hit.text[0] == "0" and number >= 1
    if unit in ("h", "hrs") and number < 24 and (is_padded or hit.follows(rf"{A_DAY},?~(?:at|@)")):
        return None
    # These are no lengths either: "2 w/ fever", "a minute focus", "a second opinion".
    if (
        hit.text.endswith(" w")
        or (hit.text == "a minute" and hit.precedes(r"[a-z]+(?:ary|ic|al|ous)|amount|focus|quantity|lesion"))
        or (unit == "w" and hit.precedes("/"))
        or (unit == "second" and hit.precedes("degree|look|opinion"))
    ):
        return None
    # In "Cr 1.4 day of discharge" the number is a result.
    if unit == "day" and number != 1 and "-" not in hit.text and hit.precedes(rf"of {REFERENCE}|\+~\d+"):
        return None
    amount = one_unit(unit).times(number + 0.5 * bool(hit["half"]))
    return Amount(amount.minutes, Unit.MINUTE) if amount.unit is Unit.HOUR and amount.number < 1 else amount


def read_offset(
    hit: Hit, reference: Reference, direction: int, cue: str = "", may_be_duration: bool = False
) -> Meaning | None:
    """The point that lies this far before (-1) or after (1) the reference."""
    found = read_amount(hit)
    if not found or hit["which"] or (reference is not Reference.NOW and hit.follows("for|x|lasting")):
        return None
    amount, mod = found
    if mod == "NA" and hit["unit"].startswith("night"):
        mod = "END"
    top = range_top(hit["quantity"])
    longest = one_unit(hit["unit"]).times(top) if top else None
    when = When(reference=reference, offset=amount.times(direction), longest=longest, cue=cue)
    return Meaning(when, mod, may_be_duration=may_be_duration)
