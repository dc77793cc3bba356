"""Numbers as clinicians write them: digits, words, ordinals, halves, ranges and vague amounts."""

import re

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_FIRSTS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_VALUES = (
    {word: value for value, word in enumerate(_ONES.split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | {word: value for value, word in enumerate(_FIRSTS.split(), 1)}
    | {"thirtieth": 30, "fortieth": 40, "once": 1, "twice": 2, "thrice": 3}
    | {"nineth": 9, "twelveth": 12, "twelth": 12}
)
_VAGUE = {"several": 3, "few": 3, "couple": 2, "many": 10}


def one_of(words: str) -> str:
    """A pattern for any of these words, longest first."""
    return "(?:" + "|".join(sorted(words.split(), key=lambda word: -len(word))) + ")"


_UNDER_TEN = one_of(" ".join(_ONES.split()[1:10]))
WORD = rf"(?:{one_of(_TENS)}(?:(?:~-~| ){_UNDER_TEN})?|{one_of(_ONES)})"
WHOLE = rf"(?:\d{{1,3}}(?!\d)|{WORD}(?![a-z]))"
ORDINAL_SUFFIX = "(?:st|nd|rd|th)"
ORDINAL = (
    rf"(?:\d{{1,3}}~{ORDINAL_SUFFIX}|(?:(?:twenty|thirty|forty)(?:~-~|~))?{one_of(_FIRSTS + ' nineth twelveth twelth')}"
    "|thirtieth|fortieth)"
)
_NUMBER = (
    rf"(?:\d{{1,2}}(?:(?:-| )1/2|~½)|1/2|½|\d{{1,3}}(?:\.\d\d?)?(?!\d)|{WORD}(?![a-z]))(?: and (?:a|one)(?:-| )half)?"
)
RANGE_WORD = r"(?:~-? (?:to|or) |~-~|-to-)"
ENDS_A_RANGE = r"(?:(?<=[-&#])|(?<=[-&#]\s)|(?<=\s\s)|(?<=(?:to|nd|or|gh|ru|il)\s))"
"""A quick look behind for "-", "to", "and", "or", "through" or "until", which spares a rule most numbers."""
QUANTITY = (
    rf"(?:{_NUMBER}(?:{RANGE_WORD}{_NUMBER})?|(?:a )?(?:few|couple(?: of)?)|several|many|(?:a )?half(?: an?)?"
    r"|(?:a )?quarter of an?)"
)
"""Anything that `read_quantity` reads."""

_HALF = re.compile(r"(?<=\d)(?:[-\s]+1/2|\s*½)|\s+and\s+(?:a|one)[-\s]+half")
_COMPOUND = re.compile(rf"({one_of(_TENS)})[-\s]+({_UNDER_TEN})\b")
_PART = re.compile(r"(\d+(?:\.\d+)?|[a-z]+)(\+?)")


def read_whole(words: str) -> int:
    """A WHOLE or an ORDINAL."""
    digits = re.search(r"\d+", words)
    return int(digits[0]) if digits else sum(_VALUES[word] for word in re.findall("[a-z]+?ty(?=[a-z])|[a-z]+", words))


def range_top(words: str) -> float | None:
    """The far end of "2 to 3"; None for anything but a range."""
    ends = re.split(r"\s*-?\s(?:to|or)\s+|-to-|(?<=\d)\s*-\s*(?=\d+(?![\d/]))", words)
    return read_quantity(ends[-1])[0] if len(ends) > 1 else None


def read_quantity(words: str) -> tuple[float, bool]:
    """The number and whether it is approximate. As in i2b2, a range is its midpoint and "several" is 3."""
    words = _COMPOUND.sub(lambda match: str(read_whole(match[0])), _HALF.sub("+", words))
    words = words.replace("1/2", "0.5").replace("½", "0.5")
    numbers = []
    for word, half in _PART.findall(words):
        if word in _VAGUE:
            return _VAGUE[word], True
        if word[0].isdigit() or word in _VALUES:
            numbers.append(float(_VALUES.get(word, word)) + 0.5 * bool(half))
    if not numbers:
        return (0.5 if "half" in words else 0.25 if "quarter" in words else 1), False
    return sum(numbers) / len(numbers), len(numbers) > 1
