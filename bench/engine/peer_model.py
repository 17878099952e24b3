"""Turns the benchmark's Shiwake model into the peers' files, with the same weights and vocabulary.

usage: peer_model.py FOLDER

The graph goes through onnxruntime's transformer optimiser, its int8 quantizer and its offline graph
optimiser. Attention is written in its fused form from the start: the optimiser fuses it only where
it recognises an exporter's pattern, and the peer must not lose by that.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from safetensors import safe_open


class Graph:
    """A BERT with mean pooling and Shiwake's head, in floating point."""

    def __init__(self, path: Path) -> None:
        self.file = safe_open(path, "numpy")
        self.settings: dict[str, str] = self.file.metadata()
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def constant(self, values: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
        return name

    def tensor(self, name: str) -> str:
        return self.constant(self.file.get_tensor(name))

    def matrix(self, name: str) -> Any:
        return self.file.get_tensor(f"{name}.values") * self.file.get_tensor(f"{name}.scales")[:, None]

    def table(self, name: str, bits_key: str) -> Any:
        bits, width = int(self.settings[bits_key]), int(self.settings["width"])
        stream = np.unpackbits(self.file.get_tensor(f"{name}.codes"), axis=1, count=width * bits, bitorder="little")
        codes = np.packbits(stream.reshape(-1, width, bits), axis=2, bitorder="little")[:, :, 0]
        return (codes.astype(np.float32) - (2**bits - 1) / 2) * self.file.get_tensor(f"{name}.scales")[:, None]

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], name, **attributes))
        return name

    def dense(self, x: str, name: str) -> str:
        return self.op("Add", self.op("MatMul", x, self.constant(self.matrix(name).T)), self.tensor(f"{name}.bias"))

    def norm(self, x: str, name: str) -> str:
        gain, bias = self.tensor(f"{name}.gain"), self.tensor(f"{name}.bias")
        return self.op("LayerNormalization", x, gain, bias, axis=-1, epsilon=float(self.settings["norm_epsilon"]))

    def layer(self, x: str, lengths: str, name: str) -> str:
        qkv = self.constant(self.matrix(f"{name}.qkv").T), self.tensor(f"{name}.qkv.bias")
        seen = self.op("Attention", x, *qkv, lengths, domain="com.microsoft", num_heads=int(self.settings["heads"]))
        x = self.norm(self.op("Add", self.dense(seen, f"{name}.attention_out"), x), f"{name}.attention_norm")
        inner = self.op("Gelu", self.dense(x, f"{name}.up"), domain="com.microsoft")
        return self.norm(self.op("Add", self.dense(inner, f"{name}.down"), x), f"{name}.feed_forward_norm")

    def linear(self, x: str, name: str) -> str:
        return self.op("Gemm", x, self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias"), transB=1)

    def build(self) -> onnx.ModelProto:
        zero, one = self.constant([0]), self.constant([1])
        tokens = self.op("Gather", self.constant(self.table("tokens", "token_bits")), "input_ids")
        all_positions = self.constant(self.table("positions", "position_bits"))
        positions = self.op("Slice", all_positions, zero, self.op("Shape", "input_ids", start=1), zero)
        x = self.norm(self.op("Add", tokens, positions), "embedding_norm")
        lengths = self.op("ReduceSum", self.op("Cast", "attention_mask", to=TensorProto.INT32), one, keepdims=0)
        for i in range(int(self.settings["layers"])):
            x = self.layer(x, lengths, f"layers.{i}")
        mask = self.op("Cast", "attention_mask", to=TensorProto.FLOAT)
        total = self.op("Squeeze", self.op("MatMul", self.op("Unsqueeze", mask, one), x), one)
        mean = self.op("Div", total, self.op("ReduceSum", mask, one))
        logits = self.linear(self.op("Tanh", self.linear(mean, "head.hidden")), "head.output")
        self.nodes.append(helper.make_node("Sigmoid", [logits], ["scores"]))

        names = ("input_ids", "attention_mask")
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"]) for name in names]
        output = helper.make_tensor_value_info("scores", TensorProto.FLOAT, ["batch", "labels"])
        graph = helper.make_graph(self.nodes, "classifier", inputs, [output], self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)


def write_onnx(folder: Path) -> None:
    graph = Graph(folder / "model.safetensors")
    heads, width, layers = (int(graph.settings[key]) for key in ("heads", "width", "layers"))
    (folder / "onnx").mkdir(exist_ok=True)
    fused, quantized = folder / "onnx/fused.onnx", folder / "onnx/int8.onnx"
    final = folder / "onnx/model_quantized.onnx"
    optimize_model(graph.build(), "bert", heads, width, opt_level=0).save_model_to_file(str(fused))
    # Seven bits per row, as in Shiwake; onnxruntime advises it for processors without VNNI.
    quantize_dynamic(
        fused,
        quantized,
        op_types_to_quantize=["MatMul", "Attention", "Gather"],
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(final)
    onnxruntime.InferenceSession(quantized, options)
    fused.unlink()
    quantized.unlink()

    found = Counter(node.op_type for node in onnx.load(final).graph.node)
    for kind, each in {"QAttention": 1, "DynamicQuantizeMatMul": 3, "SkipLayerNormalization": 2, "BiasGelu": 1}.items():
        if found[kind] < each * layers:
            sys.exit(f"The peer's graph is not fully fused: {dict(found)}")


def write_tokenizer(folder: Path) -> None:
    plan = json.loads((folder / "plan.json").read_text())
    source = Path(plan["source"])
    tokenizer = json.loads((source / "tokenizer.json").read_text())
    renumbered = {old: new for new, old in enumerate(plan["kept"])}
    model = tokenizer["model"]
    if isinstance(model["vocab"], list):
        model["vocab"] = [model["vocab"][old] for old in renumbered]
        model["unk_id"] = renumbered[model["unk_id"]]
    else:
        model["vocab"] = {piece: renumbered[old] for piece, old in model["vocab"].items() if old in renumbered}
    for added in tokenizer["added_tokens"]:
        added["id"] = renumbered[added["id"]]
    for special in tokenizer["post_processor"]["special_tokens"].values():
        special["ids"] = [renumbered[old] for old in special["ids"]]
    padding = next(added["content"] for added in tokenizer["added_tokens"] if "pad" in added["content"].lower())
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "tokenizer_config.json").write_text(json.dumps({"pad_token": padding}))
    (folder / "config.json").write_text(json.dumps({"model_type": "bert"}))


if __name__ == "__main__":
    write_tokenizer(Path(sys.argv[1]))
    write_onnx(Path(sys.argv[1]))
