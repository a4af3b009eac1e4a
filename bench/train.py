"""Times one epoch of `inquit train` beside Transformers, on random weights of one shape.

All take steps of 8 windows with dropout and fused AdamW, in bfloat16 on a GPU and else in float32.
`transformers` is the paper's recipe: shuffled, with gradient checkpointing. `transformers-tuned` is
sorted by length and has none. The first epoch warms up. Loading and saving are left out.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from common import INQUIT, apart, t5
from common.t5 import Lengths, Result

CPU_DOCUMENTS = 8


def transformers(
    model: Path, lengths: Lengths, size: int, checkpointing: bool, arguments: argparse.Namespace
) -> Result:
    import torch
    from common import peers

    try:
        return peers.transformers_train(model, lengths, size, checkpointing, arguments)
    except torch.OutOfMemoryError:
        return Result(float("inf"), 0, "out of memory")


def inquit(config: Path, softmax: str, arguments: argparse.Namespace) -> Result:
    options = ["--device", arguments.device, "--threads", str(arguments.threads)]
    keys = ["--set", f"train.epochs={1 + arguments.rounds}", "--set", f"softmax={softmax}"]
    subprocess.run([INQUIT, "train", config, *options, *keys], check=True, stdout=sys.stderr)
    run = config.parent / "run"
    steps = [json.loads(line)["seconds"] for line in (run / "log.jsonl").read_text().splitlines()]
    in_an_epoch = len(steps) // (1 + arguments.rounds)
    peak = json.loads((run / "scores.json").read_text())["peak_mib"]
    shutil.rmtree(run)
    return Result(t5.median_interval(steps[in_an_epoch - 1 :: in_an_epoch]), peak)


def list_lengths(model: Path, sample: Path) -> Lengths:
    lines = subprocess.check_output(
        [INQUIT, "linearize", "-m", model, "--method", "partial", sample]
    )
    windows = map(json.loads, lines.splitlines())
    return [(len(window["sourceIds"]), len(window["targetIds"])) for window in windows]


def main() -> None:
    arguments = t5.parse_arguments(__doc__, ["train"])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = t5.write_model(arguments.model, folder)
        sample = t5.write_sample(arguments, CPU_DOCUMENTS, folder)
        config = t5.write_config(model, sample, folder)
        results = {name: inquit(config, kind, arguments) for name, kind in t5.SOFTMAXES.items()}
        lengths = list_lengths(model, sample)
        random.Random(1).shuffle(lengths)
        results["transformers"] = apart(transformers, model, lengths, 8, True, arguments)
        sizes = [1, 2] if arguments.on_cpu else [2, 4, 8]
        results["transformers-tuned"] = min(
            apart(transformers, model, sorted(lengths), size, False, arguments) for size in sizes
        )
    t5.print_results(results, lengths, arguments.json)


if __name__ == "__main__":
    main()
