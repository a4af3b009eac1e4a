"""Converts the novels of PDNC, with the characters who speak."""

import re
from ast import literal_eval
from pathlib import Path

from recipes import common, names, titles
from recipes.common import Corpus, Json

HELD_OUT = {"TheSignOfTheFour": "dev", "WhereAngelsFearToTread": "test"}
GENDERS = {"F": "female", "M": "male"}
# Entries of the lists of characters that repeat another.
REPEATED = {
    "HardTimes": {
        "Bounderby": "Josiah Bounderby",
        "Childers": "Mr. E. W. B. Childers",
        "Harthouse": "Mr. James Harthouse",
        "Mr. Tom": "Young Thomas",
    },
    "NorthangerAbbey": {"Mr. Thorpe": "John Thorpe"},
    "TheSignOfTheFour": {
        "Major John Sholto": "Major Sholto",
        "Mrs. Forrester": "Mrs. Cecil Forrester",
        "Small": "Wooden-Legged Man",
    },
}
LONGEST_ALIAS = 8  # tokens

Characters = dict[str, names.Entity]  # by each alias, as `spelling` gives it


def spelling(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def read_characters(novel: Path) -> Characters:
    characters = {}
    for row in common.rows(novel / "character_info.csv", ","):
        entity = names.Entity("person", GENDERS.get(row["Gender"], ""))
        for alias in [row["Main Name"], *sorted(literal_eval(row["Aliases"]))]:
            characters[spelling(alias)] = entity
    for entry, main in REPEATED.get(novel.name, {}).items():
        characters[spelling(entry)] = characters[spelling(main)]
    return characters


def longest_alias(words: list[str], first: int, characters: Characters) -> range:
    """All its words have capitals in the text, which sets names apart from descriptions."""
    longest, letters = range(0), ""
    for token in range(first, min(first + LONGEST_ALIAS, len(words))):
        if not words[token][0].isupper():
            break
        letters += spelling(words[token])
        longest = range(first, token + 1) if letters in characters else longest
    return longest


def add_mentions(document: Json, characters: Characters) -> None:
    words = names.words_of(document)
    end = 0
    for first in range(len(words)):
        if first < end or not (alias := longest_alias(words, first, characters)):
            continue
        end = alias.stop
        entity = characters[spelling("".join(words[first:end]))]
        # "Tilney" is an alias of Henry, but Mrs. Tilney is someone else.
        titled = titles.gender_of(words[names.with_title(words, alias)[0]])
        if not (titled and entity.gender) or titled == entity.gender:
            entity.named_in.append(alias)
    names.add_entities(document, dict.fromkeys(characters.values()), names.by_capitals(words))


def add_quotation(document: Json, row: dict[str, str], fields: Json) -> None:
    """An interrupted quotation is one group."""
    extents = literal_eval(row["quoteByteSpans"])
    found = [document["originalText"][begin:end].split() for begin, end in extents]
    if found != [piece.split() for piece in literal_eval(row["subQuotationList"])]:
        common.doubts["quotations do not match the text, and are dropped"] += 1
        return
    common.add_group(
        document,
        {"quote": [token for extent in extents for token in common.tokens_at(document, *extent)]},
        **fields,
    )


def read_novel(novel: Path, quote_types: bool) -> Json:
    wrapped = (novel / "novel_text.txt").read_text("utf-8")
    document = common.from_text(novel.name, re.sub(r"(?<!\n)\n(?!\n)", " ", wrapped), "en")
    characters = read_characters(novel)
    add_mentions(document, characters)
    characters.pop("_unknowable", None)
    for row in common.rows(novel / "quotation_info.csv", ","):
        speaker = characters.get(spelling(row["speaker"]))
        common.doubts["speakers are unknown"] += not speaker
        fields = {"type": row["quoteType"] if quote_types else "Direct"} | names.speaker(speaker)
        add_quotation(document, row, fields)
    return document


def read(source: Path, quote_types: bool, whole: bool) -> Corpus:
    for path in common.files(source, "data/*/quotation_info.csv"):
        split = "all" if whole else HELD_OUT.get(path.parent.name, "train")
        yield split, read_novel(path.parent, quote_types)


if __name__ == "__main__":
    common.main(
        read,
        "en",
        quote_types={"action": "store_true", "help": "Explicit, Anaphoric and Implicit as types"},
        whole={"action": "store_true", "help": "write all novels to all.jsonl, without splits"},
    )
