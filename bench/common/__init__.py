"""What the benchmarks share."""

import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
INQUIT = ROOT / "build/inquit"
BUNDLED = ["de-news", "de-news-large"]


class Cost(NamedTuple):
    seconds: float
    peak_mib: float


def measure(*arguments: str | Path) -> Cost:
    """Runs inquit. A child counts its parent's memory too, so import PyTorch only afterwards."""
    start = time.perf_counter()
    process = subprocess.Popen([INQUIT, *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit("inquit failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def parse(*inputs: str | Path) -> str:
    environment = os.environ | {"INQUIT": str(INQUIT)}
    return subprocess.check_output([ROOT / "scripts/parse", *inputs], env=environment, text=True)


def read_corpus(folder: Path) -> list[Any]:
    documents = [json.loads(path.read_text()) for path in sorted(folder.rglob("*.json"))]
    if not documents:
        raise SystemExit(f"{folder} holds no JSON files")
    return documents
