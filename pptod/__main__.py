"""`python -m pptod`, and `accelerate launch -m pptod`."""

import sys

from pptod.cli import main

sys.exit(main())
