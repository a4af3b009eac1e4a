"""The work of a bundled model's encoder: its windows of pieces, and their arithmetic."""

import json
from pathlib import Path
from typing import Any

Window = list[int]


def cut(pieces: list[int], window: int) -> list[Window]:
    """As inquit cuts them, without the begin and end tokens."""
    overlap = window * 3 // 16
    count = max(-(-(len(pieces) - overlap) // (window - 2 - overlap)), 1)
    length = -(-(len(pieces) + (count - 1) * overlap) // count)
    starts = [w * (len(pieces) - length) // max(count - 1, 1) for w in range(count)]
    return [pieces[start : start + length] for start in starts]


def windows_of(model: Path, documents: list[Any]) -> list[Window]:
    """Longest first."""
    import transformers

    manifest = json.loads((model / "inquit.json").read_text())
    name, _, commit = manifest.get("encoder", str(model)).partition("@")
    tokenizer = transformers.XLMRobertaTokenizer.from_pretrained(name, revision=commit or None)
    windows = []
    for document in documents:
        words = [token["text"] for token in document["tokens"]]
        pieces = tokenizer(words, is_split_into_words=True, add_special_tokens=False, verbose=False)
        for window in cut(pieces.input_ids, manifest["settings"]["encoder"]["window"]):
            windows.append([tokenizer.bos_token_id, *window, tokenizer.eos_token_id])
    return sorted(windows, key=len, reverse=True)


def operations(model: Path, windows: list[Window]) -> int:
    """Multiplications and additions in the encoder's products."""
    config = json.loads((model / "config.json").read_text())
    width, inner = config["hidden_size"], config["intermediate_size"]
    in_a_layer = sum(len(w) * width * (4 * width + 2 * inner + 2 * len(w)) for w in windows)
    return int(2 * config["num_hidden_layers"] * in_a_layer)
