import io
import json
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from clintime.cli.main import run


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["clintime", *map(str, arguments)])
        source = stdin.open() if isinstance(stdin, Path) else io.TextIOWrapper(io.BytesIO(stdin))
        monkeypatch.setattr(sys, "stdin", source)
        with source, pytest.raises(SystemExit) as stopped:
            run()
        return Outcome(stopped.value.code or 0, *capsys.readouterr())

    return call
