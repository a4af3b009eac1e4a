"""Scores a model at several thresholds, with other quotation marks, and from raw text."""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

from common import BUNDLED, INQUIT, read_corpus

THRESHOLDS = [0.1, 0.2, 0.3, 0.5, 0.7, 0.9]
MARKS = ["»«", "«»", '""', "“”"]


def inquit(documents: list[Any], *arguments: str | Path) -> str:
    lines = "".join(json.dumps(document) + "\n" for document in documents)
    return subprocess.check_output([INQUIT, *arguments, "-"], input=lines, text=True)


def predict(model: str, documents: list[Any], *options: str) -> list[Any]:
    lines = inquit(documents, "predict", "-m", model, *options).split("\n")
    return [json.loads(line) for line in lines if line]


def print_scores(name: str, gold: Path, predicted: list[Any]) -> None:
    joint = json.loads(inquit(predicted, "eval", "--json", "--gold", gold, "--pred"))["joint"]
    figures = " | ".join(f"{100 * joint[key]:.1f}" for key in ["precision", "recall", "f1"])
    print(f"| {name} | {figures} |", flush=True)


def above(threshold: float, document: Any) -> Any:
    groups = [group for group in document["annotations"] if group["confidence"] >= threshold]
    return {**document, "annotations": groups}


def has_marks(document: Any) -> bool:
    return any(mark in document["originalText"] for mark in "„“")


def with_marks(pair: str, document: Any) -> Any:
    """The name stays, as the scorer pairs documents by it."""
    marks = {ord(old): json.dumps(new)[1:-1] for old, new in zip("„“", pair, strict=True)}
    changed = json.loads(json.dumps(document, ensure_ascii=False).translate(marks))
    return {**changed, "documentName": document["documentName"]}


def in_gold_tokens(predicted: Any, gold: Any) -> Any:
    """A gold token belongs to each span that it overlaps."""

    def convert(part: Any) -> Any:
        if not isinstance(part, dict):
            return part
        overlapping = [
            index
            for index, token in enumerate(gold["tokens"])
            for span in part["spans"]
            if token["charBegin"] < span["charEnd"] and span["charBegin"] < token["charEnd"]
        ]
        return {"tokenIds": overlapping}

    groups = [
        {key: convert(part) for key, part in group.items()} for group in predicted["annotations"]
    ]
    return {"documentName": gold["documentName"], "annotations": groups}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with one JSON file for each document")
    parser.add_argument("--models", nargs="+", default=BUNDLED)
    arguments = parser.parse_args()
    gold = read_corpus(arguments.corpus)
    texts = [{"text": document["originalText"]} for document in gold]
    for model in arguments.models:
        print(f"\n| `{model}` | Joint P | R | F1 |\n|---|--:|--:|--:|")
        candidates = predict(model, gold, "--threshold", str(THRESHOLDS[0]))
        for threshold in THRESHOLDS:
            kept = [above(threshold, document) for document in candidates]
            print_scores(f"Threshold {threshold}", arguments.corpus, kept)
        unmarked = predict(model, [d for d in gold if not has_marks(d)])
        for pair in MARKS:
            changed = predict(model, [with_marks(pair, d) for d in gold if has_marks(d)])
            print_scores(f"Marks {pair[0]}…{pair[1]}", arguments.corpus, unmarked + changed)
        from_raw = list(map(in_gold_tokens, predict(model, texts), gold))
        print_scores("Raw text", arguments.corpus, from_raw)


if __name__ == "__main__":
    main()
