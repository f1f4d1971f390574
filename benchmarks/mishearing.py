"""How often the best guess of DSTC2's speech recogniser lacks a value that a caller gave, in the train split.

python benchmarks/mishearing.py $PPTOD_DATA/dstc2
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pptod.dialogue import DONTCARE
from pptod.files import read_json


def informed(acts: Iterable[dict[str, Any]]) -> dict[str, str]:
    return {slot: value for act in acts if act["act"] == "inform" for slot, value in act["slots"] if value != DONTCARE}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dstc2", type=Path)
    dstc2 = parser.parse_args().dstc2

    counts: Counter[str] = Counter()
    for call in (dstc2 / "scripts/config/dstc2_train.flist").read_text(encoding="utf-8").split():
        log, label = (read_json(dstc2 / "data" / call / name)["turns"] for name in ("log.json", "label.json"))
        for logged, labelled in zip(log, label, strict=True):
            live = logged["input"]["live"]
            understood = informed(live["slu-hyps"][0]["slu-hyp"])
            for slot, value in informed(labelled["semantics"]["json"]).items():
                if value in live["asr-hyps"][0]["asr-hyp"]:
                    counts["heard"] += 1
                elif value in labelled["transcription"]:
                    counts["lost" if understood.get(slot, value) == value else "replaced"] += 1
    missed = counts["lost"] + counts["replaced"]
    shares = {"missed": missed / counts.total(), "replaced_of_missed": counts["replaced"] / missed}
    print(json.dumps({"values": counts.total()} | {name: round(share, 3) for name, share in shares.items()}))


if __name__ == "__main__":
    main()
