"""A year by itself, which needs the words around it to tell it from a result, a dose or a time."""

from clintime.dates.grammar.forms import Meaning, When
from clintime.dates.grammar.rule import Hit, Rules
from clintime.dates.grammar.rules.numeric_dates import NUMBER_END, NUMBER_LABEL, NUMBER_START
from clintime.dates.grammar.vocabulary import FULL_YEAR, MEASURE, part_mod
from clintime.document.folding import BREAK
from clintime.document.layout import Phase
from clintime.document.patterns import TILDE

rules = Rules()

_YEAR = rf"(?:(?P<part>early|mid|late)(?:-| ))?{NUMBER_START}(?P<year>{FULL_YEAR}){NUMBER_END}"
_YEAR_CUE = (
    r"(?:in|since|during|circa|year|dx|dx'd|diagnosed|born|quit|(?:diagnosed|operated|performed) on"
    r"|(?:end|beginning|middle|start|part|half|most) of)"
    rf"(?: (?:about|around|approximately)|~{TILDE})?"
    rf"|(?:in|since|from|between) {FULL_YEAR}~(?:,~(?:and)?|and|or|to|until|-)"
)
_PAST_EVENT = (
    r"[a-z]*(?:ectomy|otomy|ostomy|plasty|scopy|gram|pexy)|cabg|pci|mi|n?stemi|cva|tia|dvt|pe|t[hk][ar]|[am]vr|tah"
    r"|turp|stroke|stents?|repair|replacement"
    r"|surgery|bypass|transplant|fracture|cancer|section|pacemaker|icd|echo|cath|ablation|resection|fusion"
    r"|smear|infarction|appy|chole|svd|bka|aka|bx|tx|rt|c/s|x~\d"
)


@rules.add("diagnosed in [2006]", _YEAR)
def year_alone(hit: Hit) -> Meaning | None:
    if hit.precedes(rf"{MEASURE}(?!/p)|hrs|hours|/") or hit.follows(NUMBER_LABEL):
        return None
    # A round number is more often a dose or a time, so it needs a plainer cue.
    is_round = int(hit["year"]) % 50 == 0
    if is_round and hit.style.has_military_time and not hit.follows("in|year"):
        return None
    is_listed = (
        hit.follows(rf"(?:{_PAST_EVENT})~[,:(-]?")
        or (
            not is_round
            and hit.follows(r"from|until|between|before|after|by|around")
            and int(hit["year"]) % 100 % 5 > 0
        )
        or (hit.follows("from|between") and hit.precedes(rf"(?:to|until|and|-)~{FULL_YEAR}") and not is_round)
        or (hit.follows(rf"\({FULL_YEAR},|(?:s/p|h/o|ultrasound of|scan of)[^.;,]{{0,30}}") and not is_round)
        or (
            hit.follows(r"[a-z\d]~\(")
            and hit.precedes(r"[),]")
            and not hit.follows(r"(?:ferritin|bnp|ck|ldh|lipase|ast|alt|count|level)~\(")
        )
        or (hit.follows(rf"^|[{BREAK}\n]") and hit.precedes("[:-]") and int(hit["year"]) < 2030)
        or (
            hit.layout.section(hit.start).phase is Phase.BACKGROUND
            and not is_round
            and not hit.follows("of|was|is|at|to")
        )
    )
    if hit["part"] or is_listed or hit.follows(_YEAR_CUE):
        return Meaning(When(int(hit["year"])), part_mod(hit["part"]))
    return None


@rules.add("CABG ['98]", r"(?<!['\d])'(?:(?<=in\s') )?(?P<year>\d\d)(?![\d'\"])")
def clipped_year(hit: Hit) -> When:
    return When(int(hit["year"]))
