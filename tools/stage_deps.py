"""Write each stage's imports into its `deps` in dvc.yaml, since DVC does not follow them."""

import ast
import re
from pathlib import Path

from clintime.formats.atomic import write_text

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "src/clintime"
# Nearly every stage imports most of these, so naming the folder costs few needless runs.
_WHOLE = (PACKAGE / "time", PACKAGE / "expressions")
_STAGE = re.compile(r"cmd: python -m stages\.(\w+).*\n( +)deps:\n((?:\2  - .*\n)+)")


def _source_of(module: str) -> Path | None:
    path = ROOT / "src" / module.replace(".", "/")
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None)


def imported_by(script: Path) -> set[Path]:
    """The files that running it may load. The top package imports nothing until it is asked to."""
    seen: set[Path] = set()
    waiting: list[Path | None] = [script, ROOT / "stages/__init__.py"]
    while waiting:
        file = waiting.pop()
        if file is None or file in seen or file == PACKAGE / "__init__.py":
            continue
        tree = ast.parse(file.read_text(encoding="utf-8"))
        if file.name == "__init__.py" and len(tree.body) <= 1:
            continue
        seen.add(file)
        waiting.append(file.parent / "__init__.py")
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                waiting += [_source_of(alias.name) for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                names = (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
                waiting += map(_source_of, names)
    return seen


def code_deps(script: Path) -> list[str]:
    """A folder stands for its modules where the stage imports all of them."""
    files = {file for file in imported_by(script) if file.is_relative_to(PACKAGE)}
    whole = [
        folder
        for folder in {parent for file in files for parent in file.parents if PACKAGE in parent.parents}
        if folder in _WHOLE or {file for file in folder.rglob("*.py") if file.name != "__init__.py"} <= files
    ]
    paths = {min((folder for folder in whole if folder in file.parents), default=file) for file in files}
    return sorted(path.relative_to(ROOT).as_posix() for path in paths)


def _rewritten(stage: re.Match[str]) -> str:
    script = f"stages/{stage[1]}.py"
    listed = [line.strip().removeprefix("- ") for line in stage[3].splitlines()]
    data = [dep for dep in listed if not dep.startswith(("src/", "stages/", "requirements.lock"))]
    resources = [
        dep for dep in listed if dep.startswith("src/") and (ROOT / dep).is_dir() and not any((ROOT / dep).glob("*.py"))
    ]
    deps = [*data, script, "stages/__init__.py", *resources, *code_deps(ROOT / script), "requirements.lock"]
    return stage[0].removesuffix(stage[3]) + "".join(f"{stage[2]}  - {dep}\n" for dep in deps)


if __name__ == "__main__":
    pipeline = ROOT / "dvc.yaml"
    write_text(pipeline, _STAGE.sub(_rewritten, pipeline.read_text(encoding="utf-8")))
