import json

import pytest
import torch
import transformers
from safetensors.torch import load_file
from support import ENCODERS, EXAMPLES, download, inquit, load_tokenizer, probe, read_lines

TEXTS = [document["originalText"] for document in read_lines(EXAMPLES / "train.jsonl")]
INT8_ERROR = 0.12


def their_states(folder, windows):
    named = "model_type" in json.loads((folder / "config.json").read_text())
    family = transformers.AutoModel if named else transformers.BertModel
    model, report = family.from_pretrained(
        folder, add_pooling_layer=False, output_loading_info=True, dtype=torch.float32
    )
    assert not report["missing_keys"]
    with torch.no_grad():
        return torch.cat([model(torch.tensor([ids])).last_hidden_state[0] for ids in windows])


def check_states(folder, tmp_path, tolerance=1e-4):
    windows = load_tokenizer(folder)([TEXTS[0], " ".join(TEXTS[1:5]), "Ja"]).input_ids
    probe(tmp_path, "states", folder, windows)
    theirs = their_states(folder, windows)
    assert (load_file(tmp_path / "float32.safetensors")["value"] - theirs).abs().max() < tolerance
    # Against the spread, since a few channels are large in every state.
    error = (load_file(tmp_path / "int8.safetensors")["value"] - theirs).norm()
    assert error < INT8_ERROR * (theirs - theirs.mean(0)).norm()


@pytest.mark.parametrize("name", ENCODERS)
def test_hidden_states_equal_transformers(name, tmp_path):
    # gbert-base misses 1e-4 on some processors; see docs/encoders.md.
    check_states(download(name), tmp_path, 2e-4 if name == "deepset/gbert-base" else 1e-4)


def test_transformers_loads_an_encoder_that_we_trimmed_and_tuned(tmp_path):
    trimmed = tmp_path / "trimmed"
    inquit("shrink", "-m", download(ENCODERS[1]), "-o", trimmed, "--weights", "bf16", EXAMPLES)
    config = {
        "model": str(trimmed),
        "method": "spans",
        "output": str(tmp_path / "run"),
        "cache": str(tmp_path / "cache"),
        "data": {"train": str(EXAMPLES / "dev.jsonl")},
        "encoder": {"layers": 2, "frozen_layers": 1},
        "train": {"epochs": 1},
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    inquit("train", tmp_path / "config.json")
    check_states(tmp_path / "run/model", tmp_path)

    before, after = (load_file(f / "model.safetensors") for f in (trimmed, tmp_path / "run/model"))
    changed = {
        name.split(".")[3]
        for name in after
        if name in before and not torch.equal(after[name], before[name].float())
    }
    assert changed == {"1"}
