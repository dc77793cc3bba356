"""How `dvc.yaml` ties outputs to a remote."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from clintime.params.section import read_yaml
from clintime.problems import InputError

RESTRICTED = "restricted"
"""The only remote that a workspace with private notes may push to."""


def output_remotes(pipeline: Path) -> Iterator[tuple[str, str, str | None]]:
    """(stage, path, remote) for everything that `dvc push` sends."""
    for name, definition in read_yaml(pipeline).get("stages", {}).items():
        stage = definition.get("do", definition)
        for out in (*stage.get("outs", ()), *stage.get("metrics", ()), *stage.get("plots", ())):
            for path, options in out.items() if isinstance(out, Mapping) else [(out, None)]:
                if (options or {}).get("cache", True):
                    yield name, path, (options or {}).get("remote")


def check_restricted_outputs(pipeline: Path = Path("dvc.yaml")) -> None:
    """Each output must name the remote itself, since a param could be changed after the output is made."""
    outputs = list(output_remotes(pipeline))
    unbound = [(stage, path) for stage, path, remote in outputs if remote != RESTRICTED]
    if unbound and len(unbound) == len(outputs):
        cause = f"its outputs may go to any remote; set run.remote to {RESTRICTED} and run `clintime repro`"
        raise InputError(pipeline, f"cannot take private notes, since {cause}")
    for stage, path in unbound:
        raise InputError(pipeline, f"{path}, an output of {stage}, needs `remote: {RESTRICTED}`")
