"""Remember which resources a Bundle has, since its ids must differ."""

import sqlite3
from uuid import UUID, uuid5


class Keys:
    """Close it after use. A database with no name spills to a temporary file, so memory stays flat."""

    def __init__(self) -> None:
        self._seen = sqlite3.connect("")
        self._seen.execute("CREATE TABLE seen (key BLOB PRIMARY KEY, times INTEGER) WITHOUT ROWID")

    def is_new(self, key: UUID) -> bool:
        return not self._count(key)

    def unique(self, key: UUID) -> UUID:
        """The key itself the first time, and another at each repeat."""
        repeats = self._count(key)
        return uuid5(key, str(repeats)) if repeats else key

    def close(self) -> None:
        self._seen.close()

    def _count(self, key: UUID) -> int:
        (times,) = self._seen.execute("SELECT times FROM seen WHERE key = ?", (key.bytes,)).fetchone() or (0,)
        self._seen.execute("REPLACE INTO seen VALUES (?, ?)", (key.bytes, times + 1))
        return int(times)
