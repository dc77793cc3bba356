"""Spread a job over worker processes, and give the results in input order.

`ProcessPoolExecutor` cannot tell which note killed a worker, and waits for ever on one that died while
answering. Here each worker has its own pipe and one chunk at a time, so its death shows as the end of that pipe.
"""

import multiprocessing
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait

from clintime.batch import sizing
from clintime.batch.job import Finished, Job
from clintime.batch.worker_process import serve
from clintime.inputs.requests import Request, failure
from clintime.problems import InputError

CHUNK = 20_000
"""Characters that a worker gets at once. Under a second's work, so that all workers finish together."""
_CHUNKS_AHEAD = 20
"""How many chunks are read ahead for each worker. This limits the memory that results take behind a slow note."""
_SECONDS_TO_END = 2


def run_job(job: Job, requests: Iterable[Request], jobs: int | None = None) -> Generator[Finished, None, None]:
    """In `jobs` processes. By default in as many as pay off, which for a small job is this one alone."""
    count, requests = (jobs, requests) if jobs else sizing.workers_for(requests, job.task, job.needs_torch)
    if count == 1:
        yield from job.run(requests)
        return
    pool = _Pool(job, count, is_fixed=bool(jobs))
    try:
        yield from pool.run(_chunks(requests))
    finally:
        pool.close()


@dataclass(eq=False)
class _Chunk:
    requests: list[Request]
    is_a_retry: bool = False
    is_assigned: bool = False
    results: list[Finished] | None = None


def _chunks(requests: Iterable[Request]) -> Iterator[_Chunk]:
    batch, size = [], 0
    for request in requests:
        batch.append(request)
        size += sizing.work_in(request)
        if size >= CHUNK:
            yield _Chunk(batch)
            batch, size = [], 0
    if batch:
        yield _Chunk(batch)


class _Worker:
    def __init__(self) -> None:
        # Not forked: threads and CUDA do not survive a fork.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()
        self.is_ready = False
        self.chunk: _Chunk | None = None

    def send(self, message: object) -> None:
        with suppress(OSError):  # A dead worker is noticed when its pipe is read.
            self.pipe.send(message)

    def stop(self) -> str:
        """Returns how the process ended, such as "signal 9"."""
        self.process.join(_SECONDS_TO_END)
        self.process.kill()
        self.process.join()
        self.pipe.close()
        code = self.process.exitcode or 0
        return f"signal {-code}" if code < 0 else f"exit status {code}"


class _Pool:
    def __init__(self, job: Job, size: int, is_fixed: bool) -> None:
        """`is_fixed` says that the user chose the size, so that it is not lowered for a GPU."""
        self._job, self._size, self._is_fixed = job, size, is_fixed
        self._workers: dict[Connection, _Worker] = {}
        self._chunks: deque[_Chunk] = deque()
        # Otherwise the first worker starts alone, to download what is missing and find out whether there is a GPU.
        self._may_start_all = not job.needs_torch and job.settings.get("device") != "cuda"

    def run(self, chunks: Iterator[_Chunk]) -> Iterator[Finished]:
        while True:
            while len(self._chunks) < _CHUNKS_AHEAD * self._size and (chunk := next(chunks, None)):
                self._chunks.append(chunk)
            if not self._chunks:
                return
            self._assign_chunks()
            if self._chunks[0].results is not None:
                yield from self._chunks.popleft().results or ()
                continue
            for pipe in wait(list(self._workers)):
                assert isinstance(pipe, Connection)
                self._receive_from(self._workers[pipe])

    def close(self) -> None:
        for worker in self._workers.values():
            worker.process.terminate()
        for worker in self._workers.values():
            worker.stop()

    def _assign_chunks(self) -> None:
        waiting = deque(chunk for chunk in self._chunks if not chunk.is_assigned)
        for worker in self._workers.values():
            if waiting and not worker.chunk:
                chunk = waiting.popleft()
                if worker.is_ready:
                    worker.chunk, chunk.is_assigned = chunk, True
                    worker.send(chunk.requests)
        for _ in range(min(len(waiting), (self._size if self._may_start_all else 1) - len(self._workers))):
            worker = _Worker()
            self._workers[worker.pipe] = worker

    def _receive_from(self, worker: _Worker) -> None:
        try:
            message = worker.pipe.recv()
        except (EOFError, OSError):
            self._recover_from_death_of(worker)
            return
        if isinstance(message, InputError):
            raise message
        if message == "started":
            worker.send(self._job)
        elif worker.chunk:
            worker.chunk.results, worker.chunk = message, None
        else:
            worker.is_ready = self._may_start_all = True
            if message == "ready on a GPU" and not self._is_fixed:
                self._size = min(self._size, sizing.workers_on_a_gpu())

    def _recover_from_death_of(self, worker: _Worker) -> None:
        """The worker's notes are tried again one by one, so that only a note that kills a second worker fails."""
        ending = self._workers.pop(worker.pipe).stop()
        chunk = worker.chunk
        if not worker.is_ready:
            if not self._workers:
                raise InputError(
                    "workers", f"one died while loading the model ({ending}); if memory is short, try --jobs 1"
                )
            self._size = len(self._workers)
        elif chunk and chunk.is_a_retry:
            note = chunk.requests[0].note
            cause = f"{note.id}: two worker processes died on this note ({ending}); is memory short?"
            chunk.results = [Finished.of(failure(note, cause), self._job.no_text)]
        elif chunk:
            before, place = list(self._chunks), self._chunks.index(chunk)
            retries = [_Chunk([request], is_a_retry=True) for request in chunk.requests]
            self._chunks = deque([*before[:place], *retries, *before[place + 1 :]])
