"""Converts LitBank's direct quotations, with the entities that speak them."""

import sys
from collections import defaultdict
from pathlib import Path

from recipes import common, names
from recipes.common import Corpus, Json

KINDS = {"PER": "person", "ORG": "organisation", "GPE": "other", "LOC": "other"}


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


def read_entities(document: Json, path: Path) -> dict[str, names.Entity]:
    records = read_records(path)
    key_of = {mention: key for mention, key in records["COREF"]}
    entities: dict[str, names.Entity] = {}
    for cells in records["MENTION"]:
        if cells[6] in KINDS:
            key = key_of.get(cells[0], cells[0])
            entity = entities.setdefault(key, names.Entity(KINDS[cells[6]]))
            entity.phrases.append(locate(document, cells, path))
            if cells[7] == "PROP":
                entity.named_in.append(entity.phrases[-1])
    words = names.words_of(document)
    names.add_entities(document, entities.values(), lambda token: words[token][0].isupper())
    return entities


def read(source: Path) -> Corpus:
    for index, path in enumerate(common.files(source, "quotations/tsv/*.ann")):
        sentences = map(str.split, common.lines(path.with_suffix(".txt")))
        document = common.from_words(path.stem.removesuffix("_brat"), sentences)
        records = read_records(path)
        speaker_of = {quote: entity for quote, entity in records["ATTRIB"]}
        entities = read_entities(document, source / "coref/tsv" / path.name)
        for cells in records["QUOTE"]:
            speaker = entities.get(speaker_of[cells[0]])
            common.doubts["speakers are not in the coreference, and stay unknown"] += not speaker
            parts = {"quote": locate(document, cells, path)}
            common.add_group(document, parts, type="Direct", **names.speaker(speaker))
        yield common.deal(index), document


if __name__ == "__main__":
    common.main(read, "en")
