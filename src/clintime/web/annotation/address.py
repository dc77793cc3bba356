"""The tool's address. It is the same after a restart, so that a page left open can still save its entry."""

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
from clintime.web.annotation.server import listen


def listen_again(folder: Path, annotator: int, port: int) -> tuple[socket.socket, str]:
    """A socket and its token: those of this annotator's last launch in this folder, if that port is free.

    On another port the token is new too, because the program that took the old port may have been sent the old one.
    """
    # Not in the folder of notes, which others may read and DVC may push.
    name = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:32]
    path = user_state_path("clintime") / "annotate" / f"{name}-{annotator}.json"
    with suppress(OSError, ValueError, KeyError, TypeError, OverflowError, InputError):
        last = json.loads(path.read_bytes())
        if last["token"] and port in (0, last["port"]):
            return listen(last["port"]), str(last["token"])
    listener, token = listen(port), secrets.token_urlsafe(24)
    with suppress(OSError, InputError):  # With a read-only home folder, the address is new at every launch.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_json(path, {"port": listener.getsockname()[1], "token": token})
    return listener, token
