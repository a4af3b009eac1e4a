"""The bundled models on the German news corpus's dev split.

MODEL.jsonl holds what release 0.1.0 predicted, in float32, for every seventh article.
"""

import json
from pathlib import Path

import pytest
from support import ROOT, corpus, groups_of, inquit, read_lines

# Joint F1 in float32, less the 0.3 that int8 may cost.
FLOORS = {"de-news": 74.55 - 0.3, "de-news-large": 83.06 - 0.3}
# In int8 a word near the threshold may fall the other way. This share of groups has no such word.
SAME_GROUPS = {"de-news": 0.9, "de-news-large": 0.8}


def stored(model):
    return Path(__file__).with_name(f"{model}.jsonl")


def predict_as_released(model, folder, *options):
    """The release's models had no shapes, and decided each word alone."""
    folder.mkdir()
    for file in (ROOT / "pretrained" / model).iterdir():
        if file.name != "inquit.json":
            (folder / file.name).symlink_to(file)
    manifest = json.loads((ROOT / "pretrained" / model / "inquit.json").read_text())
    del manifest["inventory"]["shapes"]
    (folder / "inquit.json").write_text(json.dumps(manifest))
    articles = sorted((corpus("german-news") / "dev").iterdir())[::7]
    lines = inquit("predict", "-m", folder, "--device", "cpu", *options, *articles).splitlines()
    return groups_of(map(json.loads, lines))


def joint_f1(gold, predicted):
    scores = json.loads(inquit("eval", "--json", "--gold", gold, "--pred", predicted))
    return 100 * scores["joint"]["f1"]


@pytest.mark.parametrize("model", FLOORS)
def test_a_bundled_model_keeps_its_score_and_its_predictions(model, tmp_path):
    dev, predicted = corpus("german-news") / "dev", tmp_path / "dev.jsonl"
    inquit("predict", "-m", model, "--device", "cpu", dev, "-o", predicted)
    assert joint_f1(dev, predicted) >= FLOORS[model]
    groups = [group for document in read_lines(predicted) for group in document["annotations"]]
    assert sum(len(group["speaker"]["spans"]) > 1 for group in groups) <= len(groups) / 100

    found = predict_as_released(model, tmp_path / "model")
    expected = groups_of(read_lines(stored(model)))
    same = found.keys() & expected.keys()
    assert len(same) >= SAME_GROUPS[model] * max(len(found), len(expected)) > 100
    assert sum(abs(found[group] - expected[group]) for group in same) / len(same) < 0.015


def test_float32_predicts_what_the_release_did(tmp_path):
    found = predict_as_released("de-news", tmp_path / "model", "--float32")
    assert found == pytest.approx(groups_of(read_lines(stored("de-news"))), abs=2e-4)
