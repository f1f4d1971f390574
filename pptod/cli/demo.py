"""`pptod demo`."""

import sys
import time
from argparse import Namespace
from hashlib import sha256

from pptod import __version__, bundled
from pptod.assistant import load_assistant
from pptod.cli.chat import chat, converse
from pptod.files import cache_folder
from pptod.training.recipe import is_finished, load_recipe


def run(arguments: Namespace) -> None:
    started = time.monotonic()
    example = bundled.folder("examples") / "workshops"
    sources = [*sorted(example.iterdir()), bundled.find("finetune/recipes", "demo", "recipe")]
    digest = sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
    output = cache_folder() / "demo" / f"{__version__}-{digest}"
    if not is_finished(output):
        print(f"Training an assistant for {example}, once. It is kept in {output}.", file=sys.stderr)
        from pptod.training.run import train

        train(load_recipe("finetune", "demo", {"data": [example], "output": output}), started)

    assistant = load_assistant(output)
    lines = (example / "conversation.txt").read_text(encoding="utf-8").splitlines()
    for line, result in zip(lines, converse(assistant, lines), strict=True):
        values = ", ".join(f"{slot} = {value}" for slot, value in result.state.get(result.domain, {}).items())
        print(f"User:      {line}\n           (state: {values or 'empty'}; rows: {result.matches})")
        print(f"Assistant: {result.response}\n", flush=True)
    if sys.stdin.isatty():
        print("Bookings made here are not stored.", file=sys.stderr)
        chat(assistant)
