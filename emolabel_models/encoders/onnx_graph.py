"""A BERT network's weights as an int8 ONNX graph of fused operators.

Two choices make a text's vector the same in any batch: activations have fixed scales, and there is no attention
mask, since the encoder never pads.
"""

from collections.abc import Mapping

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from emolabel_models.encoders.encoder import LONGEST_TEXT, Vectors

FUSED = "com.microsoft"
# Seven bits: with eight, sums overflow on processors that have AVX2 without VNNI.
LARGEST_WEIGHT = 63
SMOOTHING = 0.75
# Both MiniLMs have these.
ATTENTION_HEADS, NORM_EPSILON = 12, 1e-12


def build_graph(weights: Mapping[str, Vectors], ranges: Mapping[str, Vectors]) -> bytes:
    """The graph from token `ids` to their mean state.

    Args:
        weights: By the names that transformers gives them.
        ranges: By a linear layer's name, the lowest and the highest input that each of its channels meets.
    """
    graph = _Graph(weights, ranges)
    states = graph.embeddings()
    for number in range(sum(name.endswith("intermediate.dense.weight") for name in weights)):
        states = graph.layer(states, f"encoder.layer.{number}")
    return graph.finish(states)


class _Graph:
    def __init__(self, weights: Mapping[str, Vectors], ranges: Mapping[str, Vectors]) -> None:
        self.weights, self.ranges = weights, ranges
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: str | ArrayLike, **attributes: object) -> str:
        """Append a node and return its output's name. Inputs are names or constants."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))  # type: ignore[arg-type]
        return output

    def constant(self, value: ArrayLike) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def embeddings(self) -> str:
        table, places, kinds = (
            self.weights[f"embeddings.{part}_embeddings.weight"] for part in ("word", "position", "token_type")
        )
        scales = np.maximum(table.max(axis=1), -table.min(axis=1))[:, None].clip(min=1e-9) / 127
        # A part at a time: each copy of the multilingual table takes 384 MB.
        parts = zip(np.array_split(table, 50), np.array_split(scales, 50), strict=True)
        levels = np.vstack([np.rint(rows / scale).astype(np.int8) for rows, scale in parts])
        words = self.add("Cast", self.add("Gather", levels, "ids"), to=TensorProto.FLOAT)
        words = self.add("Mul", words, self.add("Gather", scales, "ids"))
        placed = self.add("Slice", places[:LONGEST_TEXT] + kinds[0], [0], self.add("Shape", "ids", start=1))
        return self.normalised_sum(words, placed, "embeddings")

    def layer(self, states: str, name: str) -> str:
        projections = self.linear(states, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        attended = self.add("MultiHeadAttention", *projections, domain=FUSED, num_heads=ATTENTION_HEADS)
        states = self.residual(attended, states, f"{name}.attention.output")
        widened = self.add("FastGelu", *self.linear(states, f"{name}.intermediate.dense"), domain=FUSED)
        return self.residual(widened, states, f"{name}.output")

    def residual(self, states: str, skipped: str, name: str) -> str:
        return self.normalised_sum(self.linear(states, f"{name}.dense")[0], skipped, name)

    def normalised_sum(self, first: str, second: str, name: str) -> str:
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.add("LayerNormalization", self.add("Add", first, second), scale, shift, epsilon=NORM_EPSILON)

    def linear(self, states: str, *names: str) -> list[str]:
        """Linear layers that share one input, which is quantised once.

        A few channels are far larger than the rest. Part of their size moves into the weights,
        as in SmoothQuant (Xiao et al. 2023), or they would use up the 256 levels.
        """
        low, high = self.ranges[names[0]].astype(np.float32)
        matrices = [self.weights[f"{name}.weight"] for name in names]
        largest_weights = np.abs(np.vstack(matrices)).max(axis=0)
        sizes = np.maximum(high, -low).clip(min=1e-3) ** SMOOTHING / largest_weights ** (1 - SMOOTHING)
        step = np.float32(((high / sizes).max() - (low / sizes).min()) / 255)
        zero = np.uint8(np.rint(-(low / sizes).min() / step))
        quantised = self.add("QuantizeLinear", self.add("Mul", states, 1 / sizes), step, zero)
        outputs = []
        for name, matrix in zip(names, matrices, strict=True):
            smoothed = (matrix * sizes).T
            scales = np.abs(smoothed).max(axis=0) / LARGEST_WEIGHT
            levels = np.rint(smoothed / scales).astype(np.int8)
            inputs = quantised, levels, step, scales, zero, "", self.weights[f"{name}.bias"]
            outputs.append(self.add("MatMulIntegerToFloat", *inputs, domain=FUSED))
        return outputs

    def finish(self, states: str) -> bytes:
        mean = self.add("ReduceMean", states, axes=[1], keepdims=0)
        width = len(self.weights["embeddings.LayerNorm.bias"])
        graph = helper.make_graph(
            self.nodes,
            "encoder",
            [helper.make_tensor_value_info("ids", TensorProto.INT64, ["texts", "tokens"])],
            [helper.make_tensor_value_info(mean, TensorProto.FLOAT, ["texts", width])],
            self.constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())
