import json
import shutil

import pytest
import torch
import transformers
from constraints import Constraints, Vocabulary
from safetensors.torch import load_file
from support import EXAMPLES, T5_MODELS, download, inquit, probe, relative_error
from torch.nn.utils.rnn import pad_sequence

STEPS, RATE, WARMUP_STEPS, DECAY, LENGTH_LIMIT = 10, 2.5e-4, 2, 0.01, 0.8


def load(folder):
    model, report = transformers.AutoModelForSeq2SeqLM.from_pretrained(
        folder, output_loading_info=True, dtype=torch.float32
    )
    assert not report["missing_keys"] and not report["unexpected_keys"]
    return model.eval()


def random_mt5(folder):
    torch.manual_seed(1)
    config = transformers.MT5Config(
        vocab_size=32100,
        d_model=48,
        d_kv=8,
        d_ff=80,
        num_layers=3,
        num_decoder_layers=2,
        num_heads=4,
    )
    model = transformers.MT5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(torch.randn(32100, 48) / 7)
    model.config.save_pretrained(folder)
    for file in ["spiece.model", "tokenizer_config.json"]:
        shutil.copy(download(T5_MODELS[0], weights=False) / file, folder)
    return model.eval()


def first_layers(name, folder):
    """The others repeat them, and only take time."""
    folder.mkdir()
    for file in ["spiece.model", "tokenizer_config.json"]:
        shutil.copy(download(name) / file, folder)
    return transformers.AutoModelForSeq2SeqLM.from_pretrained(
        download(name), num_layers=2, num_decoder_layers=2
    )


def save_bin_shards(model, folder):
    state = model.state_dict()
    where = {name: f"pytorch_model-0000{i % 2 + 1}-of-00002.bin" for i, name in enumerate(state)}
    for shard in set(where.values()):
        torch.save({name: state[name] for name in state if where[name] == shard}, folder / shard)
    (folder / "pytorch_model.bin.index.json").write_text(json.dumps({"weight_map": where}))


FORMATS = {
    "safetensors": lambda model, folder: model.save_pretrained(folder),
    "safetensors shards": lambda model, folder: model.save_pretrained(folder, max_shard_size="1MB"),
    "bin": lambda model, folder: torch.save(model.state_dict(), folder / "pytorch_model.bin"),
    "bin shards": save_bin_shards,
    "legacy bin": lambda model, folder: torch.save(
        model.state_dict(), folder / "pytorch_model.bin", _use_new_zipfile_serialization=False
    ),
}


def train(folder, model, method="partial", softmax="full", steps=STEPS):
    """Our losses, and our examples with their best beams."""
    lines = (EXAMPLES / "train.jsonl").read_text().splitlines()
    (folder / "corpus.jsonl").write_text("\n".join(lines[:2]))
    config = {
        "model": str(model),
        "method": method,
        "softmax": softmax,
        "output": "unused",
        "data": {"train": "corpus.jsonl"},
        "train": {
            "epochs": steps,
            "learning_rate": RATE,
            "warmup": WARMUP_STEPS / STEPS,
            "weight_decay": DECAY,
            "dropout": 0,
        },
        "decode": {"length_limit": LENGTH_LIMIT},
    }
    (folder / "config.json").write_text(json.dumps(config))
    *losses, examples = probe(folder, "train", "config.json")
    return losses, examples


def padded(examples, key, fill=0):
    return pad_sequence([torch.tensor(example[key]) for example in examples], True, fill)


def logits_of(model, examples):
    source = padded(examples, "source")
    return model(source, source != 0, decoder_input_ids=padded(examples, "input")).logits


def check_logits(folder, model, examples):
    with torch.no_grad():
        theirs = logits_of(model, examples)
    ours = load_file(folder / "logits.safetensors")["value"]
    for row, example in enumerate(examples):
        length = len(example["labels"])
        assert relative_error(ours[row, :length], theirs[row, :length]) < 1e-4


def loss_of(model, examples, candidates):
    logits = logits_of(model, examples)
    if candidates:
        mask = torch.full((len(examples), 1, logits.shape[-1]), -torch.inf)
        for row, ids in enumerate(candidates):
            mask[row, 0, ids] = 0
        logits = logits + mask
    return torch.nn.functional.cross_entropy(
        logits.flatten(0, 1), padded(examples, "labels", -100).flatten()
    )


def check_training(folder, model, examples, losses, candidates):
    optimizer = torch.optim.AdamW(model.parameters(), RATE, weight_decay=DECAY, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, WARMUP_STEPS, STEPS)
    for step in range(STEPS):
        loss = loss_of(model, examples, candidates)
        assert losses[step] == pytest.approx(loss.item(), rel=1e-4)
        loss.backward()
        if step == 0:
            for name, gradient in load_file(folder / "gradients.safetensors").items():
                assert relative_error(gradient, model.get_parameter(name).grad) < 1e-4, name
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    for name, weight in load_file(folder / "end/model.safetensors").items():
        assert relative_error(weight, model.get_parameter(name)) < 1e-4, name
    assert losses[-1] < 0.95 * losses[0]  # or equal weights would prove little


@pytest.mark.parametrize(
    ("name", "method", "softmax"),
    [
        (T5_MODELS[0], "partial", "full"),
        (T5_MODELS[1], "partial", "window"),
        ("mt5", "partial", "full"),
        ("mt5", "partial", "window"),
        ("mt5", "copy", "window"),
    ],
)
def test_logits_gradients_ten_steps_and_the_best_beam(name, method, softmax, tmp_path):
    origin = tmp_path / "origin"
    (random_mt5(origin) if name == "mt5" else first_layers(name, origin)).save_pretrained(origin)
    losses, examples = train(tmp_path, origin, method, softmax)

    model = load(tmp_path / "start")
    scheme = json.loads((tmp_path / "start/inquit.json").read_text())["scheme"]
    vocabulary = Vocabulary(transformers.AutoTokenizer.from_pretrained(tmp_path / "start"), scheme)
    searches = [
        Constraints(
            vocabulary,
            e["source"],
            method == "copy",
            softmax == "full",
            int(LENGTH_LIMIT * (len(e["source"]) + 32)),
        )
        for e in examples
    ]
    check_logits(tmp_path, model, examples)
    check_training(
        tmp_path, model, examples, losses, softmax != "full" and [s.candidates for s in searches]
    )

    model = load(tmp_path / "end")
    for example, search in zip(examples, searches, strict=True):
        best = model.generate(
            torch.tensor([example["source"]]),
            num_beams=4,
            max_length=1000,
            logits_processor=[search],
            decoder_start_token_id=0,
        )
        assert search.replay(best[0, 1:].tolist())[-1] == example["best"]


@pytest.mark.parametrize("name", T5_MODELS)
def test_what_we_load_and_save_is_the_published_model(name, tmp_path):
    _, examples = train(tmp_path, download(name), steps=1)
    check_logits(tmp_path, load(download(name)), examples)


@pytest.mark.parametrize("save", FORMATS.values(), ids=FORMATS)
def test_every_weight_format_gives_the_same_weights(save, tmp_path):
    model = random_mt5(tmp_path / "mt5")
    save(model, tmp_path / "mt5")
    _, examples = train(tmp_path, tmp_path / "mt5", steps=1)
    ours, theirs = load_file(tmp_path / "start/model.safetensors"), model.state_dict()
    assert set(ours) == {name for name in theirs if "embed_tokens" not in name}
    for name, weight in ours.items():
        assert torch.equal(weight[: len(theirs[name])], theirs[name]), name
    check_logits(tmp_path, load(tmp_path / "start"), examples)


def test_transformers_runs_a_trimmed_t5_as_the_whole_one(tmp_path):
    whole, trimmed = download(T5_MODELS[1]), tmp_path / "trimmed"
    text = "Die Ministerin sagte , der Tunnel sei fertig"
    (tmp_path / "text.txt").write_text(text)
    inquit("shrink", "-m", whole, "-o", trimmed, "--weights", "fp32", tmp_path / "text.txt")
    logits = []
    for folder in whole, trimmed:
        ids = transformers.AutoTokenizer.from_pretrained(folder)(
            text, return_tensors="pt"
        ).input_ids
        with torch.no_grad():
            logits.append(load(folder)(ids, labels=ids).logits[..., ids[0]])
    assert relative_error(*logits) < 1e-5
