"""Reads tokenized documents as JSON Lines, and prints spaCy's parses of them as CoNLL-U."""

import html
import json
import re
import sys
import unicodedata
from collections.abc import Iterator
from typing import Any

import spacy
from spacy.tokens import Doc, Token

Document = dict[str, Any]

ESCAPES = str.maketrans(
    {"\\": r"\\", " ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p"}
)
MARKS = str.maketrans(dict.fromkeys("„“”‟«»＂", '"'))
LONGEST_SENTENCE = 500  # well below the limit of inquit's reader
SENTENCES_AT_ONCE = 200  # bounds the parser's memory


def spell(word: str) -> str:
    """What the parser sees. It would take an unusual quotation mark for a name."""
    whole = re.sub(r"[-\u00ad]\s+(?=[a-zäöüß])|\s+", "", html.unescape(word))
    visible = "".join(c for c in whole if unicodedata.category(c) != "Cf")
    return unicodedata.normalize("NFC", visible).translate(MARKS) or "-"


def one_line(text: str) -> str:
    return re.sub(r"[\t\r\n]", " ", text)


def sentences_of(document: Document) -> list[range]:
    return [
        range(begin, min(begin + LONGEST_SENTENCE, sentence["end"]))
        for sentence in document["sentences"]
        for begin in range(sentence["begin"], sentence["end"], LONGEST_SENTENCE)
    ]


def parse(nlp: spacy.Language, document: Document) -> Iterator[tuple[range, list[Token]]]:
    sentences = sentences_of(document)
    for first in range(0, len(sentences), SENTENCES_AT_ONCE):
        some = sentences[first : first + SENTENCES_AT_ONCE]
        words = [spell(document["tokens"][t]["text"]) for sentence in some for t in sentence]
        starts = [t == sentence.start for sentence in some for t in sentence]
        parsed = nlp(Doc(nlp.vocab, words, sent_starts=starts))
        for sentence in some:
            yield sentence, [parsed[t - some[0].start] for t in sentence]


def misc(document: Document, index: int, word: Token) -> str:
    """Holds all text between the tokens, so that offsets survive."""
    text, tokens = document["originalText"], document["tokens"]
    following = tokens[index + 1]["charBegin"] if index + 1 < len(tokens) else len(text)
    gap = text[tokens[index]["charEnd"] : following]
    items = []
    if index == 0 and tokens[0]["charBegin"]:
        items.append("SpacesBefore=" + text[: tokens[0]["charBegin"]].translate(ESCAPES))
    if gap != " ":
        items.append("SpacesAfter=" + gap.translate(ESCAPES) if gap else "SpaceAfter=No")
    if word.ent_type_:
        items.append(f"NER={word.ent_iob_}-{word.ent_type_}")
    return "|".join(items)


def lines(nlp: spacy.Language, document: Document) -> Iterator[str]:
    yield "# newdoc id = " + one_line(document["documentName"])
    keys = list(document)
    # The input's own fields stand between the name and the text.
    if fields := {key: document[key] for key in keys[1 : keys.index("originalText")]}:
        yield "# fields = " + json.dumps(fields, ensure_ascii=False)
    for sentence, words in parse(nlp, document):
        tokens = [document["tokens"][t] for t in sentence]
        text = document["originalText"][tokens[0]["charBegin"] : tokens[-1]["charEnd"]]
        yield "# text = " + one_line(text)
        for index, token, word in zip(sentence, tokens, words, strict=True):
            head = word.head.i - words[0].i
            cells = [
                str(index - sentence.start + 1),
                token["text"],
                word.lemma_,
                word.pos_,
                word.tag_,
                str(word.morph),
                str(head + 1 if word.head != word and 0 <= head < len(words) else 0),
                word.dep_,
                "",
                misc(document, index, word),
            ]
            yield "\t".join(one_line(cell) or "_" for cell in cells)
        yield ""


def main() -> None:
    nlp = spacy.load("de_core_news_md")
    for line in sys.stdin.buffer:
        print(*lines(nlp, json.loads(line)), sep="\n")


if __name__ == "__main__":
    main()
