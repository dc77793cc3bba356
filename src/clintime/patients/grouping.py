"""Bring each patient's records together on disk, since they come in any order and may not fit in memory."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from typing import TypeVar

T = TypeVar("T")


def grouped(pairs: Iterable[tuple[str, T]]) -> Iterator[list[T]]:
    """The values of each key, in the order of the keys. Memory holds one group.

    Arrow sorts only in memory, where SQLite spills. A database with no name is a private file in the folder for
    temporary files, which is unlinked as it is opened, so that even a killed run leaves no note text behind.
    """
    with closing(sqlite3.connect("")) as database:
        database.execute("create table pairs (key blob, value blob)")
        rows = ((key.encode(errors="surrogatepass"), pickle.dumps(value)) for key, value in pairs)
        database.executemany("insert into pairs values (?, ?)", rows)
        database.execute("create index keys on pairs (key)")
        for _, group in groupby(database.execute("select * from pairs order by key"), itemgetter(0)):
            yield [pickle.loads(value) for _, value in group]
