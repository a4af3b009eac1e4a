"""Scores inquit's dates and times on KRAUTS, beside the HeidelTime output that comes with it."""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from common import INQUIT, parse


class Time(NamedTuple):
    """Offsets count the visible characters, since the files differ in their white space."""

    begin: int
    end: int
    value: str


class Article(NamedTuple):
    date: str
    text: str
    times: list[Time]


def visible(text: str) -> int:
    return len("".join(text.split()))


def normalise(value: str) -> str:
    """The corpus writes 8:30, 08:30 and 08.30."""
    return re.sub(r"T(\d\d?)[.:]", lambda match: f"T{match[1]:0>2}:", value.strip())


def read_timeml(path: Path) -> Article:
    root = ElementTree.parse(path).getroot()
    body, date = root.find("TEXT"), root.find("DCT/TIMEX3")
    if body is None or date is None:
        raise SystemExit(f"{path} lacks its text or its date")
    text, times = body.text or "", []
    for element in body:
        begin = visible(text)
        text += "".join(element.itertext())
        if element.get("type") in ("DATE", "TIME") and visible(text) > begin:
            times.append(Time(begin, visible(text), normalise(element.get("value", ""))))
        text += element.tail or ""
    return Article(date.attrib["value"], text, times)


def list_files(corpus: Path, held_out: bool) -> list[Path]:
    """Every second article of two parts is held out. HeidelTime was tuned on the third part."""
    return [
        path
        for part in ("Dolomiten-42", "Dolomiten-100", "DieZeit")
        for index, path in enumerate(sorted((corpus / f"KRAUTS_{part}").iterdir()))
        if held_out == (part != "Dolomiten-42" and index % 2 == 1)
    ]


def tag(articles: list[Article]) -> list[list[Time]]:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as texts:
        for article in articles:
            print(json.dumps({"date": article.date, "text": article.text}), file=texts, flush=True)
        output = subprocess.check_output(
            [INQUIT, "statements", "--times", "-"], input=parse(texts.name), text=True
        )
    return [
        [
            Time(
                visible(text[: time["charBegin"]]), visible(text[: time["charEnd"]]), time["value"]
            )
            for time in json.loads(line)["times"]
        ]
        for (_, text, _), line in zip(articles, output.strip().split("\n"), strict=True)
    ]


def score(gold: list[Article], found: list[list[Time]]) -> str:
    """As in TempEval-3: a match is relaxed if the two overlap, and values count on those."""
    count: Counter[str] = Counter()
    for article, times in zip(gold, found, strict=True):
        count.update(gold=len(article.times), found=len(times))
        free = list(times)
        for key in article.times:
            match = next((t for t in free if t.begin < key.end and key.begin < t.end), None)
            if match:
                free.remove(match)
                count.update(relaxed=1, strict=match[:2] == key[:2], value=match.value == key.value)
    both = (count["gold"] + count["found"]) / 2
    shares = [
        count["relaxed"] / count["found"],
        count["relaxed"] / count["gold"],
        count["relaxed"] / both,
        count["strict"] / both,
        count["value"] / count["relaxed"],
        count["value"] / both,
    ]
    return " | ".join(f"{100 * share:.1f}" for share in shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of KRAUTS")
    parser.add_argument("--tuning", action="store_true", help="score the part that is not held out")
    arguments = parser.parse_args()
    files = list_files(arguments.corpus, not arguments.tuning)
    gold = [read_timeml(path) for path in files]
    peer = [read_timeml(Path(f"{path.parent}_Heideltime", path.name)) for path in files]
    for path, ours, theirs in zip(files, gold, peer, strict=True):
        if visible(ours.text) != visible(theirs.text):
            raise SystemExit(f"{path}: HeidelTime's file has another text")
    print(f"{len(files)} articles, {sum(len(article.times) for article in gold)} dates and times\n")
    print("| System | Relaxed P | R | F1 | Strict F1 | Value accuracy | Value F1 |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    print(f"| inquit | {score(gold, tag(gold))} |")
    print(f"| HeidelTime | {score(gold, [article.times for article in peer])} |")


if __name__ == "__main__":
    main()
