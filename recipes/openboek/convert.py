"""Converts OpenBoek's direct quotations, with their speakers' mentions and entities."""

import sys
from pathlib import Path
from xml.etree import ElementTree

from recipes import common
from recipes.common import Corpus, Json

HELD_OUT = {"Verne_ReisOmDeWereld": "dev", "Tolstoy_AnnaKarenina": "test"}
GENDERS = {"f": "female", "m": "male"}


def locate(element: ElementTree.Element, first: int, places: dict[str, range]) -> int:
    """Enters the tokens of an element and of those in it under their ids, and returns its end."""
    end = first + len((element.text or "").split())
    for child in element:
        end = locate(child, end, places) + len((child.tail or "").split())
    places[element.get("id", "")] = range(first, end)
    return end


def read_novel(path: Path) -> Json:
    """The XML has the text and the spans; the table beside it has addressees and genders."""
    [text] = ElementTree.parse(path).iter("text")
    sentences = [line.split() for line in "".join(text.itertext()).split("\n") if line.strip()]
    document = common.from_words(path.stem, sentences)
    places: dict[str, range] = {}
    if locate(text, 0, places) != len(document["tokens"]):
        sys.exit(f"{path}: a tag lies inside a word")
    rows = {row["ids"]: row for row in common.rows(path.with_suffix(".tsv"), "\t")}
    document["entities"] = {}
    for quote in text.iter("quote"):
        row = rows[quote.attrib["id"]]
        common.add_group(
            document,
            {"quote": places[quote.attrib["id"]], "speaker": places[quote.attrib["connection"]]},
            type="Direct",
            speaker_entity=row["speaker"],
            addressee_entities=[] if row["addressee"] == "none" else [row["addressee"]],
        )
        document["entities"][row["speaker"]] = {"gender": GENDERS.get(row["speaker_gender"], "")}
    return document


def read(source: Path) -> Corpus:
    for path in common.files(source, "quotes/*.xml"):
        yield HELD_OUT.get(path.stem, "train"), read_novel(path)


if __name__ == "__main__":
    common.main(read, "nl")
