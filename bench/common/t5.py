"""What the benchmarks of T5 models share: their options, their work and their table."""

import argparse
import itertools
import json
import resource
import shutil
import statistics
import subprocess
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from common import GERMAN_NEWS, ROOT, german_news, processor

TOKENIZER_MODEL = "google/flan-t5-small"
MT5_BASE = {"d_model": 768, "d_ff": 2048, "num_layers": 12, "num_heads": 12}
MT5_XL = {"d_model": 2048, "d_ff": 5120, "num_layers": 24, "num_heads": 32}
SHAPES = {"mt5-base": MT5_BASE, "mt5-xl": MT5_XL}
SOFTMAXES = {"inquit": "window", "inquit-full-softmax": "full"}

Lengths = list[tuple[int, int]]  # of each example's source and target


class Result(NamedTuple):
    seconds: float
    peak_mib: float
    note: str = ""


def parse_arguments(description: str | None, splits: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--device", default="cpu", help="cpu (default), cuda or cuda:N")
    add("--model", help=f"a Hub name, or a shape: {', '.join(SHAPES)} (default: by the device)")
    add("--corpus", type=Path, default=GERMAN_NEWS)
    add("--documents", type=int, help="so many, evenly by length (default: all on a GPU)")
    add("--threads", type=int, default=2)
    add("--quick", action="store_true", help="half as many documents")
    add("--rounds", type=int, default=3, help="each figure is their median, after a warm-up")
    add("--json", action="store_true")
    arguments = parser.parse_args()
    arguments.on_cpu = arguments.device == "cpu"
    arguments.model = arguments.model or (TOKENIZER_MODEL if arguments.on_cpu else "mt5-base")
    arguments.splits = splits
    return arguments


def write_sample(arguments: argparse.Namespace, usual: int, folder: Path) -> Path:
    """Documents at evenly spaced quantiles of length, in the corpus's order."""
    corpus = german_news(arguments.corpus, folder)
    paths = [path for split in arguments.splits for path in sorted((corpus / split).glob("*.json"))]
    documents = [json.loads(path.read_text()) for path in paths]
    wanted = arguments.documents or (usual if arguments.on_cpu else len(documents))
    count = min(max(wanted // 2, 1) if arguments.quick else wanted, len(documents))
    by_length = sorted(range(len(documents)), key=lambda d: len(documents[d]["tokens"]))
    chosen = sorted(by_length[(2 * i + 1) * len(documents) // (2 * count)] for i in range(count))
    sample = folder / "sample.jsonl"
    sample.write_text("".join(json.dumps(documents[d]) + "\n" for d in chosen))
    return sample


def write_model(name: str, folder: Path) -> Path:
    """A shape and a tokenizer; speed does not depend on the weights' values."""
    from huggingface_hub import hf_hub_download

    model = folder / "model"
    model.mkdir()
    for file in ["config.json", "spiece.model"]:
        shutil.copy(hf_hub_download(TOKENIZER_MODEL if name in SHAPES else name, file), model)
    if name in SHAPES:
        config = json.loads((model / "config.json").read_text()) | SHAPES[name]
        config |= {"vocab_size": 250112, "num_decoder_layers": config["num_layers"]}
        (model / "config.json").write_text(json.dumps(config))
    return model


def write_config(model: Path, sample: Path, folder: Path) -> Path:
    config = {"model": str(model), "pretrained": False, "data": {"train": str(sample)}}
    config |= {"output": str(folder / "run"), "cache": str(folder / "cache")}
    path = folder / "config.json"
    path.write_text(json.dumps(config))
    return path


def run_driver(config: Path, arguments: argparse.Namespace, *keys: str) -> Any:
    command = [ROOT / "build/decode_driver", config, arguments.device, str(arguments.threads)]
    return json.loads(subprocess.check_output([*command, *keys]))


def median_of(rounds: int, run: Callable[[], Result]) -> Result:
    return sorted(run() for _ in range(rounds))[rounds // 2]


def best_of(rounds: int, settings: list[Callable[[], Result]]) -> Result:
    """Tries each setting once, and times the fastest anew."""
    first, fastest = min(((run(), run) for run in settings), key=lambda pair: pair[0])
    return median_of(rounds, fastest) if rounds > 1 else first


def median_interval(stamps: list[float]) -> float:
    return statistics.median(b - a for a, b in itertools.pairwise(stamps))


def process_peak_mib() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def print_results(results: dict[str, Result], lengths: Lengths, as_json: bool) -> None:
    peers = [name for name in results if name not in SOFTMAXES]
    speedup, speedup_full = (
        {peer: results[peer].seconds / results[ours].seconds for peer in peers}
        for ours in SOFTMAXES
    )
    sources, targets = map(sum, zip(*lengths, strict=True))
    if as_json:
        report = {
            "speedup": speedup,
            "speedup_full_softmax": speedup_full,
            "systems": {name: result._asdict() for name, result in results.items()},
            "work": {"examples": len(lengths), "source_pieces": sources, "target_pieces": targets},
        }
        print(json.dumps(report, indent=2))
        return
    print(f"{processor()}; torch {version('torch')}, transformers {version('transformers')}")
    print(f"{len(lengths)} examples, with {sources} source and {targets} target pieces\n")
    print("| System | Seconds | Peak MiB | inquit is faster by | With the full softmax | Note |")
    print("|---|--:|--:|--:|--:|---|")
    for name, (seconds, peak, note) in results.items():
        ratios = f"{speedup[name]:.1f}× | {speedup_full[name]:.1f}×" if name in peers else " | "
        print(f"| `{name}` | {seconds:.1f} | {peak:.0f} | {ratios} | {note} |")
