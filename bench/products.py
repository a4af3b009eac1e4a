"""Times the engine's linear layer on one core, beside oneDNN's and the processor's int8 peak.

The shapes are the bundled models': their encoders' on a window, and their LSTMs' step. The engine
goes from floats to floats. oneDNN, the one in PyTorch, has its weights packed beforehand too; it is
timed from bytes, and from floats with one scale for each row. Each figure is the best of 200.
"""

import argparse
import subprocess

import torch
from common import PRODUCTS_DRIVER, int8_peak, processor, seconds_of

SHAPES = [
    (360, 384, 384),
    (360, 384, 1536),
    (360, 1536, 384),
    (360, 768, 768),
    (360, 768, 3072),
    (360, 3072, 768),
    (8, 128, 512),
]
TRIALS = 200


def onednn(rows: int, inputs: int, outputs: int) -> list[float]:
    x = torch.rand(rows, inputs) - 0.5
    weight = torch.randint(-127, 128, (outputs, inputs), dtype=torch.int8)
    packed = torch.ops.onednn.qlinear_prepack(weight, [rows, inputs])
    rest = [packed, torch.ones(outputs), torch.zeros(outputs, dtype=torch.long), None]
    rest += [1.0, 0, torch.float32, "none", [], ""]

    def multiply(left: torch.Tensor) -> torch.Tensor:
        return torch.ops.onednn.qlinear_pointwise(left, 1.0, 0, *rest)

    def from_floats() -> None:
        scales = x.abs().amax(1, keepdim=True) / 127
        multiply(x.div(scales).add_(128.5).to(torch.uint8)).mul_(scales)

    left = torch.randint(0, 256, (rows, inputs), dtype=torch.uint8)
    ways = [lambda: multiply(left), from_floats]
    return [2 * x.numel() * outputs / min(seconds_of(w) for _ in range(TRIALS)) for w in ways]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    torch.set_num_threads(1)
    print(f"{processor()}; torch {torch.__version__}; peak {int8_peak() / 1e9:.0f} G a second\n")
    print("| Rows × inputs × outputs | The engine | oneDNN from bytes | oneDNN from floats |")
    print("|---|--:|--:|--:|")
    for shape in SHAPES:
        ours = float(subprocess.check_output([PRODUCTS_DRIVER, *map(str, shape)]))
        rates = " | ".join(f"{rate / 1e9:.0f}" for rate in [ours, *onednn(*shape)])
        print(f"| {' × '.join(map(str, shape))} | {rates} |")


if __name__ == "__main__":
    main()
