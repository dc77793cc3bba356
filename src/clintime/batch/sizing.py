"""How many worker processes a job gets."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from clintime.inputs.requests import Request

CHARACTERS_PER_WORKER = 250_000
"""Less text than this is done in about the time that a worker takes to start."""
_NOTE_OVERHEAD = 100
_WORKER_BYTES = {"dates": 150 * 2**20, "timeline": 750 * 2**20}
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_CORES_PER_GPU_WORKER = 4
_MOST_GPU_WORKERS = 4


def work_in(request: Request) -> int:
    """In characters, with an allowance for what even an empty note costs."""
    return len(request.note.text) + _NOTE_OVERHEAD


def workers_for(requests: Iterable[Request], task: str) -> tuple[int, Iterator[Request]]:
    """Reads just far enough to see how many workers the job can keep busy. Also returns all of the requests."""
    rest = iter(requests)
    head: list[Request] = []
    size, most = 0, None
    for request in rest:
        head.append(request)
        size += work_in(request)
        if size >= 2 * CHARACTERS_PER_WORKER:
            most = most or most_workers(task)
            if size >= most * CHARACTERS_PER_WORKER and len(head) >= most:
                break
    return max(1, min(most or 1, size // CHARACTERS_PER_WORKER, len(head))), chain(head, rest)


def most_workers(task: str) -> int:
    """One for each core, as far as memory goes."""
    return max(1, min(cores(), free_memory() // _WORKER_BYTES[task]))


def workers_on_a_gpu() -> int:
    """A few workers share the GPU, since the grammar and the tokenizer still run on the CPU."""
    return max(1, min(cores() // _CORES_PER_GPU_WORKER, _MOST_GPU_WORKERS))


def cores() -> int:
    from joblib import cpu_count  # Unlike the standard library's, it heeds a container's quota.

    return int(cpu_count())


def free_memory() -> int:
    import psutil

    limits = (path.read_text().strip() for path in map(Path, _CONTAINER_LIMITS) if path.is_file())
    return min([int(psutil.virtual_memory().available), *(int(limit) for limit in limits if limit.isdecimal())])
