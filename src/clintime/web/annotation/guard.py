"""Who may talk to the server: a page that it served itself, on this machine, with its token."""

import re
import secrets
from collections.abc import Mapping

_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d{1,5})?", re.IGNORECASE)


def refusal(headers: Mapping[str, str], offered: str, token: str) -> tuple[int, str] | None:
    """A status and a reason. Any port passes, so that the tool works through an SSH tunnel."""
    host = headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        return 403, "This server answers only to 127.0.0.1 and localhost."
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return 403, "This server answers only to its own page."
    if not secrets.compare_digest(offered.encode(errors="replace"), token.encode()):
        return 401, "Open the address that `clintime annotate` printed. This one's token is not valid."
    return None
