"""Tests a trained assistant by talking to it: simulated users and their judge, and a user's own examples."""

from pptod.simulation.live.faults import Cause, Fault, Verdict
from pptod.simulation.live.real_wordings import RealWordings
from pptod.simulation.live.replay import read_examples, replay
from pptod.simulation.live.report import is_report, write_report
from pptod.simulation.live.run import Simulation, simulate
from pptod.simulation.live.transcript import Transcript, Utterance
from pptod.simulation.live.user import User

__all__ = [
    "Cause",
    "Fault",
    "RealWordings",
    "Simulation",
    "Transcript",
    "User",
    "Utterance",
    "Verdict",
    "is_report",
    "read_examples",
    "replay",
    "simulate",
    "write_report",
]
