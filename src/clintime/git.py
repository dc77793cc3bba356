"""Run git."""

import os
import subprocess
from pathlib import Path

from clintime.problems import InputError


def git(folder: Path, *arguments: str, stdin: bytes = b"", timeout: float | None = None) -> bytes:
    """Git's output. It never gets our standard input, which may hold notes."""
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, input=stdin, capture_output=True, timeout=timeout)
    except FileNotFoundError:
        raise InputError(folder, "git is not on PATH") from None
    except subprocess.TimeoutExpired:
        raise InputError(folder, f"git got no answer in {timeout} seconds") from None
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip().partition("\n\n")[0]
        raise InputError(folder, f"git says: {' '.join(complaint.replace('fatal: ', '').split())}")
    return done.stdout


def git_lines(folder: Path, *arguments: str, timeout: float | None = None) -> list[str]:
    """With `-z`, the entries between the zero bytes."""
    output = os.fsdecode(git(folder, *arguments, timeout=timeout))
    return [line for line in output.split("\0" if "-z" in arguments else "\n") if line]
