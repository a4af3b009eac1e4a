"""Deals fr-litbank, which is brat, into the splits that AADS gives the same texts."""

import re
from pathlib import Path

from recipes import common, names
from recipes.common import Corpus, Json

HELD_OUT = {
    "La_morte_amoureuse": "dev",
    "Mademoiselle_Fifi_nouveaux_contes-1": "dev",
    "Douce_Lumiere": "test",
    "Pauline": "test",
}
KINDS = {"PER": "person", "ORG": "organisation", "GPE": "other", "LOC": "other"}
# A person's phrase that begins so is a family or a people.
INDEFINITE = {"les", "des", "aux", "ces", "un", "une", "mesdames", "messieurs"}


def read_chains(path: Path, keys: list[str]) -> list[list[str]]:
    """The connected components of the links between these spans."""
    chain_of = {key: [key] for key in keys}
    for a, b in re.findall(r"Coreference Arg1:(T\d+) Arg2:(T\d+)", path.read_text("utf-8")):
        if a in chain_of and b in chain_of and chain_of[a] is not chain_of[b]:
            shorter, longer = sorted((chain_of[a], chain_of[b]), key=len)
            longer += shorter
            chain_of |= dict.fromkeys(shorter, longer)
    return [chain for key, chain in chain_of.items() if chain[0] == key]


def add_names(document: Json, path: Path) -> None:
    words, spans = names.words_of(document), common.brat_spans(document, path, KINDS)
    entities = []
    for chain in read_chains(path, list(spans)):
        kind, phrases = KINDS[spans[chain[0]][0]], [spans[key][1] for key in chain]
        single = [p for p in phrases if kind != "person" or words[p[0]].lower() not in INDEFINITE]
        entities.append(names.Entity(kind, None, phrases, single))
    names.add_entities(document, entities, names.by_capitals(words))
    entity_of = names.by_phrase(entities)
    for group in document["annotations"]:
        if speaker := common.extent(group.get("speaker")):
            group |= names.speaker(names.entity_at(entity_of, speaker))


def read(source: Path, coreference: Path | None) -> Corpus:
    labels = Path(__file__).with_name("labels.json")
    for document in common.inquit("data", "convert", source, "--from", "brat", "--labels", labels):
        name = document["documentName"]
        if coreference:
            add_names(document, coreference / f"brat/coref/{name}.ann")
        yield HELD_OUT.get(name, "train"), document


if __name__ == "__main__":
    common.main(read, "fr", coreference={"type": Path, "help": "fr-litbank-coref, for the names"})
