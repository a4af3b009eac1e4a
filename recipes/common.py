"""What the converters share: documents in inquit's JSON, and the command that writes the splits."""

import argparse
import bisect
import csv
import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Corpus = Iterator[tuple[str, Json]]  # each document behind the name of its split

doubts: Counter[str] = Counter()  # what was dropped or changed; `main` reports it


def files(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.glob(pattern)) or sys.exit(f"{folder} holds no {pattern}")


def lines(path: Path) -> list[str]:
    return path.read_text("utf-8").removesuffix("\n").split("\n")


def rows(path: Path, delimiter: str) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def deal(index: int) -> str:
    """Eight, one and one of every ten, for a corpus without splits of its own."""
    return {8: "dev", 9: "test"}.get(index % 10, "train")


def inquit(*arguments: str | Path, given: str = "") -> Iterator[Json]:
    """The documents that a command prints. Its messages go to the user."""
    result = subprocess.run(["inquit", *arguments], input=given.encode(), stdout=subprocess.PIPE)
    if result.returncode != 0:
        sys.exit(result.returncode)
    return map(json.loads, result.stdout.splitlines())


def from_texts(texts: Mapping[str, str], language: str) -> Iterator[Json]:
    """By name. They get the words and sentences that a model would get in prediction."""
    records = "\n".join(
        json.dumps({"documentName": name, "text": text, "language": language})
        for name, text in texts.items()
    )
    for document in inquit("data", "tokenize", "-", "--input-format", "jsonl", given=records):
        document.pop("annotations", None)
        yield document


def from_text(name: str, text: str, language: str) -> Json:
    [document] = from_texts({name: text}, language)
    return document | {"annotations": []}


def from_words(name: str, sentences: Iterable[list[str]], glued: Container[int] = ()) -> Json:
    """A space follows each word, unless its number is in `glued`."""
    pieces: list[str] = []
    tokens: list[Json] = []
    extents = []
    offset = 0
    for sentence in sentences:
        extents.append({"begin": len(tokens), "end": len(tokens) + len(sentence)})
        for word in sentence:
            pieces.append(word if len(tokens) in glued else f"{word} ")
            tokens.append({"text": word, "charBegin": offset, "charEnd": offset + len(word)})
            offset += len(pieces[-1])
    return {
        "documentName": name,
        "originalText": "".join(pieces).rstrip(),
        "tokens": tokens,
        "sentences": extents,
        "annotations": [],
    }


def tokens_at(document: Json, begin: int, end: int) -> range:
    """The tokens that these code points touch."""
    tokens = document["tokens"]
    first = bisect.bisect_right(tokens, begin, key=lambda token: token["charEnd"])
    stop = bisect.bisect_left(tokens, end, key=lambda token: token["charBegin"])
    if first < stop and (tokens[first]["charBegin"] < begin or tokens[stop - 1]["charEnd"] > end):
        doubts["spans begin or end inside a word, and get all of it"] += 1
    return range(first, stop)


def brat_spans(document: Json, path: Path, labels: Container[str]) -> dict[str, tuple[str, range]]:
    """The label and the tokens of each span with one of these labels, by its id."""
    found = {}
    for match in re.finditer(r"^(T\d+)\t(\S+) (\d+) (\d+)\t(.*)", path.read_text("utf-8"), re.M):
        key, label, begin, end, text = match.groups()
        if label not in labels:
            continue
        if document["originalText"][int(begin) : int(end)].split() != text.split():
            doubts["spans do not match the text, and are dropped"] += 1
        elif tokens := tokens_at(document, int(begin), int(end)):
            found[key] = label, tokens
    return found


def extent(part: Json | None) -> range:
    """From the first token of a group's part to the last."""
    runs = part["spans"] if part else []
    return range(runs[0]["begin"], runs[-1]["end"]) if runs else range(0)


def spans(tokens: Iterable[int]) -> list[Json]:
    runs: list[Json] = []
    for token in sorted(set(tokens)):
        if runs and runs[-1]["end"] == token:
            runs[-1]["end"] += 1
        else:
            runs.append({"begin": token, "end": token + 1})
    return runs


def add_group(document: Json, parts: Mapping[str, Iterable[int]], **fields: Any) -> None:
    """Empty roles are left out."""
    group = {name: {"spans": runs} for name, tokens in parts.items() if (runs := spans(tokens))}
    if "quote" in group:
        document["annotations"].append(group | fields)
    else:
        doubts["groups have no quote, and are dropped"] += 1


def write_splits(corpus: Corpus, folder: Path, language: str) -> None:
    splits = defaultdict(list)
    groups: Counter[str] = Counter()
    for split, document in corpus:
        listed = document.get("annotations", [])
        listed.sort(key=lambda group: group["quote"]["spans"][0]["begin"])
        splits[split].append(json.dumps({"language": language} | document, ensure_ascii=False))
        groups[split] += len(listed)
    folder.mkdir(parents=True, exist_ok=True)
    for split, documents in sorted(splits.items()):
        path = folder / f"{split}.jsonl"
        path.with_suffix(".partial").write_text("\n".join(documents) + "\n", "utf-8")
        path.with_suffix(".partial").replace(path)
        print(f"{path}: {len(documents)} documents with {groups[split]} groups", file=sys.stderr)


def main(read: Callable[..., Corpus], language: str, **flags: Json) -> None:
    """`read` gets the source, and a keyword for each of `flags`, which argparse describes."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("source", type=Path, help="the folder that `inquit data fetch` wrote")
    parser.add_argument("output", type=Path, help="the folder for the splits")
    for name, settings in flags.items():
        parser.add_argument("--" + name.replace("_", "-"), **settings)
    options = parser.parse_args()
    chosen = {name: getattr(options, name) for name in flags}
    try:
        write_splits(read(options.source, **chosen), options.output, language)
    except OSError as error:
        sys.exit(str(error))
    for doubt, count in (+doubts).items():
        print(f"warning: {count} {doubt}", file=sys.stderr)
