"""`accelerate launch pretrain` runs `pptod pretrain`."""

import sys

from pptod.cli import main

sys.exit(main(["pretrain", *sys.argv[1:]]))
