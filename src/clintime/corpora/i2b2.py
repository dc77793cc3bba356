"""The i2b2 2012 release, with the RI-timex labels beside it. `sample` is rendered into the same layout."""

from dataclasses import replace
from pathlib import Path

from clintime.corpora.splits import held_out, in_split
from clintime.document.note import Note
from clintime.formats.files import read_text
from clintime.formats.i2b2_xml import read_i2b2
from clintime.formats.mae import read_mae
from clintime.formats.ri2015 import AnchorRow, joined, read_ri2015
from clintime.problems import InputError, Repairs

TRAIN = "2012-07-15.original-annotation.release"
# One folder only: the test archive has each note twice. The first keeps the eight link types, as training does.
TEST_FOLDERS = ("ground_truth/unmerged_xml", "ground_truth/merged_xml")
DEVELOPMENT = "development.txt"
RI_TIMEX = "ri-timex"
RI_AGREEMENT = "ri-timex-agreement"
RI_2015 = "test_reltime_gs.csv"
_DEVELOPMENT_SHARE = 0.1

LAYOUT = f"""Put the i2b2 2012 release there, unpacked:
  {TRAIN}/*.xml   from {TRAIN}.tar.gz
  {TEST_FOLDERS[1]}/*.xml   from 2012-08-23.test-data.groundtruth.tar.gz
and, if you have them, the RI-timex labels:
  {RI_TIMEX}/*.xml   the 2020 MAE files, for training and test notes
  {RI_AGREEMENT}/B1/<annotator>/*.xml   two annotators' MAE files for each of the batches B1 to B4
  {RI_2015}   the 2015 table
To work from pulled outputs without the notes, run `clintime repro --allow-missing`."""


def check_layout(root: Path) -> None:
    """Optional files in the wrong place are refused too, or their tables would stay empty with no word of why."""
    everything = sorted(root.rglob("*"))
    for folders in ((TRAIN,), TEST_FOLDERS):
        if not any(any((root / folder).glob("*.xml")) for folder in folders):
            stray = _stray_notes(root, everything, folders[-1])
            found = f" (found {stray} instead)" if stray else ""
            raise InputError(root, f"no notes in {folders[-1]}{found}. {LAYOUT}")
    for path in everything:
        name = path.name.lower().replace("_", "-")
        for wanted in (RI_TIMEX, RI_AGREEMENT, RI_2015):
            if name == wanted.replace("_", "-") and not (root / wanted).exists():
                raise InputError(path, f"is not read here; move it to {root / wanted}")
        if path.suffix == ".xml" and root / RI_AGREEMENT in path.parents and not path.match(f"{RI_AGREEMENT}/*/*/*"):
            raise InputError(path, f"is not read here; it belongs in {root / RI_AGREEMENT}/<batch>/<annotator>/")


def _stray_notes(root: Path, everything: list[Path], wanted: str) -> Path | None:
    """The same folder somewhere else, an archive that is still packed, or XML files where none belong."""
    known = [root / folder for folder in (TRAIN, *TEST_FOLDERS, RI_TIMEX, RI_AGREEMENT)]
    strays = [path for path in everything if path.name == Path(wanted).name and path != root / wanted]
    strays += [path for path in everything if path.suffix in (".gz", ".tgz", ".tar", ".zip")]
    strays += [path for path in everything if path.suffix == ".xml" and not any(map(path.is_relative_to, known))]
    return next(iter(strays), None)


def read_release(root: Path, repairs: Repairs) -> list[Note]:
    check_layout(root)
    training = sorted((root / TRAIN).glob("*.xml"))
    test = next(paths for folder in TEST_FOLDERS if (paths := sorted((root / folder).glob("*.xml"))))
    if both := {path.stem for path in training} & {path.stem for path in test}:
        raise InputError(root, f"note {min(both)} is in both the training and the test folder")
    development = listed_development(root) or held_out(
        (path.stem for path in training), max(round(len(training) * _DEVELOPMENT_SHARE), 1)
    )
    splits = {path: "dev" if path.stem in development else "train" for path in training} | dict.fromkeys(test, "test")
    labels = {path.stem: path for path in sorted((root / RI_TIMEX).rglob("*.xml"))}
    notes = [
        _with_anchors(in_split(read_i2b2(path, repairs), split), labels.pop(path.stem, None), repairs)
        for path, split in splits.items()
    ]
    if labels:
        repairs["MAE file for a missing note, dropped"] += len(labels)
    return notes


def listed_development(root: Path) -> set[str]:
    path = root / DEVELOPMENT
    return set(read_text(path, Repairs()).split()) if path.is_file() else set()


def _with_anchors(note: Note, path: Path | None, repairs: Repairs) -> Note:
    if path is None:
        return note
    own: Repairs = Repairs()
    labelled = {timex.id: timex for timex in read_mae(path, own).timexes}
    repairs.update({f"MAE: {kind}": count for kind, count in own.items()})
    known = {timex.id for timex in note.timexes} | {"ADMISSION", "DISCHARGE"}
    timexes = []
    for timex in note.timexes:
        label = labelled.pop(timex.id, None)
        if label and (label.span != timex.span or (label.anchor and label.anchor not in known)):
            repairs["MAE: mention or anchor that the note lacks, dropped"] += 1
        elif label:
            kind = label.type if label.type == "AGE_RELATED" else timex.type
            timex = replace(timex, type=kind, anchor=label.anchor, relation=label.relation, relative=label.relative)
        timexes.append(timex)
    if labelled:
        repairs["MAE: mention or anchor that the note lacks, dropped"] += len(labelled)
    return replace(note, timexes=tuple(timexes), meta=note.meta | {"anchors": "labelled"})


def read_2015_rows(root: Path, notes: list[Note], repairs: Repairs) -> list[AnchorRow]:
    path = root / RI_2015
    return joined(read_ri2015(path, repairs), {note.id: note for note in notes}, repairs) if path.is_file() else []


def read_agreement_batches(root: Path, repairs: Repairs) -> list[Note]:
    """Doubly labelled notes, each with its batch and annotator."""
    return [
        replace(read_mae(path, repairs), meta={"batch": path.parent.parent.name, "annotator": path.parent.name})
        for path in sorted((root / RI_AGREEMENT).glob("*/*/*.xml"))
    ]
