"""Fractions and sizes, which look like a month and a day: "3 1/2 long", "1/4 Penrose", "the distal 1/3"."""

from math import gcd

from clintime.dates.grammar.forms import NotATime
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.rules.numeric_dates import PAIR
from clintime.dates.grammar.vocabulary import MEASURED

rules = Rules()

_DENOMINATORS = (2, 3, 4, 8, 16)
_INCHES = r"''|\u201d|\u2033|-?~inch(?:es)?|in\.(?!\s[a-z]{2}\b)|-?~gauge"
_SHARE_BEFORE = (
    r"distal|proximal|middle|mid|upper|lower|anterior|posterior|medial|lateral|inner|outer|superior|inferior|about"
    r"|approx(?:imately|\.)?|nearly|almost|only|than|least|[<>\x7ex]|takes?|taking|ate|eats|eating|drank|drinks"
    r"|smokes|smoked|walks|measur(?:es|ed|ing)|d5w?|d10w?|gauge|(?<!vitamin\s)(?<!vit\s)(?<!hep\s)(?<!flu\s)an?"
    r"|(?:cut|reduced?|decreased?|increased?)(?: [a-z]+){0,3} by"
)
_SHARE_AFTER = (
    r"-?~(?:of (?!(?:this|last|next) year)[a-z]+|up(?! to| in| and)|x~\d+(?:/\d|~[cm]m|~in)|long(?!-| term| acting)"
    r"|wide|deep(?! vein| venous)|thick(?:ness)?|length|width|dose(?! (?:was|of|[a-z]+ed))|strength|normal saline|nss?"
    r"|amps?|ampoules?|vials?|tsp|tbsp|teaspoons?|tablespoons?|cups?|glass(?:es)?|cans|pints?|bottles?|bags?|blocks?"
    r"|miles?|flights?|turns?|circle|sheet|tubular|penrose|hemovac|iodoform|gauze|steri-?~strips?|dakin'?s?|portions?"
    r"|cigarettes?|pk|rds?|ths?)(?! (?:removed|pulled|out)\b)"
)
_A_DATED_THING = r"on|since|until|till|dated?|as of|from|ct|mri|cxr|echo|x-?ray|scan|biopsy|ultrasound|labs"
_A_RESULT_OR_A_COUNT = rf"(?:{MEASURED}|pod|hd|dol|day|cycle|bed|room|x)\b[^;:]{{0,30}}|#~\d+"


@rules.add("a needle, 3 [1/2] long", PAIR)
def fraction(hit: Hit) -> NotATime | None:
    top, bottom = int(hit["a"]), int(hit["b"])
    if hit.follows(r"sizes?~:?(?:~\d\d?)?") or hit.precedes(_INCHES):
        return NotATime()
    if hit["a"].startswith("0") or bottom not in _DENOMINATORS or top >= bottom or gcd(top, bottom) > 1:
        return None
    if hit.precedes('(?<=\\d)"') and not hit.follows('"[^"]*'):
        return NotATime()
    if hit.follows(_A_DATED_THING):
        return NotATime() if hit.precedes("strength|normal saline|nss?|of an?") else None
    # The whole number of "3 1/2" is a result in "Hgb 9 1/2".
    is_mixed = hit.follows(r"(?<![\d./:-])\d\d?(?:\x20|-| and )") and not hit.follows(_A_RESULT_OR_A_COUNT)
    return NotATime() if is_mixed or hit.follows(_SHARE_BEFORE) or hit.precedes(_SHARE_AFTER) else None
