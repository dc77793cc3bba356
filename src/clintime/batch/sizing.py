"""How many worker processes a job gets."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from clintime.inputs.requests import Request


class WorkerCost(NamedTuple):
    characters: int
    """Less text than this is done in about the time that a worker takes to start."""
    megabytes: int
    """With room for long notes."""


COSTS = {"dates": WorkerCost(250_000, 150), "timeline": WorkerCost(60_000, 350), "torch": WorkerCost(250_000, 750)}
_NOTE_OVERHEAD = 100
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_SECONDS_WATCHED = 0.2
_CORES_PER_GPU_WORKER = 4
_MOST_GPU_WORKERS = 4


def work_in(request: Request) -> int:
    """In characters, with an allowance for what even an empty note costs."""
    return len(request.note.text) + _NOTE_OVERHEAD


def workers_for(requests: Iterable[Request], task: str, with_torch: bool = False) -> tuple[int, Iterator[Request]]:
    """Reads just far enough to see how many workers the job can keep busy. Also returns all of the requests."""
    rest, share = iter(requests), _cost(task, with_torch).characters
    head: list[Request] = []
    size, most = 0, None
    for request in rest:
        head.append(request)
        size += work_in(request)
        if size >= 2 * share:
            most = most or most_workers(task, with_torch)
            if size >= most * share and len(head) >= most:
                break
    return max(1, min(most or 1, size // share, len(head))), chain(head, rest)


def most_workers(task: str, with_torch: bool = False) -> int:
    """One for each free core, as far as memory goes."""
    return max(1, min(free_cores(), free_memory() // (_cost(task, with_torch).megabytes * 2**20)))


def _cost(task: str, with_torch: bool) -> WorkerCost:
    return COSTS["torch" if with_torch else task]


def workers_on_a_gpu() -> int:
    """A few workers share the GPU, since the grammar and the tokenizer still run on the CPU."""
    return max(1, min(cores() // _CORES_PER_GPU_WORKER, _MOST_GPU_WORKERS))


def cores() -> int:
    from joblib import cpu_count  # Unlike the standard library's, it heeds a container's quota.

    return int(cpu_count())


def free_cores() -> int:
    """Those of `cores` that other programs leave idle at this moment."""
    import psutil

    percents = psutil.cpu_percent(_SECONDS_WATCHED, percpu=True)
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(len(percents))
    busy: float = sum(percent for core, percent in enumerate(percents) if core in allowed) / 100
    return min(cores(), round(len(allowed) - busy))


def free_memory() -> int:
    import psutil

    limits = (path.read_text().strip() for path in map(Path, _CONTAINER_LIMITS) if path.is_file())
    return min([int(psutil.virtual_memory().available), *(int(limit) for limit in limits if limit.isdecimal())])
