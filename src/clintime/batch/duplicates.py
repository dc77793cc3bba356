"""Notice an id that was used before, among any number of notes."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from clintime.inputs.requests import Request

DUPLICATE = "an earlier note has the same id"


def marking_duplicates(requests: Iterable[Request]) -> Iterator[Request]:
    # A database with no name spills to a temporary file past 2 MB. It gets digests, since an id can identify a patient.
    with closing(sqlite3.connect("")) as seen:
        seen.execute("CREATE TABLE ids (digest BLOB PRIMARY KEY) WITHOUT ROWID")
        for request in requests:
            note = request.note
            digest = hashlib.blake2b(note.id.encode(), digest_size=16).digest()
            if note.error or seen.execute("INSERT OR IGNORE INTO ids VALUES (?)", (digest,)).rowcount:
                yield request
            else:
                yield replace(request, note=replace(note, warnings=(*note.warnings, DUPLICATE)))
