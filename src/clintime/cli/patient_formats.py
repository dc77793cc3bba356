"""Patients as JSON lines, and as a table for the terminal."""

from collections.abc import Iterable
from typing import IO

from clintime.exports.cells import printable
from clintime.patients.patient import Patient
from clintime.patients.records import to_line
from clintime.web.episode_words import end_in_words, start_in_words

_HEADINGS = ("id", "start", "end", "type", "notes", "concept")


def write_lines(patients: Iterable[Patient], stream: IO[str]) -> None:
    stream.writelines(map(to_line, patients))


def write_table(patients: Iterable[Patient], stream: IO[str]) -> None:
    for number, patient in enumerate(patients):
        rows = [_HEADINGS] + [
            (
                episode.id,
                start_in_words(episode, patient),
                end_in_words(episode, patient),
                episode.type or "",
                str(len({mention.note for mention in episode.mentions})),
                episode.concept,
            )
            for episode in patient.episodes
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [f"patient {patient.patient}: {len(patient.sources):,} notes, {len(patient.episodes):,} episodes"]
        lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        lines += [f"warning: {warning}" for warning in patient.warnings]
        stream.write("\n" * bool(number) + "".join(printable(line) + "\n" for line in lines))
