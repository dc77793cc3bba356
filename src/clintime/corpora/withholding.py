"""Keep the timeline paper's test notes out of training, although i2b2's own split trains on some of them."""

from collections.abc import Iterable, Set
from pathlib import Path, PurePosixPath

from clintime.corpora.splits import in_split, of_split
from clintime.corpora.timeline_labels import TEST_GOLD
from clintime.document.note import Note
from clintime.formats.files import read_text
from clintime.problems import InputError, Repairs

WITHHELD = "withheld"
"""A split that nothing trains, calibrates or is scored on."""
LISTED = "timeline-test.txt"
"""In the release's folder, the ids of further test notes, for those who label timelines of their own."""
_PINNED_FILES = Path(__file__).parent / "checksums/timeline-annotations.txt"


def timeline_test_notes(release: Path) -> set[str]:
    """The paper's 37, known from the names of the pinned label files, and any that the user lists."""
    files = (PurePosixPath(line.split()[0]) for line in _PINNED_FILES.read_text(encoding="utf-8").splitlines())
    listed = read_text(release / LISTED, Repairs()).split() if (release / LISTED).is_file() else []
    return {file.stem for file in files if file.parent.name == TEST_GOLD} | set(listed)


def withhold(notes: Iterable[Note], names: Set[str]) -> list[Note]:
    """Test notes stay as they are, so that i2b2's test set is still whole."""
    return [in_split(note, WITHHELD) if note.id in names and note.meta["split"] != "test" else note for note in notes]


def check_withheld(notes: Iterable[Note], names: Set[str], labels: Path) -> None:
    if leaked := sorted(note.id for note in of_split(notes, "train", "dev") if note.id in names):
        raise InputError(
            labels,
            f"the resolver would train on these timeline test notes: {' '.join(leaked)}. "
            f"List them in {LISTED}, in the corpus's own folder",
        )
