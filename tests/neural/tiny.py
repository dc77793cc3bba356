"""An untrained BERT and invented notes, small enough to fit in a moment."""

import string
from pathlib import Path

from clintime.document.note import ADMISSION, DISCHARGE, Note, Timex
from clintime.formats.atomic import write_text
from clintime.formats.records import write_records
from clintime.formats.ri2015 import format_ri2015

_TEXT = (
    "Admitted 03/01/2004. Discharged 03/09/2004. Fever began two days ago and lasted 6 hours. "
    "A scan on 03/04/2004 was clear. The next day {name} walked. Stitches came out 03/04/2004. "
    "Eating at discharge. Flu last winter."
)
_MENTIONS = (
    ("03/01/2004", "DATE", "2004-03-01", {"role": ADMISSION, "relative": False}),
    ("03/09/2004", "DATE", "2004-03-09", {"role": DISCHARGE, "relative": False}),
    ("two days ago", "DATE", "2004-02-28", {"relative": True, "anchor": ADMISSION, "relation": "BEFORE"}),
    ("6 hours", "DURATION", "PT6H", {}),
    ("03/04/2004", "DATE", "2004-03-04", {"relative": False}),
    ("The next day", "DATE", "2004-03-05", {"relative": True, "anchor": "T4", "relation": "AFTER"}),
    ("03/04/2004", "DATE", "2004-03-04", {"relative": False}),
    ("discharge", "DATE", "2004-03-09", {"relative": True, "anchor": DISCHARGE, "relation": "EQUAL"}),
    ("last winter", "DATE", "2003", {"relative": True}),
)


def invented_note(name: str = "ada", split: str = "train") -> Note:
    text, timexes, end = _TEXT.format(name=name), [], 0
    for number, (words, kind, value, labels) in enumerate(_MENTIONS):
        start = text.index(words, end)
        end = start + len(words)
        timexes.append(Timex(f"T{number}", (start, end), words, kind, value, **labels))
    return Note(name, text, timexes=tuple(timexes), meta={"split": split})


def invented_corpus() -> list[Note]:
    names = {"train": "ada bo cy di ed flo", "dev": "gus hal", "test": "ivy jo"}
    return [invented_note(name, split) for split, listed in names.items() for name in listed.split()]


def write_parsed(root: Path, notes, rows=(), params: str = "") -> None:
    """A workspace with the corpus `tiny`, as the parse stage leaves it."""
    write_records(root / "data/parsed/tiny/release.jsonl", notes)
    write_records(root / "data/parsed/tiny/agreement.jsonl", [])
    write_text(root / "data/parsed/tiny/2015.csv", format_ri2015(rows))
    write_text(root / "params.yaml", f"version: 1\n{params}")


def write_tiny_bert(folder: Path) -> Path:
    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    words = "re te es et admission discharge absolute relative previous second near far next future day ago two"
    characters = string.ascii_lowercase + string.digits
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words.split(), *characters, *"/.:,"]
    vocabulary += [f"##{character}" for character in characters]
    write_text(folder / "vocab.txt", "\n".join(vocabulary) + "\n")
    BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=128,
        initializer_range=0.1,
    )
    torch.manual_seed(0)
    BertModel(config).save_pretrained(folder)
    return folder
