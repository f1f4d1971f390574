"""What `test_launcher` launches: several `pptod pretrain` commands in turn, since starting processes is the slow part.

Its argument is a JSON list of runs. Each has its `flags`, the `status` that it must end with, and may `stop` at a step.
"""

import json
import os
import runpy
import sys
from pathlib import Path
from unittest.mock import patch

from pptod.training.trainer import Trainer

if os.environ.get("ACCELERATE_USE_DEEPSPEED"):
    import deepspeed

    # Only its inference uses this extension, which takes a minute to compile.
    deepspeed.ops.__compatible_ops__["deepspeed_shm_comm"] = False

real_step = Trainer.step
for run in json.loads(sys.argv[1]):

    def step(self, rows, number, rate, run=run):
        if number == run.get("stop"):
            raise KeyboardInterrupt
        return real_step(self, rows, number, rate)

    with patch.object(Trainer, "step", step), patch.object(sys, "argv", ["pretrain", *run["flags"]]):
        try:
            runpy.run_path(str(Path(__file__).parents[2] / "pretrain"), run_name="__main__")
        except SystemExit as end:
            assert end.code == run["status"], (end.code, run)
