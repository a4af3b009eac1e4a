"""Converts the names of WiNER-fr. It marks no quotations, so its documents list no groups."""

from pathlib import Path

from recipes import common, names
from recipes.common import Corpus, Json

KINDS = {"Person": "person", "Organization": "organisation", "Location": "other"}


def add_names(document: Json, path: Path) -> None:
    words = names.words_of(document)
    spans = common.brat_spans(document, path, KINDS).values()
    entities = names.by_spelling(words, ((tokens, KINDS[label]) for label, tokens in spans))
    names.add_entities(document, entities, lambda token: True)


def read(source: Path) -> Corpus:
    paths = common.files(source, "20*/*/*.txt")
    texts = {path.stem: path.read_bytes().decode() for path in paths}
    for index, document in enumerate(common.from_texts(texts, "fr")):
        add_names(document, paths[index].with_suffix(".ann"))
        yield common.deal(index), document


if __name__ == "__main__":
    common.main(read, "fr")
