"""Converts OpenBoek's direct quotations, with their speakers' mentions and entities."""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from xml.etree import ElementTree

from recipes import common, names
from recipes.common import Corpus, Json

HELD_OUT = {"Verne_ReisOmDeWereld": "dev", "Tolstoy_AnnaKarenina": "test"}
GENDERS = {"f": "female", "m": "male"}
KINDS = {"PER": "person", "ORG": "organisation", "LOC": "other"}


def locate(element: ElementTree.Element, first: int, places: dict[str, range]) -> int:
    """Enters the tokens of an element and of those in it under their ids, and returns its end."""
    end = first + len((element.text or "").split())
    for child in element:
        end = locate(child, end, places) + len((child.tail or "").split())
    places[element.get("id", "")] = range(first, end)
    return end


def read_chains(rows: list[list[str]]) -> list[list[range]]:
    chains, opened = defaultdict(list), defaultdict(list)
    for token, row in enumerate(rows):
        for opens, key, closes in re.findall(r"(\(?)(\d+)(\)?)", row[-1]):
            if opens:
                opened[key].append(token)
            if closes:
                chains[key].append(range(opened[key].pop(), token + 1))
    return list(chains.values())


def read_entities(document: Json, source: Path) -> list[names.Entity]:
    """The table of features tells what each chain is, by its first mention."""
    name = document["documentName"]
    rows = [
        line.split("\t") for line in common.lines(source / f"coref/{name}.conll") if "\t" in line
    ]
    if len(rows) != len(document["tokens"]):
        sys.exit(f"{name}: the coreference has other tokens than the quotations")
    starts = [token for token, row in enumerate(rows) if row[2] == "0"]
    chain_of = {phrase: chain for chain in read_chains(rows) for phrase in chain}
    entities = []
    for row in common.rows(source / f"features/{name}.tsv", "\t"):
        start = starts[int(row["sentno"])]
        chain = chain_of.get(range(start + int(row["begin"]), start + int(row["end"])), [])
        common.doubts["entities of the features have no chain, and are dropped"] += not chain
        if kind := KINDS.get(row["category"].partition(".")[0]):
            is_group = kind == "person" and row["number"] != "sg"
            gender = GENDERS.get(row["gender"], "")
            entities.append(names.Entity(kind, gender, chain, [] if is_group else chain))
    has_capital = names.by_capitals(names.words_of(document))
    names.add_entities(document, entities, lambda t: "eigen" in rows[t][4] and has_capital(t))
    return entities


def find_speakers(
    text: ElementTree.Element, places: dict[str, range], entities: list[names.Entity]
) -> dict[str, names.Entity]:
    """Each speaker of the XML is the entity that most of its mentions belong to."""
    entity_of = names.by_phrase(entities)
    votes: dict[str, Counter[names.Entity]] = defaultdict(Counter)
    for mention in text.iter("mention"):
        if entity := names.entity_at(entity_of, places[mention.attrib["id"]]):
            votes[mention.attrib["speaker"]][entity] += 1
    return {speaker: counts.most_common(1)[0][0] for speaker, counts in votes.items()}


def read_novel(path: Path) -> Json:
    [text] = ElementTree.parse(path).iter("text")
    sentences = [line.split() for line in "".join(text.itertext()).split("\n") if line.strip()]
    document = common.from_words(path.stem, sentences)
    places: dict[str, range] = {}
    if locate(text, 0, places) != len(document["tokens"]):
        sys.exit(f"{path}: a tag lies inside a word")
    speakers = find_speakers(text, places, read_entities(document, path.parent.parent))
    for quote in text.iter("quote"):
        speaker = speakers.get(quote.attrib["speaker"])
        common.doubts["speakers are not in the coreference, and stay unknown"] += not speaker
        common.add_group(
            document,
            {"quote": places[quote.attrib["id"]], "speaker": places[quote.attrib["connection"]]},
            type="Direct",
            **names.speaker(speaker),
        )
    return document


def read(source: Path) -> Corpus:
    for path in common.files(source, "quotes/*.xml"):
        yield HELD_OUT.get(path.stem, "train"), read_novel(path)


if __name__ == "__main__":
    common.main(read, "nl")
