"""The words by which one sentence refers back to another."""

import re
from functools import lru_cache

from clintime.document.layout import Layout

_WORD = re.compile(r"[a-z]{3,}")
_STEM = 6
_COMMON = frozenset(
    word[:_STEM]
    for word in (
        "the his her their this that and she was were with for had has from after before then when which there they "
        "into patient underwent performed surgery operation operating room procedure day days week weeks postoperative "
        "post left right taken starting stopping onset first last hospital without under been not but who where later "
        "morning night done"
    ).split()
)


@lru_cache(maxsize=512)
def content_words(text: str) -> frozenset[str]:
    """Stems, so that "debrided" finds "debridement"."""
    return frozenset(word[:_STEM] for word in _WORD.findall(text)) - _COMMON


def sentence_words(layout: Layout, offset: int) -> frozenset[str]:
    return content_words(layout.folded[slice(*layout.sentence(offset))])
