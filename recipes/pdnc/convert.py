"""Converts the novels of PDNC, with the characters who speak and are spoken to."""

import re
from ast import literal_eval
from pathlib import Path

from recipes import common
from recipes.common import Corpus, Json

HELD_OUT = {"TheSignOfTheFour": "dev", "WhereAngelsFearToTread": "test"}
GENDERS = {"F": "female", "M": "male"}


def read_characters(path: Path) -> Json:
    return {
        row["Main Name"]: {
            "aliases": sorted(literal_eval(row["Aliases"])),
            "gender": GENDERS.get(row["Gender"], ""),
        }
        for row in common.rows(path, ",")
    }


def add_quotation(document: Json, row: dict[str, str]) -> None:
    """An interrupted quotation is one group."""
    extents = literal_eval(row["quoteByteSpans"])
    found = [document["originalText"][begin:end].split() for begin, end in extents]
    if found != [piece.split() for piece in literal_eval(row["subQuotationList"])]:
        common.doubts["quotations do not match the text, and are dropped"] += 1
        return
    common.add_group(
        document,
        {"quote": [token for extent in extents for token in common.tokens_at(document, *extent)]},
        type="Direct",
        speaker_entity=row["speaker"],
        addressee_entities=literal_eval(row["addressees"]),
    )


def read(source: Path) -> Corpus:
    for path in common.files(source, "data/*/quotation_info.csv"):
        novel = path.parent
        wrapped = (novel / "novel_text.txt").read_text("utf-8")
        text = re.sub(r"(?<!\n)\n(?!\n)", " ", wrapped)
        document = common.from_text(novel.name, text, "en")
        for row in common.rows(path, ","):
            add_quotation(document, row)
        document["entities"] = read_characters(novel / "character_info.csv")
        yield HELD_OUT.get(novel.name, "train"), document


if __name__ == "__main__":
    common.main(read, "en")
