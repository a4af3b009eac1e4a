"""Converts the 11 whole stories of Redewiedergabe whose speakers are marked by name."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from recipes import common, names, titles
from recipes.common import Corpus, Json

FOLDER = "data/additional/single_annotated/full_fict/tsv"
STORIES = [1136, 1199, 3153, *range(5000, 5008)]
HELD_OUT = {5001: "dev", 5003: "test"}
DETERMINERS = {"ART", "APPRART", "PPOSAT", "PDAT", "PIAT"}
PLACING = {"in", "nach", "aus"}
FREQUENT = 20


def read_tags(path: Path) -> list[dict[str, str]]:
    header, *rows = (line.split("\t") for line in common.lines(path) if line)
    return [dict(zip(header, row, strict=False)) for row in rows]


def evidence(before: dict[str, str], row: dict[str, str]) -> dict[str, bool]:
    return {
        "all": True,
        "noun": row["pos"] in ("NE", "NN", "FM"),
        "name": row["pos"] == "NE" and row["rfpos"].startswith("N.Name"),
        "neuter": row["rfpos"].endswith("Neut"),
        "plural": ".Pl." in row["rfpos"],
        "speaker": row["speaker"] != "-",
        "determined": before["pos"] in DETERMINERS or before["pos"] == "ADJA",
        "placed": before["tok"] in PLACING,
    }


def is_person(seen: Counter[str]) -> bool:
    """Tags are automatic, so a word is judged by all its uses. Few names take an article."""
    mostly = {sign for sign, count in seen.items() if 2 * count > seen["all"]}
    if seen["speaker"] and "noun" in mostly and "plural" not in mostly:
        return "name" in mostly or (seen["all"] >= 5 and 5 * seen["determined"] < seen["all"])
    return "name" in mostly and not mostly & {"neuter", "placed", "determined"}


def person_words(rows: list[dict[str, str]]) -> set[str]:
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for before, row in zip(rows, rows[1:], strict=False):
        if row["tok"].istitle() and len(row["tok"]) > 2 and not titles.is_title(row["tok"]):
            seen[row["tok"]].update(evidence(before, row))
    return {word for word, signs in seen.items() if is_person(signs)}


def find_names(document: Json, words: list[str], persons: set[str]) -> list[range]:
    """Two frequent names that meet only once are two people, as in "fragte Werner Magdalene"."""
    starts = {sentence["begin"] for sentence in document["sentences"]}
    counts, pairs = Counter(words), Counter(zip(words, words[1:], strict=False))
    found: list[range] = []
    for token in (token for token, word in enumerate(words) if word in persons):
        pair = words[token - 1], words[token]
        is_chance = pairs[pair] == 1 and min(counts[word] for word in pair) >= FREQUENT
        goes_on = found and found[-1].stop == token and token not in starts and not is_chance
        found.append(range(found.pop().start if goes_on else token, token + 1))
    return found


def add_names(document: Json, persons: set[str]) -> None:
    stems = ((re.sub("'?s$", "", word), word) for word in names.words_of(document))
    words = [stem if stem in persons else word for stem, word in stems]
    found = find_names(document, words, persons)
    entities = names.by_spelling(words, ((tokens, "person") for tokens in found))
    names.add_entities(document, entities, lambda token: True)
    entity_of = {token: e for e in entities for mention in e.mentions for token in mention}
    for group in document["annotations"]:
        speaker = common.extent(group.get("speaker"))
        if speaker and speaker[-1] in entity_of:
            # Without pronouns to go by, a gender that was not found is not known.
            group |= {k: v for k, v in names.speaker(entity_of[speaker[-1]]).items() if v}


def read(source: Path) -> Corpus:
    for story in STORIES:
        [path] = common.files(source / FOLDER, f"rwz_full_digbib_{story}.tsv")
        [document] = common.inquit("data", "convert", "--from", "redewiedergabe", path)
        add_names(document, person_words(read_tags(path)))
        yield HELD_OUT.get(story, "train"), document


if __name__ == "__main__":
    common.main(read, "de")
