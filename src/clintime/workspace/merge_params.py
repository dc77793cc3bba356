"""Merge a release's params into the user's: what the user changed stays, and the rest follows the release."""

import io
from collections.abc import Collection, Iterator, Mapping, MutableMapping
from typing import Any

from ruamel.yaml import YAML

_ABSENT = object()


def merge_params(mine: bytes, old: str, new: str, keep: Collection[str] = ()) -> tuple[str, list[str]]:
    """The user's file with its comments, and the keys that took a new value. The sections in `keep` are left alone.

    `old` is what the user started from, and `new` what a new workspace gets.

    >>> merge_params(b"a: {x: 5, y: 1}  # mine", "a: {x: 1, y: 1}", "a: {x: 2, y: 2, z: 2}")
    ('a: {x: 5, y: 2, z: 2} # mine\\n', ['a.y'])
    """
    if mine == old.encode() and not keep:
        return new, list(_merge(*map(_editor().load, (old, old, new))))
    editor = _editor()
    # The default profile's file indents the dashes of its lists, and the others' do not.
    if "\n    - " in old:
        editor.indent(sequence=4, offset=2)
    params, before, after = map(editor.load, (mine, old, new))
    for section in keep:
        before[section] = after[section]
    changed = list(_merge(params, before, after))
    text = io.StringIO()
    editor.dump(params, text)
    return text.getvalue(), changed


def _editor() -> YAML:
    """It keeps comments, and reads numbers such as `2e-05` as DVC does, which may have rewritten the file."""
    editor = YAML()
    editor.preserve_quotes = True
    editor.representer.add_representer(
        type(None), lambda own, _: own.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    return editor


def _merge(
    mine: MutableMapping[str, Any], old: Mapping[str, Any], new: Mapping[str, Any], path: str = ""
) -> Iterator[str]:
    """Key by key at any depth, while a list is one value. Removing a key counts as changing it."""
    for key in dict.fromkeys([*new, *old]):
        own, before, after = (params.get(key, _ABSENT) for params in (mine, old, new))
        if isinstance(own, MutableMapping) and isinstance(after, Mapping):
            yield from _merge(own, before if isinstance(before, Mapping) else {}, after, f"{path}{key}.")
        elif own == before != after:
            if after is _ABSENT:
                del mine[key]
            else:
                mine[key] = after
            if before is not _ABSENT:
                yield f"{path}{key}"
