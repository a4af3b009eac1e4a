"""From a corpus's phrases and chains to `namedEntities`, and to the speakers of its groups."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from recipes import common, titles
from recipes.common import Json

IsName = Callable[[int], bool]  # whether a token can be part of a name


@dataclass(eq=False)
class Entity:
    kind: str
    gender: str | None = None  # None takes it from the pronouns and titles of `phrases`
    phrases: list[range] = field(default_factory=list)  # all that refers to it
    named_in: list[range] = field(default_factory=list)  # those that may hold its name
    mentions: list[range] = field(default_factory=list)  # these two are set by `add_entities`
    name: str = ""


def words_of(document: Json) -> list[str]:
    return [token["text"] for token in document["tokens"]]


def text_of(document: Json, tokens: range) -> str:
    first, last = document["tokens"][tokens[0]], document["tokens"][tokens[-1]]
    return " ".join(document["originalText"][first["charBegin"] : last["charEnd"]].split())


def by_capitals(words: list[str]) -> IsName:
    """For a corpus that does not mark names: a word often has its capital inside a sentence."""
    inside = Counter(
        word.lower()
        for before, word in zip(words, words[1:], strict=False)
        if word[0].isupper() and (before[-1].isalpha() or before == "," or titles.is_title(before))
    )
    lower = Counter(words)
    return lambda t: (
        words[t][0].isupper() and (2 * inside[words[t].lower()] > lower[words[t].lower()])
    )


def is_possessive(words: list[str], phrase: range, token: int) -> bool:
    if token == phrase.start or words[token] not in ("de", "du", "d'", "d’", "van"):
        return False
    return not titles.is_title(words[token - 1]) or words[token - 1].lower() in titles.KIN


def name_in(words: list[str], phrase: range, kind: str, is_name: IsName) -> range:
    """The first name in a phrase, without articles, epithets and a person's titles; or nothing."""
    is_person = kind == "person"
    links = titles.PARTICLES if is_person else titles.LINKS
    for first in phrase:
        word = words[first].lower()
        if word in titles.ATTACHING or (is_person and is_possessive(words, phrase, first)):
            break
        if word in titles.ARTICLES or (is_person and titles.is_title(word)) or not is_name(first):
            continue
        end = first + 1
        for token in range(end, phrase.stop):
            if is_name(token):
                end = token + 1
            elif words[token].lower() not in links:
                break
        if end + 1 >= phrase.stop or words[end] not in titles.GENITIVES:
            return range(first, end)
        return name_in(words, range(end + 1, phrase.stop), kind, is_name)
    return range(0)


def with_title(words: list[str], mention: range) -> range:
    """The mention, from the title before it if there is one."""
    first = mention.start - 1
    while first > 0 and words[first].lower() in titles.PARTICLES:
        first -= 1
    if first < 0 or not titles.is_title(words[first]):
        return mention
    titled = range(first, mention.stop)
    return mention if is_possessive(words, titled, first + 1) else titled


def place_mentions(words: list[str], entities: list[Entity], is_name: IsName) -> None:
    """Names do not nest: the longer one stays, and belongs to the innermost phrase."""
    found = [
        (name, phrase, entity)
        for entity in entities
        for phrase in entity.named_in
        if (name := name_in(words, phrase, entity.kind, is_name))
    ]
    taken: set[int] = set()
    for name, _, entity in sorted(found, key=lambda item: (-len(item[0]), len(item[1]))):
        if taken.isdisjoint(name):
            taken.update(name)
            entity.mentions.append(name)


def gender_of(words: list[str], entity: Entity) -> str:
    """What four in five of a person's pronouns and titles say."""
    telling = [phrase[0] for phrase in entity.phrases if len(phrase) == 1]
    telling += [with_title(words, mention)[0] for mention in entity.mentions]
    votes = Counter(gender for token in telling if (gender := titles.gender_of(words[token])))
    agreed = [gender for gender, count in votes.items() if 5 * count >= 4 * votes.total()]
    return agreed[0] if agreed and entity.kind == "person" else ""


def fullest(document: Json, mentions: Iterable[range]) -> str:
    counts = Counter(text_of(document, mention) for mention in mentions)
    return max(counts, key=lambda text: (not text.isupper(), len(text.split()), counts[text]))


def give_names(document: Json, words: list[str], entities: list[Entity]) -> None:
    """People who would share a name, as Mr. and Mrs. Bennet, keep their titles."""
    bearers = defaultdict(list)
    for entity in entities:
        entity.name = fullest(document, entity.mentions)
        bearers[entity.name].append(entity)
    for entity in entities:
        if len(bearers[entity.name]) > 1 and entity.kind == "person":
            entity.name = fullest(document, (with_title(words, m) for m in entity.mentions))


def add_entities(document: Json, entities: Iterable[Entity], is_name: IsName) -> None:
    words, everyone = words_of(document), list(entities)
    place_mentions(words, everyone, is_name)
    for entity in everyone:
        entity.mentions.sort(key=lambda mention: mention.start)
        entity.gender = gender_of(words, entity) if entity.gender is None else entity.gender
    named = sorted((e for e in everyone if e.mentions), key=lambda e: e.mentions[0].start)
    give_names(document, words, named)
    listed: dict[str, Json] = {}
    for entity in named:
        if entity.name in listed:
            common.doubts["entities have the name of an earlier one, and are merged with it"] += 1
        new: Json = {"name": entity.name, "kind": entity.kind, "gender": entity.gender, "spans": []}
        json = listed.setdefault(entity.name, new)
        json["spans"] += [{"begin": m.start, "end": m.stop} for m in entity.mentions]
        json["spans"].sort(key=lambda span: span["begin"])
    document["namedEntities"] = list(listed.values())


def speaker(entity: Entity | None) -> Json:
    """A group's fields, after `add_entities`. None where it is not known who speaks."""
    if entity is None:
        return {}
    return {
        "speaker_name": entity.name,
        "speaker_kind": entity.kind,
        "speaker_gender": entity.gender,
    }


def by_spelling(words: list[str], names: Iterable[tuple[range, str]]) -> list[Entity]:
    """For a corpus without chains, from names and their kinds. Those that are spelled alike are
    one entity, and a person's first or last words join the one longer name that has them."""
    entities: dict[tuple[str, tuple[str, ...]], Entity] = {}
    for tokens, kind in sorted(names, key=lambda name: -len(name[0])):
        own = tuple(words[token].lower() for token in tokens)
        fuller = [
            other
            for other_kind, other in entities
            if kind == other_kind == "person" and own in (other[: len(own)], other[-len(own) :])
        ]
        key = kind, fuller[0] if len(fuller) == 1 else own
        entities.setdefault(key, Entity(kind)).named_in.append(tokens)
    return list(entities.values())


def entity_at(entity_of: Mapping[range, Entity], tokens: range) -> Entity | None:
    """That of the phrase that overlaps these tokens best, if it is by more than half."""

    def similarity(phrase: range) -> float:
        both = min(phrase.stop, tokens.stop) - max(phrase.start, tokens.start)
        return both / (max(phrase.stop, tokens.stop) - min(phrase.start, tokens.start))

    best = tokens if tokens in entity_of else max(entity_of, key=similarity, default=None)
    return entity_of[best] if best and similarity(best) > 0.5 else None


def by_phrase(entities: Iterable[Entity]) -> dict[range, Entity]:
    return {phrase: entity for entity in entities for phrase in entity.phrases}
