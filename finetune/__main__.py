"""`accelerate launch finetune` runs `pptod finetune`."""

import sys

from pptod.cli import main

sys.exit(main(["finetune", *sys.argv[1:]]))
