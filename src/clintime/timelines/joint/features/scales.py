"""The steps in which shifts and durations are predicted: exact where small, and widening by ratio beyond."""

import numpy as np

from clintime.time.minutes import DAY, HOUR, MONTH, WEEK, YEAR
from clintime.timelines.joint.features.words import Ints

# Each step is (usual value, last value), in days beyond the edge of the anchor.
_LATER = np.array(
    [
        *((day, day) for day in range(1, 6)),
        *((7, 7), (9, 10), (14, 16), (21, 24), (30, 37), (44, 52), (61, 75), (100, 135), (182, 270), (365, 540)),
        *((730, 900), (1095, 1450), (1826, 2500), (3652, 4500), (6500, 9000), (12500, 18000), (25000, 40000)),
    ]
)
_FIRST_LATER = np.concatenate([[1], _LATER[:-1, 1] + 1])
SHIFTS = np.concatenate([-_LATER[::-1, 0], [0], _LATER[:, 0]])
SHIFT_LOWER = np.concatenate([-_LATER[::-1, 1], [0], _FIRST_LATER])
SHIFT_UPPER = -SHIFT_LOWER[::-1]
NO_SHIFT = len(_LATER)

HOURS = 24
CLOCK_SHIFTS = np.array([-6 * HOUR, -2 * HOUR, -30, 0, 15, HOUR, 2 * HOUR, 5 * HOUR])
"""Minutes from an anchor that has a time of day. The classes of a clock time are the 24 hours, and then these."""
CLOCK_EDGES = np.array([-10 * HOUR, -4 * HOUR, -HOUR, -3, 4, 35, 90, 210, 10 * HOUR])

DURATIONS = np.array(
    [
        *(1, 2, 5, 10, 15, 30),
        *(round(hours * HOUR) for hours in (1, 2, 3, 4, 6, 9, 14)),
        *(round(days * DAY) for days in (1, 1.5, 2, 3, 4, 5, 7, 10)),
        *(weeks * WEEK for weeks in (2, 3)),
        *(round(months * MONTH) for months in (1, 1.5, 2, 3, 4, 6, 9)),
        *(round(years * YEAR) for years in (1, 1.5, 2, 3, 5, 7, 10, 15, 20, 27, 40, 70)),
    ]
)
_LOGS = np.log(DURATIONS)
DURATION_EDGES = np.concatenate([[-0.35], (_LOGS[:-1] + _LOGS[1:]) / 2, [np.log(120 * YEAR)]])
"""In log minutes."""
OPEN_ENDS = np.stack([SHIFTS, SHIFT_LOWER, SHIFT_UPPER], axis=1)[NO_SHIFT:]
"""The usual, first and last day after one of the note's own dates on which something that is going on may end."""
STATED_SLACK = 0.2
""""Five days" is good to about a fifth."""


def shift_step(days: Ints) -> Ints:
    return np.minimum(np.searchsorted(SHIFT_UPPER, days), len(SHIFTS) - 1)


def bucket(values: Ints, edges: tuple[int, ...]) -> Ints:
    """A signed size as one of 2 * len(edges) + 1 classes. Each edge is the least size of its class."""
    return len(edges) + np.sign(values) * np.searchsorted(edges, np.abs(values), "right")


def days_of(places: Ints) -> tuple[Ints, Ints]:
    """The first and last day of each (mode, lower, upper). A clock time's slack does not reach into another day."""
    mode, lower, upper = np.moveaxis(places, -1, 0)
    is_one_day = upper - lower < DAY
    return np.where(is_one_day, mode, lower) // DAY, np.where(is_one_day, mode, upper) // DAY


def step_likelihoods(first: Ints, last: Ints, days: Ints) -> tuple[Ints, np.ndarray]:
    """The step from a range of days that leads to each of `days`, and the log of that day's share in the step."""
    steps = shift_step(days - np.clip(days, first, last))
    widths = np.where(steps == NO_SHIFT, last - first, (SHIFT_UPPER - SHIFT_LOWER)[steps]) + 1
    return steps, -np.log(widths).astype(np.float32)


def step_days(mode: Ints, first: Ints, last: Ints, steps: Ints) -> tuple[Ints, Ints, Ints]:
    """The usual, first and last day to which each step leads from a range of days."""
    edge, stays = np.where(steps > NO_SHIFT, last, first), steps == NO_SHIFT
    return (
        np.where(stays, mode, edge + SHIFTS[steps]),
        np.where(stays, first, edge + SHIFT_LOWER[steps]),
        np.where(stays, last, edge + SHIFT_UPPER[steps]),
    )
