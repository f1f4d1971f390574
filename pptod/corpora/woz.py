"""Reads WOZ 2.0: in English, or in the language of one of its files given by its path.

It comes without the restaurants' table, so a reply trains NLG only if its words show that it names and counts none.
The replies are English in every language's files, so only the English states can mark their values.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from pptod.corpora.corpus import Corpus, Skip
from pptod.corpora.delexicalise import delexicalised
from pptod.corpora.records import NO_USER, converted, find_file, searching
from pptod.dialogue import DONTCARE, PLACEHOLDER, Dialogue, Turn
from pptod.files import read_json
from pptod.schema import Domain, Schema, Slot

_DOMAIN = "restaurant"
_SPLITS = {"train": "train", "dev": "validate", "test": "test"}
_FILE = re.compile(r"woz_(?:train|validate|test)_(\w+)\.json")
_RESTAURANT = searching(("food", "area", "price range"), inform=("name", "address", "phone", "postcode"))
_SLOTS = {
    **dict.fromkeys(("essen", "cibo"), "food"),
    "gegend": "area",
    **dict.fromkeys(("preisklasse", "prezzo"), "price range"),
    "nome": "name",
    **dict.fromkeys(("adresse", "indirizzo"), "address"),
    **dict.fromkeys(("telefon", "telefono"), "phone"),
    **dict.fromkeys(("postleitzahl", "codice postale"), "postcode"),
}
_VALUES = {"es ist egal": DONTCARE, "non importa": DONTCARE, "center": "centre"}
_NAMELESS = re.compile(
    r"(?i:(?!.*\b(?:about|recommend|suggest|try|two|three|four|five|six|seven|eight|nine|ten|\w+teen)\b))"
    r"(?:(?i:what|which|would|do|did|is there|are|can|could|there are|there is no|no|sorry|i'?m sorry|i am sorry|"
    r"unfortunately|thank|thanks|you are|you're|goodbye|bye|have|enjoy|ok|okay|sure|please)\b"
    r"(?:[^A-Z\d.?!]|\bI\b|Cambridge)*(?:[.?!]+\s*|$))+"
)


def _files(path: Path) -> dict[str, Path]:
    named = _FILE.fullmatch(path.name)
    folder, language = (path.parent, named[1]) if named else (path, "en")
    names = {split: f"woz_{part}_{language}.json" for split, part in _SPLITS.items()}
    return {split: file for split, name in names.items() if (file := find_file(folder, name, "woz", "data/woz"))}


def recognises(path: Path) -> bool:
    return bool(_files(path))


def read(path: Path) -> Corpus:
    files = _files(path)
    splits = {split: partial(_records, split, file) for split, file in files.items()}
    return Corpus.of(path, Schema(domains={_DOMAIN: _domain(next(iter(files.values())))}), splits, card="woz")


def _domain(beside: Path) -> Domain:
    """With the values of the publisher's ontology, if that lies in `ontologies`, beside the `data` folder."""
    name = f"ontology_dstc2_{beside.stem.split('_', 2)[2]}.json"
    file = find_file(beside.parent, name, "../../ontologies")
    if file is None:
        return _RESTAURANT

    def listed(raw: Any, _: int) -> Domain:
        slots = {_SLOTS.get(slot, slot): values for slot, values in raw["informable"].items()}
        search = {
            slot: Slot(values=tuple(dict.fromkeys(_VALUES.get(each, each).strip() for each in slots[slot])))
            for slot in _RESTAURANT.search
        }
        return Domain(search=search, inform=_RESTAURANT.inform)

    return next(converted([read_json(file)], listed, file))


def _records(split: str, file: Path) -> Iterator[Dialogue | Skip]:
    is_english = file.stem.split("_")[2:] == ["en"]
    return converted(read_json(file), partial(_dialogue, split, is_english), file)


def _dialogue(split: str, is_english: bool, raw: Any, _: int) -> Dialogue | Skip:
    # A turn holds the system's text from before the user's, so its reply is in the next one.
    opening, *replies = [turn["system_transcript"].strip() for turn in raw["dialogue"]] or [""]
    turns = tuple(_turn(turn, reply, is_english) for turn, reply in zip_longest(raw["dialogue"], replies))
    return Dialogue(f"{split}-{raw['dialogue_idx']}", turns, opening or None) if turns else NO_USER


def _turn(raw: Any, reply: str | None, is_english: bool) -> Turn:
    pairs = [(belief["act"], *pair) for belief in raw["belief_state"] for pair in belief["slots"]]
    values = {_SLOTS.get(slot, slot): _VALUES.get(value, value) for act, slot, value in pairs if act == "inform"}
    template = delexicalised(reply or "", values.items()) if is_english else None
    return Turn(
        raw["transcript"].strip(),
        reply or None,
        domain=_DOMAIN,
        state={_DOMAIN: values} if values else {},
        asked=tuple(dict.fromkeys(_SLOTS.get(slot, slot) for act, _, slot in pairs if act == "request")),
        template=template if template and _NAMELESS.fullmatch(PLACEHOLDER.sub("", template)) else None,
    )
