"""Everyday words for one thing, which no schema should have to list."""

from pptod.dialogue import fold

_GROUPS = (
    "cheap, inexpensive, affordable, budget, economical, low-cost, cheaply priced, low priced",
    "moderate, moderately priced, mid-range, medium priced, average priced, reasonably priced",
    "expensive, pricey, costly, upscale, high-end, fancy, expensively priced",
    "centre, center, city centre, town center, centre of town, central, downtown",
    "north, northern, north side",
    "south, southern, south side",
    "east, eastern, east side",
    "west, western, west side",
    "small, little, compact",
    "large, big",
    "beginner, beginners, novice",
    "children, kids",
)
_BY_WORD = {fold(word): words for group in _GROUPS for words in [tuple(group.split(", "))] for word in words}


def everyday_synonyms(text: str) -> tuple[str, ...]:
    """The ways of saying `text`, itself among them, or none."""
    return _BY_WORD.get(fold(text), ())
