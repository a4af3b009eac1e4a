"""The time and peak memory of `inquit speakers`, on a stream of made-up predictions."""

import argparse
import json
import os
import random
import subprocess
import time
from pathlib import Path

INQUIT = Path(__file__).resolve().parents[1] / "build/inquit"
QUOTATIONS = 5
OUTLETS = 10


def prediction(dice: random.Random, speakers: int) -> bytes:
    """Each quotation is one word. Two speakers share each surname."""
    numbers = [dice.randrange(speakers) for _ in range(QUOTATIONS)]
    groups = [
        {
            "quote": {"tokenIds": [i]},
            "speaker_name": f"{['Ute', 'Udo'][n % 2]} Roth{n // 2}",
            "speaker_kind": "person",
        }
        for i, n in enumerate(numbers)
    ]
    document = {
        "outlet": dice.randrange(OUTLETS),
        "originalText": "ja " * QUOTATIONS,
        "tokens": [{"charBegin": 3 * i, "charEnd": 3 * i + 2} for i in range(QUOTATIONS)],
        "annotations": groups,
    }
    return json.dumps(document).encode() + b"\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument("--speakers", type=int, default=100_000)
    options, passed_on = parser.parse_known_args()
    dice, start = random.Random(0), time.monotonic()
    command = [str(INQUIT), "speakers", "-", *passed_on]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    assert process.stdin
    with process.stdin as pipe:
        pipe.writelines(prediction(dice, options.speakers) for _ in range(options.documents))
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    print(
        f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {time.monotonic() - start:.1f} s in all, "
        f"{usage.ru_maxrss / 1024:.0f} MiB at most"
    )


if __name__ == "__main__":
    main()
