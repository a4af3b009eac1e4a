"""Compares the peak memory of `inquit predict` on folders of few and of many text files."""

import argparse
import itertools
import tempfile
from pathlib import Path
from typing import Any

from common import measure, read_corpus


def shorten(document: Any, tokens: int) -> str:
    text: str = document["originalText"]
    return text[: document["tokens"][:tokens][-1]["charEnd"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpus", type=Path, help="a folder of JSON files, whose texts are repeated"
    )
    parser.add_argument("--model", default="de-news")
    parser.add_argument("--counts", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--tokens", type=int, default=10_000, help="cut each article after these")
    arguments = parser.parse_args()
    texts = [shorten(document, arguments.tokens) for document in read_corpus(arguments.corpus)]
    print("| Files | Seconds | Peak MiB |\n|--:|--:|--:|")
    for count in arguments.counts:
        with tempfile.TemporaryDirectory() as folder:
            articles = Path(folder, "articles")
            articles.mkdir()
            for number, text in zip(range(count), itertools.cycle(texts)):
                (articles / f"{number:07}.txt").write_text(text)
            cost = measure("predict", "-m", arguments.model, articles, "-o", f"{folder}/out.csv")
        print(f"| {count:,} | {cost.seconds:.0f} | {cost.peak_mib:.0f} |", flush=True)


if __name__ == "__main__":
    main()
