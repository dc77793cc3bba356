"""What a run over many notes says on standard error: errors, warnings, progress and a last count."""

import sys
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from clintime.batch.duplicates import DUPLICATE

if TYPE_CHECKING:
    from rich.progress import Progress

SECONDS_BETWEEN_UPDATES = 0.5
SECONDS_BETWEEN_LOG_LINES = 30.0
MOST_WARNINGS = 1000
_SECONDS_FOR_THE_RATE = 300


def say(line: str) -> None:
    """Print a line on standard error. Control characters in an id or a file name must not steer the terminal."""
    print("".join(character if character.isprintable() else " " for character in line), file=sys.stderr)


class Report:
    def __init__(self, expected: Callable[[], int | None], shows_progress: bool, output_has_warnings: bool) -> None:
        """`expected` estimates the number of notes. Warnings are cut short only if the output has them all."""
        self.done = self.failures = 0
        self._expected, self._shows_progress, self._output_has_warnings = expected, shows_progress, output_has_warnings
        self._warnings = self._warnings_not_shown = 0
        self._updated = self._logged = time.monotonic()
        self._progress: Progress | None = None

    def add(self, note_id: str, error: str | None, warnings: Iterable[str] = ()) -> None:
        self.done += 1
        if self.done == 1:
            self._updated = time.monotonic()  # Loading the model alone is no reason to show progress.
        if error:
            self.failures += 1
            say(f"error: {error}")
        for warning in warnings:
            self._warnings += 1
            if self._warnings > MOST_WARNINGS and self._output_has_warnings and warning != DUPLICATE:
                self._warnings_not_shown += 1
            else:
                say(f"warning: {note_id}: {warning}")
        if self._shows_progress and time.monotonic() - self._updated >= SECONDS_BETWEEN_UPDATES:
            self._show_progress()

    def clear_progress(self) -> None:
        """Take the progress line off the terminal, and forget the rate so far."""
        if self._progress and self._progress.live.is_started:
            self._progress.stop()
        self._progress = None

    def finish(self) -> int:
        """Returns the exit status."""
        self.clear_progress()
        if self._warnings_not_shown:
            say(f"{self._warnings_not_shown:,} more warnings are in the records")
        if self.failures and self.done > 1:
            say(f"{self.failures:,} of {self.done:,} notes failed")
        return 2 if self.failures == self.done else int(self.failures > 0)

    def _show_progress(self) -> None:
        """A terminal gets a line that updates, and a log a new line now and then."""
        self._updated = time.monotonic()
        progress = self._progress = self._progress or _new_progress()
        (task,) = progress.tasks
        expected = self._expected()
        counted = f"{self.done:,} of about {expected:,} notes" if expected else f"{self.done:,} notes"
        rate = f"{task.speed:,.1f} a second" if task.speed else ""
        progress.update(task.id, description=counted, completed=self.done, total=expected, rate=rate)
        if progress.console.is_interactive:
            progress.start()
            progress.refresh()
        elif self._updated - self._logged >= SECONDS_BETWEEN_LOG_LINES:
            self._logged = self._updated
            progress.print(progress.get_renderable())


def _new_progress() -> "Progress":
    from rich.console import Console  # Slow to import, and a short run shows no progress.
    from rich.progress import Progress, TaskProgressColumn, TimeRemainingColumn

    progress = Progress(
        "{task.description}",
        TaskProgressColumn(),
        "{task.fields[rate]}",
        TimeRemainingColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=_SECONDS_FOR_THE_RATE,
    )
    progress.add_task("", total=None, rate="")
    return progress
