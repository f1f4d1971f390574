"""Simulated users and a rule clerk, whose conversations teach a model a domain that has no labelled dialogue."""

from pptod.simulation.generator import generate_dialogues

__all__ = ["generate_dialogues"]
