"""Compare what is read today with what the release read."""

import json
from pathlib import Path

FILES = Path(__file__).with_name("files")


def stored(name):
    return [json.loads(line) for line in (FILES / name).read_bytes().splitlines()]


def released_part(today, released):
    """`today` without the fields that have been added since, at any depth."""
    if isinstance(today, dict) and isinstance(released, dict):
        return {key: released_part(today[key], value) for key, value in released.items() if key in today}
    if isinstance(today, list | tuple) and isinstance(released, list) and len(today) == len(released):
        return list(map(released_part, today, released))
    return today


def assert_whole(today, released):
    assert released
    assert released_part(today, released) == released
