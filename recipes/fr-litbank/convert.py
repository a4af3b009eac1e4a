"""Deals fr-litbank, which is brat, into the splits that AADS gives the same texts."""

from pathlib import Path

from recipes import common
from recipes.common import Corpus

HELD_OUT = {
    "La_morte_amoureuse": "dev",
    "Mademoiselle_Fifi_nouveaux_contes-1": "dev",
    "Douce_Lumiere": "test",
    "Pauline": "test",
}


def read(source: Path) -> Corpus:
    labels = Path(__file__).with_name("labels.json")
    for document in common.inquit("data", "convert", source, "--from", "brat", "--labels", labels):
        yield HELD_OUT.get(document["documentName"], "train"), document


if __name__ == "__main__":
    common.main(read, "fr")
