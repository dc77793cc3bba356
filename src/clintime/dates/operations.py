"""Find the operations, deliveries and births that days are counted from."""

import re
from dataclasses import dataclass

from clintime.document.layout import Layout, Phase
from clintime.document.note import Span
from clintime.document.patterns import compiled


def _ending_in(suffixes: str) -> str:
    """A word with one of these endings, found without backtracking through every other word."""
    return "[a-z]{6,32}+(?:" + "|".join(f"(?<=[a-z]{{2}}{suffix})" for suffix in suffixes.split()) + ")"


_DELIVERY = (
    r"ca?esare?an(?: section| delivery)?|c-?~section|lscs|(?:vaginal|forceps|vacuum|ventouse) (?:delivery|birth)"
    r"|n?svd|delivered|delivery|born|birth"
)
_SURGERY = (
    rf"(?!anatomy|phlebotomy){_ending_in('ectomy ectomies otomy ostomy plasty pexy rrhaphy desis')}|cabg|[amt]a?vr"
    r"|orif|t[hk][ar]|turp|t?evar|ex-?~lap|lap (?:chole|appy)"
    r"|bypass|(?:valve|hip|knee|root|joint|shoulder) replacement|transplant(?:ation|ed)?|resect(?:ion|ed)"
    r"|(?:valve|hip|knee|joint|shoulder)s? (?:was |were )?replaced"
    r"|(?:appendix|gall~bladder|spleen|kidney|uterus|prostate|thyroid|tumou?r) (?:was )?(?:removed|taken out)"
    r"|repair(?:ed)?|fixation|fusion|amputation|debridement|washout"
    r"|(?:re-?)?explor(?:ation|ed)|(?:re-?)?operat(?:ion|ed)|surgery|whipple|hartmann|nail(?:ing|ed)|clipp(?:ing|ed)"
    r"|evacuat(?:ion|ed)|excision|ligation|revision"
    r"|reconstruction|decompression|(?:auto|allo)?graft(?:ing|ed)?|decortication|i&d|ddrt|oht|olt|avf|ppv"
    r"|cells returned|take-back|(?:taken|took (?:him|her)) back(?= for)"
    r"|(?:cells|marrow) (?:was |were )?infus(?:ion|ed)|cell infusion|flap|h?sct|takeback|burr holes|curettage|d&c"
    r"|enucleation|(?:operative|surgical) (?:treatment|intervention|management|removal)"
    r"|lobectomy|cerclage|ltcs|c/s|takedown|reclosure|closure|plating|window"
    r"|laparoscopy|operating (?:room|suite|theat(?:re|er))|theatre|or(?=[\s,.;])"
)
_PROCEDURE = (
    r"procedure|ercp|pci|ablation|emboli[sz]ation|coiling|catheteri[sz]ation|stenting|drainage"
    rf"|implant(?:ation|ed)?|filter|coiled|exchange|cardioversion|induction|bronchoscopy|{_ending_in('centesis')}|shunt"
    r"|pacemaker|insertion|placement|tips|infus(?:ion|ed)"
)
_MENTION = compiled(rf"\b(?=[a-z])(?:(?P<delivery>{_DELIVERY})|(?P<surgery>{_SURGERY})|(?P<procedure>{_PROCEDURE}))\b")
_HAPPENS = re.compile(
    r"\b(?:underwent|undergo(?:ne|ing)?|performed|undertaken|done|carried out|taken|took|brought|went|returned|back to"
    r"|to (?:the )?(?:or|theatre)|had an?|required|proceeded"
    r"|received|delivered|born|(?:re-?)?(?:operated|explored)|repaired|resected|transplanted|nailed|clipped"
    r"|evacuated|s/p|took place|infused|grafted|created|placed|inserted|revised|replaced)\b"
)
_DOES_NOT = re.compile(
    r"\b(?:no|not|declined?|refused|without|history of|h/o|hx|prior(?! to)|previous(?:ly)?|remote|will|planned"
    r"|plans?|scheduled|consider(?:ed|ing)?|candidate"
    r"|awaiting|recommended|after|before|following|since|of the|from|tolerated)\b(?:\W+[\w-]+){0,3}\W*$"
)
_IS_A_NAME = re.compile(
    r"\s*(?:service|team|function|recipient|surgeon|program|clinic|unit|ward|consult\w*|was consulted|date|room|site"
    r"|scar|bag|tube|care|output|teaching"
    r"|nurse|weight|note|summary|saw|follow|list)\b"
)
_ITS_DATE = re.compile(r"(?: date)? ?: *(?:[a-z]{3,9}\.? )?\d")
"""What follows the operation's word in "Date of surgery: 3/2/2020" and "Operation date: March 2"."""
_AGAIN = re.compile(
    r"\b(?:re-?(?:operat|explor|do)|returned|back to|again|second|third|repeat|revision|take-?back|further)"
)


@dataclass(frozen=True, slots=True, eq=False)
class Operation:
    span: Span
    kind: str
    """delivery, surgery or procedure."""
    happens: bool
    """The sentence tells that it was done, where others merely refer to it."""
    is_repeat: bool
    is_history: bool


def find_operations(layout: Layout) -> list[Operation]:
    """The best mention in each sentence."""
    best: dict[int, tuple[tuple[bool, ...], Operation]] = {}
    for mention in _MENTION.finditer(layout.folded):
        start, end = mention.span()
        before, after = layout.words_before(start), layout.words_after(end)
        is_the_room = mention[0] == "or" or mention[0].startswith(("operating", "theatre"))
        if mention[0] == "or" and not (
            layout.text[start:end] == "OR" and re.search(r"(?:\b(?:to|in|the)|->|→)\s*$", before)
        ):
            continue
        is_a_field = bool(_ITS_DATE.match(after)) and (before.endswith("date of ") or "date" in after[:6])
        if not is_a_field and (
            (not is_the_room and _IS_A_NAME.match(after))
            or re.match(r"\s*:", after)
            or re.search(r"\b(?:day|time|date|morning|night|evening) of\s*$", before)
        ):
            continue
        phase = layout.section(start).phase
        is_referred_to = not is_a_field and bool(_DOES_NOT.search(before[-60:]))
        happens = not is_referred_to and (
            is_a_field or phase is Phase.PROCEDURES or bool(_HAPPENS.search(before + mention[0] + after))
        )
        is_history = phase is Phase.BACKGROUND or bool(
            re.search(r"\b(?:history of|h/o|hx|previous|prior(?! to)|remote)\b[^,;]{0,40}$", before)
        )
        kind = mention.lastgroup or "surgery"
        operation = Operation((start, end), kind, happens, bool(_AGAIN.search(before + mention[0])), is_history)
        rank = (
            not is_history,
            not is_referred_to,
            kind != "procedure",
            not is_the_room and mention[0] not in ("surgery", "operation"),
        )
        sentence = layout.sentence_number(start)
        if sentence not in best or rank > best[sentence][0]:
            best[sentence] = rank, operation
    return [operation for _, operation in best.values()]
