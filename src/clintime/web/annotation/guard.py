"""Who may talk to the server: a page that it served itself, on this machine, with its token."""

import hmac
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d{1,5})?", re.IGNORECASE)


@dataclass(frozen=True)
class Launch:
    """One run of the server, with a token that is good for this run alone.

    A page that is waiting for a stopped server sends its token to whoever has taken the port. So the secret that
    outlasts a run is never sent by the page: it only works out the next token from it, given that run's challenge.
    """

    secret: str
    challenge: str = field(default_factory=secrets.token_urlsafe)

    @property
    def token(self) -> str:
        return hmac.new(self.secret.encode(), self.challenge.encode(), "sha256").hexdigest()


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
