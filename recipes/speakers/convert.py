"""Joins the model-labelled names and speakers in this folder with the texts that they belong to."""

import json
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from recipes import common
from recipes.common import Corpus, Json
from recipes.speakers import contrasts

LABELS = Path(__file__).parent / "model-labelled"
LEAST_OVERLAP = 0.5  # of a predicted quote, with the labelled passages of one speaker

Texts = Callable[[Path], dict[str, Json]]  # the documents of a folder, by their ids


def german_news(split: str) -> Texts:
    def read(source: Path) -> dict[str, Json]:
        documents = (
            json.loads(path.read_bytes()) for path in source.glob(f"german-news/{split}/*")
        )
        return {document["documentName"]: document for document in documents}

    return read


def records(pattern: str) -> Texts:
    def read(source: Path) -> dict[str, Json]:
        lines = (line for path in source.glob(pattern) for line in common.lines(path))
        return {r["id"]: {"originalText": r["text"]} for r in map(json.loads, lines)}

    return read


def read_labels(name: str) -> list[Json]:
    if name == "contrasts":
        return list(contrasts.write(read_labels("written")))
    return [json.loads(line) for line in common.lines(LABELS / f"{name}.jsonl")]


def own_texts(name: str) -> Texts:
    return lambda _: {r["id"]: {"originalText": r["text"]} for r in read_labels(name)}


def krauts(source: Path) -> dict[str, Json]:
    return {
        path.name: {"originalText": "".join(text.itertext()).strip()}
        for path in source.glob("krauts/*_raw-text/*")
        for text in ElementTree.parse(path).iter("TEXT")
    }


def outlets(source: Path) -> dict[str, Json]:
    rows = (row for path in source.glob("outlets-de/*.csv") for row in common.rows(path, ","))
    return {str(number): {"originalText": row["text"]} for number, row in enumerate(rows, 1)}


class Set(NamedTuple):
    splits: list[str]  # its documents go to these in turn; each begins with the language
    texts: Texts
    groups_from: Literal["corpus", "model", "labels"]


GERMAN_NEWS = records("unlabelled-de/news.jsonl")
SETS = {
    "german-news-train": Set(["de-train"], german_news("train"), "corpus"),
    "german-news-dev": Set(["de-dev"], german_news("dev"), "corpus"),
    "german-news-test": Set(["de-test"], german_news("test"), "corpus"),
    "krauts": Set(["de-train"], krauts, "model"),
    "10kgnad": Set(["de-train"], GERMAN_NEWS, "model"),
    "ntrex": Set(["de-train"], GERMAN_NEWS, "model"),
    "written": Set(["de-train"], own_texts("written"), "model"),
    "contrasts": Set(["de-contrasts"], own_texts("contrasts"), "model"),
    "outlets": Set(["de-outlets-dev", "de-outlets-test"], outlets, "labels"),
    "wikinews-en": Set(["en-news"], records("unlabelled-en/news.jsonl"), "model"),
    "wikinews-fr": Set(["fr-news"], records("unlabelled-fr/news.jsonl"), "model"),
    "eltec-en": Set(["en-fiction"], records("unlabelled-en/fiction.jsonl"), "labels"),
}


def mention_spans(document: Json, entity: Json, taken: set[int]) -> Iterator[Json]:
    """A token such as "CDU/CSU" may hold two names, and goes to the first."""
    for mention in entity["mentions"]:
        tokens = common.tokens_at(document, *mention)
        if taken.isdisjoint(tokens):
            taken.update(tokens)
            yield from common.spans(tokens)


def list_entities(document: Json, labels: Json) -> list[Json]:
    taken: set[int] = set()
    return [
        {
            "name": " ".join(document["originalText"][slice(*entity["name"])].split()),
            "kind": entity["kind"],
            "gender": entity.get("gender", ""),
            "spans": list(mention_spans(document, entity, taken)),
        }
        for entity in labels["entities"]
    ]


def speaker(document: Json, quotation: Json) -> Json:
    if "entity" not in quotation:
        known = "kind" in quotation
        return {"speaker_name": "", "speaker_kind": quotation["kind"]} if known else {}
    entity = document["namedEntities"][quotation["entity"]]
    kind = "person" if entity["kind"] == "person" else "organisation"
    return {
        "speaker_name": entity["name"],
        "speaker_kind": kind,
        "speaker_gender": entity["gender"],
    }


def quote_tokens(document: Json, quotation: Json) -> set[int]:
    return {token for span in quotation["quote"] for token in common.tokens_at(document, *span)}


def name_gold_groups(document: Json, quotations: list[Json]) -> None:
    """The labels list them by their start, the longer first."""

    def place(group: Json) -> tuple[int, int]:
        quote = common.extent(group["quote"])
        return quote.start, -quote.stop

    groups = sorted((g for g in document["annotations"] if g["quote"]["spans"]), key=place)
    for group, quotation in zip(groups, quotations, strict=True):
        group |= speaker(document, quotation)


def name_predicted_groups(document: Json, quotations: list[Json]) -> None:
    """Nested quotations have no labels, so who speaks there stays unknown."""
    passages = [(quote_tokens(document, q), speaker(document, q)) for q in quotations]
    for group in document["annotations"]:
        for key in "speaker_name", "speaker_kind", "speaker_gender", "name_confidence":
            group.pop(key, None)
        own = set(group["quote"]["tokenIds"])
        met = [(own & tokens, fields, tokens) for tokens, fields in passages if own & tokens]
        if not met or any(fields != met[0][1] for _, fields, _ in met):
            continue
        is_nested = not met[0][2].isdisjoint(group["speaker"]["tokenIds"]) and own < met[0][2]
        if not is_nested and sum(len(both) for both, _, _ in met) >= LEAST_OVERLAP * len(own):
            group |= met[0][1]


def add_labelled_groups(document: Json, quotations: list[Json]) -> None:
    document["annotations"] = []
    for quotation in quotations:
        fields = {"type": quotation["type"]} | speaker(document, quotation)
        common.add_group(document, {"quote": quote_tokens(document, quotation)}, **fields)


def pair_texts(name: str, texts: dict[str, Json]) -> Iterator[tuple[Json, Json]]:
    for number, labels in enumerate(read_labels(name)):
        document = texts.get(labels["id"])
        checksum = zlib.crc32(document["originalText"].encode()) if document else None
        if document and labels.get("crc32", checksum) == checksum:
            yield document | {"documentName": labels["id"]}, labels | {"number": number}
        else:
            common.doubts[f"texts of {name} are missing or differ, and are dropped"] += 1


def read_set(source: Path, name: str, model: str) -> Corpus:
    splits, read_texts, groups_from = SETS[name]
    language = splits[0].partition("-")[0]
    pairs = list(pair_texts(name, read_texts(source)))
    documents = [document for document, _ in pairs]
    if groups_from != "corpus" and pairs:
        command = ["predict", "--model", model] if groups_from == "model" else ["data", "tokenize"]
        given = "".join(json.dumps(d | {"language": language}) + "\n" for d in documents)
        documents = list(common.inquit(*command, "-", "--input-format", "jsonl", given=given))
    name_groups = {
        "corpus": name_gold_groups,
        "model": name_predicted_groups,
        "labels": add_labelled_groups,
    }[groups_from]
    for document, (_, labels) in zip(documents, pairs, strict=True):
        document["language"] = language
        document["namedEntities"] = list_entities(document, labels)
        name_groups(document, labels["quotations"])
        yield splits[labels["number"] % len(splits)], document


def read(source: Path, sets: list[str], model: str) -> Corpus:
    if not source.is_dir():
        sys.exit(f"{source} is no folder")
    for name in sets:
        yield from read_set(source, name, model)


if __name__ == "__main__":
    common.main(
        read,
        "de",
        sets={"nargs": "+", "choices": SETS, "default": SETS, "help": "by default all"},
        model={"default": "de-news", "help": "that finds the groups in texts which have none"},
    )
