"""Times `inquit predict`, from files to JSON Lines, beside Transformers' bare forward pass.

The peer gets the same encoder layers and the same pieces, already tokenized, sorted by length and
in memory. It runs no head and writes nothing, and its loading time is left out.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path
from typing import Any

from common import BUNDLED, ROOT, Cost, measure, read_corpus

CPU_BATCH_PIECES, GPU_BATCH_PIECES = 2048, 65536


def time_inquit(model: Path, corpus: Path, device: str, threads: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--device", device, "--threads", str(threads), "-o", f"{folder}/out.jsonl"]
        options += [] if device == "cpu" else ["--batch-pieces", str(GPU_BATCH_PIECES)]
        return measure("predict", "-m", model, corpus, *options)


def cut_windows(pieces: list[int], window: int) -> list[list[int]]:
    """As inquit cuts them, without the begin and end tokens."""
    overlap = window * 3 // 16
    count = max(-(-(len(pieces) - overlap) // (window - 2 - overlap)), 1)
    length = -(-(len(pieces) + (count - 1) * overlap) // count)
    starts = [w * (len(pieces) - length) // max(count - 1, 1) for w in range(count)]
    return [pieces[start : start + length] for start in starts]


def time_transformers(model: Path, documents: list[Any], device: str, threads: int) -> float:
    import torch
    import transformers

    manifest = json.loads((model / "inquit.json").read_text())
    name, _, commit = manifest.get("encoder", str(model)).partition("@")
    tokenizer = transformers.XLMRobertaTokenizer.from_pretrained(name, revision=commit or None)
    # Speed does not depend on the weights' values.
    config = transformers.AutoConfig.from_pretrained(model)
    encoder = transformers.AutoModel.from_config(config, add_pooling_layer=False).eval()
    encoder.to(device, torch.float32 if device == "cpu" else torch.bfloat16)
    windows = []
    for document in documents:
        words = [token["text"] for token in document["tokens"]]
        pieces = tokenizer(words, is_split_into_words=True, add_special_tokens=False, verbose=False)
        for window in cut_windows(pieces.input_ids, manifest["settings"]["encoder"]["window"]):
            windows.append([tokenizer.bos_token_id, *window, tokenizer.eos_token_id])
    windows.sort(key=len, reverse=True)
    batches = []
    while windows:
        size = max(
            (CPU_BATCH_PIECES if device == "cpu" else GPU_BATCH_PIECES) // len(windows[0]), 1
        )
        batches.append(tokenizer.pad({"input_ids": windows[:size]}, return_tensors="pt"))
        del windows[:size]
    torch.set_num_threads(threads)
    start = time.perf_counter()
    with torch.inference_mode():
        for batch in batches:
            encoder(**batch.to(device)).last_hidden_state[0, 0, 0].item()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with one JSON file for each document")
    parser.add_argument("--models", nargs="+", default=BUNDLED)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    documents = read_corpus(arguments.corpus)
    models = [ROOT / "pretrained" / name for name in arguments.models]
    ours = [
        time_inquit(model, arguments.corpus, arguments.device, arguments.threads)
        for model in models
    ]
    print("| Model | inquit, articles/s | Peak MiB | Transformers' encoder alone, articles/s |")
    print("|---|--:|--:|--:|")
    for model, (seconds, memory) in zip(models, ours, strict=True):
        peer = time_transformers(model, documents, arguments.device, arguments.threads)
        count = len(documents)
        print(f"| `{model.name}` | {count / seconds:.1f} | {memory:.0f} | {count / peer:.1f} |")


if __name__ == "__main__":
    main()
