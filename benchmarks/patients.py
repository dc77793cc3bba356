"""How `clintime patients` grows with its input, and what it costs beside making the timelines.

Run as `python -m benchmarks.patients`. The notes are those of the development patients, repeated under other names.
"""

import argparse
import json
import re
import sys
import tempfile
import time
from bisect import bisect_right
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

from benchmarks.processes import run
from benchmarks.table import Row, figures

_PATIENTS = Path(__file__).parents[1].resolve() / "data/fictional-patients/dev"
_YEAR = re.compile(r"^\d{4}")
_SENTENCE_END = re.compile(r"\.(?=\s|$)")
_YEARS_BETWEEN_COPIES = 28
"""After so many, leap days and weekdays fall as before."""
_FEW_PATIENTS, _FEW_NOTES = 100, 200
_TIMES = 2

Record = dict[str, Any]


def many_patients(records: list[Record], number: int) -> Iterator[Record]:
    """Note by note, so that no patient's notes are together."""
    names = sorted({record["patient"] for record in records})
    for record in records:
        for copy in range(names.index(record["patient"]), number, len(names)):
            yield record | {"patient": f"p{copy}", "id": f"{record['id']}-{copy}"}


def one_patient(records: list[Record], notes: int) -> Iterator[Record]:
    """All the notes as one patient's, again and again in later years."""
    return islice((_retold(record, copy) for copy in count() for record in records), notes)


def _retold(record: Record, copy: int) -> Record:
    """Each sentence gets a word of its own, or it would be taken for a copy, which costs less."""
    word, ends = f" x{copy}", [end.start() for end in _SENTENCE_END.finditer(record["text"])]

    def later(fields: Record, *names: str) -> Record:
        shift = copy * _YEARS_BETWEEN_COPIES
        return {name: _YEAR.sub(lambda year: str(int(year[0]) + shift), fields[name]) for name in names if fields[name]}

    def moved(mention: Record) -> Record:
        start, end = mention["span"]
        return mention | {"span": [offset + len(word) * bisect_right(ends, start) for offset in (start, end)]}

    return record | {
        **later(record, "origin", "admitted", "discharged", "written"),
        **{name: f"{record[name]}-{copy}" for name in ("id", "encounter")},
        "patient": "one",
        "born": None,
        "text": _SENTENCE_END.sub(f"{word}.", record["text"]),
        "events": [moved(event) for event in record["events"]],
        "timexes": [moved(timex) | later(timex, "value") for timex in record["timexes"]],
    }


def _write(path: str, records: Iterator[Record]) -> None:
    with Path(path).open("w", encoding="utf-8") as stream:
        stream.writelines(json.dumps(record) + "\n" for record in records)


def _make_timelines(model: str | None) -> float:
    """Write the inputs, and return the CPU seconds that a note's timeline takes."""
    import clintime
    from clintime.corpora.patients import read_patients

    tables, pipeline = [patient.rows for patient in read_patients(_PATIENTS)], clintime.load(model, device="cpu")
    list(pipeline.pipe(tables[0]))
    began = time.process_time()
    lines = [json.dumps(result.to_record()) for table in tables for result in pipeline.pipe(table)]
    seconds = (time.process_time() - began) / len(lines)
    records = [json.loads(line) for line in lines]
    _write("warm-up.jsonl", iter(records[:5]))
    for factor in (1, 10):
        _write(f"patients-{factor}.jsonl", many_patients(records, factor * _FEW_PATIENTS))
        _write(f"notes-{factor}.jsonl", one_patient(records, factor * _FEW_NOTES))
    return seconds


def _merge(name: str) -> float:
    """The CPU seconds of the command, from file to file, without its start-up."""
    from clintime.cli.main import app

    for source in ("warm-up", name):
        began = time.process_time()
        if app(["patients", f"{source}.jsonl", "-o", "merged.jsonl"], standalone_mode=False):
            sys.exit("the command failed")
    return time.process_time() - began


def _rows(folder: Path, model: str | None) -> Iterator[Row]:
    def measured(*arguments: str) -> tuple[float, float]:
        finished = run([sys.executable, "-m", __spec__.name, *arguments], folder, Path(__file__).parents[1].resolve())
        return float(finished.output), finished.megabytes

    timeline, _ = measured("--step", "timelines", *(["--model", model] if model else []))
    runs = {
        name: min(measured("--step", name) for _ in range(_TIMES))
        for name in ("patients-1", "patients-10", "notes-1", "notes-10")
    }
    (few, few_megabytes), (many, many_megabytes) = runs["patients-1"], runs["patients-10"]
    with (folder / "patients-10.jsonl").open("rb") as lines:
        per_note = many / sum(1 for _ in lines)
    yield Row(f"time for 10 times the patients ({_FEW_PATIENTS:,} to {10 * _FEW_PATIENTS:,})", many / few)
    yield Row("memory for 10 times the patients", many_megabytes / few_megabytes)
    yield Row("peak memory", many_megabytes, " MB")
    longer = runs["notes-10"][0] / runs["notes-1"][0]
    yield Row(f"time for 10 times one patient's notes ({_FEW_NOTES:,} to {10 * _FEW_NOTES:,})", longer)
    yield Row("CPU time to merge a note", 1000 * per_note, " ms")
    yield Row("the same, as a share of making its timeline", 100 * per_note / timeline, "%")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.patients", description="Measure `clintime patients`.")
    parser.add_argument("--model", help="as for `clintime timeline`; by default the shipped one")
    parser.add_argument("--step", help=argparse.SUPPRESS)  # Each is a process, so that it has its own peak memory.
    options = parser.parse_args()
    model = str(Path(options.model).absolute()) if options.model and Path(options.model).exists() else options.model
    if options.step:
        print(_make_timelines(model) if options.step == "timelines" else _merge(options.step))
        return
    with tempfile.TemporaryDirectory() as scratch:
        print(figures(list(_rows(Path(scratch), model))))


if __name__ == "__main__":
    main()
