"""How a writer says what its format could not hold."""

from collections import Counter
from collections.abc import Callable

Warn = Callable[[str], None]


class Remarks:
    """Each remark is said once, with how many notes or patients it is about, since there may be millions."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first: dict[str, str] = {}

    def add(self, name: str, remark: str) -> None:
        self._counts[remark] += 1
        self._first.setdefault(remark, name)

    def say(self, warn: Warn) -> None:
        for remark, count in self._counts.items():
            others = f" and {count - 1:,} more" if count > 1 else ""
            warn(f"{self._first[remark]}{others}: {remark}")
