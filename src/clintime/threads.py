"""Keep the numerical libraries to one thread. Their threads gain little on one note, and on a busy machine they spin
while they wait for each other, which makes a run many times slower. Notes run side by side in processes."""

import gc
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
_CHANGING_BLAS = threading.Lock()


def set_up_own_process() -> None:
    """For a command or a worker, before it imports NumPy. No library starts a pool of threads after this."""
    os.environ.update(dict.fromkeys(_THREAD_COUNTS, "1"), TOKENIZERS_PARALLELISM="false")
    # At Python's threshold of 700 new objects, collecting garbage takes a sixth of the start-up.
    gc.set_threshold(50_000)


@contextmanager
def one_thread() -> Iterator[None]:
    """For work inside someone else's program, whose settings are as they were after the block."""
    has_torch = "torch" in sys.modules
    with ExitStack() as limits:
        # BLAS has one setting for the process. If two of the caller's threads changed it, the later would save the
        # earlier's limit as the setting to put back. OpenMP, which torch uses, has a setting for each thread.
        if _CHANGING_BLAS.acquire(blocking=False):
            limits.callback(_CHANGING_BLAS.release)
            limits.enter_context(_thread_pools("blas", has_torch).limit(limits=1))
        limits.enter_context(_thread_pools("openmp", has_torch).limit(limits=1))
        yield


@cache
def _thread_pools(api: str, has_torch: bool) -> Any:
    """The search for loaded libraries is slow, so it is repeated only once torch has brought its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api=api)
