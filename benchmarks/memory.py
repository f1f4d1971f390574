"""Peak memory of pre-training on a corpus, and on ten times as much of it.

    python benchmarks/memory.py $PPTOD_DATA/sgd

The peak is the process's resident set, mapped files included. Any other flag goes to `pptod pretrain`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from pptod.training.recipe import PLAIN_BACKBONE

TIMES = 10
_BYTES = 1 if sys.platform == "darwin" else 1024  # in a unit of `ru_maxrss`


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("sgd", type=Path, help="the Schema-Guided Dialogue corpus")
    parser.add_argument("--files", type=int, help="of the smaller corpus (default: a tenth of the train files)")
    arguments, passed_on = parser.parse_known_args()
    files = sorted((arguments.sgd / "train").glob("dialogues_*.json"))
    count = arguments.files or len(files) // TIMES
    if not 0 < count * TIMES <= len(files):
        parser.error(f"{arguments.sgd} has {len(files)} train files, too few for {TIMES} times {count or 1}")
    larger = files[: count * TIMES]
    small, large = (_measure(arguments.sgd, each, passed_on) for each in (larger[TIMES // 2 :: TIMES], larger))
    print(json.dumps({"small": small, "large": large, "ratio": round(large["peak_mb"] / small["peak_mb"], 3)}))


def _measure(sgd: Path, files: Sequence[Path], flags: Sequence[str]) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch) / "sgd"
        dev = min((sgd / "dev").glob("dialogues_*.json"))
        for file in (*files, dev, sgd / "train" / "schema.json", sgd / "dev" / "schema.json"):
            link = corpus / file.relative_to(sgd)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(file.resolve())
        places = ["--data", str(corpus), "--output", f"{scratch}/run", "--backbone", PLAIN_BACKBONE]
        length = ["--max-steps", "10", "--evaluations", "1", "--dev-dialogues", "5"]
        process = subprocess.Popen(
            [sys.executable, "-m", "pptod", "pretrain", *places, *length, *flags], stdout=sys.stderr
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(os.waitstatus_to_exitcode(status))
    return {
        "corpus_mb": round(sum(file.stat().st_size for file in files) / 1e6),
        "peak_mb": round(usage.ru_maxrss * _BYTES / 1e6),
    }


if __name__ == "__main__":
    main()
