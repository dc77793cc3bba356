"""A model's address in a git repository: `URL[@REVISION]#PATH`."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Self

from clintime.problems import InputError

_SCHEMES = ("https", "http", "ssh", "git", "file")
_EXAMPLE = "https://example.org/team/run.git@v1#data/models/sample"
# An @ before the repository's path belongs to the user's name, and the first one after it starts the revision.
_URL = re.compile(
    r"(?:git\+)?(?P<host>(?P<scheme>[a-z][a-z0-9+]+)://[^/#]*|\w[\w.-]*@\w[\w.-]*:)"
    r"(?P<repository>[^@#]*)(?:@(?P<revision>[^#]*))?(?:#(?P<path>.*))?",
    re.DOTALL,
)
_REVISION = re.compile(r"[^\x00-\x20~^:?*\[\\-][^\x00-\x20~^:?*\[\\]*")
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*:[^/\s]*@|(?:(?<=http://)|(?<=https://))[^/\s]*@")


def is_model_url(model: object) -> bool:
    return isinstance(model, str) and bool(_URL.fullmatch(model))


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text)


@dataclass(frozen=True)
class ModelUrl:
    repository: str
    revision: str
    path: PurePosixPath

    @classmethod
    def parse(cls, text: str) -> Self:
        def refuse(cause: str) -> InputError:
            return InputError(without_credentials(text), f"{cause}; a model's URL reads like {_EXAMPLE}")

        parts = _URL.fullmatch(text)
        if not parts or parts["scheme"] not in (None, *_SCHEMES):
            raise refuse(f"not a git URL ({', '.join(_SCHEMES)}, or user@host:repository)")
        if not parts["repository"].strip("/") or not text.isprintable():
            raise refuse("names no repository")
        revision = "HEAD" if parts["revision"] is None else parts["revision"]
        if not _REVISION.fullmatch(revision):
            raise refuse(f"{revision!r} is not the name of a branch, tag, experiment or commit")
        path = PurePosixPath(parts["path"] or "")
        if not path.parts:
            raise refuse("names no folder after a #")
        if path.is_absolute() or ".." in path.parts:
            raise refuse("the folder after the # counts from the repository's root, and stays inside it")
        return cls(parts["host"] + parts["repository"].rstrip("/"), revision, path)

    def __str__(self) -> str:
        return f"{without_credentials(self.repository)}@{self.revision}#{self.path}"
