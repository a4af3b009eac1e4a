"""Scores the names that inquit gives to pronoun speakers, against the labels in names.tsv."""

import argparse
import csv
import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from common import INQUIT, ROOT, parse


def find_names(split: Path) -> dict[tuple[str, int], str]:
    """By the article's number and the first token of the corpus's own speaker."""
    with tempfile.NamedTemporaryFile("w", suffix=".conllu") as parses:
        parses.write(parse(split))
        parses.flush()
        output = subprocess.check_output(
            [INQUIT, "data", "convert", split, "--parses", parses.name]
        )
    return {
        (document["documentName"].split()[0], token): group["speaker_name"]
        for document in map(json.loads, output.splitlines())
        for group in document["annotations"]
        for token in group["speaker"]["tokenIds"]
    }


def judge(name: str, label: str) -> str:
    """A name may lack words of the label, such as a first name, but may add none."""
    if not name:
        return "missed" if label else "empty"
    words = set(name.split())
    fits = any(
        words <= set(form.split()) and (" und " in name) == (" und " in form)
        for form in label.split("|")
    )
    return "right" if fits else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of the German news corpus")
    parser.add_argument("--errors", action="store_true", help="list the wrong and missed names")
    parser.add_argument("--splits", nargs="+", default=["dev", "train", "test"])
    arguments = parser.parse_args()
    names = {split: find_names(arguments.corpus / split) for split in arguments.splits}
    counts: dict[str, Counter[str]] = {split: Counter() for split in [*names, "all"]}
    with (ROOT / "bench/names.tsv").open() as labels:
        for row in csv.DictReader(labels, delimiter="\t"):
            if row["split"] not in names:
                continue
            name = names[row["split"]][row["document"], int(row["token"])]
            verdict = judge(name, row["name"])
            counts[row["split"]][verdict] += 1
            counts["all"][verdict] += 1
            if arguments.errors and verdict in ("wrong", "missed"):
                print(*row.values(), name, sep="\t")
    print("| Split | Speakers | Right name | Rightly empty | Missed | Wrong name |", end=" ")
    print("Right | Of names given |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for split, count in counts.items():
        cells = " | ".join(str(count[key]) for key in ("right", "empty", "missed", "wrong"))
        accuracy = (count["right"] + count["empty"]) / count.total()
        precision = count["right"] / (count["right"] + count["wrong"])
        print(f"| {split} | {count.total()} | {cells} | {accuracy:.1%} | {precision:.1%} |")


if __name__ == "__main__":
    main()
