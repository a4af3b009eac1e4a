"""Times beam search over the dev and test splits, beside Transformers and CTranslate2.

All run random weights of one shape, with 4 beams, and are held to the gold output lengths. Loading
is left out, and each warms up first. Where the peers differ from inquit it is in their favour: they
have no constraints, Transformers' later and slower steps count at its fastest one's speed, and
CTranslate2 stops each batch at its mean length.
"""

import argparse
import sys
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from common import apart, t5
from common.t5 import Lengths, Result

CPU_DOCUMENTS = 24


def transformers(model: Path, lengths: Lengths, size: int, arguments: argparse.Namespace) -> Result:
    import torch
    from common import peers

    steps = 4 if arguments.on_cpu else 20 if arguments.quick else 100
    try:
        return peers.transformers_decode(model, lengths, size, steps, arguments)
    except torch.OutOfMemoryError:
        return Result(float("inf"), 0, "out of memory")


def convert(model: Path, arguments: argparse.Namespace) -> Result:
    from common import peers

    return peers.convert_for_ctranslate2(model, arguments)


def ctranslate2(
    model: Path, lengths: Lengths, size: int, precision: str, arguments: argparse.Namespace
) -> Result:
    from ctranslate2 import Translator

    device, _, index = arguments.device.partition(":")
    translator = Translator(
        str(model / "ctranslate2"),
        device,
        device_index=int(index or 0),
        compute_type=precision,
        intra_threads=arguments.threads,
    )
    translator.translate_batch([["▁die"] * 32] * size, beam_size=4, max_decoding_length=8)
    start = time.perf_counter()
    for first in range(0, len(lengths), size):
        batch = lengths[first : first + size]
        steps = sum(length for _, length in batch) // len(batch)
        translator.translate_batch(
            [["▁die"] * length for length, _ in batch],
            beam_size=4,
            max_input_length=0,
            min_decoding_length=steps,
            max_decoding_length=steps,
        )
    note = f"batch {size}" + ("" if arguments.on_cpu else "; memory is the host's")
    return Result(time.perf_counter() - start, t5.process_peak_mib(), note)


def main() -> None:
    arguments = t5.parse_arguments(__doc__, ["dev", "test"])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = t5.write_model(arguments.model, folder)
        config = t5.write_config(model, t5.write_sample(arguments, CPU_DOCUMENTS, folder), folder)
        keys = ["train.window=4096", "decode.engine=fast"]
        keys += [] if arguments.on_cpu else ["decode.batch_pieces=262144"]
        lengths: Lengths = []

        def inquit(softmax: str) -> Result:
            answer = t5.run_driver(config, arguments, *keys, f"softmax={softmax}")
            lengths[:] = answer["lengths"]
            return Result(answer["seconds"], answer["peak_mib"])

        rounds = arguments.rounds
        results = {
            system: t5.median_of(rounds, partial(inquit, softmax))
            for system, softmax in t5.SOFTMAXES.items()
        }
        by_length = sorted(lengths, reverse=True)
        sizes = [1, 2, 4] if arguments.on_cpu else [16, 32, 64]
        results["transformers"] = t5.median_of(
            rounds, partial(apart, transformers, model, lengths, 8, arguments)
        )
        results["transformers-tuned"] = t5.best_of(
            rounds, [partial(apart, transformers, model, by_length, n, arguments) for n in sizes]
        )
        if find_spec("ctranslate2"):
            apart(convert, model, arguments)
            for precision in ["float32", "int8"] if arguments.on_cpu else ["bfloat16", "int8"]:
                run = partial(apart, ctranslate2, model, by_length)
                results[f"ctranslate2-{precision}"] = t5.best_of(
                    rounds, [partial(run, size, precision, arguments) for size in sizes]
                )
        else:
            print("CTranslate2 is not installed, and is left out", file=sys.stderr)
    t5.print_results(results, lengths, arguments.json)


if __name__ == "__main__":
    main()
