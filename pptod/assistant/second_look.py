"""Reads again a sentence with a value that the tracker skipped. Shown what it has, it often finds the rest."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

from pptod.assistant.amounts import gives_amount
from pptod.assistant.support import PRONOUN, SENTENCE_END, SHORTEST, in_digits, is_said
from pptod.database import Database
from pptod.dialogue import Move, Update, fold
from pptod.prompting import Context, plain
from pptod.schema import SlotType

_FIGURE = re.compile(rf"(?<![\w:.])(?!{PRONOUN})0*(\d+(?::\d\d)?)")
_GIVES_NO_VALUES = {Move.OFF_TOPIC, Move.HUMAN, Move.UNCLEAR, Move.CANCEL, Move.RESTART}
_MOST_LOOKS = 2  # at one message


def unread(text: str, name: str, values: Mapping[str, str], database: Database) -> list[str]:
    """The figures and the domain's known values that `text` spells out, and that are not among `values`."""
    domain = database.schema.domains.get(name)
    if domain is None:
        return []
    spelt = (*database.mentions(name, text), *database.listed(name, text))
    named = [value for slot, value in spelt if slot in domain.tracked and len(value) >= SHORTEST]
    figures = _figures(text)
    if figures:
        figures -= _figures("; ".join(values.values()))
    # "A hotel" may be a kind of hotel, but mostly names the domain.
    held = [name, *values.values()]
    named = [value for value in dict.fromkeys(named) if not any(is_said(value, each) for each in held)]
    matched = {database.match(name, slot, value, [text]) for slot, value in values.items()} if named else set()
    return [*figures.elements(), *(value for value in named if value not in matched)]


def second_looks(context: Context, update: Update, database: Database) -> list[Context]:
    """Each such sentence as a message of its own, sent once the update has been made."""
    if _GIVES_NO_VALUES.intersection(update.moves or ()):
        return []
    *before, message = context.history
    state = update.apply(context.previous)
    values = state.get(update.domain, {})
    sentences = (each for each in SENTENCE_END.split(message) if unread(each, update.domain, values, database))
    context = replace(context, previous=state, topic=update.domain)
    return [replace(context, history=(*before, each)) for each in islice(sentences, _MOST_LOOKS)]


def completed(update: Update, look: Context, seen: Update, database: Database) -> Update:
    """The update with the skipped values that the look has seen. Nothing else of the look counts."""
    name, sentence = update.domain, look.history[-1]
    heard = update.changes.get(name, {})
    skipped = set(map(fold, unread(sentence, name, look.previous.get(name, {}), database)))

    def is_skipped(slot: str, text: str) -> bool:
        domain = database.schema.domains[name]
        kind = domain.slots[slot].type
        if kind == SlotType.TEXT:
            return any(map(str.isalpha, text)) and fold(database.match(name, slot, text, [sentence])) in skipped
        is_meant = kind not in (SlotType.INTEGER, SlotType.NUMBER) or gives_amount(look.history, slot, domain)
        return is_meant and any(fold(figure) in skipped for figure in _figures(text))

    new = {slot: text for slot, text in seen.changes.get(name, {}).items() if text and slot not in heard}
    found = {slot: text for slot, text in new.items() if is_skipped(slot, text)}
    return replace(update, changes={**update.changes, name: {**heard, **found}}) if found else update


def _figures(text: str) -> Counter[str]:
    """Numbers and clock times. The "one" of "that one" is neither."""
    return Counter(_FIGURE.findall(in_digits(plain(text))))
