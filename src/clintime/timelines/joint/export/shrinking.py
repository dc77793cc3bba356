"""Make ONNX graphs smaller and quicker."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

_WORTH_HALVING = 1000
_QUANTISED = ["MatMul", "LSTM"]


def quantised(graph: onnx.ModelProto) -> onnx.ModelProto:
    """Matrix products and LSTMs in int8. Weights have 7 bits, since 8 overflow on processors without VNNI."""
    logging.disable(logging.WARNING)  # It advises a preprocessing step that changes nothing here.
    try:
        with TemporaryDirectory() as folder:
            path = Path(folder, "int8.onnx")
            quantize_dynamic(graph, path, _QUANTISED, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
            return onnx.load(path)
    finally:
        logging.disable(logging.NOTSET)


def halved(graph: onnx.ModelProto) -> onnx.ModelProto:
    """Weights stored in half precision, and widened when they are loaded. Training has rounded them so already."""
    for weight in graph.graph.initializer:
        values, name = numpy_helper.to_array(weight), weight.name
        if values.dtype == np.float32 and values.size >= _WORTH_HALVING:
            weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    return graph
