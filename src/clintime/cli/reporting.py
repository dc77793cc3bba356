"""What a batch run says on standard error: errors, warnings, progress and a last count."""

import sys
import time
from collections.abc import Callable, Iterable
from datetime import timedelta

from clintime.batch.duplicates import DUPLICATE

SECONDS_BETWEEN_UPDATES = {"terminal": 0.5, "log": 30.0}
MOST_WARNINGS = 1000
_CLEAR_LINE = "\r\x1b[K"


def say(line: str) -> None:
    """Ids and file names must not steer the terminal."""
    print("".join(character if character.isprintable() else " " for character in line), file=sys.stderr)


class Report:
    def __init__(self, expected: Callable[[], int | None], shows_progress: bool, output_has_warnings: bool) -> None:
        self.done = self.failures = 0
        self._expected, self._shows_progress, self._output_has_warnings = expected, shows_progress, output_has_warnings
        self._on_a_terminal = sys.stderr.isatty()
        self._warnings = self._unsaid = self._done_before = 0
        self._started = self._updated = time.monotonic()
        self._has_a_status_line = False

    def add(self, note_id: str, error: str | None, warnings: Iterable[str] = ()) -> None:
        self.done += 1
        if error:
            self.failures += 1
            self.say(f"error: {error}")
        for warning in warnings:
            self._warnings += 1
            if self._warnings > MOST_WARNINGS and self._output_has_warnings and warning != DUPLICATE:
                self._unsaid += 1
            else:
                self.say(f"warning: {note_id}: {warning}")
        wait = SECONDS_BETWEEN_UPDATES["terminal" if self._on_a_terminal else "log"]
        if self._shows_progress and time.monotonic() - self._updated >= wait:
            self._update()

    def restart_the_clock(self) -> None:
        """Notes that an earlier run did say nothing about this one's rate."""
        self._started, self._done_before = time.monotonic(), self.done

    def say(self, line: str) -> None:
        self.clear()
        say(line)

    def clear(self) -> None:
        if self._has_a_status_line:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
            self._has_a_status_line = False

    def finish(self) -> int:
        """Returns the exit status."""
        self.clear()
        if self._unsaid:
            say(f"{self._unsaid:,} more warnings are in the records")
        if self.failures and self.done > 1:
            say(f"{self.failures:,} of {self.done:,} notes failed")
        return 2 if self.failures == self.done else int(self.failures > 0)

    def _update(self) -> None:
        self._updated = time.monotonic()
        line = progress(
            self.done, self._expected(), (self.done - self._done_before) / max(self._updated - self._started, 1e-9)
        )
        if self._on_a_terminal:
            print(_CLEAR_LINE + line, end="", file=sys.stderr, flush=True)
            self._has_a_status_line = True
        else:
            say(line)


def progress(done: int, expected: int | None, rate: float) -> str:
    speed = f"{rate:,.1f} a second"
    if not expected or expected < done or not rate:
        return f"{done:,} notes, {speed}"
    left = timedelta(seconds=round((expected - done) / rate))
    return f"{done:,} of about {expected:,} notes ({done / expected:.0%}), {speed}, {left} left"
