"""Find where the user's own stages and scripts still refer to code that a refresh has moved or removed."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from clintime.workspace.template import PIPELINE, files_under


def stale_references(root: Path, stages: Mapping[str, Any], scripts: Iterable[str]) -> Iterator[str]:
    """One message for each missing dep or import. `scripts` are read as well as those that `stages` depend on."""
    to_read = set(scripts)
    for name, definition in stages.items():
        deps = [dep for dep in definition.get("do", definition).get("deps", ()) if "${" not in dep]
        to_read.update(deps)
        code = (dep for dep in deps if dep.removeprefix("./").startswith(("src/", "stages/")))
        if gone := [dep for dep in code if not (root / dep).exists()]:
            yield f"{PIPELINE}: your stage {name} depends on code that has moved or gone: {', '.join(gone)}"
    source = _Source(root / "src")
    for script in sorted(name for name in to_read if name.endswith(".py") and (root / name).is_file()):
        for line, module, imported in _imports(root / script):
            if not source.has(module, imported):
                homes = source.modules_defining(imported) if imported else []
                now = f"is now in {' or '.join(homes)}" if homes else "has moved or gone"
                yield f"{script}, line {line}: {'.'.join(filter(None, (module, imported)))} {now}"


def _parsed(file: Path) -> ast.Module:
    """A script that Python cannot read will say so itself when it is run."""
    try:
        return ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _imports(script: Path) -> list[tuple[int, str, str | None]]:
    """(line, a module of clintime, the name taken from it if any)"""
    found: list[tuple[int, str, str | None]] = []
    for node in ast.walk(_parsed(script)):
        if isinstance(node, ast.Import):
            found += [(node.lineno, alias.name, None) for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            found += [(node.lineno, node.module, None if one.name == "*" else one.name) for one in node.names]
    return [entry for entry in found if entry[1].partition(".")[0] == "clintime"]


def _defined_in(module: ast.Module) -> set[str]:
    names = {node.name for node in module.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    assigned = (part for node in module.body if isinstance(node, ast.Assign | ast.AnnAssign) for part in ast.walk(node))
    return names | {part.id for part in assigned if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}


class _Source:
    """The workspace's copy of clintime. It is read and not imported, since the installed one is already loaded."""

    def __init__(self, folder: Path) -> None:
        self._files = {
            name.removesuffix(".py").removesuffix("/__init__").replace("/", "."): file
            for name, file in files_under(folder).items()
            if file.suffix == ".py"
        }

    def has(self, module: str, name: str | None) -> bool:
        if module not in self._files:
            return False
        if name is None or f"{module}.{name}" in self._files:
            return True
        tree = _parsed(self._files[module])
        imported = {node.asname or node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
        return name in _defined_in(tree) | imported

    def modules_defining(self, name: str) -> list[str]:
        return [module for module, names in self._definitions.items() if name in names]

    @cached_property
    def _definitions(self) -> dict[str, set[str]]:
        return {module: _defined_in(_parsed(file)) for module, file in self._files.items()}
