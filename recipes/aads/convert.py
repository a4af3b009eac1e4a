"""Converts the direct speech of AADS. The Straight Talk files become a split of their own."""

import json
from pathlib import Path

from recipes import common
from recipes.common import Corpus

SPLITS = {"train": "train", "val": "dev", "test": "test"}


def read(source: Path) -> Corpus:
    corpus = json.loads((source / "data/aggregated_corpus.json").read_bytes())
    for name, entry in corpus.items():
        document = common.from_text(name, entry["text"], "fr")
        for begin, end in entry["labels"]:
            parts = {"quote": common.tokens_at(document, begin, end)}
            common.add_group(document, parts, type="Direct")
        is_noisy = entry["original_corpus"] == "straight_talk"
        yield "noisy" if is_noisy else SPLITS[entry["split"]], document


if __name__ == "__main__":
    common.main(read, "fr")
