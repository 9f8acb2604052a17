"""From the trained network to the folder that ships: three ONNX graphs, small and quick, and the tokenizer."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from tokenizers import Tokenizer
from torch import Tensor, nn

from inference.learning.encoder.inputs import MARKS, PAIR_COLUMNS, SEGMENT_COLUMNS, TOKEN_WIDTH
from inference.learning.encoder.runtime import name_of
from inference.learning.rebuild.encoder_network import Network

# What the log-odds of the recipe and of the encoder count for. They were fitted on the development documents.
BLEND = {"cuts": {"recipe": 0.46, "encoder": 0.54}, "order": {"recipe": 0.45, "encoder": 0.48}}


def export(network: Network, tokenizer: Tokenizer, encoders: Path) -> str:
    """Write a new folder in `encoders`, and give its name."""
    network.eval()
    tokens, ranges = torch.zeros(9, TOKEN_WIDTH), torch.tensor([[0, 2], [2, 5], [5, 9]])
    spans = {"tokens": (tokens, [0]), "ranges": (ranges, [0])}
    columns = {"own": (torch.zeros(3, SEGMENT_COLUMNS), [0]), "pairs": (torch.zeros(3, 3, PAIR_COLUMNS), [0, 1])}
    pieces = {"ids": (torch.zeros(9).long(), [0]), "marks": (torch.zeros(9, MARKS).long(), [0])}
    files = {
        "body.onnx": _in_bytes(_graph(network.body, pieces)),
        "cuts.onnx": _in_halves(_graph(network.cuts, spans)),
        "order.onnx": _in_halves(_graph(network.order, spans | columns)),
        "tokenizer.json": tokenizer.to_str().encode(),
        "blend.json": json.dumps(BLEND, indent=1).encode() + b"\n",
    }
    folder = encoders / name_of(files)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder.name


def _graph(module: nn.Module, inputs: Mapping[str, tuple[Tensor, list[int]]]) -> onnx.ModelProto:
    """`inputs` gives an example of each input, and the axes whose length varies."""
    with tempfile.TemporaryDirectory() as folder:
        torch.onnx.export(
            module,
            tuple(example for example, _ in inputs.values()),
            Path(folder, "graph.onnx"),
            input_names=list(inputs),
            dynamic_axes={name: axes for name, (_, axes) in inputs.items()},
            opset_version=17,
            dynamo=False,
        )
        return onnx.load(Path(folder, "graph.onnx"))


def _in_bytes(graph: onnx.ModelProto) -> bytes:
    """Weights as integers. They get seven bits, because eight overflow on processors that lack VNNI."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.onnx")
        quantize_dynamic(graph, path, op_types_to_quantize=["MatMul", "Gather"], per_channel=True, reduce_range=True)
        return path.read_bytes()


def _in_halves(graph: onnx.ModelProto) -> bytes:
    """Weights stored in 16 bits, and widened again when the graph is loaded."""
    for weights in graph.graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT:
            name, half = weights.name, f"{weights.name}.half"
            weights.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(weights).astype(np.float16), half))
            graph.graph.node.insert(0, onnx.helper.make_node("Cast", [half], [name], to=onnx.TensorProto.FLOAT))
    return graph.SerializeToString()
