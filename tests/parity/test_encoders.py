import json

import pytest
import tokenizers
import torch
import transformers
from safetensors.torch import load_file
from support import ENCODERS, EXAMPLES, download, inquit, load_tokenizer, probe, read_lines

TEXTS = [document["originalText"] for document in read_lines(EXAMPLES / "train.jsonl")]
INT8_ERROR = 0.12


def their_states(folder, windows):
    named = "model_type" in json.loads((folder / "config.json").read_text())
    family = transformers.AutoModel if named else transformers.BertModel
    model, report = family.from_pretrained(folder, output_loading_info=True, dtype=torch.float32)
    assert all(name.startswith("pooler.") for name in report["missing_keys"])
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


def train(model, folder, **settings):
    config = {
        "model": str(model),
        "method": "spans",
        "output": str(folder / "run"),
        "cache": str(folder / "cache"),
        "data": {"train": str(EXAMPLES / "dev.jsonl")},
        "encoder": {"layers": 2, "frozen_layers": 1},
        "train": {"epochs": 1},
    }
    folder.mkdir(exist_ok=True)
    (folder / "config.json").write_text(json.dumps(config | settings))
    inquit("train", folder / "config.json")
    return folder / "run/model"


def test_transformers_loads_an_encoder_that_we_trimmed_and_tuned(tmp_path):
    trimmed = tmp_path / "trimmed"
    inquit("shrink", "-m", download(ENCODERS[1]), "-o", trimmed, "--weights", "bf16", EXAMPLES)
    check_states(train(trimmed, tmp_path), tmp_path)

    before, after = (load_file(f / "model.safetensors") for f in (trimmed, tmp_path / "run/model"))
    changed = {
        name.split(".")[3]
        for name in after
        if name in before and not torch.equal(after[name], before[name].float())
    }
    assert changed == {"1"}


def tiny_tokenizer(family):
    if family == "camembert":
        return transformers.CamembertTokenizer().train_new_from_iterator(TEXTS, 300)
    if family == "electra":
        return transformers.BertTokenizer().train_new_from_iterator(TEXTS, 300)
    bpe = tokenizers.ByteLevelBPETokenizer(unicode_normalizer="nfc")
    bpe.train_from_iterator(TEXTS, 500)
    # As in the published model, the special tokens come last.
    specials = {f"{name}_token": f"[{name.upper()}]" for name in ("unk", "cls", "sep", "pad")}
    bpe.add_special_tokens(list(specials.values()))
    frame = [(token, bpe.token_to_id(token)) for token in ("[CLS]", "[SEP]")]
    bpe.post_processor = tokenizers.processors.TemplateProcessing("[CLS] $A [SEP]", None, frame)
    return transformers.TokenizersBackend(tokenizer_object=bpe._tokenizer, **specials)


def tiny_model(family, folder):
    """With a head for masked words, and with norms and attention that are far from neutral."""
    tokenizer = tiny_tokenizer(family)
    own = {
        "electra": {"embedding_size": 24},
        "modernbert": {"local_attention": 10, "global_attn_every_n_layers": 2},
    }
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=len(tokenizer),
        pad_token_id=tokenizer.pad_token_id,
        bos_token_id=tokenizer.cls_token_id,
        eos_token_id=tokenizer.sep_token_id,
        hidden_size=48,
        intermediate_size=72,
        num_attention_heads=2,
        num_hidden_layers=3,
        max_position_embeddings=1024,
        **own.get(family, {}),
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForMaskedLM.from_config(config)
    for parameter in model.parameters():
        parameter.data += 0.2 * torch.randn_like(parameter)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.mark.parametrize("family", ["camembert", "electra"])
def test_a_tiny_model_equals_transformers(family, tmp_path):
    check_states(tiny_model(family, tmp_path / "model"), tmp_path)


def test_a_tiny_modernbert_is_trimmed_tuned_and_run(tmp_path):
    whole, trimmed = tiny_model("modernbert", tmp_path / "whole"), tmp_path / "trimmed"
    (tmp_path / "text.txt").write_text(TEXTS[0])
    inquit("shrink", "-m", whole, "-o", trimmed, "--weights", "bf16", tmp_path / "text.txt")
    config = transformers.AutoModelForMaskedLM.from_pretrained(trimmed).config
    before, after = load_tokenizer(whole), load_tokenizer(trimmed)
    assert len(after) < len(before) and config.pad_token_id == after.pad_token_id
    word = " " + max(filter(str.isalpha, TEXTS[0].split()), key=len)
    expected = before.convert_ids_to_tokens(before.encode(word))
    assert after.convert_ids_to_tokens(after.encode(word)) == expected

    model = train(trimmed, tmp_path, spans={"width": 16})
    check_states(model, tmp_path)
    assert json.loads(inquit("predict", "-m", model, tmp_path / "text.txt"))["tokens"]

    # The frozen layers ran on the engine, which must not end them with the final norm.
    exact = train(
        trimmed, tmp_path / "exact", spans={"width": 16}, train={"epochs": 1, "precision": "fp32"}
    )
    losses = [read_lines(folder.parent / "log.jsonl")[0]["loss"] for folder in (model, exact)]
    assert losses[0] == pytest.approx(losses[1], rel=1e-4)
