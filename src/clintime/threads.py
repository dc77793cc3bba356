"""Keep the numerical libraries to one thread. Their threads gain little on one note, and on a busy machine they spin
while they wait for each other, which makes a run many times slower. Notes run side by side in processes."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

_THREAD_COUNTS = (
    "MKL_NUM_THREADS",
    "OMP_NUM_THREADS",  # Arrow reads this one too.
    "OPENBLAS_NUM_THREADS",
    "RAYON_NUM_THREADS",  # The tokenizers' pool.
    "VECLIB_MAXIMUM_THREADS",
)


def start_no_thread_pools() -> None:
    """For a process that is clintime's own, before it imports NumPy."""
    os.environ.update(dict.fromkeys(_THREAD_COUNTS, "1"), TOKENIZERS_PARALLELISM="false")


class _SharedLimit:
    """BLAS has one setting for the process, so it is put back only when the last of the caller's threads is done."""

    def __init__(self) -> None:
        self._lock, self._users, self._limit = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit.enter_context(_thread_pools("blas", "torch" in sys.modules).limit(limits=1))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.close()


_ONE_BLAS_THREAD = _SharedLimit()


@contextmanager
def one_thread() -> Iterator[None]:
    """For work inside someone else's program, whose settings are as they were after the block."""
    # OpenMP, which torch uses, has a setting for each of the caller's threads.
    with _ONE_BLAS_THREAD, _thread_pools("openmp", "torch" in sys.modules).limit(limits=1):
        yield


@cache
def _thread_pools(api: str, has_torch: bool) -> Any:
    """The search for loaded libraries is slow, so it is repeated only once torch has brought its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api=api)
