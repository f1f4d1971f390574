"""Makes a clerk's reply into a template that stays true and readable when filled from another row."""

import re

from pptod.corpora.delexicalise import replace_spans, spelling
from pptod.corpora.multiwoz.facts import FactFinder, Reply
from pptod.corpora.multiwoz.labels import SCHEMA
from pptod.dialogue import COUNT, PLACEHOLDER, REFERENCE

_MENDS = [
    ("[address]", re.compile(r"\[address\](?:,?(?: in| on| at| off)?(?: the)? \[address\])+"), "[address]"),
    ("[car]", re.compile(r"\[car\](?:,? \[car\])+"), "[car]"),
    ("[name]", re.compile(r"\[name\] (?:\[type\]|[Rr]estaurant\b|[Hh]otel\b)(?!s)"), "[name]"),
    # Many names bring their own article.
    ("[name]", re.compile(r"\b[Tt]he \[name\]"), "[name]"),
    # A row holds the fare, and the clerks quote the party's total.
    ("total", re.compile(r"(\btotal\b[^.?!\[]*\[price\])(?! (?:per|each))"), r"\1 per ticket"),
    ("total", re.compile(r"\[price\] (?:in )?total\b"), "[price] per ticket"),
]
_LEFTOVER_FACT = re.compile(r"\b(?!15 min)\w*\d|\bno (?:entrance |entry |admission )?(?:fee|charge|cost)\b")


def make_template(reply: Reply, finder: FactFinder) -> str:
    template = replace_spans(reply.text, finder.find(reply))
    for cue, pattern, replacement in _MENDS:
        if cue in template:
            template = pattern.sub(replacement, template)
    return template


def is_servable(template: str, reply: Reply) -> bool:
    """Whether the active domain can fill `template`, and nothing that a model would learn to invent is left in it."""
    slots = {COUNT, REFERENCE, *SCHEMA.domains[reply.domain].slots} if reply.domain else set()
    placeholders = PLACEHOLDER.findall(template)
    # In "9 hotels, 3 of them cheap" only one number is the count of matches.
    counts_differ = placeholders.count(COUNT) > 1 and (
        len({spelling(item.value) for item in reply.acts if item.slot == COUNT}) != 1
    )
    return (
        bool(template) and slots.issuperset(placeholders) and not counts_differ and not _LEFTOVER_FACT.search(template)
    )
