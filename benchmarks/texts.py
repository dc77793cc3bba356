"""Write the benchmark's notes. Run as `python texts.py FOLDER COUNT`."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from clintime.corpora.fetch import fetch
from clintime.corpora.mtsamples import read_mtsamples
from clintime.corpora.splits import name_hash, of_split
from clintime.problems import Repairs

_OTHERS = 40


def write_inputs(folder: Path, texts: Sequence[str], others: Sequence[str] = ()) -> None:
    """Each larger input holds the same words as `notes`, or ten times them, so that only its shape differs.

    `others` are for warming up.
    """
    inputs = {
        "notes": texts,
        "others": others,
        "many": [*texts] * 10,
        "long": ["\n\n".join(texts[first : first + 10]) for first in range(0, len(texts), 10)],
        "few": texts[:5],
        "few-many": [*texts[:5]] * 10,
    }
    for name, notes in inputs.items():
        lines = (json.dumps({"id": str(number), "text": text}) + "\n" for number, text in enumerate(notes))
        (folder / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")
    (folder / "note.txt").write_text(min(texts, key=len), encoding="utf-8")


def main(folder: Path, count: int) -> None:
    fetch("mtsamples-timex", folder / "raw")
    notes = {note.id: note.text for note in of_split(read_mtsamples(folder / "raw", Repairs()), "train", "dev")}
    ordered = [notes[name] for name in sorted(notes, key=name_hash)]
    texts = ordered[:count]
    write_inputs(folder, texts, ordered[count : count + _OTHERS])
    print(sum(len(text.split()) for text in texts))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
