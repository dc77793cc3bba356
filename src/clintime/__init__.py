"""Turn English clinical notes into timelines. The public names are those in `__all__`; see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clintime.pipeline import Pipeline, load
    from clintime.problems import InputError
    from clintime.queries.answers import Answer, Answers
    from clintime.queries.cohort import Query, query
    from clintime.result import Result

__all__ = ["Answer", "Answers", "InputError", "Pipeline", "Query", "Result", "load", "query"]

# Imported on first use, so that `clintime --help` and the pipeline's stages load only what they need.
_HOMES = {
    "Answer": "queries.answers",
    "Answers": "queries.answers",
    "InputError": "problems",
    "Pipeline": "pipeline",
    "Query": "queries.cohort",
    "Result": "result",
    "load": "pipeline",
    "query": "queries.cohort",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'clintime' has no attribute {name!r}")
    return getattr(import_module(f"clintime.{_HOMES[name]}"), name)
