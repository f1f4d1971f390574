"""Messages that users send and task-oriented corpora hardly hold: off-topic text, restarts, "another one"."""

from random import Random

from pptod.dialogue import Move, words
from pptod.simulation.acts import Says
from pptod.simulation.phrasebook import phrasebook

_SHARES = {(Says.OFF_TOPIC, Move.OFF_TOPIC): 5, (Says.RESTART, Move.RESTART): 1, (Says.HUMAN, Move.HUMAN): 1}
_ANOTHER = {(Says.ANOTHER, Move.ANOTHER): 6}


def draw_aside(domain: str, is_row_on_offer: bool, rng: Random) -> tuple[str, Move]:
    shares = _SHARES | (_ANOTHER if is_row_on_offer else {})
    [(says, move)] = rng.choices(list(shares), list(shares.values()))
    text = phrasebook().expand(rng.choice(phrasebook().user[says]), rng).replace("{thing}", words(domain))
    return " ".join(text.split()).replace(" ,", ","), move
