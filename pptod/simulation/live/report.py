"""Writes a simulation as one self-contained HTML page."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from pptod.files import read_bytes, staged
from pptod.simulation.live.faults import Fault
from pptod.simulation.live.run import Simulation

_MOST_SHOWN = 200  # failed conversations
_MARK = b'<meta name="generator" content="pptod simulate">'


def write_report(path: Path, simulation: Simulation, model: str) -> None:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(Path(__file__).with_name("report.html").read_text(encoding="utf-8"))
    noted = sorted((each for each in simulation.verdicts if each.faults), key=lambda each: not each.is_harmful)
    page = template.render(
        model=model,
        seed=simulation.seed,
        figures=simulation.figures(),
        verdicts=noted[:_MOST_SHOWN],
        left_out=max(0, len(noted) - _MOST_SHOWN),
        marked=_marked,
    )
    with staged(path) as staging:
        staging.write_text(page, encoding="utf-8")


def is_report(path: Path) -> bool:
    """Whether a file may be written over."""
    return not (content := read_bytes(path)) or _MARK in content


def _marked(reply: str, faults: Sequence[Fault]) -> Iterator[tuple[str, bool]]:
    """The reply in pieces, and whether each is at fault."""
    spans = [fault.span for fault in faults if fault.span]
    for start, end in pairwise(sorted({0, len(reply), *(edge for span in spans for edge in span)})):
        yield reply[start:end], any(first <= start < last for first, last in spans)
