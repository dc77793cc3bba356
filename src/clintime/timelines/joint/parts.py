"""The parts of the network that a model may lack. A stored model names those that it is without."""

from typing import Literal

Part = Literal[
    "encoder",
    "spelling",
    "sections",
    "narrative",
    "far_anchors",
    "stated_durations",
    "end_anchors",
    "order",
    "headings",
    "facts",
    "ages",
    "day_zero",
    "links",
    "open_ends",
]
"""`without` leaves these out, to measure what each adds.

- `narrative`: the LSTM over mentions.
- `far_anchors`: all dates but the nearest on each side and the note's own.
- `end_anchors`: dates as the ends of durations.
- `headings`: the title and the label that each word stands under.
- `facts`: `subject`, `allergy` and `stated`, with the cue rules as features. Without it, those rules decide.
- `ages`: "at age 12" as an anchor.
- `day_zero`: the kind of note, the encounter that it is about, and that encounter's date.
- `links`: starts that count from an earlier event, or by an amount in the text.
- `open_ends`: ends that count from the note's own dates, for what is still going on.
"""

ADDED_IN_FORMAT_2: tuple[Part, ...] = ("headings", "facts", "ages", "day_zero", "links", "open_ends")
