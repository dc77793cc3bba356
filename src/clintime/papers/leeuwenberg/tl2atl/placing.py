"""From TLINKs to times: minimise a hinge loss over every event's start and end, with the dates held fixed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush

import numpy as np
from numpy.typing import NDArray

from clintime.document.note import Link
from clintime.papers.leeuwenberg.tl2atl.params import Tl2atlParams
from clintime.time.bounded import MIN_DURATION
from clintime.time.comparison import Interval
from clintime.time.minutes import DAY

_START, _END = 0, 1
_FIRST_STEP, _LAST_STEP = DAY, 0.02
"""Minutes. Adam moves about its rate at each step, so the rate must fall from a day to well below the margin."""
_BETAS = 0.9, 0.999

Endpoint = tuple[str, int]
Constraint = tuple[Endpoint, Endpoint, int]
"""The first point lies at least so many minutes before the second."""


def place(
    events: Sequence[str], dates: Mapping[str, Interval], links: Sequence[Link], default: int, params: Tl2atlParams
) -> dict[str, Interval]:
    """An event that no chain of links ties to a date stays near `default`."""
    names = {name: at for at, name in enumerate([*events, *dates])}
    usable = [link for link in links if link.source in names and link.target in names]
    guesses = _first_guesses(dates, usable)
    starts = [guesses.get(name, default) for name in events]
    times = np.array([*((start, start + params.first_duration) for start in starts), *dates.values()], float)
    constraints = [((name, _START), (name, _END), MIN_DURATION) for name in events]
    constraints += [constraint for link in usable for constraint in _constraints(link, params)]
    rows = np.array(
        [(2 * names[a] + a_side, 2 * names[b] + b_side, gap) for (a, a_side), (b, b_side), gap in constraints]
    )
    if events:
        times = _minimised(times.ravel(), 2 * len(events), rows, params.placing_steps)
    placed = np.floor(times + 0.5).astype(int).reshape(-1, 2).tolist()
    return {name: (start, max(end, start + MIN_DURATION)) for name, (start, end) in zip(events, placed, strict=False)}


def _constraints(link: Link, params: Tl2atlParams) -> Iterator[Constraint]:
    """A link as inequalities, by the timeline paper's Eq. 9. *Before* wins a tie, so *after* must not start earlier."""
    start, end, other_start, other_end = (
        (name, side) for name in (link.source, link.target) for side in (_START, _END)
    )
    if link.type == "BEFORE":
        yield start, other_start, params.margin
    elif link.type == "AFTER":
        yield from ((other_start, start, 0), (other_end, end, params.margin))
    else:
        yield from ((other_start, start, 0), (end, other_end, 0))
        if params.overlap == "equal":  # |a - b| is the sum of two hinges.
            yield from ((start, other_start, 0), (other_end, end, 0))


def _first_guesses(dates: Mapping[str, Interval], links: Sequence[Link]) -> dict[str, int]:
    """Each event begins at the date that its links reach soonest, since Adam cannot travel decades by the day."""
    neighbours: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for link in links:
        # Overlapping a date says far more than lying before or after it.
        cost = 1 if link.type == "OVERLAP" else 10
        neighbours[link.source].append((cost, link.target))
        neighbours[link.target].append((cost, link.source))
    waiting = [(0, name, (first + last) // 2) for name, (first, last) in dates.items()]
    heapify(waiting)
    guesses: dict[str, int] = {}
    while waiting:
        distance, name, minute = heappop(waiting)
        if name not in guesses:
            guesses[name] = minute
            for cost, neighbour in neighbours[name]:
                heappush(waiting, (distance + cost, neighbour, minute))
    return guesses


def _minimised(
    times: NDArray[np.float64], free: int, constraints: NDArray[np.int64], steps: int
) -> NDArray[np.float64]:
    """Adam on Σ max(a + m − b, 0) over the first `free` times. Written out, as torch takes ten times as long here."""
    earlier, later, margins = constraints.T
    mean, square = np.zeros(free), np.zeros(free)
    for step, rate in enumerate(np.geomspace(_FIRST_STEP, _LAST_STEP, steps), 1):
        broken = times[earlier] + margins > times[later]
        if not broken.any():
            break
        slope = (np.bincount(earlier, broken, len(times)) - np.bincount(later, broken, len(times)))[:free]
        mean += (1 - _BETAS[0]) * (slope - mean)
        square += (1 - _BETAS[1]) * (slope**2 - square)
        times[:free] -= rate * (mean / (1 - _BETAS[0] ** step)) / (np.sqrt(square / (1 - _BETAS[1] ** step)) + 1e-8)
    return times
