"""Whether an event is what a question's words ask for: by its concept, or by its text where that does not mislead."""

import re
from dataclasses import dataclass
from typing import Self

from clintime.inputs.saved_timelines import Timed
from clintime.patients.concepts.vocabulary import Kind, Vocabulary
from clintime.patients.patient import Episode

# "lithium toxicity" is a problem and so no drug; "pneumonia vaccine" is a treatment and so no disease.
_IMPOSSIBLE_TYPES: dict[Kind | None, tuple[str, ...]] = {
    "drug": ("PROBLEM", "TEST", "CLINICAL_DEPT"),
    "disease": ("TREATMENT", "TEST", "CLINICAL_DEPT"),
    "finding": ("TREATMENT", "TEST", "CLINICAL_DEPT"),
    "procedure": ("PROBLEM", "CLINICAL_DEPT"),
    "therapy": ("PROBLEM", "TEST", "CLINICAL_DEPT"),
}
# After these words, a phrase is about something else: "stroke risk", "warfarin-induced necrosis".
_OTHER_THINGS = (
    r"toxicity|overdose|poisoning|withdrawal|allergy|intolerance|resistan\w+|deficiency|levels?|troughs?|precautions?"
    r"|screen\w*|risks?|work-?up|scales?|scores?|team|unit|clinic|service|education|teaching|reversal|take-?down"
    r"|scars?|site|induced|associated|related|like|free|sparing"
)
_AFTER_A_TREATMENT = re.compile(rf"[\s-]+(?:{_OTHER_THINGS})\b", re.IGNORECASE)
# "Stroke prophylaxis" is no stroke, though "heparin prophylaxis" is heparin.
_AFTER_ANYTHING_ELSE = re.compile(
    rf"[\s-]+(?:{_OTHER_THINGS}|vaccin\w+|immuni[sz]ations?|shots?|jabs?|prophylaxis|ppx|prevention|protocol)\b",
    re.IGNORECASE,
)
# So it is before these: "risk of stroke", "antibiotics for pneumonia", "non-insulin-dependent".
_PRECEDED_BY_ANOTHER_THING = re.compile(
    r"(?:\b(?:(?:risk|prevention|reversal|fear|resolution|cessation|discontinuation|removal) of"
    r"|for|against|(?:allergy|allergic|reaction|resistant) to)\s+"
    r"(?:\w+\s+){0,2}|\b(?:anti|non|pre|post|pseudo)[\s-])$",
    re.IGNORECASE,
)
_ENDS_THE_NAME = re.compile(
    r"\W*(?:$|(?:of|in|on|at|to|from|therapy|treatment|scans?|imaging|lesions?)\b)|\s*[(\d]", re.IGNORECASE
)
# Most names are a kind of their last word, as "sickle cell anemia" is. These are not.
_NO_KIND_OF_IT = re.compile(
    r"\b(?:(?:pulmonary(?: arter\w+)?|intracranial|portal|ocular|intra-?abdominal) hypertension|(?:heat|sun) stroke"
    r"|(?:hay|q|rheumatic|scarlet|yellow|glandular) fever|(?:st|segment|respiratory|marrow) depression"
    r"|gestational diabetes|electric(?:al)? shock)s?\b",
    re.IGNORECASE,
)
_LIST_SEPARATOR = re.compile(r"\s+(?:and|or|with|plus|&)\s+|\s*[,;/+]\s*", re.IGNORECASE)


def texts_of(event: Timed) -> list[str]:
    """An episode has the words of all its mentions."""
    if isinstance(event, Episode):
        return list(dict.fromkeys(mention.text for mention in event.mentions))
    return [event.text]


def text_pattern(words: str) -> re.Pattern[str]:
    """Whole words in any case, with a plural ending or none. `*` stands for any letters."""
    if not words.strip("* "):
        return re.compile("")
    parts = (r"\w*".join(map(re.escape, re.split(r"\*+", word))) for word in re.split(r"[\s-]+", words))
    return re.compile(r"(?<!\w)" + r"[\s\u2010-\u2015-]+".join(parts) + r"(?:e?s)?(?!\w)", re.IGNORECASE)


@dataclass(frozen=True)
class AskedWords:
    """The words with which a question names an event."""

    vocabulary: Vocabulary
    pattern: re.Pattern[str]
    concept: str

    @classmethod
    def of(cls, words: str, vocabulary: Vocabulary) -> Self:
        return cls(vocabulary, text_pattern(words), "" if "*" in words else vocabulary.concept_of(words))

    def is_in_text(self, event: Timed) -> bool:
        return any(self.pattern.search(text) for text in texts_of(event))

    def is_the_concept(self, event: Timed) -> bool:
        """The event is the concept that was asked for, or a kind of it."""
        return bool(self.concept and event.concept and self.vocabulary.matches(self.concept, event.concept))

    def is_either(self, event: Timed) -> bool:
        return self.is_the_concept(event) or self.is_in_text(event)

    def names(self, event: Timed) -> bool:
        return self.is_the_concept(event) or any(self._is_meant_in(text, event) for text in texts_of(event))

    def _is_meant_in(self, text: str, event: Timed) -> bool:
        if not (found := self.pattern.search(text)):
            return False
        kind, concept = self.vocabulary.kind(self.concept), event.concept or ""
        another_thing = _AFTER_A_TREATMENT if kind in ("drug", "therapy") else _AFTER_ANYTHING_ELSE
        # The event's span may stop short of the word that its concept has: "[DVT] prophylaxis".
        if another_thing.search(concept) and not another_thing.search(f"{self.concept} {text}"):
            return False
        # The words are all of the event, or one item of a list: "nausea and vomiting", "vancomycin/cefepime".
        if any(self.pattern.fullmatch(part) for part in (text, *_LIST_SEPARATOR.split(text))):
            return True
        is_known = bool(kind and concept and self.vocabulary.kind(concept)) and not _LIST_SEPARATOR.search(text)
        if is_known and not _ENDS_THE_NAME.match(text, found.end()):
            return False  # The words are part of another name that the vocabulary knows: "diabetes insipidus".
        if any(name.start() < found.start() and name.end() == found.end() for name in _NO_KIND_OF_IT.finditer(text)):
            return False
        return not (
            event.type in _IMPOSSIBLE_TYPES.get(kind, ())
            or another_thing.match(text, found.end())
            or _PRECEDED_BY_ANOTHER_THING.search(text, 0, found.start())
        )
