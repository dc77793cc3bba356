"""Labels listed by sentence and words, which is quicker to write than the whole note. See docs/markup.md."""

import re
from collections.abc import Iterator

from clintime.document.layout import Layout
from clintime.document.note import Span
from clintime.formats.markup.reader import MarkupError
from clintime.formats.markup.syntax import FORMAT_VERSIONS, Mark, MarkedText, split_header
from clintime.problems import InputError

SUFFIX = ".list"
_LINE = re.compile(r"(?:(?P<sentence>\d+) *)?\| *(?P<words>.+?)(?: #(?P<nth>\d))? *\| *(?P<label>[^|]+)")


def numbered_sentences(text: str) -> Iterator[str]:
    """A line break in a sentence is shown as `↵`, since lists and checklists depend on it."""
    for number, (start, end) in enumerate(Layout(text).sentences, 1):
        yield f"{number} " + re.sub(r"\s*\n\s*", " ↵ ", text[start:end].strip())


def read_listing(listing: str, text: str, name: str) -> MarkedText:
    """Each line is `SENTENCE | words | label`, in the order of the text. With no number, the sentence goes on."""
    header, body, first_line = split_header(listing, name)
    sentences = Layout(text).sentences
    marks: list[Mark] = []
    faults, sentence = [], 0
    for number, line in enumerate(body.splitlines(), first_line):
        if not line.strip():
            continue
        try:
            if not (match := _LINE.fullmatch(line.strip())):
                raise InputError(name, "a line is `SENTENCE | words | label`", number)
            sentence = int(match["sentence"] or sentence)
            if not 0 < sentence <= len(sentences):
                raise InputError(name, f"the note has sentences 1 to {len(sentences)}", number)
            start, end = sentences[sentence - 1]
            places = _places(match["words"], text, max(start, marks[-1].span[1] if marks else 0), end)
            if len(places) < (nth := int(match["nth"] or 1)):
                cause = f"{match['words']!r} is not in sentence {sentence}, after the mention before it"
                raise InputError(name, cause, number)
            marks.append(Mark.of(places[nth - 1], text[slice(*places[nth - 1])], match["label"], name, number))
        except InputError as fault:
            faults.append(fault)
    if faults:
        raise MarkupError(faults)
    return MarkedText(header, text, marks, FORMAT_VERSIONS[-1])


def _places(words: str, text: str, start: int, end: int) -> list[Span]:
    """Where the words start in this stretch. They may run past its end, but never start or end inside a word."""
    phrase = r"\s+".join(map(re.escape, words.replace("↵", " ").split()))
    pattern = re.compile(rf"(?<![^\W\d_](?=[^\W\d_]))(?<!\d(?=\d)){phrase}(?!(?<=[^\W\d_])[^\W\d_])(?!(?<=\d)\d)")
    return [found.span() for found in pattern.finditer(text, start, end + 2 * len(words)) if found.start() < end]
