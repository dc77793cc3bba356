"""Turn English clinical notes into timelines. The public names are those in `__all__`; see docs/python.md."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clintime.patients.cohort import patients
    from clintime.patients.patient import Episode, Patient
    from clintime.pipeline import Pipeline, load
    from clintime.problems import InputError
    from clintime.queries.answers import Answer, Answers
    from clintime.queries.cohort import Query, query
    from clintime.result import Result

__all__ = [
    "Answer",
    "Answers",
    "Episode",
    "InputError",
    "Patient",
    "Pipeline",
    "Query",
    "Result",
    "load",
    "patients",
    "query",
]

# ONNX Runtime reports to its maker over the network, unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Imported on first use, so that `clintime --help` and the pipeline's stages load only what they need.
_HOMES = {
    "Answer": "queries.answers",
    "Answers": "queries.answers",
    "Episode": "patients.patient",
    "InputError": "problems",
    "Patient": "patients.patient",
    "Pipeline": "pipeline",
    "Query": "queries.cohort",
    "Result": "result",
    "load": "pipeline",
    "query": "queries.cohort",
}


def __getattr__(name: str) -> Any:
    if name == "patients":
        return import_module("clintime.patients")  # The package is callable.
    if name not in _HOMES:
        raise AttributeError(f"module 'clintime' has no attribute {name!r}")
    return getattr(import_module(f"clintime.{_HOMES[name]}"), name)
