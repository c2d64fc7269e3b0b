"""Turn an ONNX graph's matrix products into 8-bit ones."""

from pathlib import Path

from onnxruntime.quantization import QuantType, quantize_dynamic

from spanloop.core.reporting import muted_logs


def quantise(graph: Path, out: Path) -> None:
    with muted_logs("root"):
        quantize_dynamic(
            graph,
            out,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            weight_type=QuantType.QInt8,
            # Full 8-bit weights overflow on processors without VNNI, and a package may be served on one.
            reduce_range=True,
            use_external_data_format=True,
            extra_options={"MatMulConstBOnly": True},
        )
