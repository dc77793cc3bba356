"""Read any corpus by its name in the pipeline, into the files that later stages use."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from clintime.corpora import i2b2, sample, t2s2
from clintime.corpora.annotated import is_annotated, read_annotated
from clintime.corpora.e3c import read_e3c
from clintime.corpora.mtsamples import read_mtsamples
from clintime.corpora.splits import SPLITS, of_split
from clintime.corpora.withholding import WITHHELD, timeline_test_notes, withhold
from clintime.document.note import Note
from clintime.formats.atomic import write_text
from clintime.formats.label_folder import ANNOTATIONS
from clintime.formats.metrics import Metrics
from clintime.formats.records import read_records, write_records
from clintime.formats.ri2015 import format_ri2015
from clintime.problems import InputError, Repairs

NOTES = "notes.jsonl"
"""Everything that the corpus has, in a split that is safe to train on for either paper's scores."""
RELEASE = "release.jsonl"
"""What i2b2's layout holds: the input of the papers' models, in i2b2's own split."""
AGREEMENT = "agreement.jsonl"
TABLE_2015 = "2015.csv"

_READERS: dict[str, Callable[[Path, Repairs], list[Note]]] = {
    "mtsamples": read_mtsamples,
    "e3c": read_e3c,
    "supplement": lambda folder, _: sample.read_sample(folder),
    **{name: partial(t2s2.read_t2s2, name=name) for name in t2s2.SETS},
}


def parse_corpus(name: str, raw: Path, parsed: Path) -> Metrics:
    repairs = Repairs()
    if name in _READERS:
        notes = _READERS[name](raw, repairs)
    elif is_annotated(raw):
        annotated = read_annotated(raw, repairs)
        notes = annotated.finished  # Only these can teach a tagger what is no event.
        write_records(parsed / RELEASE, annotated.notes)
    elif name not in ("i2b2", "sample"):
        raise InputError(raw, f"has no {ANNOTATIONS}/ folder; label its notes with `clintime annotate {raw}`")
    else:
        notes = release = i2b2.read_release(raw, repairs)
        write_records(parsed / RELEASE, release)
        write_records(parsed / AGREEMENT, i2b2.read_agreement_batches(raw, Repairs()))
        write_text(parsed / TABLE_2015, format_ri2015(i2b2.read_2015_rows(raw, release, repairs)))
        write_text(parsed / i2b2.DEVELOPMENT, "".join(f"{name}\n" for name in sorted(i2b2.listed_development(raw))))
        if (raw / sample.LOSSLESS).is_file():
            notes = list(read_records(raw / sample.LOSSLESS))
        if name == "i2b2":
            notes = withhold(notes, timeline_test_notes(raw))
    write_records(parsed / NOTES, notes)
    counts = {split: _counts(of_split(notes, split)) for split in SPLITS}
    if withheld := of_split(notes, WITHHELD):
        counts[WITHHELD] = _counts(withheld)
    return counts | {"repairs": dict(sorted(repairs.items()))}


def _counts(notes: list[Note]) -> Metrics:
    return {
        "notes": len({note.id for note in notes}),
        "events": sum(len(note.events) for note in notes),
        "timexes": sum(len(note.timexes) for note in notes),
        "anchored": sum(timex.anchor is not None for note in notes for timex in note.timexes),
        "links": sum(len(note.links) for note in notes),
    }
