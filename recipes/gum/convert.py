"""Converts GUM's attribution relations. Their content is built from the discourse tree."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from recipes import common
from recipes.common import Corpus, Json

# As in "attribution-positive:4->5:1:SIGNALS". A secondary edge has its source's depth in front.
RELATION = re.compile(r"([\w-]+):(\d+)->(\d+):(?:\d+:)?(\d+):(.*)")
SIGNALS = {
    "speaker": re.compile(r"sem-atsrc-([\d,-]*\d)"),
    "cue": re.compile(r"(?:lex-indwd|lex-indph|dm-according to)-([\d,-]*\d)"),
}
BRACKET = re.compile(r"\((\d+)[^()]*(\))?|(\d+)\)")


@dataclass
class Relation:
    name: str
    source: int
    target: int
    depth: int  # how far above its target, in the tree, it attaches
    signals: str


@dataclass
class Text:
    sentences: list[list[str]] = field(default_factory=list)
    glued: set[int] = field(default_factory=set)
    notes: list[dict[str, str]] = field(default_factory=list)  # column 10 of each word


def read_text(path: Path) -> Text:
    text = Text()
    for line in common.lines(path):
        if not line or line.startswith("#"):
            continue
        number, form, *_, last_column = line.split("\t")
        notes = dict(note.partition("=")[::2] for note in last_column.split("|"))
        if "." in number:  # an elided word
            continue
        first, _, last = number.partition("-")
        end = len(text.notes) + int(last or first) - int(first)
        text.glued.update(range(len(text.notes), end + (notes.get("SpaceAfter") == "No")))
        if number == "1":
            text.sentences.append([])
        if not last:
            text.sentences[-1].append(form)
            text.notes.append(notes)
    return text


class Discourse:
    def __init__(self, notes: list[dict[str, str]]) -> None:
        self.units: dict[int, list[int]] = defaultdict(list)
        self.dependants: dict[int, list[Relation]] = defaultdict(list)
        self.attributions: list[Relation] = []
        for token, word in enumerate(notes):
            self.units[len(self.units) + ("Discourse" in word)].append(token)
            for rank, edge in enumerate(word.get("Discourse", "").split(";")):
                if match := RELATION.fullmatch(edge):
                    name, source, target, depth, signals = match.groups()
                    relation = Relation(name, int(source), int(target), int(depth), signals)
                    if rank == 0:  # the others are secondary edges, and no part of the tree
                        self.dependants[relation.target].append(relation)
                    if name.startswith("attribution"):
                        self.attributions.append(relation)

    def tokens(self, unit: int, depth: int | None = None) -> set[int]:
        """Of a unit, its continuations, and all that attaches to it below `depth`, if given."""
        tokens = set(self.units[unit])
        for relation in self.dependants[unit]:
            if depth is None or relation.depth < depth or relation.name.startswith("same-unit"):
                tokens |= self.tokens(relation.source)
        return tokens


def signalled(pattern: re.Pattern[str], signals: str) -> list[int]:
    """A signal lists its tokens as in "3-5,9", from 1."""
    extents = [
        extent.split("-") for found in pattern.findall(signals) for extent in found.split(",")
    ]
    return [token for ends in extents for token in range(int(ends[0]) - 1, int(ends[-1]))]


def read_mentions(notes: list[dict[str, str]]) -> dict[range, str]:
    """The entity of each."""
    mentions = {}
    opened = defaultdict(list)
    for token, word in enumerate(notes):
        for opening, closes_too, closing in BRACKET.findall(word.get("Entity", "")):
            entity = opening or closing
            if opening:
                opened[entity].append(token)
            if closing or closes_too:
                mentions[range(opened[entity].pop(), token + 1)] = entity
    return mentions


def read_document(path: Path) -> Json:
    text = read_text(path)
    document = common.from_words(path.stem, text.sentences, text.glued)
    discourse, mentions = Discourse(text.notes), read_mentions(text.notes)
    entities = document["entities"] = {}
    for relation in discourse.attributions:
        roles = {role: signalled(pattern, relation.signals) for role, pattern in SIGNALS.items()}
        frame = discourse.tokens(relation.source, 0)
        quote = discourse.tokens(relation.target, relation.depth) - frame
        speaker = roles["speaker"]
        entity = mentions.get(range(min(speaker), max(speaker) + 1)) if speaker else None
        common.add_group(document, {"quote": quote, "frame": frame, **roles}, speaker_entity=entity)
        if entity:
            entities[entity] = {"mentions": []}
    for tokens, entity in mentions.items():
        if entity in entities:
            entities[entity]["mentions"] += common.spans(tokens)
    return document


def read(source: Path) -> Corpus:
    split_of: dict[str, str] = {}
    for section in (source / "splits.md").read_text("utf-8").split("\n## ")[1:]:
        split, *names = section.replace("*", "").split()
        split_of |= dict.fromkeys(names, split)
    for path in common.files(source, "dep/GUM_*.conllu"):
        yield split_of[path.stem], read_document(path)


if __name__ == "__main__":
    common.main(read, "en")
