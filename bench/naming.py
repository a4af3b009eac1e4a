"""What naming the speakers adds to the time of a bundled model, on the German news dev split."""

import argparse
import json
import shutil
import statistics
import tempfile
from pathlib import Path

from common import (
    BUNDLED,
    GERMAN_NEWS,
    ROOT,
    german_news,
    measure,
    processor,
    read_corpus,
    write_archive,
)


def without_names(model: str, folder: Path) -> Path:
    copy = Path(shutil.copytree(ROOT / "pretrained" / model, folder / model))
    manifest = json.loads((copy / "inquit.json").read_text())
    del manifest["names"]
    (copy / "inquit.json").write_text(json.dumps(manifest))
    return copy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=GERMAN_NEWS)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print(f"{processor()}, median of {options.rounds}\n")
    print("| Model | Seconds without names | With them | More |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        documents = read_corpus(german_news(options.corpus, folder) / "dev")
        articles = write_archive(documents, len(documents), folder)
        for model in BUNDLED:
            both = without_names(model, folder), ROOT / "pretrained" / model
            rounds = [
                [measure("predict", "-m", path, articles).seconds for path in both]
                for _ in range(options.rounds)
            ]
            bare, named = map(statistics.median, zip(*rounds, strict=True))
            print(f"| `{model}` | {bare:.2f} | {named:.2f} | {named / bare - 1:.0%} |")


if __name__ == "__main__":
    main()
