"""Reads the corpus of Microsoft's end-to-end dialogue challenge: a TSV file of utterances and acts for each domain.

It labels no state. The values that the user has given so far stand in for one. Its users' acts miss many
a plain yes, so they give no moves.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, islice
from pathlib import Path

from pptod.corpora.acts import Item, asked_slots, booking_of, reply_acts
from pptod.corpora.corpus import Corpus, Skip
from pptod.corpora.delexicalise import delexicalised
from pptod.corpora.records import NO_USER, converted, exchanges, find_file, joined, searching, text_lines
from pptod.dialogue import DONTCARE, Dialogue, Turn, fold
from pptod.schema import Schema

_Line = Sequence[str]  # session, message, time, speaker, text, and any number of acts

_SHARED = "date number_of_people number_of_kids city state zip distance_constraints"
_SLOTS = {
    "movie": f"movie_name genre theater start_time {_SHARED} video_format mpaa_rating critic_rating price actor",
    "restaurant": f"restaurant_name cuisine food start_time {_SHARED} person_full_name restaurant_type meal_type "
    "atmosphere occasion seating dress_code pricing rating address",
    "taxi": "pickup_location pickup_location_city dropoff_location dropoff_location_city state date pickup_time "
    "number_of_people car_type cost name",
}
_SCHEMA = Schema(domains={domain: searching(slots.split()) for domain, slots in _SLOTS.items()})
_NAMES = {domain: {fold(slot): slot for slot in slots.split()} for domain, slots in _SLOTS.items()}
# These stand where a slot would, but say what the act is.
_ACTS = {"taskcomplete": "book", "result": "nooffer"}
_ACT = re.compile(r"\s*(\w+)\((.*)\)\s*")
_ANY = re.compile(r"any ?(?:time|where|theater)?|i do not care", re.IGNORECASE)


def _files(path: Path) -> dict[str, Path]:
    return {domain: file for domain in _SLOTS if (file := find_file(path, f"{domain}_all.tsv", "data"))}


def recognises(path: Path) -> bool:
    return bool(_files(path))


def read(path: Path) -> Corpus:
    return Corpus.of(path, _SCHEMA, {"train": partial(_records, _files(path))}, card="msr-e2e")


def _records(files: dict[str, Path]) -> Iterator[Dialogue | Skip]:
    for domain, file in files.items():
        lines = ([_unquoted(cell) for cell in line.split("\t")] for line in islice(text_lines(file), 1, None))
        sessions = (list(session) for _, session in groupby(lines, key=lambda line: line[0]))
        yield from converted(sessions, partial(_dialogue, domain), file)


def _unquoted(cell: str) -> str:
    """A CSV reader would let a stray quotation mark swallow the cells after it."""
    return cell[1:-1].replace('""', '"') if cell.startswith('"') and cell.endswith('"') else cell


def _dialogue(domain: str, lines: list[_Line], _: int) -> Dialogue | Skip:
    opening, pairs = exchanges((line for line in lines if line[4].strip()), lambda line: line[3] == "user")
    if not pairs:
        return NO_USER
    values: dict[str, str] = {}
    turns = []
    for said, answers in pairs:
        reply = _text(answers)
        wishes, told = _items(domain, said), _items(domain, answers)
        given = {item.slot: DONTCARE if _ANY.fullmatch(item.value) else item.value for item in wishes if item.value}
        values = values | given
        # `{a#b}` is a choice of values, which a state cannot hold.
        is_expressible = not any(len(_choices(value)) != 1 for value in given.values())
        values = {slot: _choices(value)[0] for slot, value in values.items() if len(_choices(value)) == 1}
        acts = reply_acts(told, domain)
        facts = [(item.slot, value) for item in told for value in _choices(item.value)]
        turn = Turn(
            _text(said),
            reply or None,
            domain=domain,
            state=({domain: values} if values else {}) if is_expressible else None,
            asked=asked_slots(wishes, _SCHEMA.domains[domain].slots),
            acts=acts or None,
            template=delexicalised(reply, facts),
            booking=booking_of(acts),
            matches=0 if any(act.name == "nooffer" for act in acts) else None,
        )
        turns.append(turn)
    return Dialogue(f"{domain}-{lines[0][0]}", tuple(turns), _text(opening) or None)


def _text(lines: Sequence[_Line]) -> str:
    return joined(line[4] for line in lines)


def _choices(value: str) -> list[str]:
    return [choice.strip() for choice in value.strip("{}").split("#") if choice.strip()]


def _items(domain: str, lines: Sequence[_Line]) -> list[Item]:
    items = []
    for act, arguments in (found.groups() for line in lines for cell in line[5:] if (found := _ACT.fullmatch(cell))):
        parts = (argument.partition("=") for argument in arguments.split(";"))
        pairs = [(fold(slot), value.strip()) for slot, _, value in parts]
        name = next((_ACTS[slot] for slot, _ in pairs if slot in _ACTS), act)
        slots = [Item(name, _NAMES[domain][slot], value) for slot, value in pairs if slot in _NAMES[domain]]
        items += slots or [Item(name)]
    return items
