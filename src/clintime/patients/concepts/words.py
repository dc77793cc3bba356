"""Split a term into words, and give each the key that its spellings and its plural share.

>>> words_of("Haemorrhages of the L. kidney")
['hemorrhages', 'of', 'the', 'l', 'kidney']
>>> key_of("renal haemorrhages") == key_of("Kidney hemorrhage")
True

The compiled table is sorted by these keys, so a change here needs `python -m tools.concepts compile`.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

_SYMBOLS = str.maketrans(
    {"α": " alpha ", "β": " beta ", "γ": " gamma ", "μ": "u", "ß": " beta ", "’": "'", "‘": "'", "®": "", "™": ""}
    | dict.fromkeys("‐‑–—", "-")
    | dict.fromkeys("\u00ad\u200b", "")
)
# Each pattern opens with a literal, which lets the regex engine skip to it.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"s(?<=[A-Z]{2}s)\b|'(?:[sS]\b)?", ""),  # UTIs, Crohn's
        (r"\.(?<=\b[A-Za-z]\.)(?=[A-Za-z]\b)", ""),  # b.i.d.
        (r"/(?<=[A-Za-z]{3}/)(?=[A-Za-z]{3})|/(?<= /) |\+(?<= \+) |\+(?=[A-Za-z]{3})|&|;|,(?!\d)", " and "),
        (r"\+(?<=\w\+)(?!\w)", " positive "),  # HER2+
        (r"-(?<=[A-Z][A-Z\d]-)(?!\S)", " negative "),  # HER2-
        (r"#(?!\s*\d)", " fracture "),  # #NOF
    )
]
_NEEDS_REWRITING = re.compile(r"['./+&;,#]|[A-Z]s|-(?!\S)").search
# These prefixes stay on their word, since "non-Hodgkin lymphoma" is no Hodgkin lymphoma.
_WORD = re.compile(
    r"(?:(?:non|pre|(?<!status )post|anti|pseudo|peri|hypo|hyper|hemi|intra)[ -](?=\w))?[^\W_]+(?:\.\d+)?"
)
_AMERICAN = {
    **{"haem": "hem", "aemi": "emi", "oedem": "edem", "oesoph": "esoph", "rrhoea": "rrhea", "pnoe": "pne"},
    **{"paed": "ped", "aesth": "esth", "faec": "fec", "caec": "cec", "caesar": "cesar", "coeli": "celi"},
    **{"gynaec": "gynec", "foet": "fet", "oestr": "estr", "tumour": "tumor", "labour": "labor", "leuco": "leuko"},
    **{"isation": "ization", "sulph": "sulf", "behaviour": "behavior", "colour": "color", "goitre": "goiter"},
}
_BRITISH = re.compile("|".join(_AMERICAN))
_PLURALS = dict(
    pair.split(":")
    for pair in """metastases:metastasis diagnoses:diagnosis stenoses:stenosis thromboses:thrombosis emboli:embolus
    anastomoses:anastomosis prostheses:prosthesis ecchymoses:ecchymosis keratoses:keratosis thrombi:thrombus
    calculi:calculus varices:varix feet:foot teeth:tooth calves:calf testes:testis vertebrae:vertebra nevi:nevus
    diverticula:diverticulum petechiae:petechia fistulae:fistula crises:crisis analyses:analysis sinuses:sinus
    viruses:virus menisci:meniscus psychoses:psychosis""".split()
)
_NOT_PLURAL = frozenset(
    """aids ards sirs ppms emcs elcs mets piles vitals bloods diabetes
    herpes graves measles mumps rabies scabies shingles series caries ascites feces menses rickets
    forceps biceps triceps quadriceps lens pons news species""".split()
)
_ORGANS = dict(
    pair.split(":")
    for pair in """renal:kidney hepatic:liver pulmonary:lung cardiac:heart cerebral:brain gastric:stomach
    colonic:colon abdominal:abdomen pelvic:pelvis femoral:femur tibial:tibia humeral:humerus fibular:fibula
    splenic:spleen pancreatic:pancreas ovarian:ovary uterine:uterus rectal:rectum esophageal:esophagus
    duodenal:duodenum cecal:cecum prostatic:prostate testicular:testis testicle:testis laryngeal:larynx
    ureteral:ureter ureteric:ureter urethral:urethra vaginal:vagina endometrial:endometrium aortic:aorta
    arterial:artery venous:vein ventricular:ventricle atrial:atrium cerebellar:cerebellum pontine:pons
    thalamic:thalamus facial:face nasal:nose ocular:eye cutaneous:skin spinal:spine vertebral:vertebra
    clavicular:clavicle patellar:patella meniscal:meniscus mandibular:mandible axillary:axilla retinal:retina
    corneal:cornea intestinal:bowel intestine:bowel pleural:pleura disk:disc""".split()
)
_DOUBLED = re.compile(r"([a-z])(?=\1)")
_VOWELS = "aeiouy"


def words_of(text: str) -> list[str]:
    """In lower case and American spelling."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.translate(_SYMBOLS))
        text = "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_SYMBOLS)
    for pattern, replacement in _REWRITES if _NEEDS_REWRITING(text) else ():
        text = pattern.sub(replacement, text)
    words = _WORD.findall(_BRITISH.sub(lambda found: _AMERICAN[found[0]], text.lower()))
    return [word.replace(" ", "-") for word in words]


@lru_cache(maxsize=2**12)
def words_of_name(name: str) -> tuple[str, ...]:
    """`words_of` for the names in the lists, which come again and again."""
    return tuple(words_of(name))


def singular(word: str) -> str:
    if word in _PLURALS or word[-1] != "s":
        return _PLURALS.get(word, word)
    is_plural = word.endswith(("omas", "emas", "ias", "ulas")) or word[-2:] not in ("ss", "us", "is", "as", "os")
    if len(word) < 4 or not is_plural or word in _NOT_PLURAL:
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "tches", "xes")) else word[:-1]


@lru_cache(maxsize=2**15)
def word_key(word: str) -> str:
    """A long word also loses its doubled letters and final e: "amoxicilline", "fibrilation"."""
    word = singular(word.replace("-", ""))
    word = _ORGANS.get(word, word)
    if len(word) < 8:
        return word
    return _DOUBLED.sub("", word.replace("graphy", "gram").replace("logical", "logic")).removesuffix("e")


def key_of_words(words: Iterable[str]) -> str:
    return " ".join(map(word_key, words))


@lru_cache(maxsize=2**14)
def key_of(text: str) -> str:
    return key_of_words(words_of(text))


def keys_of(terms: Iterable[str]) -> list[str]:
    """`key_of` for thousands of terms at start-up, where one pass of each pattern over them all is far quicker."""
    return [key_of_words(term.split()) for term in " ".join(words_of(" | 0x0 | ".join(terms))).split("0x0")]


def respellings(word: str) -> Iterator[str]:
    """What a long word may be a slip for: two letters swapped, or one vowel wrong, missing or too many.

    Consonants tell too many real words apart (dysphagia, dysphasia), and so do a prefix's vowels (hemi-, hemo-).
    """
    if len(word) < 7 or not word.isalpha():
        return
    first = 5 if word.startswith(("micro", "macro", "ante", "anti", "inter", "intra", "hyp")) else 2
    for at in range(first, len(word) - 1):
        before, letter, after = word[:at], word[at], word[at + 1 :]
        yield before + after[0] + letter + after[1:]
        yield from (before + vowel + letter + after for vowel in _VOWELS)
        if letter in _VOWELS:
            yield before + after
            yield from (before + vowel + after for vowel in _VOWELS if at > 3)
