"""scripts/parse with the real parser, which it installs if need be."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("INQUIT_BUILD", ROOT / "build"))
INQUIT = BUILD / "inquit"
DEV = BUILD / "tests/corpora/german-news/dev"

pytestmark = pytest.mark.skipif(
    not any(map(shutil.which, ["micromamba", "mamba", "conda"])), reason="nothing installs spaCy"
)


def run(*command, stdin=None):
    return subprocess.check_output(command, input=stdin, env=os.environ | {"INQUIT": str(INQUIT)})


def test_a_parse_keeps_text_tokens_and_fields(tmp_path):
    text = "\ufeff  »Wir\u00a0bau\u00aden | a\\s«,\tsagte\r\n\r\nFrau Ott gestern zum Thema _ 😀. "
    records = [{"text": text, "Datum": "5.3.2015"}, {"tokens": ["New York", "#", "z.", "B."]}]
    path = tmp_path / "in.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    parses = tmp_path / "in.conllu"
    parses.write_bytes(run(ROOT / "scripts/parse", path))
    before, after = (run(INQUIT, "data", "tokenize", file).splitlines() for file in (path, parses))
    assert list(map(json.loads, after)) == list(map(json.loads, before))


def test_an_installation_parses_by_itself(tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path)
    environment = {key: value for key, value in os.environ.items() if key != "INQUIT"}
    command = [tmp_path / "share/inquit/scripts/parse", ROOT / "examples/article.txt"]
    parses = subprocess.check_output(command, env=environment)
    assert b"Hanna Wolters" in run(tmp_path / "bin/inquit", "statements", "-", stdin=parses)


@pytest.mark.skipif(not DEV.exists(), reason="the corpora are not in $INQUIT_SHARED or ../shared")
def test_the_rules_reach_a_joint_f1_of_55(tmp_path):
    found = tmp_path / "rules.jsonl"
    run(INQUIT, "statements", "-", "-o", found, stdin=run(ROOT / "scripts/parse", DEV))
    scores = json.loads(run(INQUIT, "eval", "--json", "--gold", DEV, "--pred", found))
    assert scores["joint"]["f1"] >= 0.55
