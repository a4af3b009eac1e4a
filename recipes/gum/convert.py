"""Converts GUM's attribution relations. Their content is built from the discourse tree."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from recipes import common, names
from recipes.common import Corpus, Json

# As in "attribution-positive:4->5:1:SIGNALS". A secondary edge has its source's depth in front.
RELATION = re.compile(r"([\w-]+):(\d+)->(\d+):(?:\d+:)?(\d+):(.*)")
SIGNALS = {
    "speaker": re.compile(r"sem-atsrc-([\d,-]*\d)"),
    "cue": re.compile(r"(?:lex-indwd|lex-indph|dm-according to)-([\d,-]*\d)"),
}
BRACKET = re.compile(r"\((\d+)-(\w+)[^()]*(\))?|(\d+)\)")
KINDS = {"person": "person", "organization": "organisation", "place": "other"}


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
    tags: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)  # -1 for a root
    functions: list[str] = field(default_factory=list)

    def is_name(self, token: int) -> bool:
        if self.tags[token] == "HYPH":
            return self.tags[token - 1 : token + 2] == ["NNP", "HYPH", "NNP"]
        return self.tags[token].startswith("NNP")


def read_text(path: Path) -> Text:
    text = Text()
    for line in common.lines(path):
        if not line or line.startswith("#"):
            continue
        number, form, _, _, tag, _, head, function, _, last_column = line.split("\t")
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
            text.heads.append(len(text.notes) + int(head) - int(number) if head != "0" else -1)
            text.notes.append(notes)
            text.tags.append(tag)
            text.functions.append(function)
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


def naming_part(text: Text, phrase: range, kind: str) -> range:
    """Where a phrase's own name can be, by the tree: not in "a fan of Madonna"."""
    head = next(token for token in phrase if text.heads[token] not in phrase)
    children = [token for token in phrase if text.heads[token] == head]
    if not text.is_name(head):
        apposed = (t for t in children if text.functions[t] == "appos" and text.is_name(t))
        head = next(apposed, head)
    if kind != "person":
        return phrase if text.is_name(head) else range(phrase.start, head + 1)
    flat = [t for t in phrase if text.heads[t] == head and text.functions[t] == "flat"]
    return range(head, max([head, *flat]) + 1) if text.tags[head] == "NNP" else range(0)


def read_entities(text: Text) -> list[names.Entity]:
    """Things and events are entities without names."""
    entities: dict[str, names.Entity] = {}
    opened = defaultdict(list)
    for token, word in enumerate(text.notes):
        for opening, label, closes_too, closing in BRACKET.findall(word.get("Entity", "")):
            key = opening or closing
            entity = entities.setdefault(key, names.Entity(KINDS.get(label, "other")))
            if opening:
                opened[key].append((token, label))
            if closing or closes_too:
                first, label = opened[key].pop()
                entity.phrases.append(range(first, token + 1))
                if label in KINDS:
                    entity.named_in.append(naming_part(text, entity.phrases[-1], entity.kind))
    return list(entities.values())


def read_document(path: Path) -> Json:
    text = read_text(path)
    document = common.from_words(path.stem, text.sentences, text.glued)
    discourse, entities = Discourse(text.notes), read_entities(text)
    names.add_entities(document, entities, text.is_name)
    entity_of = names.by_phrase(entities)
    for relation in discourse.attributions:
        roles = {role: signalled(pattern, relation.signals) for role, pattern in SIGNALS.items()}
        frame = discourse.tokens(relation.source, 0)
        quote = discourse.tokens(relation.target, relation.depth) - frame
        words = roles["speaker"]
        speaker = names.entity_at(entity_of, range(min(words), max(words) + 1)) if words else None
        if speaker and not speaker.named_in and any(text.is_name(token) for token in words):
            speaker = None  # a work or an event, whose name is not listed
        parts = {"quote": quote, "frame": frame, **roles}
        common.add_group(document, parts, **names.speaker(speaker))
    return document


def read(source: Path) -> Corpus:
    split_of: dict[str, str] = {}
    for section in (source / "splits.md").read_text("utf-8").split("\n## ")[1:]:
        split, *listed = section.replace("*", "").split()
        split_of |= dict.fromkeys(listed, split)
    for path in common.files(source, "dep/GUM_*.conllu"):
        yield split_of[path.stem], read_document(path)


if __name__ == "__main__":
    common.main(read, "en")
