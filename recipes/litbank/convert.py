"""Converts LitBank's direct quotations, with the entities that speak them."""

import sys
from collections import defaultdict
from pathlib import Path

from recipes import common
from recipes.common import Corpus, Json


def read_records(path: Path) -> dict[str, list[list[str]]]:
    """The cells of each line, by the label in its first."""
    records = defaultdict(list)
    for line in common.lines(path):
        label, *cells = line.split("\t")
        records[label].append(cells)
    return records


def locate(document: Json, cells: list[str], path: Path) -> range:
    """From an id, the sentence and token of the first word and of the last, and the words."""
    first_sentence, first, last_sentence, last = map(int, cells[1:5])
    sentences = document["sentences"]
    tokens = range(
        sentences[first_sentence]["begin"] + first, sentences[last_sentence]["begin"] + last + 1
    )
    if [document["tokens"][token]["text"] for token in tokens] != cells[5].split():
        sys.exit(f"{path}: {cells[0]} does not match the text")
    return tokens


def read_entities(document: Json, path: Path, speakers: set[str]) -> Json:
    records = read_records(path)
    entity_of = {mention: entity for mention, entity in records["COREF"]}
    entities: Json = {speaker: {"mentions": []} for speaker in sorted(speakers)}
    for cells in records["MENTION"]:
        if entity_of.get(cells[0]) in speakers:
            mention = common.spans(locate(document, cells, path))
            entities[entity_of[cells[0]]]["mentions"] += mention
    return entities


def read(source: Path) -> Corpus:
    for index, path in enumerate(common.files(source, "quotations/tsv/*.ann")):
        sentences = map(str.split, common.lines(path.with_suffix(".txt")))
        document = common.from_words(path.stem.removesuffix("_brat"), sentences)
        records = read_records(path)
        speaker_of = {quote: entity for quote, entity in records["ATTRIB"]}
        for cells in records["QUOTE"]:
            parts = {"quote": locate(document, cells, path)}
            common.add_group(document, parts, type="Direct", speaker_entity=speaker_of[cells[0]])
        coreference = source / "coref/tsv" / path.name
        document["entities"] = read_entities(document, coreference, set(speaker_of.values()))
        yield common.deal(index), document


if __name__ == "__main__":
    common.main(read, "en")
