"""Look for passages of private notes in git's objects."""

import html
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from clintime.formats.files import marked_encoding, read_bytes
from clintime.git import git, git_lines

PASSAGE_WORDS = 12
"""With fewer words, the stock phrases of any note would match."""
_OBJECTS_AT_ONCE = 200
_WORD = re.compile(r"[^\W\d_]+")
_ESCAPED_SPACE = re.compile(r"\\[nrt]")
_XML_TEXT = re.compile(r"<TEXT>(.*?)</TEXT>", re.DOTALL)

Passages = dict[int, Path]
"""The hash of each run of words, and a file that it comes from."""


def passages_in(folders: Iterable[Path]) -> Passages:
    files = (file for folder in folders for file in sorted(folder.rglob("*")) if file.is_file())
    return {passage: file for file in files for text in _note_texts(file) for passage in _passages(text)}


def _note_texts(file: Path) -> Iterator[str]:
    """The notes in a file, without the markup around them, even if the corpus's own reader would refuse it."""
    kind = file.suffix.lower()
    if kind in (".txt", ".csv"):
        yield _decoded(read_bytes(file))
    elif kind == ".xml":
        yield from map(html.unescape, _XML_TEXT.findall(_decoded(read_bytes(file))))
    elif kind == ".jsonl":
        for line in _decoded(read_bytes(file)).split("\n"):
            try:
                yield str(json.loads(line)["text"])
            except (ValueError, KeyError, TypeError):
                yield line


def _decoded(data: bytes) -> str:
    return data.decode(marked_encoding(data) or "utf-8", errors="replace")


def _passages(text: str) -> set[int]:
    """Case, digits, punctuation and line ends do not count, so a passage is found inside JSON or a comment."""
    words = _WORD.findall(_ESCAPED_SPACE.sub(" ", text).lower())
    return set(map(hash, zip(*(words[start:] for start in range(PASSAGE_WORDS)), strict=False)))


def staged_objects(root: Path) -> dict[str, str]:
    entries = git_lines(root, "diff", "--cached", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=d", "-z")
    return {change.split()[3]: path for change, path in zip(entries[::2], entries[1::2], strict=True)}


def all_objects(root: Path) -> dict[str, str]:
    """The path of each object in any branch, tag, stash or experiment, or in the index. A commit's is empty."""
    lines = git_lines(root, "rev-list", "--objects", "--all", "--indexed-objects", *_stashes(root))
    return {name: path for name, _, path in (line.partition(" ") for line in lines)}


def _stashes(root: Path) -> list[str]:
    """A stash's ref points only to its newest entry. DVC queues experiments in a stash of its own."""
    refs = git_lines(root, "for-each-ref", "--format=%(refname)", "refs/stash", "refs/exps/**/stash")
    return [commit for ref in refs for commit in git_lines(root, "rev-list", "--walk-reflogs", ref)]


def find_leaks(root: Path, objects: Mapping[str, str], private: Passages, shipped: Iterable[Path]) -> list[str]:
    """One line for each object that quotes a note, never with the words. What `shipped` files say is public."""
    public = set(map(read_bytes, shipped))
    quoted = {
        name: found
        for name, data in _contents(root, objects)
        if data not in public and (found := _passages(_decoded(data)) & private.keys())
    }
    private_only = set().union(*quoted.values())
    for data in public if private_only else ():
        private_only -= _passages(_decoded(data))
    return sorted(
        f"{_location(root, name, objects[name])}: quotes {min(private[passage] for passage in found & private_only)}"
        for name, found in quoted.items()
        if found & private_only
    )


def _contents(root: Path, objects: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    names = list(objects)
    for first in range(0, len(names), _OBJECTS_AT_ONCE):
        batch = names[first : first + _OBJECTS_AT_ONCE]
        output, start = git(root, "cat-file", "--batch", stdin="\n".join(batch).encode()), 0
        for name in batch:
            end = output.index(b"\n", start) + 1
            _, kind, *size = output[start:end].split()  # A submodule's commit is `missing`.
            start = end + int(size[0]) + 1 if size else end
            if size and kind != b"tree":
                yield name, output[end : start - 1]


def _location(root: Path, name: str, path: str) -> str:
    if not path:
        return f"the message of {name[:7]}"
    commits = git_lines(
        root, "log", "--all", "--source", "-m", "--no-patch", "--format=%h (%S)", f"--find-object={name}"
    )
    return f"{path}, in {commits[-1] if commits else 'the index or a stash'}"
