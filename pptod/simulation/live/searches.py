"""Reads the search that a reply says it ran: "craft: pottery, price: at most 20 euros"."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from pptod.database import typed_value
from pptod.database.values import plain
from pptod.dialogue import DONTCARE, words
from pptod.schema import Domain, SlotType
from pptod.simulation.live.mentions import Mention

_BOUND = re.compile("^at (?:most|least) ")


def stated_search(text: str, span: tuple[int, int], mentions: Sequence[Mention], domain: Domain) -> dict[str, str]:
    """The constraints listed within `span`, spelled as a state spells them. A text need not be in the table."""
    slots = {words(name): name for name in domain.columns}
    labels = re.compile(rf"(?:, )?\b({'|'.join(map(re.escape, slots))}): ").finditer(text, *span) if slots else ()
    search: dict[str, str] = {}
    for label, following in pairwise((*labels, None)):
        assert label is not None
        name, start, end = slots[label[1]], label.end(), following.start() if following else span[1]
        slot, value = domain.slots[name], text[start:end]
        if slot.type != SlotType.TEXT:
            figures = (figure for each in mentions if start <= each.start < end for figure in sorted(each.values))
            value = next(filter(None, (typed_value(slot, each) for each in (_BOUND.sub("", value), *figures))), "")
        search |= {name: value} if value else {}
    return search


def is_same_search(one: Mapping[str, str], other: Mapping[str, str], domain: Domain) -> bool:
    """A row's name overrides the rest."""

    def narrowing(search: Mapping[str, str]) -> dict[str, str]:
        values = {slot: plain(value) for slot, value in search.items() if value != DONTCARE}
        return {slot: value for slot, value in values.items() if slot == domain.key} or values

    return narrowing(one) == narrowing(other)
