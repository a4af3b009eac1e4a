"""Deals the Redewiedergabe corpus into splits, so that the samples of one work stay together."""

from pathlib import Path

from recipes import common
from recipes.common import Corpus

FIELDS = ["year", "title", "author", "fictional"]


def read(source: Path) -> Corpus:
    metadata = {row["file"]: row for row in common.rows(source / "metadata.tsv", "\t")}
    works = sorted({row["orig_filename"] for row in metadata.values()})
    split_of = {work: common.deal(index) for index, work in enumerate(works)}
    samples = common.files(source, "rwk_*.tsv")
    for document in common.inquit("data", "convert", "--from", "redewiedergabe", *samples):
        row = metadata[document["documentName"] + ".tsv"]
        yield split_of[row["orig_filename"]], document | {field: row[field] for field in FIELDS}


if __name__ == "__main__":
    common.main(read, "de")
