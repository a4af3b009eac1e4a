"""Transformers and CTranslate2 on random tokens of given lengths, without constraints."""

import argparse
import time
from pathlib import Path
from typing import Any

import torch
import transformers

from common.t5 import Lengths, Result, median_interval, process_peak_mib

BEAMS = 4


def build(model: Path, arguments: argparse.Namespace) -> Any:
    torch.set_num_threads(arguments.threads)
    transformers.logging.set_verbosity_error()
    config = transformers.T5Config.from_pretrained(model)
    with torch.device(arguments.device):
        network = transformers.T5ForConditionalGeneration(config)
        # Transformers ties the two matrices, which these models keep apart.
        network.lm_head.weight = torch.nn.Parameter(torch.randn_like(network.lm_head.weight) / 30)
    return network


def clock(arguments: argparse.Namespace) -> float:
    if not arguments.on_cpu:
        torch.cuda.synchronize(arguments.device)
    return time.perf_counter()


def peak_mib(arguments: argparse.Namespace) -> float:
    if arguments.on_cpu:
        return process_peak_mib()
    return float(torch.cuda.max_memory_allocated(arguments.device)) / 2**20


def cut(lengths: Lengths, size: int) -> list[Lengths]:
    return [lengths[i : i + size] for i in range(0, len(lengths), size)]


def tokens(lengths: list[int], fill: int, device: str) -> Any:
    rows = [torch.randint(3, 30000, (length,)) for length in lengths]
    return torch.nn.utils.rnn.pad_sequence(rows, True, fill).to(device)


def time_generate(network: Any, batch: Lengths, steps: int, arguments: argparse.Namespace) -> float:
    """Runs at most `steps` steps. Any others count at the fastest one's speed."""
    source = tokens([length for length, _ in batch], 0, arguments.device)
    needed = max(length for _, length in batch)
    ran, stamps = min(needed, steps), []

    def stamp(_: Any, scores: Any) -> Any:
        if ran < needed:
            stamps.append(clock(arguments))
        return scores

    start = clock(arguments)
    network.generate(
        source,
        attention_mask=source != 0,
        num_beams=BEAMS,
        min_new_tokens=ran,
        max_new_tokens=ran,
        logits_processor=[stamp],
    )
    fastest = min((b - a for a, b in zip(stamps, stamps[1:], strict=False)), default=0)
    return clock(arguments) - start + fastest * (needed - ran)


def transformers_decode(
    model: Path, lengths: Lengths, size: int, steps: int, arguments: argparse.Namespace
) -> Result:
    network = build(model, arguments).eval()
    network.to(torch.float32 if arguments.on_cpu else torch.bfloat16)
    time_generate(network, [(8, 2)], steps, arguments)
    seconds = sum(time_generate(network, batch, steps, arguments) for batch in cut(lengths, size))
    return Result(seconds, peak_mib(arguments), f"batch {size}; from {steps} steps of each")


def convert_for_ctranslate2(model: Path, arguments: argparse.Namespace) -> Result:
    from ctranslate2.converters import TransformersConverter

    network = build(model, arguments)

    class Converter(TransformersConverter):  # type: ignore[misc]
        def load_model(self, *_: Any, **__: Any) -> Any:
            return network

    Converter(str(model)).convert(str(model / "ctranslate2"))
    return Result(0, 0)


def transformers_train(
    model: Path, lengths: Lengths, size: int, checkpointing: bool, arguments: argparse.Namespace
) -> Result:
    """An epoch in steps of 8 examples, in passes of `size`."""
    network = build(model, arguments).train()
    if checkpointing:
        network.gradient_checkpointing_enable()
    optimizer = torch.optim.AdamW(network.parameters(), 5e-4, weight_decay=0.01, fused=True)
    stamps = []
    for _ in range(1 + arguments.rounds):
        for batch in cut(lengths, 8):
            for part in cut(batch, size):
                source = tokens([length for length, _ in part], 0, arguments.device)
                labels = tokens([length for _, length in part], -100, arguments.device)
                with torch.autocast("cuda", torch.bfloat16, enabled=not arguments.on_cpu):
                    loss = network(source, source != 0, labels=labels, use_cache=False).loss
                loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
            optimizer.zero_grad()
        stamps.append(clock(arguments))
    note = f"passes of {size}" + (", gradient checkpointing" if checkpointing else "")
    return Result(median_interval(stamps), peak_mib(arguments), note)
