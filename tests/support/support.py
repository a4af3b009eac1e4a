"""What the tests in Python share. ctest sets INQUIT_BUILD."""

import functools
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("INQUIT_BUILD", ROOT / "build"))
EXAMPLES = ROOT / "examples"
T5_MODELS = ["google-t5/t5-small", "google/flan-t5-small"]
ENCODERS = [
    "google-bert/bert-base-multilingual-cased",
    "deepset/gbert-base",
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
]


def run(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def inquit(*arguments):
    return run(BUILD / "inquit", *arguments)


def probe(folder, command, argument, request=()):
    (folder / "request.json").write_text(json.dumps(request))
    return json.loads(run(BUILD / "tests/probe", command, argument, "request.json", cwd=folder))


@functools.cache
def download(name, weights=True):
    """The model's folder in the Hub's cache."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

    def fetch(file):
        try:
            return Path(hf_hub_download(name, file)).parent
        except (HfHubHTTPError, LocalEntryNotFoundError):
            return None

    for file in [
        "tokenizer_config.json",
        "tokenizer.json",
        "spiece.model",
        "sentencepiece.bpe.model",
        "vocab.txt",
        "vocab.json",
        "merges.txt",
    ]:
        fetch(file)
    if not (folder := fetch("config.json")) or (weights and not fetch("model.safetensors")):
        pytest.skip(f"{name} does not download")
    return folder


def load_tokenizer(folder):
    """Transformers' tokenizer, for words that follow a space."""
    import transformers

    if (folder / "vocab.txt").exists():
        return transformers.BertTokenizer.from_pretrained(folder)
    if (folder / "vocab.json").exists():
        return transformers.RobertaTokenizer.from_pretrained(folder, add_prefix_space=True)
    if (folder / "sentencepiece.bpe.model").exists():
        return transformers.XLMRobertaTokenizer.from_pretrained(folder)
    return transformers.AutoTokenizer.from_pretrained(folder)


def corpus(name):
    if not (folder := BUILD / "tests/corpora" / name).exists():
        pytest.skip("the corpora are not in $INQUIT_SHARED or ../shared")
    return folder


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def relative_error(ours, theirs):
    return ((ours - theirs).norm() / theirs.norm()).item()


def groups_of(documents):
    """Maps each group, as its document, labels and spans, to its confidence."""

    def spans(part):
        return tuple((span["begin"], span["end"]) for span in part["spans"])

    groups = {}
    for document in documents:
        for group in document["annotations"]:
            parts = {(k, spans(v)) for k, v in group.items() if isinstance(v, dict) and v["spans"]}
            key = (document["documentName"], group["type"], group["medium"], frozenset(parts))
            groups[key] = group.get("confidence", -1)
    return groups
