"""Find the sections that the cues name, such as "FAMILY HISTORY" or an inline "Allergies:", and where each ends."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from clintime.document.layout import Layout
from clintime.document.note import Span
from clintime.timelines.assertions.cues import SectionRule
from clintime.timelines.assertions.phrases import Phrases, Sentence

_FULL_LINE = 60
"""A shorter line was ended by its writer, not wrapped."""
_LONGEST_TITLE = 7
_RUNS_ON = re.compile(r"(?:[,/&]|\b(?:and|or|of|to|with|for|in|an?|the|his|her|ha[sd]|was|is))\s*$")
# A citation after the full stop hides a sentence's end from the layout: "is rare.[7] Our patient".
_CITATION = re.compile(r"(?<=[a-z)]\.)(?:\[[\d,\s-]{1,40}\]|\d[\d,-]{0,20})\s(?=[A-Z])")
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*•·>]|\d{1,2} ?[.)])")
_TITLE_MARKS = ("*", "#", "=", "_", "-", "[", "]", ".")
_JOINERS = ("/", "&", ",", "and", "or", "seasonal", "no", "known", "of", "for")


def sentences_of(layout: Layout) -> list[Sentence]:
    """The layout's sentences, cut again wherever a cue must not reach across."""
    cuts = {start for start, _ in layout.sentences} | {found.end() for found in _CITATION.finditer(layout.text)}
    for line in re.finditer(r"[^\n]*\n", layout.text) if "\n" in layout.text else ():
        if len(line[0].strip()) < _FULL_LINE and not _RUNS_ON.search(line[0].lower()):
            cuts.add(line.end())
    sentences = (Sentence.of(layout.folded, span) for span in pairwise(sorted({*cuts, len(layout.text)})))
    return [sentence for sentence in sentences if sentence.words]


def find_sections(text: str, sentences: Sequence[Sentence], rule: SectionRule, titles: Phrases) -> Iterator[Span]:
    """What stands under each of the rule's titles. `titles` are the words that open any other section."""
    for number, sentence in enumerate(sentences):
        for start, end in rule.titles.find(sentence):
            if (body := _after_title(text, sentence, start, end)) is not None:
                yield sentence.offset(body), _section_end(text, sentences, number, body, rule, titles)


def _after_title(text: str, sentence: Sentence, start: int, end: int) -> int | None:
    """The index of the first word of the section, if these words are written as a title."""
    words, after = sentence.words, end
    while after < len(words) and words[after] in _TITLE_MARKS:
        after += 1
    has_colon = words[after : after + 1] == [":"]
    if start <= sentence.first:
        is_alone = after == len(words) and "." not in words[end:] and _opens_a_line(text, sentence.offset(0))
        has_dash = words[end : end + 1] == ["-"] and text[sentence.spans[end][1] :][:1].isspace()
        return after + has_colon if has_colon or has_dash or is_alone else None
    # A title can follow other text, "HTN FH: CAD", but not be the end of a longer one, "Social/Family History:".
    is_capital = text[sentence.offset(start)].isupper()
    is_joined = words[start - 1] in _JOINERS and not (words[start - 1] == "," and ":" in words[:start])
    return after + 1 if has_colon and not is_joined and (is_capital or ":" in words[:start]) else None


def _section_end(
    text: str, sentences: Sequence[Sentence], number: int, body: int, rule: SectionRule, titles: Phrases
) -> int:
    heading = sentences[number]
    is_inline = any(word.isalnum() for word in heading.words[body:])
    if (end := _end_within(heading, body, rule, titles)) is not None:
        return end
    is_an_item = bool(_LIST_ITEM.match(text, _line_start(text, heading.offset(0))))
    is_empty = not is_inline
    for at in range(number + 1, len(sentences)):
        previous, sentence = sentences[at - 1], sentences[at]
        line_ends = text.count("\n", previous.spans[-1][1], sentence.offset(0))
        belongs = bool(rule.continues and rule.continues.occur_in(sentence))
        is_listed = not is_an_item and bool(_LIST_ITEM.match(text, _line_start(text, sentence.offset(0))))
        if label := _label(text, sentence):
            is_known = titles.occur_in(label)
            if is_known or (":" in sentence.words and not belongs and not is_listed):
                return sentence.offset(0)
        if not is_empty:
            is_set_apart = line_ends > 1 or (line_ends == 1 and is_inline and not belongs)
            if (is_set_apart and not is_listed) or (not belongs and rule.ends and rule.ends.occur_in(sentence)):
                return sentence.offset(0)
        if (end := _end_within(sentence, 0, rule, titles)) is not None:
            return end
        is_empty = is_empty and not any(word.isalpha() for word in sentence.words)
    return len(text)


def _end_within(sentence: Sentence, start: int, rule: SectionRule, titles: Phrases) -> int | None:
    """Where the next title, or a phrase that ends the section, stands in the rest of a sentence."""
    ends = [match.start for match in titles.find(sentence) if sentence.words[match.end : match.end + 1] == [":"]]
    if rule.ends:
        ends += [match.start for match in rule.ends.find(sentence)]
    return min((sentence.offset(end) for end in ends if end >= start), default=None)


def _label(text: str, sentence: Sentence) -> Sentence | None:
    """The words before a colon, "Home medications:", or a short line with no full stop, "Hospital Course"."""
    words = sentence.words
    if ":" in words:
        count = words.index(":")
    elif "-" in words[sentence.first : sentence.first + 3] and _opens_a_line(text, sentence.offset(0)):
        count = words.index("-", sentence.first)
    elif (
        words[-1] != "." and _opens_a_line(text, sentence.offset(0)) and not _LIST_ITEM.match(text, sentence.offset(0))
    ):
        count = len(words)
    else:
        return None
    if not 0 < sum(word.isalpha() for word in words[:count]) <= _LONGEST_TITLE:
        return None
    return Sentence(sentence.span, words[:count], sentence.spans[:count], sentence.first)


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _opens_a_line(text: str, offset: int) -> bool:
    return not text[_line_start(text, offset) : offset].strip()
