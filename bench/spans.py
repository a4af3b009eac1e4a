"""Times `inquit predict` on a CPU, beside the fastest runtimes and release 0.1.0.

inquit goes from files to JSON Lines, loading included. A runtime gets only the same encoder layers
in int8 and the same pieces, already tokenized, sorted by length and in memory. It runs no head and
writes nothing, and its loading is left out. Its batch size, and its way to use the threads, are the
best on a sample. All take turns, each after a warm-up, and a figure is the median of the rounds.
"""

import argparse
import itertools
import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import common
from common import BUNDLED, INQUIT, ROOT, Cost, apart, measure, seconds_of
from common.runtimes import RUNTIMES, Batch
from common.windows import Window, operations, windows_of

RELEASE, RELEASE_COMMIT = "inquit 0.1.0", "fa66d4a"
ARTICLE = ROOT / "examples/article.txt"
BATCH_SIZES = [1, 2, 4, 8]
SAMPLE_WINDOWS, FINALISTS = 16, 3
COLD_STARTS = 11


class Setting(NamedTuple):
    batch: int
    callers: int
    threads: int  # of each caller

    def __str__(self) -> str:
        return f"batch {self.batch}, {self.callers} × {self.threads} threads"


def batched(windows: list[Window], size: int) -> list[Batch]:
    return [windows[first : first + size] for first in range(0, len(windows), size)]


def time_runtime(name: str, folder: Path, setting: Setting, windows: list[Window]) -> float:
    run = RUNTIMES[name].open(folder, setting.threads, setting.callers)
    batches = batched(windows, setting.batch)
    with ThreadPoolExecutor(setting.callers) as callers:
        list(callers.map(run, batches[:: max(len(batches) // 8, 1)]))
        return seconds_of(lambda: list(callers.map(run, batches)))


def best_setting(name: str, folder: Path, windows: list[Window], threads: int) -> Setting:
    """The sample is of neighbours, so that its batches need as little padding as the real ones."""
    sample = windows[max(len(windows) - SAMPLE_WINDOWS, 0) // 2 :][:SAMPLE_WINDOWS]
    settings = [Setting(size, *way) for size in BATCH_SIZES for way in {(threads, 1), (1, threads)}]
    settings.sort(key=lambda setting: time_runtime(name, folder, setting, sample))
    finalists = 2 * settings[:FINALISTS]
    return min(finalists, key=lambda setting: time_runtime(name, folder, setting, windows[::3]))


def time_program(
    program: Path, model: str, warm_up: Path, output: Path, options: argparse.Namespace
) -> Cost:
    command = ["predict", "-m", model, "--device", "cpu", "--threads", str(options.threads)]
    measure(*command, warm_up, "-o", output, program=program)
    return measure(*command, options.corpus, "-o", output, program=program)


def build_release() -> Path:
    folder = ROOT / f"build-{RELEASE_COMMIT}"
    if not folder.exists():
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE_COMMIT])
        folder.mkdir()
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    subprocess.run([folder / "scripts/setup"], check=True)
    return folder / "build/inquit"


def joint_f1(gold: Path, predicted: Path) -> float:
    scores = subprocess.check_output(
        [INQUIT, "eval", "--json", "--gold", gold, "--pred", predicted]
    )
    return float(100 * json.loads(scores)["joint"]["f1"])


def compare(
    name: str, programs: dict[str, Path], folder: Path, options: argparse.Namespace
) -> None:
    documents, model = common.read_corpus(options.corpus), ROOT / "pretrained" / name
    windows = apart(windows_of, model, documents)
    systems: dict[str, Callable[[], Cost]] = {}
    for system, program in programs.items():
        # The release reads all its weights for any article, and is slow enough as it is.
        warm_up = ARTICLE if system == RELEASE else options.corpus
        output = folder / f"{system}.jsonl"
        systems[system] = partial(time_program, program, name, warm_up, output, options)
    settings = {}
    for runtime in options.runtimes:
        (own := folder / runtime).mkdir()
        apart(RUNTIMES[runtime].convert, model, own, batched(windows[::8], 1))
        settings[runtime] = apart(best_setting, runtime, own, windows, options.threads)
        timing = partial(apart, time_runtime, runtime, own, settings[runtime], windows)
        systems[runtime] = partial(lambda timing: Cost(timing(), 0), timing)
    rounds = [{system: run() for system, run in systems.items()} for _ in range(options.rounds)]
    seconds = {system: sorted(costs[system].seconds for costs in rounds) for system in systems}

    ours = statistics.median(seconds["inquit"])
    print(f"\n`{name}`: {len(documents)} articles, {sum(map(len, windows)):,} pieces\n")
    print("| System | Articles/s | Range | inquit is faster by | Peak MiB | Joint F1 | Setting |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for system, times in seconds.items():
        median = statistics.median(times)
        cells = [system, f"{len(documents) / median:.1f}"]
        cells.append(f"{len(documents) / times[-1]:.1f}–{len(documents) / times[0]:.1f}")
        cells.append("" if system == "inquit" else f"{median / ours:.2f}×")
        if system in programs:
            cells.append(f"{max(costs[system].peak_mib for costs in rounds):.0f}")
            cells += [f"{joint_f1(options.corpus, folder / f'{system}.jsonl'):.2f}", ""]
        else:
            cells += ["", "", str(settings[system])]
        print("|", " | ".join(cells), "|")
    rate = operations(model, windows) / ours / options.threads
    peak = common.int8_peak()
    print(f"\nThe encoder's products are {rate / 1e9:.0f} G operations a second on each core,")
    print(f"{rate / peak:.0%} of the measured int8 peak of {peak / 1e9:.0f} G.", flush=True)


def cold_starts(models: list[str], programs: dict[str, Path]) -> None:
    print("\n| One article, in a new process | Seconds | Peak MiB |\n|---|--:|--:|")
    for model, (system, program) in itertools.product(models, programs.items()):
        command = ["predict", "-m", model, "--device", "cpu", str(ARTICLE)]
        costs = sorted(measure(*command, program=program) for _ in range(COLD_STARTS))
        seconds, peak = costs[COLD_STARTS // 2]
        print(f"| `{model}`, {system} | {seconds:.2f} | {peak:.0f} |", flush=True)


def archive(documents: list[Any], counts: list[int], options: argparse.Namespace) -> None:
    print("\n| Whole articles, as text files | Seconds | Peak MiB |\n|--:|--:|--:|")
    for count in counts:
        with tempfile.TemporaryDirectory() as name:
            articles = common.write_archive(documents, count, Path(name))
            command = ["predict", "--device", "cpu", "--threads", str(options.threads)]
            seconds, peak = measure(*command, articles, "-o", f"{name}/out.jsonl")
        print(f"| {count:,} | {seconds:.0f} | {peak:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("corpus", type=Path, nargs="?", help="a folder of JSON files (default: German news, dev)")
    add("--models", nargs="*", default=BUNDLED, choices=BUNDLED)
    add("--runtimes", nargs="*", default=list(RUNTIMES), choices=RUNTIMES)
    add("--no-release", action="store_true", help=f"leave out {RELEASE}, which needs the history")
    add("--articles", type=int, nargs="*", default=[1000, 10_000], help="for the memory table")
    add("--threads", type=int, default=2)
    add("--rounds", type=int, default=3)
    options = parser.parse_args()
    programs = {"inquit": INQUIT} | ({} if options.no_release else {RELEASE: build_release()})
    packages = ["torch", "onnxruntime", "openvino", "ctranslate2"]
    print(f"{common.processor()}, {options.threads} threads;", end=" ")
    print(", ".join(f"{package} {version(package)}" for package in packages))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        options.corpus = options.corpus or common.german_news(common.GERMAN_NEWS, folder) / "dev"
        for model in options.models:
            (folder / model).mkdir()
            compare(model, programs, folder / model, options)
        cold_starts(options.models, programs)
        archive(common.read_corpus(options.corpus), options.articles, options)


if __name__ == "__main__":
    main()
