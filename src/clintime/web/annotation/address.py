"""The tool's port and secret. They are the same after a restart, so that a page left open can still save its entry."""

import hashlib
import json
import os
import secrets
import socket
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from clintime.formats.atomic import write_json
from clintime.problems import InputError
from clintime.web.annotation.guard import Launch
from clintime.web.annotation.server import listen


def listen_again(folder: Path, annotator: int, port: int) -> tuple[socket.socket, Launch]:
    """A socket and a launch, with the port and secret of this annotator's last one here if that port is free."""
    # Not in the folder of notes, which others may read and DVC may push.
    name = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:32]
    path = user_state_path("clintime") / "annotate" / f"{name}-{annotator}.json"
    with suppress(OSError, ValueError, KeyError, TypeError, OverflowError, InputError):
        last = json.loads(path.read_bytes())
        if last["secret"] and port in (0, last["port"]):
            return listen(last["port"]), Launch(str(last["secret"]))
    listener, secret = listen(port), secrets.token_urlsafe(24)
    with suppress(OSError, InputError):  # With a read-only home folder, the address is new at every launch.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_json(path, {"port": listener.getsockname()[1], "secret": secret})
    return listener, Launch(secret)
