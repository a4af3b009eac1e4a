"""A bare encoder in int8, in ONNX Runtime, OpenVINO and CTranslate2.

Each has a function that converts the network into a folder, and one that opens it with so many
threads for each of so many callers. The weights are random; speed does not depend on their values.
"""

import logging
import os
import sys
import threading
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

# The peers would report their use to their makers.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
os.environ |= {"NNCF_CI": "1", "ORT_DISABLE_TELEMETRY": "1"}

Batch = list[list[int]]
Run = Callable[[Batch], object]


class Runtime(NamedTuple):
    convert: Callable[[Path, Path, list[Batch]], None]
    open: Callable[[Path, int, int], Run]


def pad(batch: Batch) -> dict[str, Any]:
    ids: Any = np.zeros((len(batch), max(map(len, batch))), np.int64)
    mask = np.zeros_like(ids)
    for row, window in enumerate(batch):
        ids[row, : len(window)] = window
        mask[row, : len(window)] = 1
    return {"input_ids": ids, "attention_mask": mask}


def build(model: Path) -> Any:
    """As a BERT, the form that all three know best. XLM-R differs only in where positions start."""
    import transformers

    transformers.logging.set_verbosity_error()
    config = transformers.BertConfig.from_pretrained(model)
    return transformers.BertModel(config).eval()


def traceable(network: Any, fused: bool) -> Any:
    """With attention in the form that an optimiser recognises: as one operator, or spelled out."""
    import torch

    heads = network.config.num_attention_heads
    width = network.config.hidden_size // heads

    def attend(own: Any, states: Any, mask: Any) -> Any:
        query, key, value = (
            projection(states).view(*states.shape[:2], heads, width).permute(0, 2, 1, 3)
            for projection in (own.query, own.key, own.value)
        )
        if fused:
            mixed = torch.nn.functional.scaled_dot_product_attention(query, key, value, mask)
        else:
            mixed = (query @ key.transpose(-1, -2) / width**0.5 + mask).softmax(-1) @ value
        return mixed.permute(0, 2, 1, 3).reshape(*states.shape[:2], heads * width)

    class Encoder(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.network = network

        def forward(self, input_ids: Any, attention_mask: Any) -> Any:
            mask = (1.0 - attention_mask.unsqueeze(1).unsqueeze(2).float()) * -10000.0
            states = network.embeddings(input_ids, torch.zeros_like(input_ids))
            for layer in network.encoder.layer:
                states = layer.attention.output(attend(layer.attention.self, states, mask), states)
                states = layer.output(layer.intermediate(states), states)
            return states

    return Encoder().eval()


def example_inputs(samples: list[Batch]) -> tuple[Any, ...]:
    import torch

    return tuple(map(torch.from_numpy, pad(samples[0] + samples[-1]).values()))


def convert_onnxruntime(model: Path, folder: Path, samples: list[Batch]) -> None:
    """Its transformer optimiser, then dynamic quantisation, as its manual advises for BERT."""
    import onnx
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    network, path, names = build(model), str(folder / "float.onnx"), list(pad(samples[0]))
    axes = {name: {0: "batch", 1: "length"} for name in names}
    torch.onnx.export(
        traceable(network, fused=False),
        example_inputs(samples),
        path,
        input_names=names,
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )
    config = network.config
    fused = optimize_model(path, "bert", config.num_attention_heads, config.hidden_size)
    if fused.get_fused_operator_statistics()["Attention"] != config.num_hidden_layers:
        raise SystemExit("ONNX Runtime's optimiser did not fuse the attention")
    fused.save_model_to_file(path)
    options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(path, folder / "int8.onnx", extra_options=options)


def open_onnxruntime(folder: Path, threads: int, _callers: int) -> Run:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(folder / "int8.onnx", options)
    return lambda batch: session.run(None, pad(batch))


def convert_openvino(model: Path, folder: Path, samples: list[Batch]) -> None:
    """Static quantisation by NNCF, in its mode for transformers."""
    import nncf
    import openvino

    nncf.set_log_level(logging.ERROR)
    warnings.simplefilter("ignore")
    shapes = [(name, [-1, -1]) for name in pad(samples[0])]
    network = traceable(build(model), fused=True)
    converted = openvino.convert_model(network, example_input=example_inputs(samples), input=shapes)
    quantised = nncf.quantize(
        converted,
        nncf.Dataset(samples, pad),
        model_type=nncf.ModelType.TRANSFORMER,
        preset=nncf.QuantizationPreset.PERFORMANCE,
        subset_size=len(samples),
    )
    openvino.save_model(quantised, folder / "int8.xml", compress_to_fp16=False)


def open_openvino(folder: Path, threads: int, callers: int) -> Run:
    import openvino

    options = {"INFERENCE_NUM_THREADS": threads * callers, "NUM_STREAMS": callers}
    compiled = openvino.Core().compile_model(folder / "int8.xml", "CPU", options)
    own = threading.local()

    def run(batch: Batch) -> None:
        if not hasattr(own, "request"):
            own.request = compiled.create_infer_request()
        own.request.start_async(pad(batch), share_inputs=True)
        own.request.wait()

    return run


def convert_ctranslate2(model: Path, folder: Path, _samples: list[Batch]) -> None:
    from ctranslate2.converters import TransformersConverter
    from ctranslate2.converters.transformers import BertLoader

    network = build(model)
    vocabulary = {str(piece): piece for piece in range(network.config.vocab_size)}

    class Tokenizer:
        unk_token = "0"

        def get_vocab(self) -> dict[str, int]:
            return vocabulary

    class Converter(TransformersConverter):  # type: ignore[misc]
        def _load(self) -> Any:
            return BertLoader()(network, Tokenizer())

    Converter(str(model)).convert(str(folder / "int8"), quantization="int8")


def open_ctranslate2(folder: Path, threads: int, callers: int) -> Run:
    from ctranslate2 import Encoder

    encoder = Encoder(
        str(folder / "int8"), compute_type="int8", inter_threads=callers, intra_threads=threads
    )
    return lambda batch: encoder.forward_batch(batch)


RUNTIMES = {
    "ONNX Runtime": Runtime(convert_onnxruntime, open_onnxruntime),
    "OpenVINO": Runtime(convert_openvino, open_openvino),
    "CTranslate2": Runtime(convert_ctranslate2, open_ctranslate2),
}
