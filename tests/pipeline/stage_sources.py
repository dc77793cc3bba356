"""Find the files in the repository that running a stage's script may read."""

import ast
import re
from functools import cache
from importlib.util import resolve_name

# As in "clintime.timelines.joint.model:Joint", which the model registry imports by name.
_MODULE_IN_A_STRING = re.compile(r"(clintime(?:\.\w+)+)(?::\w+)?")


def sources_of(root, script):
    """The script, the modules that it imports however indirectly, and their data files."""
    seen, waiting = set(), [script]
    while waiting:
        file = waiting.pop()
        # The top package imports nothing until it is asked to.
        if file in seen or file == root / "src/clintime/__init__.py" or not file.is_file():
            continue
        seen.add(file)
        waiting += [folder / "__init__.py" for folder in file.parents if root in folder.parents]
        waiting += [source for module in _imports(root, file) for source in _files_of(root, module)]
    modules = {file for file in seen if not _is_only_a_docstring(file)}
    # A stage names the models that it runs, and so reads none of the shipped ones.
    readers = {file for file in modules if file.is_relative_to(root / "src") and file.parent.name != "weights"}
    return modules | {data for file in readers for data in _data_of(file)}


@cache
def _parsed(file):
    return ast.parse(file.read_bytes())


def _is_only_a_docstring(file):
    return len(_parsed(file).body) == bool(ast.get_docstring(_parsed(file)))


def _nodes_that_run(node):
    yield node
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if is_for_types else ast.iter_child_nodes(node):
        yield from _nodes_that_run(child)


@cache
def _strings(file):
    nodes = _nodes_that_run(_parsed(file))
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


@cache
def _imports(root, file):
    package = ".".join(file.parent.relative_to(root).parts).removeprefix("src.")
    modules = {named[1] for text in _strings(file) if (named := _MODULE_IN_A_STRING.fullmatch(text))}
    for node in _nodes_that_run(_parsed(file)):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            modules |= {module, *(f"{module}.{alias.name}" for alias in node.names)}
    return modules


def _files_of(root, module):
    path = (root / "src" if module.startswith("clintime") else root) / module.replace(".", "/")
    return path.with_suffix(".py"), path / "__init__.py"


@cache
def _data_of(module):
    """A data file or folder belongs to the modules beside it that name it, and to all of them if none does."""
    found = set()
    for entry in module.parent.iterdir():
        if entry.suffix == ".py" or entry.name in ("__pycache__", "py.typed") or (entry / "__init__.py").is_file():
            continue
        readers = [
            file for file in module.parent.glob("*.py") if any(entry.name in text.split("/") for text in _strings(file))
        ]
        if module in readers or not readers:
            found |= {file for file in (entry, *entry.rglob("*")) if file.is_file() and file.suffix != ".pyc"}
    return found
