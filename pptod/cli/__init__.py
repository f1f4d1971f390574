"""The `pptod` command. A command's libraries are imported only once its arguments are known to be good."""

import gc
import json
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from pptod.cli.arguments import parse
from pptod.cli.display import as_text
from pptod.errors import InputError


def main(argv: Sequence[str] | None = None) -> int:
    # The libraries' own notices and bars would bury ours.
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "0" if sys.stderr.isatty() else "1")
    # Corpora are millions of small objects with no cycles, which the collector would keep rescanning.
    gc.set_threshold(200_000, 100, 100)
    try:
        arguments = parse(argv)
        module, function = arguments.run.split(":")
        report = getattr(import_module(f"pptod.cli.{module}"), function)(arguments)
        if report is not None:
            print(json.dumps(report) if arguments.json else as_text(report), flush=True)
            if report.get(arguments.fails_on):
                return 1
    except InputError as error:
        print(f"pptod: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\npptod: stopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return 0
