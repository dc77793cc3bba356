"""An exported `joint`, ready to run and to be stored."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from clintime.formats.atomic import replacing
from clintime.formats.model_files import save_model
from clintime.timelines.joint.export.graphs import encoder_graph, network_graphs
from clintime.timelines.joint.export.shrinking import halved, quantised
from clintime.timelines.joint.layers.trained import Trained
from clintime.timelines.joint.model import Joint
from clintime.timelines.joint.runtime import ENCODER, TOKENIZER, OnnxRuntime


@dataclass(frozen=True)
class Exported:
    trained: Trained
    graphs: dict[str, bytes]

    @classmethod
    def of(cls, trained: Trained, is_quantised: bool) -> Self:
        """`trained` is on the CPU."""
        encoder, network = encoder_graph(trained, is_quantised), network_graphs(trained)
        if is_quantised:  # These two run over every word. The other steps are too quick to gain from it.
            encoder, network["read"] = quantised(encoder), quantised(network["read"])
        graphs = {step: halved(graph) for step, graph in network.items()} | {ENCODER: encoder}
        return cls(trained, {step: graph.SerializeToString() for step, graph in graphs.items()})

    def model(self, facts: dict[str, Any]) -> Joint:
        """It is not yet calibrated."""
        runtime = OnnxRuntime(self.graphs, self.trained.encoder.module.cutter, self.trained.encoder.module.width)
        return Joint(runtime, self.trained.network.without, facts=facts)

    def save(self, folder: Path, model: Joint) -> None:
        cutter = self.trained.encoder.module.cutter
        files = {f"{step}.onnx": graph for step, graph in self.graphs.items()}
        for name, content in (files | {TOKENIZER: cutter.tokenizer.to_str().encode()}).items():
            with replacing(folder / name) as scratch:
                scratch.write_bytes(content)
        description = {
            "onnx": {"graphs": list(self.graphs), "window": cutter.window},
            "network": self.trained.network.layout,
            "penalty": model.penalty._asdict(),
            "facts": model.facts,
        }
        save_model(folder, model.name, description, version=2)
