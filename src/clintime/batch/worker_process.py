"""What a worker process runs. It imports nothing numerical until its threads are limited."""

import os
import signal
import sys
import threading
from multiprocessing import parent_process
from multiprocessing.connection import Connection

from clintime.problems import InputError
from clintime.threads import set_up_own_process


def serve(parent: Connection) -> None:
    """Say "started", receive a job, load its model and say "ready". Then answer each list of requests with results.

    If the model cannot be used, the answer is an InputError.
    """
    set_up_own_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the parent stops the others.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that libraries free their locks.
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    from clintime.inputs.requests import from_row

    try:
        parent.send("started")
        job = parent.recv()
        try:
            list(job.run([from_row({"text": "Fever today."}, "warm-up", None)]))
            parent.send("ready on a GPU" if _uses_a_gpu(job.settings.get("device")) else "ready")
            while True:
                parent.send(list(job.run(parent.recv())))
        except InputError as error:
            parent.send(error)
    except (EOFError, ConnectionError):
        return


def _end_with_the_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _uses_a_gpu(device: str | None) -> bool:
    """Only torch takes one without being asked."""
    if torch := sys.modules.get("torch"):
        return device != "cpu" and bool(torch.cuda.is_initialized() or torch.backends.mps.is_available())
    return device == "cuda" and "onnxruntime" in sys.modules
