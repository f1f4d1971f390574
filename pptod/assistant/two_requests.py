"""Reads in two parts a message that ends one matter and opens another. A small tracker hears only one of them."""

import re
from dataclasses import replace

from pptod.dialogue import Update
from pptod.prompting import Context
from pptod.schema import Schema

_TURNS_AWAY = re.compile(r"(?<=[.?!] )(?=(?:[\w',]+ ){0,4}?also\b)", re.IGNORECASE)


def halves(context: Context, update: Update, schema: Schema) -> tuple[Context, Context] | None:
    """Of a message that leaves the active domain with an "also", after a sentence that may still be about it."""
    *before, message = context.history
    first, *rest = _TURNS_AWAY.split(message, maxsplit=1)
    has_left = update.domain not in ("", context.topic) and context.topic in schema.domains
    if not (rest and has_left and len(first.split()) > 3):
        return None
    return replace(context, history=(*before, first.strip())), replace(context, history=(*before, *rest))


def joined(whole: Update, first: Update, second: Update, topic: str) -> Update:
    """The second half's update, with the first half's values. Unless the halves bear the split out, the whole's."""
    earlier = first.changes.get(topic)
    if not earlier or first.domain != topic or second.domain != whole.domain:
        return whole
    return replace(second, changes={**second.changes, topic: earlier})
