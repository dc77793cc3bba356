"""Carry what the user added to dvc.yaml over into a release's dvc.yaml."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from textwrap import dedent, indent
from typing import Any

import yaml


class _PlainDumper(yaml.SafeDumper):
    """Writes no anchors, whose names would repeat from one dump to the next."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


def merge_stages(mine: str, new: str, own_stages: Collection[str]) -> str:
    """`new`, which ends with its stages, and then the user's own stages, `vars` and top-level keys such as `plots`.

    The text is added to, not dumped again, so that both sides keep their comments and layout.
    """
    content, shipped = yaml.safe_load(mine), yaml.safe_load(new)
    # DVC merges the entries of `vars` by their keys, so one with a key of ours is ours.
    names = {name for entry in shipped["vars"] for name in entry}
    if own_vars := [entry for entry in content.get("vars") or () if isinstance(entry, str) or names.isdisjoint(entry)]:
        new = re.sub(r"(?m)^vars:\n", lambda line: line[0] + indent(_dumped(own_vars), "  "), new)
    stages = {name: content["stages"][name] for name in own_stages}
    rest = {key: value for key, value in content.items() if key not in shipped}
    expected = yaml.safe_load(new) | rest
    expected["stages"] |= stages

    top = _entries(mine)
    # This fails where an entry refers to an anchor in one of our old stages, or the file is not in block style.
    with suppress(yaml.YAMLError, KeyError):
        stage_texts = _entries(mine, "stages")
        merged = _joined(new, [stage_texts[name] for name in stages], [top[key] for key in rest])
        if yaml.safe_load(merged) == expected:
            return merged
    return _joined(new, *([_dumped({key: value}) for key, value in part.items()] for part in (stages, rest)))


def _dumped(content: object) -> str:
    return yaml.dump(content, Dumper=_PlainDumper, sort_keys=False, allow_unicode=True, width=120)


def _joined(pipeline: str, stages: list[str], rest: list[str]) -> str:
    return "\n".join([pipeline, *(indent(stage, "  ") for stage in stages), *rest])


def _entries(text: str, under: str | None = None) -> Mapping[str, str]:
    """The text of each entry at the top level, or `under` a key there, with the comments just above it."""
    mapping: Any = yaml.compose(text, yaml.SafeLoader)
    if under:
        mapping = {key.value: value for key, value in mapping.value}[under]
    lines = text.split("\n")
    is_last = mapping.end_mark.index >= len(text)
    starts = [_with_comments(lines, key.start_mark.line) for key, _ in mapping.value]
    ends = [*starts[1:], len(lines) if is_last else _with_comments(lines, mapping.end_mark.line)]
    return {
        key.value: dedent("\n".join(lines[start:end])).strip("\n") + "\n"
        for (key, _), start, end in zip(mapping.value, starts, ends, strict=False)
    }


def _with_comments(lines: list[str], line: int) -> int:
    while line and lines[line - 1].lstrip().startswith("#"):
        line -= 1
    return line
