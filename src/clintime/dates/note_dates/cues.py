"""How strongly the words before a date say that it is the admission, the discharge or the note's day.

No list of labels is complete, so these are evidence for `roles` to weigh, not verdicts.
"""

import re

from clintime.document.folding import BREAK
from clintime.document.layout import Layout
from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, WRITTEN
from clintime.document.patterns import compiled, ends_with

LABEL, PLAIN, HINT = 6.0, 3.5, 2.0
"""The weight of a field's label ("Date of admission:"), a plain verb ("admitted on") and a hint ("arrived")."""

_GAP = rf"(?:[\s:.,=|{BREAK}\[*-]|\(s\)|/~time|and time|&~time|is|was|of|on){{0,16}}"
_LABELS = {
    ADMISSION: r"date (?:of )?(?:admission|admit(?:ted)?)|(?:admission|admit|adm)\.?(?: date| dt)"
    r"|(?:admitted|admission|admit|adm)(?=~:)|doa(?=~:)",
    DISCHARGE: r"date (?:of )?(?:discharged?|death)|(?:discharge|disch?|d/c|dc)\.?(?: date| dt)"
    r"|(?:discharged?|dis(?:ch?)?|d/c|dc)(?=~:)|dod(?=~:)",
    WRITTEN: r"date (?:of )?(?:service|visit|exam(?:ination)?|consult(?:ation)?|note|evaluation|dictation|dictated"
    r"|seen|letter|report|clinic|attendance)"
    r"|(?:service|visit|clinic|note|exam|encounter|report|consult|today'?s) date|(?:dictated|signed|written|dos)(?=~:)",
    BIRTH: r"d\.?o\.?b\.?|date of birth|birth~date|born(?=~:)",
}
_WORDS = {
    (
        ADMISSION,
        PLAIN,
    ): r"admi(?:t|ssion)[a-z]*(?! (?:to [a-z]+ing|that|rather))|adm|doa|hospitali[sz]ed|accepted|committed"
    r"|(?:under|into|in) our care"
    r"|(?:transferred|flown|brought|referred|came|moved) (?:in |over )?(?:to (?:us|our|this)|here)"
    r"|inpatient (?:from|since)|readmitted|in(?:-| )house since|in (?:the )?hospital from|with us (?:from|since)",
    (
        ADMISSION,
        HINT,
    ): r"(?<!prior\sto\s)(?<!before\s)arriv[a-z]+|enter[a-z]*|entry|came|brought|received|regist[a-z]+"
    r"|intake|presented|attended"
    r"|check(?:ed)?(?:-| )in|joined|sent|between"
    r"|start[a-z]*|began|begin[a-z]*|open[a-z]*|first|from|since|stay|inpatient|hospitali[sz]ation|episode|period"
    r"|in(?=~(?::|$))|born (?:here|at|on)",
    (
        DISCHARGE,
        PLAIN,
    ): r"(?:(?<!from\s)(?<!after\s)(?<!post-)(?<!before\s)(?:discharged?|disch?|d/c|dc)|discharge(?= on))"
    r"(?! (?:summ|note|letter|diagnos))|dod|dismiss[a-z]*|released?|passed away|signed (?:out )?(?:ama|against)"
    r"|(?:went|sent|allowed|returned|going|goes|go"
    r"|let [a-z]+) home"
    r"|(?:left|leaves|leaving) (?:the |our )?(?:hospital|ward|unit|us|care|against)|going out|and left(?=$)"
    r"|let (?:him|her) go|died|expired|pronounced"
    r"|(?:transferred|moved) (?:back )?to (?:an? |the )?(?:[a-z]+ ){0,3}(?:rehab[a-z]*|nursing|hospice|facility)"
    r"|^\W*home(?=~$)",
    (
        DISCHARGE,
        HINT,
    ): r"separat[a-z]+|depart(?:ed|ure)?|left|leav[a-z]+|home|out|until|till|through|thru|end[a-z]*|clos[a-z]+"
    r"|last(?= (?:inpatient|hospital|day))"
    r"|transferr?[a-z]*|death|exit[a-z]*|off|goes|went|to(?=~(?::|$))",
    (
        WRITTEN,
        PLAIN,
    ): r"dos|dictated|signed|written|edited|authenticated|prepared|this (?:appt|appointment|visit)|clinic held"
    r"|pleasure|patient seen|letter typed|entry made"
    r"|this (?:was|is) an? (?:[a-z\d-]+ ){0,3}(?:intake|evaluation|assessment|session|interview|visit)",
    (
        WRITTEN,
        HINT,
    ): r"note|pn|rounds|seen|seeing|saw|reviewed|visit|clinic|consult[a-z]*|dated?|d(?=~:)|report|letter"
    r"|record|encounter|attend[a-z]+|today",
}
_KINDS = sorted(_WORDS, key=lambda kind: -kind[1])
_CUE = "|".join(f"(?P<c{number}>{_WORDS[kind]})" for number, kind in enumerate(_KINDS))
_ANOTHER_DAY = re.compile(
    r"\b(?:previous(?:ly)?|prior(?! to)|last(?! (?:night|week|inpatient|hospital|day|edited))|next|earlier"
    r"|recent(?:ly)?|originally"
    r"|(?<!admitted\s)again|father|mother|husband|wife|if|will|planned|likely|expected|anticipated|follow[- ]?up"
    r"|appointment with|office on|instructed|f/u|due"
    r"|lmp|edd|edc|injury|(?:operation|surgery|procedure)(?= ?:?$)|referral|(?:physical|h&p)(?= by)"
    r"|transcribed|t(?= ?:))\b"
)
_OTHER_HOSPITAL = re.compile(
    r"\b(?:outside|another|other|local|osh|elsewhere)\b|\b(?:to|at) (?:the |an? |his |her )?"
    r"(?:county|community|referring|district|general|st\b)|\b(?:to|by) (?:his|her|their) (?:primary|pcp|gp|family)\b"
)
# Around a verb such as "discharged", only its own subject and adverbs can make it another day's.
_OWN_WORDS = re.compile(r"(?:\b(?:s?he|we|patient|pt) )?(?:(?!(?:and|s?he|we)\b)[a-z'/-]+\s+){0,3}$")
_OPENS_ELSEWHERE = re.compile(
    r"^\W*(?:(?:previously|earlier|recently|originally),? (?:s?he|the patient|pt|was)|if|last (?:year|month)"
    r"|(?:his |her |the patient's )?(?:father|mother|husband|wife)(?! and| of))\b"
)
_ABOUT_THE_STAY = re.compile(
    r"\b(?:(?:his|her|their|the|with) (?:father|mother|husband|wife)|due to|as planned|(?:for|a) planned|injury"
    r"|follow[- ]?up[a-z ]*,(?= on$))"
)
_SENT_FROM = re.compile(r"\bfrom (?:an? |the )?(?:outside|another|local|osh)\b(?!.*\bwhere\b)")
_REACH, _HEADER = 100, 300


def labelled_role(layout: Layout, start: int) -> str | None:
    """The role that a field label such as "Date of admission:" gives beyond doubt."""
    for role, label in _LABELS.items():
        found = ends_with(layout.folded, start, rf"(?:{label}){_GAP}")
        if found and not _ANOTHER_DAY.search(layout.words_before(found.start())[-16:]):
            return role
    return None


def role_of_label(label: str) -> str | None:
    return next((role for role, words in _LABELS.items() if compiled(rf"(?:{words}){_GAP}").fullmatch(label)), None)


def lead_of(layout: Layout, start: int, previous_end: int) -> str:
    """The words that introduce a date: its sentence since the last date, or the line above if it stands alone."""
    opening = layout.sentence(start)[0]
    if (
        not layout.folded[opening:start].strip(f" \n{BREAK}")
        and opening
        and layout.folded[max(opening - 4, 0) : start].strip(f" \n{BREAK}").endswith(":")
    ):
        opening = layout.sentence(opening - 1)[0]
    lead = layout.folded[max(opening, previous_end, start - _REACH) : start].rstrip(f" \n{BREAK}[*.")
    # In a header, a line's own label is all that counts.
    line = lead.rpartition("\n")[2]
    return line if start < _HEADER and len(line.split()) <= 3 and cue_strengths(line) else lead


def cue_strengths(lead: str) -> dict[str, float]:
    """A plain cue outweighs the hints around it, and the nearer of two plain ones wins."""
    cues = list(compiled(rf"(?<![a-z])(?:{_CUE})(?![a-z])").finditer(lead))
    found = [_KINDS[int((cue.lastgroup or "")[1:])] for cue in cues]
    plain = [(kind, cue) for kind, cue in zip(found, cues, strict=True) if kind[1] == PLAIN]
    strengths = dict([plain[-1][0]] if plain else found)
    is_another_day = _belongs_to_another_day(lead, plain[-1][1]) if plain else _ANOTHER_DAY.search(lead[-60:])
    is_elsewhere = ADMISSION in strengths and _OTHER_HOSPITAL.search(_SENT_FROM.sub("", lead))
    return dict.fromkeys((ADMISSION, DISCHARGE, WRITTEN), -LABEL) if is_another_day or is_elsewhere else strengths


def _belongs_to_another_day(lead: str, cue: re.Match[str]) -> bool:
    own = _OWN_WORDS.search(lead[: cue.start()])
    clause = (own[0] if own else "") + cue[0] + _ABOUT_THE_STAY.sub("", lead[cue.end() :])
    return bool(_OPENS_ELSEWHERE.search(lead) or _ANOTHER_DAY.search(clause))
