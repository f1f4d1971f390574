"""A speech recogniser's slips, between a simulated user and the agent."""

from random import Random

from pptod.corpora.delexicalise import find_values
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.goals import draw_value
from pptod.simulation.live import Utterance

_REPLACED = 0.13  # of the values that DSTC2's recogniser missed, it took so many for another, and lost the rest


def misheard(said: Utterance, rate: float, catalogue: Catalogue, rng: Random) -> str:
    """The text, in which each value that the user gave is lost or replaced at that rate."""
    text = said.text
    slips = [(slot, value) for slot, value in said.message.values.items() if rng.random() < rate]
    for start, end, slot in sorted(find_values(text, slips) if slips else (), reverse=True):
        text = text[:start] + (draw_value(catalogue, slot, rng) if rng.random() < _REPLACED else "") + text[end:]
    return text
