"""A job for worker processes to import. Each note's text says what to do with it."""

import os
import signal
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from clintime.batch.job import Finished
from clintime.problems import InputError


@dataclass
class Scripted:
    folder: Path
    on_loading: str = ""
    task = "dates"
    no_text = False
    settings: dict = field(default_factory=dict)
    needs_torch: bool = False

    def run(self, requests):
        for request in requests:
            note = request.note
            order = self.on_loading if note.id == "warm-up" else note.text
            if order == "refuse":
                raise InputError("the model", "is broken")
            if order == "die" or (order == "die once" and not (self.folder / "died").exists()):
                (self.folder / "died").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            if order == "gpu":
                pretend_to_have_a_gpu()
            if order == "wait for the last":
                wait_for(self.folder / "last")
            if order == "last":
                (self.folder / "last").touch()
            yield Finished.of(replace(note, model=f"{os.getpid()} {os.environ['OMP_NUM_THREADS']}"))


def pretend_to_have_a_gpu():
    from clintime.batch import worker_process

    worker_process._uses_a_gpu = lambda _: True


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
