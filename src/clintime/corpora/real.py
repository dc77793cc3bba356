"""`real`: our model-made labels on real, open text. The text is fetched, and joined to them. See docs/real.md."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from clintime.corpora import mtsamples
from clintime.corpora.splits import SPLITS, name_hash
from clintime.document.note import Note
from clintime.formats.files import parse_csv, read_json, read_text
from clintime.formats.markup.reader import labelled_note
from clintime.formats.markup.standoff import SUFFIX, join_standoff
from clintime.formats.markup.syntax import MarkedText
from clintime.problems import InputError, Repairs

SECOND = "second"
"""The folder of the notes that were labelled again, blind."""


def _e3c(kind: str, root: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(root.glob("data_collection/English/*/*.json")):
        if (report := read_json(path))["type"] == kind:
            yield path.stem, report["text"]


def _mtsamples(root: Path) -> Iterator[tuple[str, str]]:
    return ((note.id, note.text) for note in mtsamples.read_mtsamples(root, Repairs()))


def _aci_bench(root: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(root.glob("data/challenge_data/*.csv")):
        header, *rows = parse_csv(read_text(path, Repairs()), path)
        yield from ((row[header.index("encounter_id")], row[header.index("note")]) for row in rows)


def _primock57(root: Path) -> Iterator[tuple[str, str]]:
    return ((path.stem, read_json(path)["note"]) for path in sorted(root.glob("notes/*.json")))


class Source(NamedTuple):
    folder: str
    """Its name in `run.fetch`, and in a mirror."""
    texts: Callable[[Path], Iterator[tuple[str, str]]]
    voice: str
    credit: str
    licence: str


SOURCES = {
    "e3c": Source(
        "e3c",
        partial(_e3c, "journal"),
        "journal",
        "the authors of each report in The Pan African Medical Journal, as collected by E3C (Magnini et al. 2020)",
        "CC BY 4.0",
    ),
    "pubmed": Source(
        "e3c",
        partial(_e3c, "pubmed"),
        "abstract",
        "the authors of each abstract, as collected from PubMed by E3C (Magnini et al. 2020)",
        "CC BY",
    ),
    "mtsamples": Source(
        "mtsamples-timex", _mtsamples, "dictated", "MTSamples, as collected by Viani et al. 2019", "BSD-3"
    ),
    "aci-bench": Source("aci-bench", _aci_bench, "scribed", "Yim et al. 2023", "CC BY 4.0"),
    "primock57": Source("primock57", _primock57, "shorthand", "Papadopoulos Korfiatis et al. 2022", "CC BY 4.0"),
}


@dataclass(frozen=True)
class SourceText:
    source: str
    original_name: str
    text: str

    @property
    def name(self) -> str:
        return f"{self.source}-{self.original_name}"

    @property
    def split(self) -> str:
        """`mtsamples` keeps the split that its time expressions have, so that no test note is trained on."""
        if self.source == "mtsamples":
            return mtsamples.split_of(self.original_name)
        percent = name_hash(self.name) % 100
        return "train" if percent < 70 else "dev" if percent < 80 else "test"


class Texts:
    """The sources' notes by name, such as `e3c-EN100006`. `raw` holds each source's folder."""

    def __init__(self, raw: Path) -> None:
        self._raw = raw
        self._read: dict[str, dict[str, SourceText]] = {}

    def of_source(self, source: str) -> dict[str, SourceText]:
        if source not in self._read:
            folder = self._raw / SOURCES[source].folder
            if not folder.is_dir():
                raise InputError(folder, "is missing; the `open` profile fetches it")
            # The markup's files are read with LF line ends, so offsets count those.
            texts = (
                SourceText(source, name, text.replace("\r\n", "\n")) for name, text in SOURCES[source].texts(folder)
            )
            self._read[source] = {text.name: text for text in texts}
        return self._read[source]

    def __getitem__(self, name: str) -> SourceText:
        source = next((source for source in SOURCES if name.startswith(f"{source}-")), None)
        if source is None or name not in self.of_source(source):
            raise InputError(name, f"names no note of {', '.join(SOURCES)} in {self._raw}")
        return self.of_source(source)[name]


def read_labels(path: Path, texts: Texts) -> MarkedText:
    return join_standoff(read_text(path, Repairs()).replace("\r\n", "\n"), texts[path.stem].text, str(path))


def read_note(path: Path, texts: Texts) -> Note:
    note, text = labelled_note(read_labels(path, texts), path.stem, str(path)), texts[path.stem]
    if path.parent.name in SPLITS and path.parent.name != text.split:
        raise InputError(path, f"belongs in {text.split}/, by the hash of its name")
    return replace(note, meta=note.meta | {"source": text.source, "split": text.split})


def read_real(labels: Path, texts: Texts, folders: tuple[str, ...] = SPLITS) -> list[Note]:
    paths = [path for folder in folders for path in sorted((labels / folder).glob(f"*{SUFFIX}"))]
    if not paths:
        raise InputError(labels, f"no {SUFFIX} files in {', '.join(folders)}")
    return [read_note(path, texts) for path in paths]
